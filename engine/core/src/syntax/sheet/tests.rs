use proptest::prelude::*;

use super::Separator::{Comma, Semicolon, Tab};
use super::*;
use crate::syntax::token::is_name;
use crate::syntax::tree::TimeUnit;
use crate::syntax::{FileId, Source};

fn source(text: &str) -> Source {
    Source::new("sheet.csv".into(), text.to_owned())
}

fn table(text: &str, columns: &[&str]) -> Grid {
    read_table(&source(text), FileId(3), columns).unwrap()
}

fn matrix(text: &str) -> Grid {
    read_matrix(&source(text), FileId(3)).unwrap()
}

/// Gives the header and then each row, with `|` between cells.
fn lines(grid: &Grid) -> Vec<String> {
    let line = |row: &Vec<Cell>| row.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("|");
    [&grid.header].into_iter().chain(&grid.rows).map(line).collect()
}

fn at(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

#[track_caller]
fn assert_refused(text: &str, columns: &[&str], message: &str, place: &str) {
    let error = read_table(&source(text), FileId(3), columns).unwrap_err();
    assert_eq!((error.message.as_str(), at(text, error.span), error.span.file), (message, place, FileId(3)));
}

fn read(text: &str, separator: Separator) -> String {
    number(text, separator).map_or_else(|cause| cause, |number| number.to_string())
}

#[test]
fn a_sheet_is_a_csv_or_tsv_file() {
    assert_eq!(["a.csv", "b/A.TSV", "csv", "a.csv.ledger", "a.xlsx"].map(is_sheet), [true, true, false, false, false]);
}

#[test]
fn headers_match_loosely_in_any_order_and_others_are_ignored() {
    let grid = table("Notes,two-handed?,MAX  life,+Armor\nsharp,x,12,3\n", &["MaxLife", "TwoHanded", "Armor"]);
    assert_eq!(lines(&grid), ["MAX  life|two-handed?|+Armor", "12|x|3"]);
    assert_eq!(lines(&table("GRÖSSE;сила\n1;2", &["Сила", "Größe"])), ["сила|GRÖSSE", "2|1"]);
}

#[test]
fn the_header_is_the_first_row_that_names_every_column_and_it_gives_the_separator() {
    for separator in Separator::ALL {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = "\u{feff}Loot, spring; draft||\nName||\n\nName|Cost|Notes\nAxe|3|\n||a note\n||\nBow\n";
            let grid = table(
                &text.replace('|', &separator.character().to_string()).replace('\n', line_end),
                &["Name", "Cost"],
            );
            assert_eq!(
                (grid.separator, lines(&grid)),
                (separator, ["Name|Cost", "Axe|3", "Bow|"].map(String::from).into())
            );
            assert!(grid.warnings.is_empty());
        }
    }
    assert_eq!(table("sep=;\nCost;;\n1,5;;\n", &["Cost"]).separator, Semicolon);
}

#[test]
fn a_span_is_the_trimmed_text_inside_any_quotes() {
    let text = "A,B,C\r\n é ,\" x, \"\"y\"\"\nz \",\"\"\r\n\"Lucky\" coin,5\" nail";
    let grid = table(text, &["A", "B", "C"]);
    assert_eq!(lines(&grid)[1..], ["é|x, \"y\"\nz|", "\"Lucky\" coin|5\" nail|"]);
    let written: Vec<&str> = grid.rows.iter().flatten().map(|cell| at(text, cell.span)).collect();
    assert_eq!(written, ["é", "x, \"\"y\"\"\nz", "", "\"Lucky\" coin", "5\" nail", ""]);
    assert_eq!(grid.rows[1][2].span.start as usize, text.len());
}

#[test]
fn a_missing_column_is_named_on_the_row_that_comes_closest() {
    assert_refused("Loot\nName;Wieght\nAxe;1", &["Name", "Weight"], "the sheet has no column `Weight`", "Wieght");
    assert_refused(
        "Loot,\nName,Cost\n",
        &["Name", "Slot", "Tier"],
        "the sheet has no column `Slot` or `Tier`",
        "Name,Cost",
    );
    assert_refused("Loot,\nNmae,Cots\nAxe,1", &["Name", "Cost"], "the sheet has no column `Name` or `Cost`", "Nmae");
    assert_refused("hp\n1", &["hp", "HP"], "the sheet has no column `HP`", "hp");
}

