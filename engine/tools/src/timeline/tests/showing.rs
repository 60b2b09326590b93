use super::{RULES, battle, inside, play_text, record, record_files};
use crate::timeline::Timeline;
use crate::timeline::view::{LanesWindow, Position, StepKind, Timer, UnitSelection, rounded};

#[test]
fn a_frame_has_each_pool_with_its_change_in_this_step() {
    let frame = record("deal 10 to h; deal 50 to h from d").at(Position::END);
    let pools = frame.units[0]
        .pools
        .iter()
        .map(|pool| (&*pool.name, &*pool.value, pool.change.as_deref(), pool.fill, pool.pips));
    let expected = [
        ("Health", "90", Some("-10"), 900, None),
        ("Shield", "0", Some("-40"), 0, None),
        ("Ammo", "6", None, 1000, Some((6, 6))),
    ];
    assert_eq!(pools.collect::<Vec<_>>(), expected);
    assert_eq!(frame.units[0].pools[1].fill_before, 800);
}

#[test]
fn a_stat_opens_to_its_base_its_modifiers_and_the_bound_that_it_met() {
    let frame = record("act h Dash").at(Position::END);
    let [speed] = &frame.units[0].stats[..] else { panic!("{:?}", frame.units[0].stats) };
    assert_eq!((&*speed.value, speed.was.as_deref()), ("20", Some("6")));
    let parts: Vec<_> = speed.parts.iter().map(|part| (&*part.origin, &*part.amount, part.idle.is_some())).collect();
    assert_eq!(
        parts,
        [("base", "6", false), ("Dashing", "× 3.5", false), ("Dashing", "+ 1", true), ("at most", "20", false)]
    );
}

#[test]
fn effects_and_abilities_count_down_inside_an_advance() {
    let frame = record("act h Dash; apply 3 Burning to h; advance 1s").at(inside(5, 10));
    let effects = frame.units[0].effects.iter().map(|effect| (&*effect.name, effect.stacks, effect.timer));
    let timer = |ticks_left, ticks_in_all| Some(Timer { ticks_left, ticks_in_all });
    assert_eq!(
        effects.collect::<Vec<_>>(),
        [("Soak", 1, None), ("Dashing", 1, timer(5, 15)), ("Burning", 3, timer(110, 120))]
    );
    let dash = &frame.units[0].abilities[0];
    assert_eq!((dash.charges, dash.max_charges, dash.timer), (1, 2, timer(50, 60)));
}

#[test]
fn only_the_rules_that_have_run_in_this_step_are_lit() {
    let timeline = record("act h Dash; deal 5 to h; apply Burning to h; advance 1s");
    let lit = |position| -> Vec<_> {
        timeline.at(position).fired.iter().map(|&span| timeline.narrator().sources().text(span)).collect()
    };
    assert_eq!(lit(Position::after(4)), ["before Damage of holder at Ward"]);
    assert!(lit(inside(6, 29)).is_empty());
    assert_eq!(lit(inside(6, 30)), ["before Damage of holder at Soak when holder.Shield > 0", "every 0.5s"]);
}

#[test]
fn overheads_say_what_each_hit_came_to_and_then_fade() {
    let timeline = record(
        "deal 60 to h; heal 1 / 3 to h; deal 0 to d; act h Dash; deal 5 to h; apply Evasive to d; deal 1 to d from h; advance 9s",
    );
    let newest = |step| overheads(&timeline, step).remove(0);
    assert_eq!(overheads(&timeline, 3), ["10", "-50 Shield"]);
    assert_eq!([4, 5, 7, 9].map(newest), ["+0.33", "0", "Prevented", "Miss"]);
    assert_eq!(timeline.at(Position::after(9)).overheads[0].summed[0].source, Some(1));
    assert!(overheads(&timeline, 10).is_empty());
}

/// Gives the longest form of every overhead after a step, newest first.
fn overheads(timeline: &Timeline, step: u32) -> Vec<String> {
    let all = timeline.at(Position::after(step)).overheads;
    all.iter().flat_map(|over| over.longest()).map(|one| format!("{}{}", one.text, one.note)).collect()
}

#[test]
fn each_absorbed_hit_shows_and_too_many_become_a_sum_with_a_count() {
    let timeline = record("repeat 3;   deal 10 to h");
    assert_eq!(overheads(&timeline, 5), ["-10 Shield"; 3]);
    assert_eq!(timeline.at(Position::after(5)).overheads[0].summed[0].note, " Shield (3)");
    let rules = RULES.replace("  make shot", "  repeat 12\n    deal 2.5 to holder\n  make shot");
    assert_eq!(overheads(&record_files(&rules, &play_text("act d Shoot")), 3)[0], "30 (12)");
}

