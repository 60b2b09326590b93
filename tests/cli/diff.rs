//! `ledger diff`.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::project::Project;

const TESTS: &str = "\
catalog game.ledger
play \"a blow\"
  expect BLOW = 20
play \"always wrong\"
  expect 1 = 2
trial \"fight\" runs 100
  measure luck = roll(1, 6)
  measure total = 1000 + BLOW
  measure harm = BLOW + roll(1, 6)
";

fn project(tests: &str) -> Project {
    let old = Project::empty().with("old/game.ledger", "const BLOW = 20\n").with("old/game.play", TESTS);
    old.with("new/game.ledger", "# Harder now.\nconst BLOW = 25\n").with("new/game.play", tests)
}

#[test]
fn it_tells_the_change_the_new_failure_and_the_ranked_measures() {
    let report = project(TESTS).run("diff old new/ --format json").exits(1).json();
    assert_eq!(report["changes"][0]["text"], "`const BLOW = 20` is now `const BLOW = 25`");
    let failing = &report["failing"];
    assert_eq!(
        (&failing[0]["title"], &failing[0]["file"], &failing[1]),
        (&json!("a blow"), &json!("game.play"), &json!(null))
    );
    assert_eq!(report["already_failing"], 1);
    let measures = report["measures"].as_array().unwrap().iter();
    let found: Vec<_> = measures.map(|it| json!([it["name"], it["interval"], it["unclear"]])).collect();
    let expected = json!([["harm", [5.0, 5.0], false], ["total", [5.0, 5.0], false], ["luck", [0.0, 0.0], true]]);
    assert_eq!(json!(found), expected);
}

#[test]
fn a_folder_does_not_differ_from_itself_and_threads_change_nothing() {
    let project = project(TESTS);
    project.run("diff old old").exits(0).says("0 changes to the rules, 0 tests now failing, 0 of 3 measures");
    assert_eq!(project.run("diff old new --threads 1"), project.run("diff old new --threads 4"));
}

#[test]
fn a_trial_that_needs_the_new_rules_is_named_and_a_broken_play_file_fails() {
    let project = project("catalog game.ledger\ntrial \"t\" runs 2\n  measure x = FRESH\n");
    project.run("diff old new").exits(1).says("Now failing\n  game.play:3: ");
    project.write("new/game.ledger", "const FRESH = 1\n");
    project.run("diff old new").exits(0).says("game.play:2: t: its file does not compile under the old rules");
}

#[test]
fn it_takes_two_folders_whose_rules_compile() {
    let project = project(TESTS);
    project.run("diff old/game.ledger new").exits(2).says("name the two folders");
    project.run("diff old gone").exits(2).says("cannot read gone");
    project.with("old/game.ledger", "const BLOW =\n").run("diff old new").exits(1).says("old/game.ledger:1");
}

#[test]
fn users_text_stays_text_in_markdown() {
    let title = r"`a` | <img src=x> [b](c) **d** \| ``";
    let project = project(&TESTS.replace("fight", title).replace("a blow", title));
    project.write("new/game.ledger", format!("const BLOW = 25\nconst NOTE = \"{title}\"\n"));
    let markdown = project.run("diff old new --format markdown").exits(1).out;
    let events: Vec<_> = Parser::new_ext(&markdown, Options::ENABLE_TABLES).collect();
    let is_markup = |event: &&Event| {
        matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Strong))
    };
    assert_eq!(events.iter().find(is_markup), None, "{markdown}");
    let whole = events.iter().filter(|event| matches!(event, Event::Code(text) if text.contains(title)));
    assert_eq!(whole.count(), 5, "{markdown}");
}