#[test]
fn of_two_headers_an_exact_spelling_wins() {
    assert_eq!(lines(&table("max life,MaxLife\n1,2", &["MaxLife"]))[1], "2");
    assert_eq!(lines(&table("HP,hp\n1,2", &["hp", "HP"]))[1], "2|1");
    assert_eq!(lines(&table("cost+,cost\n1,2", &["Cost"]))[1], "2");
    assert_refused("cost,COST\n1,2", &["Cost"], "two headers name the column `Cost`: `cost` and `COST`", "COST");
}

#[test]
fn a_broken_sheet_is_refused() {
    for text in ["A,B\n1,\"2\n3,4\n", "A,B\n\"1,2\n3,\"4\"\n", "\"Title\nA,B\n1,2", "A,B\n1,\""] {
        assert_refused(text, &["A", "B"], "this quote never closes", "\"");
    }
    for text in ["", "\u{feff}\n", ",,\n,,\n", "\"\""] {
        assert_refused(text, &["A"], "the sheet is empty", "");
    }
}

#[test]
fn a_row_wider_than_the_header_is_warned_of() {
    let text = "Name,Cost\nAxe,1,080\nBow,2,,\n";
    let warnings: Vec<_> =
        table(text, &["Name", "Cost"]).warnings.iter().map(|it| (at(text, it.span), it.is_error())).collect();
    assert_eq!(warnings, [("080", false)]);
}

#[test]
fn the_first_accent_stored_apart_from_its_letter_is_warned_of() {
    let text = "Name,Notes\nÉpée,e\u{301}\nCafe\u{301},\nA\u{300},\n";
    let warnings: Vec<_> = table(text, &["Name"]).warnings.iter().map(|it| at(text, it.span)).collect();
    assert_eq!(warnings, ["Cafe\u{301}"]);
}

#[test]
fn a_sheet_of_one_column_is_never_split() {
    let first = |text: &str| {
        let grid = table(text, &["Xp"]);
        read(&grid.rows[0][0].text, grid.separator)
    };
    assert_eq!(
        ["Xp\n1,5\n", "Xp\n\"1,080\"\n", "Xp\n1.080", "Xp\n1,080\n2,5"].map(first),
        ["1.5", "1080", "1.08", "1.08"]
    );
    assert_eq!(first("Xp\n1,080\n"), "`1,080` is ambiguous; write `1080` or `1,08`");
    assert_eq!(lines(&table("Cry\nyip, yip; yap\n", &["Cry"]))[1], "yip, yip; yap");
}

#[test]
fn rows_and_cells_have_limits() {
    assert_eq!(table(&format!("A\n{}", "1\n".repeat(MAX_ROWS)), &["A"]).rows.len(), MAX_ROWS);
    assert_refused(
        &format!("A\n{}2", "1\n".repeat(MAX_ROWS)),
        &["A"],
        "the sheet has more than the limit of 65536 rows",
        "2",
    );
    let wide = format!("{}\n{}", ",a".repeat(2_000), "b\n".repeat(2_000));
    assert_eq!(
        read_matrix(&source(&wide), FileId(0)).unwrap_err().message,
        "the sheet has more than the limit of 2000000 cells"
    );
}

#[test]
fn a_matrix_starts_at_the_first_row_with_two_filled_cells_after_its_first() {
    let grid = matrix("Types,draft,,\nvs,Grass,,Ice\nFire,2,note,2\n,,note,\nIce,1\n");
    assert_eq!(lines(&grid), ["vs|Grass|Ice", "Fire|2|2", "Ice|1|"]);
    let error = read_matrix(&source("a,b\nc,d"), FileId(0)).unwrap_err();
    assert_eq!(error.message, "the sheet has no row that could head a matrix");
}

#[test]
fn neither_a_title_nor_decimal_commas_mislead_a_matrix() {
    for (text, separator) in [
        ("Attack, defence, and more\n;Grass;Ice\nFire;0,5;1,5\n", Semicolon),
        ("Attack, defence, and more\t\t\n\tGrass\tIce\nFire\t0,5\t1,5\n", Tab),
        ("Attack; defence; more\n,Grass,Ice\nFire,\"0,5\",\"1,5\"\n", Comma),
        (";Grass;Ice\nFire;0,5;1,5", Semicolon),
    ] {
        let grid = matrix(text);
        assert_eq!((grid.separator, lines(&grid)), (separator, vec!["|Grass|Ice".into(), "Fire|0,5|1,5".into()]));
    }
}

