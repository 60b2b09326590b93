//! What must make no difference to a run.

use ledger_core::journal::Level;

use super::cases::{Case, Cases};
use super::for_all;
use super::trace::Trace;

fn trace(case: &Case) -> Trace {
    Trace::of(case.runner(Level::Events))
}

/// Rewrites `advance 5t until C` with `split(5, " until C")`.
fn split_advances(case: &Case, split: impl Fn(u32, &str) -> String) -> Case {
    case.with_steps(|step| match step.strip_prefix("advance ").and_then(|rest| rest.split_once('t')) {
        Some((ticks, until)) => split(ticks.parse().unwrap(), until),
        None => step.to_owned(),
    })
}

fn tick_by_tick(case: &Case) -> Case {
    split_advances(case, |ticks, until| format!("repeat {ticks}\n  advance 1t{until}"))
}

#[test]
fn a_world_saved_after_every_step_matches_one_that_never_was() {
    for_all(Cases::ANY, |case| {
        let saving = tick_by_tick(&case).with_steps(|step| format!("{step}\nsave"));
        trace(&case).assert_same(&trace(&saving), "with a `save` after every step and every tick");
    });
}

#[test]
fn advancing_in_parts_equals_advancing_at_once() {
    for_all(Cases::ANY, |case| {
        let in_two = split_advances(&case, |ticks, until| {
            format!("advance {}t{until}\nadvance {}t{until}", ticks / 2, ticks - ticks / 2)
        });
        let at_once = trace(&case);
        at_once.assert_same(&trace(&in_two), "with each `advance` in two halves");
        at_once.assert_same(&trace(&tick_by_tick(&case)), "with each `advance` a tick at a time");
    });
}

#[test]
fn every_journal_level_gives_the_same_world() {
    for_all(Cases::ANY, |case| {
        let [off, outcomes, events, explain] = [Level::Off, Level::Outcomes, Level::Events, Level::Explain]
            .map(|level| Trace::of(case.runner(level)).without_journal());
        events.assert_same(&off, "with the journal off");
        events.assert_same(&outcomes, "at the level of a game");
        events.assert_same(&explain, "at the explain level");
    });
}

#[test]
fn the_index_finds_what_looking_at_every_unit_does() {
    for_all(Cases::ANY, |case| {
        let with_index_above = |units| {
            Trace::of(case.runner_under(Level::Events, |catalog| catalog.plans.max_units_without_index = units))
        };
        let without_index = with_index_above(usize::MAX);
        without_index.assert_same(&with_index_above(0), "with the index from the first unit");
        without_index.assert_same(&trace(&case), "with the index in a crowd");
    });
}
