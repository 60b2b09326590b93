//! Every play of the cookbook and of the language's contract, looked at through a timeline.

use std::collections::BTreeMap;
use std::path::Path;

use ledger_core::check::{Compilation, check};
use ledger_core::journal::Level;
use ledger_core::number::Number;

use super::{account, millionths, record};
use crate::play::{Runner, Stop, Until};
use crate::timeline::Timeline;
use crate::timeline::record::TrackSubject;
use crate::timeline::view::{Position, Subject};

const FOLDERS: [&str; 7] = [
    "content/cookbook/mechanics",
    "content/slices/arpg",
    "content/slices/deck-builder",
    "content/slices/monster-battler",
    "content/slices/shooter",
    "tests/contract",
    "tests/deck",
];

pub fn for_each_play(mut test: impl FnMut(&str, &Compilation, usize, Timeline)) {
    let mut count = 0;
    for folder in FOLDERS {
        let paths = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
        let read = |path: &Path| Some((path.file_name()?.to_str()?.to_owned(), std::fs::read_to_string(path).ok()?));
        let files: BTreeMap<_, _> = paths.filter_map(|entry| read(&entry.unwrap().path())).collect();
        for path in files.keys().filter(|path| path.ends_with(".play")) {
            let compilation = check(path, &files);
            for (index, script) in
                compilation.plays.iter().flatten().enumerate().filter(|(_, script)| script.trial.is_none())
            {
                let mut timeline = Timeline::new(&compilation, index).unwrap();
                while !timeline.work(5000) {}
                test(&format!("{path}: {}", script.title), &compilation, index, timeline);
                count += 1;
            }
        }
    }
    assert!(count > 100);
}

/// Runs straight through, and gives about so many of the positions on the way, with the world's checksum at each.
fn straight_run(mut runner: Runner, timeline: &Timeline, samples: u64) -> Vec<(Position, u64)> {
    let steps = &timeline.recording.steps;
    let (step_stride, tick_stride) =
        (u64::from(steps.count()) / samples + 1, steps.moment(Position::END).tick / samples + 1);
    let whole_steps = steps.count().saturating_sub(timeline.recording.cut_short.is_some().into());
    let mut seen = Vec::new();
    loop {
        let tick = Some((runner.world().state.now / tick_stride + 1) * tick_stride);
        let stop = runner.run(Until { work: u64::MAX, step_end: true, tick }, &mut |_, _, _| {});
        let Some(step) = runner.step().filter(|step| stop != Stop::Finished && step.number <= whole_steps.into())
        else {
            return seen;
        };
        let ticks = (stop == Stop::AtTick).then(|| runner.world().state.now - step.start_tick);
        if ticks.is_some() || step.number.is_multiple_of(step_stride) {
            seen.push((Position { step: step.number as u32, ticks }, runner.world().checksum()));
        }
    }
}

fn assert_replays(name: &str, timeline: &Timeline, seen: Vec<(Position, u64)>) {
    for (position, checksum) in seen.into_iter().rev() {
        let replayed = timeline.checkpoints.replay(timeline.recording.steps.moment(position));
        assert_eq!(replayed.world().checksum(), checksum, "{name} at {position:?}");
    }
}

#[test]
fn a_replayed_world_is_the_one_that_a_straight_run_passes_through() {
    for_each_play(|name, compilation, index, timeline| {
        let (catalog, script) =
            (compilation.catalog.clone().unwrap(), compilation.plays.as_ref().unwrap()[index].clone());
        let runner = Runner::new(catalog, script, compilation.sources.clone(), Level::Events);
        assert_replays(name, &timeline, straight_run(runner, &timeline, 12));
    });
}

#[test]
fn replay_holds_across_checkpoints_inside_and_between_steps() {
    let timeline = record(
        "repeat 150;   revive h with 100;   apply Burning to h for 60s;   heal roll(1, 9) to h;   act h Dash;   advance 30s",
    );
    assert!(timeline.checkpoints.count() > 3);
    let runner = Runner::new(
        timeline.catalog.clone(),
        timeline.script.clone(),
        timeline.narrator().sources().clone(),
        Level::Events,
    );
    assert_replays("the loop", &timeline, straight_run(runner, &timeline, 400));
}

#[test]
fn every_account_adds_up_to_what_the_world_holds() {
    for_each_play(|name, _, _, mut timeline| {
        let summary = timeline.summary();
        for unit in summary.units.iter().take(12) {
            for &pool in &unit.pools {
                let slice = timeline.whole_log(account(&unit.label, &summary.pools[pool as usize]));
                let account = slice.account.unwrap();
                let mut balance = millionths(&account.opening);
                assert_eq!(
                    balance + millionths(&account.gained) - millionths(&account.lost),
                    millionths(&account.closing),
                    "{name}"
                );
                for (change, after) in slice.rows.into_iter().map(|row| row.movement.unwrap()) {
                    balance += millionths(&change);
                    assert_eq!(balance, millionths(&after), "{name}");
                }
            }
        }
    });
}

#[test]
fn every_line_of_the_log_is_found_in_a_tree_under_its_cause() {
    for_each_play(|name, _, _, timeline| {
        let lines = &timeline.recording.lines;
        for (index, line) in lines.iter().enumerate().step_by(lines.len() / 25 + 1) {
            let why = timeline.why(Position::END, &Subject::Entry(index as u32));
            let asked: Vec<_> = why.rows.iter().filter(|row| row.asked).collect();
            assert_eq!(asked.len(), 1, "{name}");
            assert!(why.rows.iter().all(|row| row.span.is_some()), "{name}: {why:?}");
            assert_eq!(asked[0].text, timeline.narrator().sentence(&line.entry), "{name}");
            assert!(asked[0].depth > 0 && why.rows[0].depth == 0, "{name}: {why:?}");
        }
    });
}

#[test]
fn every_lane_ends_where_its_readout_does() {
    for_each_play(|name, _, _, timeline| {
        let (tracks, frame) = (&timeline.recording.tracks, timeline.at(Position::END));
        for &key @ (unit, followed) in &tracks.lanes {
            let Some(unit) = frame.units.iter().find(|view| view.unit == unit.0.get() && view.detailed) else {
                continue;
            };
            let last = tracks.get(key).unwrap().levels.last().map_or(0, |level| level.1);
            match followed {
                TrackSubject::Pool(pool) => {
                    let value = unit.pools.iter().find(|view| view.pool == pool.0).map_or("0", |view| &view.value);
                    assert_eq!(Number::from_millionths(last).to_string(), value, "{name}");
                }
                TrackSubject::Effect(effect) => {
                    let stacks = unit.effects.iter().find(|view| view.effect == effect.0).map_or(0, |view| view.stacks);
                    assert_eq!(last.min(u32::MAX.into()), stacks.into(), "{name}");
                }
                TrackSubject::Cooldown(ability) => {
                    let view = unit.abilities.iter().find(|view| view.ability == ability.0);
                    assert!(view.is_none_or(|view| view.timer.is_some() == (last == 1)), "{name}");
                }
            }
        }
    });
}
