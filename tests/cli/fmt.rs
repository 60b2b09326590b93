use insta::assert_snapshot;

use crate::project::{GUARD, Project};

fn untidy() -> String {
    GUARD.replace("  ", "\t").replace("max 30", "max   30")
}

#[test]
fn check_names_the_file_and_changes_nothing() {
    let project = Project::guard().with("guard.ledger", untidy());
    assert_snapshot!(project.run("fmt --check guard.ledger guard.play"), @r#"
    --- stdout
    guard.ledger:3: not formatted
    ✗ 2 files, 1 to format
    --- exit 1
    "#);
    assert_eq!(project.read("guard.ledger"), untidy());
}

#[test]
fn a_second_run_changes_nothing() {
    let project = Project::guard().with("guard.ledger", format!("# kept\n{}", untidy()));
    project.run("fmt").exits(0).says("2 files, 1 changed");
    assert_eq!(project.read("guard.ledger"), format!("# kept\n{GUARD}"));
    project.run("fmt").exits(0).says("2 files, all formatted");
}

#[test]
fn line_ends_are_kept() {
    let project = Project::empty().with("guard.ledger", untidy().replace('\n', "\r\n"));
    project.run("fmt").exits(0);
    assert_eq!(project.read("guard.ledger"), GUARD.replace('\n', "\r\n"));
    project.run("fmt --check").exits(0);
}

#[test]
fn a_broken_file_is_left_alone_and_the_others_are_formatted() {
    let project = Project::empty().with("a.ledger", "stat   = (\n").with("b.ledger", untidy());
    project.run("fmt").exits(1).says("a.ledger:1").says("2 files, 1 changed, 1 left alone for errors");
    assert_eq!((project.read("a.ledger").as_str(), project.read("b.ledger").as_str()), ("stat   = (\n", GUARD));
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_and_permissions_survive() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::empty().with("real.ledger", untidy());
    fs::set_permissions(project.path("real.ledger"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("real.ledger", project.path("alias.ledger")).unwrap();
    project.run("fmt alias.ledger").exits(0);
    assert!(project.path("alias.ledger").is_symlink());
    assert_eq!(project.read("real.ledger"), GUARD);
    assert_eq!(fs::metadata(project.path("real.ledger")).unwrap().permissions().mode() & 0o777, 0o664);
}
