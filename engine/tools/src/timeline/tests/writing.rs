use super::{inside, play_text, record_text};
use crate::timeline::view::Position;

/// Writes `heal 1 to h`, checks that the playhead lands on it at the tick expected, and gives the new text.
fn write(text: &str, at: Position, replace: bool, tick: u64) -> String {
    let splice = record_text(text).write(at, &["heal 1 to h".to_owned()], replace).unwrap();
    let mut text = text.to_owned();
    text.replace_range(splice.span.start as usize..splice.span.end as usize, &splice.text);
    let frame = record_text(&text).at(splice.then);
    assert_eq!((&*frame.step.unwrap().text, frame.tick), ("heal 1 to h", tick));
    text
}

fn assert_writes(steps: &str, at: Position, tick: u64, expected: &str) {
    assert_eq!(write(&play_text(steps), at, false, tick), play_text(expected));
}

#[test]
fn a_step_goes_after_the_current_one_and_its_expects() {
    assert_writes("act h Dash # go; save", Position::after(3), 0, "act h Dash # go; heal 1 to h; save");
    assert_writes("act h Dash; expect done; save", Position::after(3), 0, "act h Dash; expect done; heal 1 to h; save");
}

#[test]
fn an_advance_is_split_at_the_playhead() {
    assert_writes("advance 1s # wait", inside(3, 15), 15, "advance 0.25s; heal 1 to h; advance 0.75s # wait");
    assert_writes("advance 9s until now = 1s", inside(3, 1), 1, "advance 1t; heal 1 to h; advance 539t until now = 1s");
    assert_writes(
        "advance h.Speed * 1s until now = 1s",
        inside(3, 1),
        1,
        "advance 1t; heal 1 to h; advance h.Speed * 1s - 1t until now = 1s",
    );
}

#[test]
fn a_step_never_goes_inside_a_block() {
    assert_writes(
        "repeat 3;   advance 2t; # next; save",
        inside(4, 1),
        6,
        "repeat 3;   advance 2t; heal 1 to h; # next; save",
    );
    assert_writes(
        "if true;   save; else;   save; seed 1",
        Position::after(3),
        0,
        "if true;   save; else;   save; heal 1 to h; seed 1",
    );
}

#[test]
fn a_step_keeps_to_its_own_play_and_its_indentation() {
    let text = "catalog a.ledger\nplay \"one\"\n\tmake h Hero\nplay \"two\"\n\tsave";
    assert_eq!(write(text, Position::END, false, 0), text.replace("Hero\n", "Hero\n\theal 1 to h\n"));
    let unended = "catalog a.ledger\nplay \"one\"\n    make h Hero";
    assert_eq!(write(unended, Position::END, false, 0), format!("{unended}\n    heal 1 to h"));
}

#[test]
fn a_step_can_take_the_place_of_the_current_one() {
    assert_eq!(write(&play_text("advance 1s; save"), Position::after(3), true, 0), play_text("heal 1 to h; save"));
}

#[test]
fn a_splice_says_when_the_world_will_have_moved_on() {
    let timeline = record_text(&play_text("repeat 2;   deal 1 to d;   expect done"));
    let is_late = |step| timeline.write(Position::after(step), &[], false).unwrap().is_late;
    assert_eq!([2, 3, 4, 5, 6].map(is_late), [false, true, true, false, false]);
}
