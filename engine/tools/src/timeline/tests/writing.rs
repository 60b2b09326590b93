use super::{inside, play_text, record_text};
use crate::timeline::view::{Position, Repairs, Splice, StepKind, WriteMode};

pub fn spliced(text: &str, splice: &Splice) -> String {
    let mut text = text.to_owned();
    text.replace_range(splice.span.start as usize..splice.span.end as usize, &splice.text);
    text
}

/// Writes `heal 1 to h`, checks that the playhead lands on it at the tick expected, and gives the new text.
fn write(text: &str, at: Position, replace: bool, tick: u64) -> String {
    let mode = if replace { WriteMode::Replace } else { WriteMode::Insert };
    let splice = record_text(text).write(at, &["heal 1 to h".to_owned()], mode).unwrap();
    let text = spliced(text, &splice);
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
    assert_writes(
        "advance 9s until now = 1s",
        inside(3, 1),
        1,
        "advance 1t until now = 1s; heal 1 to h; advance 539t until now = 1s",
    );
    assert_writes(
        "advance h.Speed * 1s until now = 1s",
        inside(3, 1),
        1,
        "let length1 = h.Speed * 1s; advance min(length1, 1t) until now = 1s; heal 1 to h; advance length1 - 1t until now = 1s",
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
fn no_expect_is_written_where_the_world_will_have_moved_on() {
    let timeline = record_text(&play_text("repeat 2;   deal 1 to d;   expect done"));
    let is_late = |step| timeline.write(Position::after(step), &[], WriteMode::Observe).is_err();
    assert_eq!([2, 3, 4, 5, 6].map(is_late), [false, true, true, false, false]);
}

#[test]
fn expects_of_events_are_shared_between_the_halves_of_an_advance() {
    assert_writes(
        "apply Burning to d for 1s; advance 2s; expect 2 event Damage of d; expect event Remove Burning # gone; expect no event Heal",
        inside(4, 90),
        90,
        "apply Burning to d for 1s; advance 1.5s; expect 2 event Damage of d; expect event Remove Burning # gone; \
         expect no event Heal; heal 1 to h; advance 0.5s; expect no event Damage of d; expect no event Heal",
    );
}

#[test]
fn an_expect_added_at_any_tick_changes_no_result() {
    let plays = [
        "apply Burning to d; advance 3s; expect 4 event Damage of d; save; expect event Remove Burning; expect d.Health = 92",
        "apply Burning to d; advance 9s until d.Health < 95; expect now = 1.5s; expect event Damage",
        "act h Dash; advance h.Speed * 3t until now = 9s; expect now = 1s",
        "seed 1; advance roll(20, 60) * 1t; deal roll(1, 99) to d; expect d.Health = 0",
        "apply Burning to d; advance 1s; expect 1 event Damage",
        "apply Burning to d; advance 1s; if true;   expect 2 event Damage",
    ];
    let outcome = |text: &str| {
        let timeline = record_text(text);
        let failed = timeline.recording.steps.numbered().filter(|(_, step)| step.kind == StepKind::Failed);
        let failed: Vec<_> = failed.map(|(_, step)| step.text_hash).collect();
        (timeline.runner.world().checksum(), failed)
    };
    let mut refused = Vec::new();
    for text in plays.map(play_text) {
        let (timeline, before) = (record_text(&text), outcome(&text));
        let splices = (1..timeline.recording.steps.get(4).ticks)
            .map(|ticks| timeline.write(inside(4, ticks), &["expect h.Ammo = 6".to_owned()], WriteMode::Observe));
        let (written, errors): (Vec<_>, Vec<_>) = splices.partition(Result::is_ok);
        for edited in written.into_iter().map(|splice| spliced(&text, &splice.unwrap())) {
            assert_eq!(outcome(&edited), before, "{edited}");
        }
        refused.push(errors.len());
    }
    // A failing count could turn green once the first hit is split off, and one in a block cannot be rewritten.
    assert_eq!(refused, [0, 0, 0, 0, 30, 59]);
}

/// Takes over after the third step, and gives the play's new text and what that broke.
fn take_over(steps: &str, new: &str) -> (String, Repairs) {
    let text = play_text(steps);
    let splice = record_text(&text).write(Position::after(3), &[new.to_owned()], WriteMode::Insert).unwrap();
    let text = spliced(&text, &splice);
    let repairs = record_text(&text).repairs(splice.then, splice.failing);
    (text, repairs)
}

#[test]
fn broken_expects_are_updated_to_what_now_happens_and_old_failures_are_left() {
    let (text, repairs) = take_over(
        "save; apply Burning to d; expect d has Burning 1; advance 1s; expect 96 = d.Health and now = 1s from design: two beats; \
         expect d.Health = 96 +- 1 # near; expect h.Health = 1",
        "apply 2 Burning to d",
    );
    assert_eq!(repairs.broken.len(), 3);
    let expected = "save; apply 2 Burning to d; apply Burning to d; expect d has Burning 3; advance 1s; \
                    expect 88 = d.Health and now = 1s; expect d.Health = 88 +- 1 # near; expect h.Health = 1";
    assert_eq!(spliced(&text, &repairs.update.unwrap()), play_text(expected));

    let (text, repairs) = take_over("save; deal 1 to h; expect done; expect event Damage of h", "act h Dash");
    let expected = "save; act h Dash; deal 1 to h; expect refused Prevented; expect no event Damage of h";
    assert_eq!(spliced(&text, &repairs.update.unwrap()), play_text(expected));
}

#[test]
fn broken_steps_are_dropped_unless_a_block_would_be_left_empty() {
    let (text, repairs) = take_over(
        "save; seed 1; expect d.Health > 99 # full; repeat 2;   expect d.Health = 100; repeat 2;   save;   expect not d.Health < 100",
        "deal 5 to d",
    );
    assert_eq!((repairs.broken.len(), &repairs.update), (3, &None));
    let expected = "save; deal 5 to d; seed 1; repeat 2;   expect d.Health = 100; repeat 2;   save";
    assert_eq!(spliced(&text, &repairs.drop.unwrap()), play_text(expected));
}
