//! These tests take sheets through each command.

use ledger_tools::share;

use crate::project::Project;

pub const ITEMS: &str = "Name;Cost;Notes\nÉpée;1,5;<b>sharp</b>\n";

/// Makes a project whose play reads `data/items.csv`.
pub fn shop() -> Project {
    Project::empty()
        .with("rules/shop.ledger", "table Items(Name: key, Cost) from \"../data/items.csv\"\n")
        .with("rules/shop.play", "catalog shop.ledger\n\nplay \"price\"\n  expect Items.Épée.Cost = 1.5\n")
        .with("data/items.csv", ITEMS)
}

#[test]
fn a_sheet_gives_the_same_numbers_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}Name\tCost\r\nÉpée\t1,5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = shop();
    for saved in [
        "\u{feff}Prices,,\r\n,,\r\n\"cost\",,\"NAME\"\r\n\"1,5\",,\"Épée\"\r\n,,\r\n".as_bytes(),
        b"sep=;\rName;Cost\r\xc9p\xe9e; 150 %",
        &utf16,
    ] {
        project.write("data/items.csv", saved);
        project.run("play rules").exits(0);
    }
}

#[test]
fn an_error_names_the_sheet_the_line_the_column_and_the_cause() {
    let project = shop().with("data/items.csv", ITEMS.replace("1,5", "#REF!"));
    project.run("check .").exits(1).says("data/items.csv:2").says("column `Cost`: `#REF!` is a spreadsheet's error");
    project.write("data/items.csv", b"PK\x03\x04\x14\0xl/workbook.xml");
    project.run("check .").exits(1).says("is a workbook").says("as CSV");
}

#[test]
fn a_link_holds_the_sheets_that_its_rules_read() {
    let project = shop().with("data/other.csv", "private\n");
    let link = project.run("link rules/shop.ledger").exits(0).out;
    project.run(&format!("unlink {link} copy")).exits(0);
    assert_eq!(project.read("copy/data/items.csv"), ITEMS);
    assert!(!project.path("copy/data/other.csv").exists());
    project.run("play copy").exits(0);
}

#[test]
fn a_recipes_page_shows_its_sheet_as_a_table_of_text() {
    let project = shop();
    project.run("cookbook rules --out site").exits(0);
    let page = project.read("site/shop.html");
    assert!(page.contains("<td>Épée</td><td>1,5</td><td>&lt;b&gt;sharp&lt;/b&gt;</td>"), "{page}");
    assert_eq!(page.matches("<figcaption>items.csv").count(), 1);
}

#[test]
fn a_sheet_is_not_taken_for_a_catalog() {
    let project = Project::guard().with("notes.csv", "stat   Armor\r\n").with("more.TSV", "?\t?");
    project.run("check .").exits(0).says("2 files, no errors");
    project.run("play .").exits(0);
    project.run("fmt .").exits(0);
    assert_eq!(project.read("notes.csv"), "stat   Armor\r\n");
    for command in ["check", "fmt", "play", "link"] {
        project.run(&format!("{command} notes.csv")).exits(2).says("name the catalog that reads it");
    }
}

#[test]
fn unlink_writes_a_sheet() {
    let files = [("data/items.csv".to_owned(), "Name;Cost\n".to_owned())].into();
    let project = Project::empty();
    project.run(&format!("unlink {} out", share::encode(&share::Project { files, ..Default::default() }))).exits(0);
    assert_eq!(project.read("out/data/items.csv"), "Name;Cost\n");
}
