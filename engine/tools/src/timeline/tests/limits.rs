use super::{account, record, selecting};
use crate::timeline::UnitFilter;
use crate::timeline::record::{MAX_LINES, MAX_UNITS};
use crate::timeline::view::{LanesWindow, PAGE_UNITS, Position, StepKind, WriteMode};

#[test]
fn a_runaway_play_is_cut_short_with_its_books_balanced() {
    let mut timeline = record("repeat 1000000000;   deal 1 to d;   heal 1 to d;   deal 1 to h;   add Shield 1 on h");
    assert!(timeline.summary().cut_short.is_some());
    assert!(timeline.recording.lines.len() <= MAX_LINES);
    let slice = timeline.log(account("d", "Health"), Position::END, u32::MAX, 1);
    assert_eq!(slice.rows[0].movement.as_ref().unwrap().1, slice.account.unwrap().closing);
    assert!(timeline.write(Position::END, &["save".to_owned()], WriteMode::Insert).is_err());
}

#[test]
fn a_run_cut_inside_an_advance_ends_at_its_last_whole_tick() {
    let timeline =
        record("set MaxHealth 9000000 on d; heal 9000000 to d; apply Burning to d for 999999s; advance 999999s");
    let (end, last) = (timeline.at(Position::END), timeline.recording.lines.last().unwrap());
    assert!(timeline.summary().cut_short.is_some());
    assert_eq!((end.position.step, end.tick), (6, last.entry.tick));
    assert_eq!(end.units[1].pools[0].value, last.movement.unwrap().value.to_string());
}

#[test]
fn a_crowd_is_shown_a_page_at_a_time_from_a_few_checkpoints() {
    let timeline = record("repeat 1000000;   make one Dummy");
    let frame = timeline.frame(Position::after(timeline.summary().steps), Some(u32::MAX), UnitFilter::default());
    assert_eq!((frame.unit_count, frame.page), (MAX_UNITS as u32, (MAX_UNITS as u32 - 1) / PAGE_UNITS));
    assert!(frame.units.len() < 450 && frame.units.last().unwrap().detailed);
    assert!(timeline.checkpoints.count() < 30);

    let summary = timeline.summary();
    assert_eq!(summary.units.len() + summary.units_left_out as usize, MAX_UNITS);
    let frame = timeline.frame(Position::END, None, timeline.unit_filter(&selecting("one#12345")));
    assert!(frame.units.iter().any(|unit| unit.has_card && unit.label == "one#12345"));
}

#[test]
fn a_long_play_replays_little_and_draws_no_more_than_fits() {
    let timeline =
        record("repeat 25000;   deal 1 to h;   add Shield 1 on h;   advance 3t;   expect h.Shield = 50 and now != 1s");
    assert_eq!((timeline.summary().steps, timeline.summary().cut_short), (100_002, None));
    assert!(timeline.runner.cost() / (timeline.checkpoints.count() as u64) < 4096);
    let lanes = timeline.lanes(LanesWindow {
        from: 0,
        to: timeline.summary().axis_length,
        columns: 400,
        first_lane: 0,
        lane_count: 5,
        ..LanesWindow::default()
    });
    assert!(lanes.steps.len() <= 101 && lanes.lanes[0].levels.len() <= 401);
    assert_eq!(lanes.steps.iter().filter(|mark| mark.kind == StepKind::Failed).count(), 1);
}

#[test]
fn idle_years_are_free_and_stay_within_what_javascript_can_count() {
    let timeline = record("advance 9000000000000t");
    assert!(timeline.runner.cost() < 100 && timeline.summary().clock_ms < 1 << 53);
    assert_eq!(timeline.at(super::inside(3, 1 << 40)).tick, 1 << 40);
}
