use super::{battle, readout, record};
use crate::timeline::view::{Position, ReadoutKind, Subject, Why};

/// The answer at the end of a play, with `>` at the row that was asked about.
fn why(steps: &str, subject: Subject) -> String {
    written(record(steps).why(Position::END, &subject))
}

pub fn written(why: Why) -> String {
    let mut lines = vec![why.title];
    lines.extend(why.brought_forward.map(|(label, balance)| format!("{label}: {balance}")));
    lines.extend(why.history.into_iter().map(|row| {
        format!("{}{}", row.text, row.movement.map(|movement| format!(" {movement:?}")).unwrap_or_default())
    }));
    lines.extend(why.rows.into_iter().map(|row| {
        let (indent, mark) = ("  ".repeat(row.depth.into()), if row.asked { "> " } else { "" });
        let stage = row.stage.map(|stage| format!("[{stage}] ")).unwrap_or_default();
        let amounts = row.amounts.map(|(before, after)| format!(" {before} → {after}")).unwrap_or_default();
        let remark = row.remark.map(|remark| format!(" ({})", remark.replace('\n', "; "))).unwrap_or_default();
        format!("{indent}{mark}{stage}{}{amounts}{remark} @{}", row.text, row.place)
    }));
    lines.join("\n")
}

#[test]
fn a_prevented_hit_names_the_rule_that_did_not_get_its_turn() {
    insta::assert_snapshot!(why("act h Dash; deal 50 to h from d", Subject::Step), @r"
    Step 4
    deal 50 to h from d @a.play:7
      50 damage to h from d: refused Prevented @a.play:7
        [Ward] h's Dashing prevents it @a.ledger:19
        [Soak] h's Soak does not run (an earlier rule prevented the event) @a.ledger:12
    ");
}

#[test]
fn a_pool_lists_its_changes_and_explains_the_last() {
    let steps = "apply Fireproof to h; deal 120 Fire to h; deal 5 to h from d; expect done";
    insta::assert_snapshot!(why(steps, readout("h", ReadoutKind::Pool, "Health")), @r#"
    Why h.Health is 85
    Opening balance: 100
    h takes 10 Fire damage (of 120; 50 absorbed) ("-10", "90")
    h takes 5 damage from d ("-5", "85")
    deal 5 to h from d @a.play:8
      > h takes 5 damage from d @a.play:8
        [Ward] h's Fireproof does not run (it needs an event having Fire) @a.ledger:34
        [Soak] h's Soak does not run (false: holder.Shield > 0; h.Shield is 0) @a.ledger:12
        h.Health 90 → 85 (-5) @a.play:8
    "#);
}

#[test]
fn a_stat_gives_its_parts_and_what_last_moved_it() {
    insta::assert_snapshot!(why("act h Dash; deal 1 to d", readout("h", ReadoutKind::Stat, "Speed")), @r"
    Why h.Speed is 20
    [base] 6 @a.ledger:3
    [Dashing] × 3.5 @a.ledger:17
    [Dashing] + 1 (its when is false) @a.ledger:18
    [at most] 20 @a.ledger:3
    act h Dash @a.play:6
      h uses Dash @a.play:6
        > h gets Dashing for 0.25s from h @a.ledger:40
    ");
}

#[test]
fn an_advance_gives_its_ticks_newest_first() {
    insta::assert_snapshot!(why("apply Burning to d from h; advance 1s", Subject::Step), @r"
    Step 4
    advance 1s @a.play:7
      [1s] Burning beats on d (self.stacks is 1) @a.ledger:30
        d takes 2 Fire damage from h @a.ledger:31
          d.Health 98 → 96 (-2) @a.ledger:31
      [0.5s] Burning beats on d (self.stacks is 1) @a.ledger:30
        d takes 2 Fire damage from h @a.ledger:31
          d.Health 100 → 98 (-2) @a.ledger:31
    ");
}

#[test]
fn a_failed_expect_gives_what_moved_its_value() {
    insta::assert_snapshot!(why("deal 7 to d; act h Dash; expect d.Health = 90 from design: ten", Subject::Step), @r"
    Why step 5 fails
    expect d.Health = 90 from design: ten (expected d.Health = 90, found d.Health = 93; from design: ten) @a.play:8
      [0s] make d Dummy at 10 @a.play:5
        d is made from Dummy @a.play:5
          d.Health opens at 100 @a.play:5
      [0s] deal 7 to d @a.play:6
        d takes 7 damage @a.play:6
          d.Health 100 → 93 (-7) @a.play:6
    ");
}

#[test]
fn a_question_about_what_is_not_there_explains_the_step() {
    let step = why("deal 1 to d", Subject::Step);
    for subject in [
        Subject::Entry(99),
        readout("", ReadoutKind::Coordinate, "x"),
        readout("h#2", ReadoutKind::Pool, "Health"),
        readout("h", ReadoutKind::Pool, "Mana"),
        readout("h", ReadoutKind::Stat, "Might"),
    ] {
        assert_eq!(why("deal 1 to d", subject.clone()), step, "{subject:?}");
    }
}

#[test]
fn a_unit_is_told_of_the_death_that_matters_at_the_playhead() {
    let timeline =
        record("deal 100 to d from h; revive d with 2; apply Burning to d from h; advance 1s; revive d with 5");
    let title = |step| timeline.why(Position::after(step), &readout("d", ReadoutKind::Death, "")).title;
    assert_eq!(title(2), "d will be killed by h with a step of the play at 0s");
    assert_eq!(title(3), "d was killed by h with a step of the play at 0s");
    assert_eq!(title(4), "d will be killed by h with Burning at 0.5s");
    assert_eq!(title(7), "d was killed by h with Burning at 0.5s");
    assert_eq!(timeline.why(Position::END, &readout("h", ReadoutKind::Death, "")).title, "Why h.Health is 100");
}

#[test]
fn every_death_in_a_battle_names_its_killer_and_an_ability() {
    let timeline = battle();
    assert!(timeline.recording.deaths.len() >= 20);
    for &death in &timeline.recording.deaths {
        let line = &timeline.recording.lines[death];
        let [victim, killer] = [line.unit, line.other].map(|unit| timeline.narrator().label(unit.unwrap()));
        let why = timeline.why(Position::END, &readout(&victim, ReadoutKind::Death, ""));
        let means = match &killer {
            killer if killer.contains("spear") => "Thrust",
            killer if killer.contains("slinger") => "Sling (Hurled)",
            _ => "Hex (Withering)",
        };
        assert!(why.title.starts_with(&format!("{victim} was killed by {killer} with {means} at ")), "{}", why.title);
        assert_eq!(why.history.last().unwrap().movement.as_ref().unwrap().1, "0");
    }
}
