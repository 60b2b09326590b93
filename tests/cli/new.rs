use crate::project::{Project, Ran};

#[test]
fn a_new_recipe_passes_with_no_warning_and_is_formatted() {
    for name in ["parry", "rules/shield-bash", "my first", "盾.ledger", "2nd", "fire🔥"] {
        let project = Project::empty();
        Ran::from(project.command().args(["new", name])).exits(0);
        assert_eq!(project.run("play .").exits(0).last_line(), "✓ 1 play, 10 steps, all passing");
        assert_eq!(project.run("check .").last_line(), "✓ 2 files, no errors");
        project.run("fmt --check").exits(0);
    }
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::empty().with("parry.play", "mine");
    project.run("new parry").exits(1).says("parry.play already exists");
    assert_eq!(project.read("parry.play"), "mine");
    assert!(!project.path("parry.ledger").exists());
}

#[test]
fn a_name_that_no_file_could_have_is_a_wrong_call() {
    for name in ["a#b", "a\"b", "rules/", "..", "nul"] {
        Project::empty().run(&format!("new {name}")).exits(2).says("cannot name a recipe");
    }
}
