//! These tests take sheets through each command.

use ledger_tools::share;

use crate::project::Project;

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
