use super::{RULES, play_text, record, record_files};
use crate::timeline::Timeline;
use crate::timeline::view::{LanesWindow, Level};

/// Gives the name of each lane that has a ghost, with the ghost's levels and its own.
fn ghosts(before: Timeline, mut after: Timeline) -> Vec<(String, Vec<Level>, Vec<Level>)> {
    after.compare_with(Some(&before.into_baseline()));
    let window =
        LanesWindow { to: after.summary().axis_length, columns: 1000, lane_count: 9, ..LanesWindow::default() };
    let lanes = after.lanes(window).lanes.into_iter();
    lanes.filter_map(|lane| Some((format!("{}.{}", lane.unit_label, lane.name), lane.ghost?, lane.levels))).collect()
}

#[test]
fn only_a_lane_that_the_edit_changed_has_a_ghost() {
    let [(name, ghost, own)] = &ghosts(record("act h Dash; deal 10 to d"), record("act h Dash; deal 40 to d"))[..]
    else {
        panic!()
    };
    assert_eq!((&**name, ghost[1].last, own[1].last, ghost[1].column), ("d.Health", 900, 600, own[1].column));
}

#[test]
fn new_steps_units_and_declarations_make_no_ghost() {
    let rules = RULES
        .replace("pool Health", "pool Mana max 5\npool Health")
        .replace("effect Soak", "effect Idle\n  lasts 1s\n\neffect Soak");
    let play = play_text("apply Burning to d; advance 0.75s; save; advance 2.25s; deal 5 to h")
        .replace("  make h", "  make e Hero\n  make h");
    assert_eq!(ghosts(record("apply Burning to d; advance 3s; deal 5 to h"), record_files(&rules, &play)), []);
}

#[test]
fn a_lane_that_only_one_of_the_runs_has_is_a_ghost_of_what_it_was() {
    let found = ghosts(record("apply Evasive to d; advance 1s"), record("apply Fireproof to d; advance 1s"));
    let shapes: Vec<_> = found.iter().map(|(name, ghost, own)| (&**name, ghost.len(), own.len())).collect();
    assert_eq!(shapes, [("d.Evasive", 1, 0), ("d.Fireproof", 0, 1)]);
}
