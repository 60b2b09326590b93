//! These tests hold the rules of the language that a passing play cannot show: what is counted, printed and warned of.

use crate::project::{Project, Ran};

const UNIT: &str = "\
pool Health max 100
damage Health
archetype Unit
  full Health
";

fn project(rules: &str, plays: &str) -> Project {
    let plays = format!("catalog game.ledger\n{plays}");
    Project::empty().with("game.ledger", format!("{UNIT}{rules}")).with("game.play", plays)
}

fn play(rules: &str, plays: &str) -> Ran {
    project(rules, plays).run("play game.play")
}

#[test]
fn the_lines_of_a_setup_and_of_a_plays_action_are_steps_and_their_heads_are_not() {
    let plays = r#"
action Twice(who: unit)
  deal 1 to who
  deal 1 to who
setup
  make u Unit
play "one and two"
  do Twice(u)
play "one and three"
  while u.Health > 97
    deal 1 to u
"#;
    play("", plays).exits(0).says("one and two (3 steps)").says("one and three (4 steps)");
}

#[test]
fn a_catalogs_action_is_one_step() {
    let rules = "action Twice(who: unit)\n  deal 1 to who\n  deal 1 to who\n";
    play(rules, "play \"both\"\n  make u Unit\n  do Twice(u)\n").exits(0).says("both (2 steps)");
}

#[test]
fn an_endless_while_with_no_step_in_it_is_stopped_by_the_plays_budget() {
    let project = Project::empty()
        .with("a.ledger", "stat Power")
        .with("a.play", "catalog a.ledger\nplay \"spin\"\n  while true\n    if false\n      save\n");
    project.run("play a.play").exits(1).says("100000000 units of work");
    project.run("play a.play --max-work 5000").exits(1).says("5000 units of work");
}

#[test]
fn thousands_of_separate_instances_on_one_unit_are_within_the_budget() {
    let rules = "pool Health max 1000000000\ndamage Health\neffect Venom\n  stack separate\n  lasts 5s\n  every 1s\n    deal 1 to holder from source\narchetype Titan\n  full Health";
    let text = "catalog a.ledger\nplay \"raid\"\n  make titan Titan\n  repeat 600\n    apply 17 Venom to titan\n    advance 1t\n  expect titan stacks Venom > 5000\n";
    // This is a sixth of a minute, so it gets a sixth of the budget.
    Project::empty().with("a.ledger", rules).with("a.play", text).run("play a.play --max-work 16000000").exits(0);
}

#[test]
fn a_formula_that_does_not_fit_its_caller_shows_the_call_and_the_line() {
    let ran = play("formula Own = holder.Health\n", "play \"p\"\n  expect Own = 0\n");
    ran.says("there is no `holder`").says("game.play:3:").says("game.ledger:5:");
}

#[test]
fn a_failure_tells_of_a_rule_that_did_not_run_inside_itself() {
    let rules = "effect Echo\n  after Damage of holder\n    deal 1 to holder from source\n";
    let plays = "play \"p\"\n  make u Unit\n  apply Echo to u\n  deal 1 to u\n  expect u.Health = 0\n";
    play(rules, plays).exits(1).says("Echo is skipped").says("`again`");
}

#[test]
fn a_bad_target_is_told_which_test_it_failed() {
    let rules = "\
link team
allegiance team
ability Smite
  target 1 enemies where it.Health < 50
archetype Cleric is Unit
  grants Smite
";
    let refusal = |steps: &str| {
        let made = "play \"p\"\n  make u Cleric\n  make v Unit\n  set team it on anyone of u";
        play(rules, &format!("{made}\n  {steps}\n  expect done\n")).exits(1).says("refused BadTarget")
    };
    refusal("act u Smite at u").says("u is not an enemy");
    refusal("act u Smite at v").says("`where`");
    refusal("deal 100 to v\n  act u Smite at v").says("v is dead");
}

#[test]
fn a_chain_of_stats_is_warned_of_where_it_passes_the_limit() {
    let chain = |length: usize| {
        let links = (2..=length).map(|n| format!("stat S{n} = holder.S{} + 1\n", n - 1));
        let rules = format!("stat S1 = 1\n{}", links.collect::<String>());
        project(&rules, &format!("play \"p\"\n  make u Unit\n  expect u.S{length} = {length}\n"))
    };
    assert!(chain(64).run("check game.ledger").last_line().ends_with("no errors"));
    chain(64).run("play game.play").exits(0);
    chain(65).run("check game.ledger").says("`S65` reads a chain of stats more than 64 deep");
    chain(65).run("play game.play").exits(1);
}

const GEMS: &str = "\
effect Glow
effect Forgotten
table Gems(Name: key, Gift: effect)
  Ruby | glow
  Opal
effect each gem in Gems
  before Damage of holder
    scale 50%
";

#[test]
fn a_cell_is_a_use_and_what_an_each_declares_is_never_unused() {
    let ran = project(GEMS, "play \"p\"\n  make u Unit\n").run("check .").says("`Forgotten`");
    assert!(ran.last_line().ends_with(" 1 warning"), "{ran}");
}