#[test]
fn what_a_barrier_absorbs_is_said_beside_the_hit() {
    let rules =
        format!("{RULES}\neffect Barrier\n  let left = 15\n  before Damage of holder at Ward\n    absorb into left\n");
    let timeline = record_files(&rules, &play_text("apply Barrier to d; deal 10 to d; deal 10 to d"));
    assert_eq!(overheads(&timeline, 5), ["5 · 5 absorbed", "0 · 10 absorbed"]);
}

#[test]
fn a_heal_shows_only_what_there_was_room_for() {
    let timeline = record("heal 50 to d; deal 10 to d; heal 50 to d");
    assert_eq!(overheads(&timeline, 5), ["+10 · 40 overheal", "10", "+0 · 50 overheal"]);
}

#[test]
fn numbers_are_rounded_to_two_decimals_wherever_they_stand() {
    let texts =
        ["120.000004", "-0.995", "× 1.333333", "33.336% of 2.5", "0.001", "100.10", "h.Health", "9223372036854.775807"];
    let expected = ["120", "-1", "× 1.33", "33.34% of 2.5", "<0.01", "100.10", "h.Health", "9223372036854.78"];
    assert_eq!(texts.map(rounded), expected);
}

#[test]
fn short_lived_units_have_no_card_or_lane_until_they_are_shown() {
    let timeline = battle();
    let counts = |shows_short_lived| {
        let selection = UnitSelection { unit: None, shows_short_lived };
        let frame = timeline.frame(inside(timeline.summary().steps, 370), None, timeline.unit_filter(&selection));
        (frame.card_count, frame.unit_count, timeline.lanes(LanesWindow { selection, ..LanesWindow::default() }).total)
    };
    let (folded, shown) = (counts(false), counts(true));
    assert_eq!((folded.0, shown.0, shown.2 - folded.2), (42, shown.1, timeline.summary().short_lived));
    assert!(shown.0 > 42 && timeline.summary().units.len() == 40 && timeline.summary().is_crowd);
}

#[test]
fn a_team_is_a_token_and_the_bounds_hold_a_whole_leap() {
    let timeline = record("make red Team; place h at 4; move d to 6 over 40t height 4; advance 1s");
    assert_eq!(timeline.summary().bounds, [[0, 0, 0], [10_000, 0, 2000]]);
    let frame = timeline.at(inside(6, 20));
    assert_eq!(frame.units.iter().map(|unit| unit.token).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!((frame.units[1].at, frame.units[1].path.last()), ([8000, 0, 2000], Some(&[6000, 0, 0])));
}

#[test]
fn lanes_show_stacks_beats_cooldowns_and_refusals_on_the_steps_axis() {
    let timeline = record("act h Dash; act h Dash; act h Dash; apply 2 Burning to d; save; advance 3s");
    let column = |position| (timeline.at(position).axis * 1000 / timeline.summary().axis_length) as u16;
    let window = LanesWindow {
        from: 0,
        to: timeline.summary().axis_length,
        columns: 1000,
        lane_count: 9,
        ..LanesWindow::default()
    };
    let lanes = timeline.lanes(window.clone());
    assert_eq!(
        lanes.lanes.iter().map(|lane| &*lane.name).collect::<Vec<_>>(),
        ["Dashing", "Dash", "Health", "Burning"]
    );
    let levels =
        |lane: usize| -> Vec<_> { lanes.lanes[lane].levels.iter().map(|level| (level.column, level.last)).collect() };
    assert_eq!(levels(1), [(column(Position::after(3)), 1), (column(inside(8, 120)), 0)]);
    assert_eq!(lanes.lanes[1].refusals, [column(Position::after(5))]);
    assert_eq!(levels(3), [(column(Position::after(6)), 2), (column(inside(8, 120)), 0)]);
    assert_eq!(lanes.lanes[3].beats, [30, 60, 90, 120].map(|ticks| column(inside(8, ticks))));
    assert_eq!(levels(2).last().unwrap().1, 840);
    assert_eq!(
        lanes.steps[4..].iter().map(|mark| mark.kind).collect::<Vec<_>>(),
        [StepKind::Refused, StepKind::Action, StepKind::Save, StepKind::Advance]
    );

    let zoomed = timeline.lanes(LanesWindow { from: timeline.at(inside(8, 40)).axis, first_lane: 3, ..window });
    assert_eq!((zoomed.total, zoomed.lanes[0].beats.len(), zoomed.lanes[0].levels[0].last), (4, 3, 2));
}

#[test]
fn the_bounds_do_not_follow_a_shot_that_misses() {
    let timeline = record("act d Shoot; advance 1s");
    assert_eq!(timeline.at(Position::END).units[2].at, [0, 90_000, 0]);
    assert_eq!(timeline.summary().bounds, [[0, 0, 0], [10_000, 0, 0]]);
}
