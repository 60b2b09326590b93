use super::{inside, record};
use crate::timeline::view::{LanesWindow, OverheadKind, Position, StepKind, Timer};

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
    let shown = |step| -> Vec<_> {
        timeline.at(Position::after(step)).overheads.into_iter().map(|one| (one.kind, one.text)).collect()
    };
    let newest = |step| shown(step).pop().unwrap();
    assert_eq!(shown(3), [(OverheadKind::Pool(1), "-50".into()), (OverheadKind::Damage, "10".into())]);
    assert_eq!(newest(4), (OverheadKind::Healing, "+0.33".into()));
    assert_eq!(newest(5), (OverheadKind::Damage, "0".into()));
    assert_eq!(newest(7), (OverheadKind::Avoided, "Prevented".into()));
    assert_eq!(newest(9), (OverheadKind::Miss, "Miss".into()));
    assert_eq!(timeline.at(Position::after(9)).overheads.last().unwrap().source, Some(1));
    assert_eq!(shown(10), []);
}

#[test]
fn a_hit_that_a_pool_takes_whole_shows_one_number() {
    let overheads = record("deal 22 to h").at(Position::END).overheads;
    assert_eq!(overheads.iter().map(|one| &*one.text).collect::<Vec<_>>(), ["-22"]);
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
    let window =
        LanesWindow { from: 0, to: timeline.summary().axis_length, columns: 1000, first_lane: 0, lane_count: 9 };
    let lanes = timeline.lanes(window);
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
