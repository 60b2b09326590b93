//! Any bytes can be read as a sheet and checked as a table or a matrix, and every cell's place holds its text.
#![no_main]

use std::collections::BTreeMap;

use ledger_core::check::check;
use ledger_core::syntax::sheet::{self, Cell, Grid};
use ledger_core::syntax::token::is_name;
use ledger_core::syntax::{FileId, Source, Span, decode};
use ledger_fuzz::sow;
use libfuzzer_sys::fuzz_target;

const TAGS: &str = "stat Power\ntags Fire Ice\n";

/// Each of these reads the sheet in another way.
const CATALOGS: [&str; 4] = [
    "table Items(Name: key, Cost = 1, Type: tag, Rest: duration = 1s, Rare: truth, Ranks: list of number, Next: Items) \
     from \"a.csv\"\neffect each item in Items where item.Cost > 0\n  tags item.Type\n  Power + item.Cost\n",
    "table Items(Cost) from \"a.csv\"\n",
    "matrix Matchup(tag, tag) = 1 from \"a.csv\"\n",
    "matrix Toll(text, number) = 0s from \"a.csv\"\n",
];

const SEEDS: [&str; 6] = [
    "Loot,,\r\nName,cost,Type,Rest,Rare?,Ranks,Next\r\n\"Giant's \"\"axe\"\"+\",\"1,080\",Fire,1.5s,x,1/2,2nd bow\r\n2nd bow,12%,,,,,\r\n",
    "\u{feff}Name;Cost;Type;Rest;Rare;Ranks;Next\nÉpée;−1 080,5;ice;250 ms;NO;4,5/6;\n\"two\nlines\";1.5E+03\n",
    "Cost\n1,5\n.5\n",
    "Cost\tNotes\n#REF!\t\n3-Mar\tErr:502\n1,080\n",
    "Attack, defence, more\n\tFire\tIce\nFire\t0,5\t2\nIce\t\t1.25\n",
    "road,1,2\nnorth,3s,4t\n",
];

fuzz_target!(init: sow("sheet", || SEEDS.map(Vec::from).into()), |bytes: &[u8]| {
    let Ok(file) = decode(bytes) else { return };
    let source = Source::new("a.csv".to_owned(), file);
    sheet::read_all(&source, FileId(0)).iter().flatten().for_each(|cell| assert_in_place(&source, cell));
    for read in [sheet::read_table(&source, FileId(0), &["Name", "Cost"]), sheet::read_matrix(&source, FileId(0))] {
        match read {
            Ok(grid) => inspect(&source, &grid),
            Err(error) => drop(text_at(&source, error.span)),
        }
    }
    for catalog in CATALOGS {
        let files = BTreeMap::from([("a.ledger".to_owned(), format!("{TAGS}{catalog}")), ("a.csv".to_owned(), source.text.clone())]);
        let compilation = check("a.ledger", &files);
        for diagnostic in &compilation.diagnostics {
            text_at(compilation.sources.get(diagnostic.span.file).expect("its file was read"), diagnostic.span);
        }
    }
});

fn inspect(source: &Source, grid: &Grid) {
    assert!(grid.rows.iter().all(|row| row.len() == grid.header.len() && row.iter().any(|cell| !cell.text.is_empty())));
    for cell in grid.rows.iter().flatten() {
        assert_in_place(source, cell);
        for is_numeric in [false, true] {
            let members = sheet::members(cell, is_numeric, grid.separator);
            members.iter().flatten().for_each(|member| assert_in_place(source, member));
        }
        let (number, duration) =
            (sheet::number(&cell.text, grid.separator), sheet::duration(&cell.text, grid.separator));
        assert!(number.is_err() || duration.is_err());
        assert!(sheet::row_name(&cell.text).is_none_or(|name| is_name(&name)));
    }
}

/// A quote is doubled in the file, and not in the cell.
fn assert_in_place(source: &Source, cell: &Cell) {
    assert_eq!(text_at(source, cell.span).replace('"', ""), cell.text.replace('"', ""));
}

fn text_at(source: &Source, span: Span) -> String {
    source.text[span.start as usize..span.end as usize].to_owned()
}
