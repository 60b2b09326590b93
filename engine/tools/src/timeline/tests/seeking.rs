use super::{inside, play_text, record};
use crate::timeline::view::{Position, Seek};

const STEPS: &str = "apply Burning to d; advance 1s; expect d.Health = 1; save; advance 0s; expect d.Health = 2";

#[test]
fn moves_go_by_step_by_tick_and_by_event() {
    let (timeline, after) = (record(STEPS), Position::after);
    for (from, seek, to) in [
        (after(3), Seek::Steps(1), after(4)),
        (inside(4, 7), Seek::Steps(1), after(4)),
        (inside(4, 7), Seek::Steps(-1), after(3)),
        (inside(4, 7), Seek::Steps(0), inside(4, 7)),
        (after(1), Seek::Steps(i32::MIN), after(0)),
        (after(1), Seek::Steps(i32::MAX), after(8)),
        (after(3), Seek::Ticks(1), inside(4, 1)),
        (inside(4, 59), Seek::Ticks(1), after(4)),
        (after(4), Seek::Ticks(1), after(5)),
        (after(4), Seek::Ticks(-1), inside(4, 59)),
        (inside(4, 1), Seek::Ticks(-2), after(2)),
        (after(8), Seek::Ticks(1), after(8)),
        (after(3), Seek::NextEvent, inside(4, 30)),
        (inside(4, 30), Seek::NextEvent, after(4)),
        (after(4), Seek::NextEvent, after(4)),
        (after(4), Seek::PreviousEvent, inside(4, 30)),
        (after(0), Seek::NextFailure, after(5)),
        (after(5), Seek::NextFailure, after(8)),
        (after(8), Seek::NextFailure, after(5)),
        (after(0), Seek::Opening, after(5)),
        (after(0), Seek::To(inside(4, u64::MAX)), after(4)),
        (after(0), Seek::To(inside(99, 3)), after(8)),
        (after(0), Seek::Axis(u64::MAX), after(8)),
        (after(0), Seek::Clock(u64::MAX), after(8)),
    ] {
        assert_eq!(timeline.seek(from, seek), to, "{seek:?} from {from:?}");
    }
}

#[test]
fn a_passing_play_opens_on_its_first_hit() {
    assert_eq!(record("act h Dash; deal 5 to h; deal 5 to d").seek(Position::START, Seek::Opening), Position::after(4));
}

#[test]
fn the_axis_and_the_clock_lead_back_to_each_position() {
    let timeline = record(STEPS);
    let mut position = Position::START;
    for _ in 0..67 {
        let frame = timeline.at(position);
        assert_eq!(timeline.seek(Position::START, Seek::Axis(frame.axis)), position);
        assert_eq!(timeline.seek(Position::START, Seek::Clock(frame.clock_ms)), position);
        position = timeline.seek(position, Seek::Ticks(1));
    }
    assert_eq!(position, Position::after(8));
}

#[test]
fn making_an_army_leaves_the_axis_and_playback_to_its_fight() {
    let timeline = record("repeat 58;   make one Dummy; advance 45s");
    let (ready, end) = (timeline.at(Position::after(60)), timeline.at(Position::END));
    assert!(
        ready.axis * 4 < end.axis && ready.clock_ms < 2500,
        "{} of {}, {} ms",
        ready.axis,
        end.axis,
        ready.clock_ms
    );
    for position in (0..=61).map(Position::after) {
        let frame = timeline.at(position);
        assert_eq!(timeline.seek(Position::START, Seek::Axis(frame.axis)), position);
        assert_eq!(timeline.seek(Position::START, Seek::Clock(frame.clock_ms)), position);
    }
}

#[test]
fn a_click_on_a_line_in_a_loop_goes_to_its_next_turn() {
    let steps = "repeat 2;   deal 1 to d;   save";
    let (timeline, offset) = (record(steps), |text| play_text(steps).find(text).unwrap() as u32);
    let click = |from, text| timeline.seek(Position::after(from), Seek::Line(offset(text))).step;
    assert_eq!([click(0, "1 to d"), click(3, "1 to d"), click(5, "1 to d")], [3, 5, 3]);
    assert_eq!([click(0, "repeat"), click(4, "\"one\"")], [3, 0]);
}

#[test]
fn the_place_is_kept_across_edits() {
    let before = "deal 1 to d; expect done; advance 1s; deal 2 to d; expect done; save";
    let moved =
        |position, edited| record(edited).seek(Position::START, Seek::Anchor(record(before).at(position).anchor));
    let second_expect = Position::after(7);
    assert_eq!(
        moved(second_expect, "save; deal 1 to d; expect done; advance 1s; deal 2 to d; expect done; save").step,
        8
    );
    assert_eq!(moved(second_expect, "advance 1s; deal 2 to d; expect done; save").step, 5);
    assert_eq!(moved(second_expect, "deal 1 to d; expect done; advance 1s; deal 2 to d; expect already; save").step, 7);
    assert_eq!(
        moved(inside(5, 20), "save; deal 1 to d; expect done; advance 2s; deal 2 to d; expect done"),
        inside(6, 20)
    );
    assert_eq!(moved(Position::START, "save"), Position::START);
}