#[test]
fn a_sheet_is_shown_whole_without_knowing_its_columns() {
    let shown = |text: &str| {
        let line = |row: Vec<Cell>| row.into_iter().map(|cell| cell.text).collect::<Vec<_>>().join("|");
        read_all(&source(text), FileId(0)).into_iter().map(line).collect::<Vec<_>>().join("/")
    };
    assert_eq!(shown("Loot, spring\nName;Cost\nAxe;1,5"), "Loot, spring/Name|Cost/Axe|1,5");
    assert_eq!(shown("\"Name\",\"Cost\"\n\"a;b\",2"), "Name|Cost/a;b|2");
    assert_eq!(shown("Xp\n1,5"), "Xp/1,5");
}

#[test]
fn most_numbers_do_not_depend_on_the_separator() {
    let cases = "12%=0.12|12 %=0.12|12\u{a0}%=0.12|.5=0.5|,5=0.5|1,5=1.5|1 080=1080|1\u{202f}080,5=1080.5|+3=3|−3=-3|\
                 1.5E+03=1500|1,5e-2=0.015|1.080E+03=1080|0,080=0.08|0.080=0.08|1234,567=1234.567|1,0800=1.08|5.=5|\
                 1,080.5=1080.5|1.080,500=1080.5|1,080,000=1080000|1.080.000=1080000|1 234,567=1234.567|007=7|\
                 0.3333335=0.333334|-0.0000005=-0.000001|33.33333333%=0.333333|1E-99999999999=0|0E+99=0|\
                 9223372036854.775807=9223372036854.775807";
    for (text, value) in cases.split('|').filter_map(|case| case.split_once('=')) {
        assert_eq!(Separator::ALL.map(|separator| read(text, separator)), [value; 3], "{text}");
    }
}

#[test]
fn a_mark_before_three_digits_depends_on_the_separator() {
    let ambiguous = ["`1,080` is ambiguous; write `1080` or `1,08`", "`1.080` is ambiguous; write `1080` or `1.08`"];
    assert_eq!(Separator::ALL.map(|separator| read("1,080", separator)), ["1080", "1.08", ambiguous[0]]);
    assert_eq!(Separator::ALL.map(|separator| read("1.080", separator)), ["1.08", ambiguous[1], "1.08"]);
    assert_eq!(read("-1.125%", Semicolon), "`-1.125%` is ambiguous; write `-1125%` or `-1.1250%`");
}

#[test]
fn nothing_else_is_guessed() {
    for text in
        "1,2,3|1 2|12 34|1,00,000|1234.567,8|1,080,5|$5|(3)|--3|.|%|1e|e5|1/2|3-4|NaN|inf|0x10|1'080|٣".split('|')
    {
        assert_eq!(read(text, Comma), format!("`{text}` is not a number"));
    }
    for text in ["3-Mar", "Mar-03", "01. Mai", "2024-03-01", "3/1/24", "01.03.2024", "3月4日", "3/1/2024 0:00"] {
        assert_eq!(read(text, Semicolon), format!("`{text}` is a date, not a number"));
    }
    assert_eq!(read("1:30", Comma), "`1:30` is a time of day, not a number");
    assert_eq!(read("3s", Comma), "`3s` is a duration, not a number");
    assert_eq!(read("#REF!", Comma), "`#REF!` is a spreadsheet's error");
    assert_eq!(read("1E+13", Comma), "`1E+13` is too large; the largest number is 9223372036854.775807");
    assert_eq!(read("two\nlines", Comma), "`two…` is not a number");
}

#[test]
fn a_duration_is_a_number_with_its_unit() {
    let read = |text| duration(text, Semicolon).map(|(length, unit)| (length.to_string(), unit));
    assert_eq!(read("1,5s"), Ok(("1.5".into(), TimeUnit::Seconds)));
    assert_eq!(read("1 250 ms"), Ok(("1250".into(), TimeUnit::Milliseconds)));
    assert_eq!(read("+3t"), Ok(("3".into(), TimeUnit::Ticks)));
    assert_eq!(read("3"), Err("`3` has no unit; write `3s`, or use `ms` or `t`".into()));
    for text in ["5%s", "s", "2 min", "3 turns"] {
        assert_eq!(read(text), Err(format!("`{text}` is not a duration")));
    }
}

#[test]
fn a_truth_is_one_of_seven_words_in_any_case() {
    assert_eq!(["TRUE", "Yes", "X", "1"].map(truth), [const { Ok(true) }; 4]);
    assert_eq!(["False", "NO", "0"].map(truth), [const { Ok(false) }; 3]);
    assert!(["y", "2", "WAHR"].iter().all(|text| truth(text).is_err()));
}

#[test]
fn a_spreadsheets_errors_are_refused_in_any_language() {
    for text in "#REF! #N/A #DIV/0! #NAME? #BEZUG! #NV #¡VALOR! #¿NOMBRE? #ЗНАЧ! #Н/Д Err:502 Fehler:522".split(' ')
    {
        assert_eq!(refuse_error_value(text), Err(format!("`{text}` is a spreadsheet's error")));
    }
    for text in ["#FF0000", "#1", "#1!", "#winning!", "N/A", "Room:101", "#", ""] {
        assert_eq!(refuse_error_value(text), Ok(()));
    }
}

#[test]
fn members_are_separated_by_slashes_or_unless_they_are_numbers_by_commas() {
    let split = |list: &str, is_numeric, separator| {
        let text = format!("A,B\n1,\"{}\"", list.replace('"', "\"\""));
        let members = members(&table(&text, &["A", "B"]).rows[0][1], is_numeric, separator).ok()?;
        assert!(members.iter().all(|member| at(&text, member.span).replace("\"\"", "\"") == member.text));
        Some(members.into_iter().map(|member| member.text).collect::<Vec<_>>().join("|"))
    };
    assert_eq!(split("\"Ice\" Fang , é/Glare,", false, Comma).as_deref(), Some("\"Ice\" Fang|é|Glare"));
    assert_eq!(split("", true, Comma).as_deref(), Some(""));
    assert_eq!(split("4,5 / 1.080,5s", true, Semicolon).as_deref(), Some("4,5|1.080,5s"));
    for (list, separator) in
        [("1,5/2", Comma), ("1,080", Tab), ("1, 2", Semicolon), ("1,080,000", Semicolon), ("1//2", Comma)]
    {
        assert_eq!(split(list, true, separator), None, "{list}");
    }
}

#[test]
fn a_rows_name_is_made_from_its_key() {
    let cases = "Ice Fang=IceFang|giant’s ear=GiantsEar|strike+=StrikePlus|a+b=APlusB|2nd wind=_2ndWind|\
                 half-elf (old)=HalfElfOld|HP up=HPUp|iron_axe=Iron_axe|épée=Épée|火の玉=火の玉";
    for (key, name) in cases.split('|').filter_map(|case| case.split_once('=')) {
        assert_eq!((row_name(key).as_deref(), loose(key)), (Some(name), loose(name)));
    }
    assert_eq!(row_name("?! '"), None);
    assert_ne!(loose("Strike+"), loose("Strike"));
}

proptest! {
    #[test]
    fn any_text_gives_a_grid_or_an_error_with_spans_inside_it(text in "(a,b\n|a;b;c\r\n)?[ab1é,;\t\"\n\r \u{feff}/]{0,30}") {
        for result in [read_table(&source(&text), FileId(0), &["a"]), read_matrix(&source(&text), FileId(0))] {
            match result {
                Ok(grid) => for row in &grid.rows {
                    prop_assert_eq!(row.len(), grid.header.len());
                    for cell in row {
                        prop_assert_eq!(at(&text, cell.span).replace('"', ""), cell.text.replace('"', ""));
                        for member in members(cell, false, grid.separator).unwrap_or_default() {
                            prop_assert_eq!(at(&text, member.span).replace('"', ""), member.text.replace('"', ""));
                        }
                    }
                },
                Err(error) => prop_assert!(text.get(error.span.start as usize..error.span.end as usize).is_some()),
            }
        }
    }

    #[test]
    fn a_number_reads_back_as_it_prints(millionths: i64) {
        let written = crate::number::Number::from_millionths(millionths);
        prop_assert_eq!(number(&written.to_string(), Comma), Ok(written));
    }

    #[test]
    fn a_rows_name_is_a_name(key in "\\PC{0,6}") {
        prop_assert!(row_name(&key).is_none_or(|name| is_name(&name)));
    }
}
