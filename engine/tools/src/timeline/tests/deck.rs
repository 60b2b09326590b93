//! What the views show of formulas, sheets, fields, facing, descriptions and hits of several parts.

use std::collections::BTreeMap;

use ledger_core::check::check;

use super::explaining::written;
use super::readout;
use crate::timeline::Timeline;
use crate::timeline::view::{
    Described, DescribedKind, FULL, Grouping, LanesWindow, LogFilter, LogKind, Meter, MetersQuery, Position,
    ReadoutKind, Subject, WhyKind,
};

const RULES: &str = include_str!("../../../../../tests/deck/deck.ledger");
const MOVES: &str = include_str!("../../../../../tests/deck/moves.csv");

/// Records a play whose first two steps make `m` and `t`. Its steps are separated by `; `.
fn record(steps: &str) -> Timeline {
    let lines = steps.replace("; ", "\n  ");
    let play = format!("catalog a.ledger\nplay \"one\"\n  make m Mage\n  make t Tree at 4\n  {lines}\n");
    let files = [("a.ledger", RULES), ("moves.csv", MOVES), ("a.play", &play)];
    let compilation = check("a.play", &BTreeMap::from(files.map(|(path, text)| (path.to_owned(), text.to_owned()))));
    let mut timeline = Timeline::new(&compilation, 0).unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    while !timeline.work(5000) {}
    timeline
}

fn why(steps: &str, subject: Subject) -> String {
    written(record(steps).why(Position::END, &subject))
}

fn log(steps: &str, kind: LogKind) -> Vec<String> {
    record(steps).sentences(LogFilter { kind: Some(kind), ..LogFilter::default() })
}

#[test]
fn a_hit_is_followed_through_its_action_and_formula_to_the_cells() {
    insta::assert_snapshot!(why("act m Ember at t", Subject::Step), @r"
    Step 3
    act m Ember at t @a.play:5
      m uses Ember at t @a.play:5
        [do] Hit (move is Ember, victim is t) @a.ledger:48
          harm is 80 @a.ledger:41
            Harm is 80 @a.ledger:32
              move is Ember @a.ledger:41
              victim is t @a.ledger:41
              effect is 2 (t.Types is [Grass]) @a.ledger:32
                Matchup(Fire, Grass) is 2 @a.ledger:14
              Moves.Ember.Power is 40 @moves.csv:2
              m.Attack is 10 @a.ledger:32
          t takes 80 Fire damage from m @a.ledger:42
            t.Health 300 → 220 (-80) @a.ledger:42
    ");
}

#[test]
fn a_cell_leads_to_its_own_text_in_the_sheet() {
    let timeline = record("act m Ember at t");
    let why = timeline.why(Position::END, &Subject::Step);
    let cell = why.rows.iter().find(|row| row.text.starts_with("Moves.Ember.Power")).unwrap();
    assert_eq!((cell.kind, timeline.narrator().sources().text(cell.span.unwrap())), (WhyKind::Value, "40"));
}

#[test]
fn a_formula_that_rolls_shows_no_value_that_the_run_did_not_have() {
    insta::assert_snapshot!(why("rolls 0.5; act m Gamble at t", Subject::Step), @r"
    Step 4
    act m Gamble at t @a.play:6
      m uses Gamble at t (the draw is 0.5) @a.play:6
        harm is 16.5 @a.ledger:56
          Wild depends on a roll @a.ledger:35
            least is 1 @a.ledger:56
            most is 10 (m.Attack is 10) @a.ledger:56
            Staged depends on a roll @a.ledger:31
              stage is 0 @a.ledger:35
        t takes 16.5 damage from m @a.ledger:57
          t.Health 300 → 283.5 (-16.5) @a.ledger:57
    ");
}

#[test]
fn a_hit_shows_its_parts_and_where_the_increases_apply() {
    insta::assert_snapshot!(why("apply Rage to m; apply Quench to t; act m Cleave at t", Subject::Step), @r"
    Step 5
    act m Cleave at t @a.play:7
      m uses Cleave at t @a.play:7
        t takes 37 Fire Melee Ice damage from m (of 30) @a.ledger:52
          [Boost] m's Rage (increased 50%) @a.ledger:71
          [Boost] m's Rage (reduced 10%) @a.ledger:73
          [Boost] the increases apply 30 → 37 @a.ledger:8
          [Resist] t's Quench does not run (it needs an event having holder.Types) @a.ledger:80
          t.Health 300 → 263 (-37) @a.ledger:52
          [part] 28 Fire Melee @a.ledger:52
          [part] 9 Ice Melee @a.ledger:52
    ");
    assert_eq!(log("act m Cleave at t", LogKind::Damage), ["t takes 30 Fire Melee Ice damage from m: 20 Fire, 10 Ice"]);
}

#[test]
fn a_rule_that_stops_only_a_part_is_not_said_to_stop_the_hit() {
    let steps = "set Types [Fire] on t; apply Thaw to t; apply Quench to t; act m Cleave at t";
    assert!(log(steps, LogKind::Refusal)[0].ends_with("refused Prevented by Quench"));
    insta::assert_snapshot!(why(steps, Subject::Step), @r"
    Step 6
    act m Cleave at t @a.play:8
      m uses Cleave at t @a.play:8
        30 Fire Melee damage to t from m: refused Prevented @a.ledger:52
          [blocks] t's Thaw blocks a part 30 → 20 @a.ledger:77
          [Resist] t's Quench prevents it (event.amount is 20) @a.ledger:80
    ");
}

#[test]
fn a_stat_gives_the_calls_fields_and_cells_behind_its_parts() {
    let steps = "apply Rage to m; add Stage 1 on m; deal 1 to t";
    insta::assert_snapshot!(why(steps, readout("m", ReadoutKind::Stat, "Attack")), @r"
    Why m.Attack is 55
    [base] 15 @a.ledger:4
      Staged is 15 @a.ledger:31
        raw is 10 @a.ledger:4
        stage is 1 (m.Stage is 1) @a.ledger:4
    [Rage] + 40 @a.ledger:70
      Moves.Ember.Power is 40 @moves.csv:2
    add Stage 1 on m @a.play:6
      > m.Stage gains 1 @a.play:6
    ");
}

#[test]
fn a_field_lists_its_changes_and_explains_the_last() {
    let steps = "take Moves.Ember from Deck on m; add Deck Moves.Ember on m; set Stage 2 on m";
    insta::assert_snapshot!(why(steps, readout("m", ReadoutKind::Field, "Deck")), @r"
    Why m.Deck is [BIceBFang, Ember]
    m.Deck loses [Ember]
    m.Deck gains [Ember]
    add Deck Moves.Ember on m @a.play:6
      > m.Deck gains [Ember] @a.play:6
    ");
}

#[test]
fn a_bad_target_says_which_test_it_failed() {
    for (steps, flaw) in [
        ("act m Ember at m", "m is the unit that acts"),
        ("deal 300 to t; act m Ember at t", "t is dead"),
        ("set facing 90 on m; act m Cleave at t", "t does not pass the `where`"),
    ] {
        let expected = format!("refused BadTarget, as {flaw}");
        assert!(log(steps, LogKind::Refusal)[0].ends_with(&expected), "{steps}");
        assert_eq!(record(steps).at(Position::END).step.unwrap().remark, Some(expected));
        assert!(why(steps, Subject::Step).contains(&format!("    {flaw} @a.ledger:")), "{steps}");
    }
}

#[test]
fn a_trigger_is_logged_marked_and_credited_as_its_ability() {
    let steps = "apply Echo to m; repeat 4;   raise Played on m from t with move = Moves.Ember";
    let mut timeline = record(steps);
    let lines = timeline.sentences(LogFilter::default());
    assert_eq!(lines[3..5], ["Played on m from t with move = Ember, cost = 1", "m's Ember is triggered at t"]);
    let meters = |meter| timeline.meters(&MetersQuery { meter, grouping: Grouping::Ability, ..MetersQuery::default() });
    assert_eq!(meters(Meter::Deaths).tables[0].title, "t was killed by m with Ember at 0s");
    let damage = &meters(Meter::Damage).tables[0].rows;
    assert_eq!((damage.len(), &*damage[0].label, &*damage[0].cells[0]), (1, "Ember", "300"));
    let lane = lanes(&timeline).into_iter().find(|lane| lane.name == "Ember").unwrap();
    assert_eq!(lane.beats.len(), 4);
    let frame = timeline.at(Position::after(4));
    assert!(frame.overheads.iter().flat_map(|over| &over.summed).any(|overhead| overhead.text == "Ember"));

    assert_eq!(
        log("deal 300 to m; trigger m Ember at t", LogKind::Refusal),
        ["m's Ember is triggered at t: refused Dead"]
    );
}

#[test]
fn a_spell_turned_back_as_it_lands_is_still_its_casters() {
    let steps = "apply Mirror to t; deal 290 to m; act m Ember at t";
    assert_eq!(log(steps, LogKind::Ability), ["m uses Ember at t", "m's Ember lands on m"]);
    assert!(why(steps, readout("m", ReadoutKind::Death, "")).starts_with("m was killed by m with Ember at 0s"));
}

fn lanes(timeline: &Timeline) -> Vec<crate::timeline::view::Lane> {
    let to = timeline.summary().axis_length;
    timeline.lanes(LanesWindow { to, columns: 1000, lane_count: 20, ..LanesWindow::default() }).lanes
}

#[test]
fn an_extended_effect_has_a_longer_timer_and_uptime() {
    let timeline = record("apply Rage to m; advance 1s; extend Rage by 2s on m; advance 4s");
    let timer = timeline.at(Position::after(5)).units[0].effects[0].timer.unwrap();
    assert_eq!((timer.ticks_left, timer.ticks_in_all), (30, 40));
    let uptimes = timeline.meters(&MetersQuery { meter: Meter::Uptime, ..MetersQuery::default() });
    assert_eq!(uptimes.tables[0].rows[0].cells, ["80%", "4s"]);
}

#[test]
fn a_pool_below_zero_is_drawn_from_where_zero_stands() {
    let timeline = record("add Favour 75 on m; add Favour -100 on m");
    let pool = &timeline.at(Position::END).units[0].pools[1];
    assert_eq!((&*pool.value, pool.fill, pool.zero, pool.fill_before), ("-25", 166, 333, 833));
    let lane = &lanes(&timeline)[0];
    let levels: Vec<_> = lane.levels.iter().map(|level| (level.low, level.last)).collect();
    assert_eq!((lane.zero, levels), (250, vec![(250, FULL), (0, 0)]));
}

#[test]
fn a_card_shows_the_fields_that_a_unit_has_a_use_for() {
    let timeline = record("set Stage 1 on t; set Best Moves[2] on m");
    let fields = |step, unit: usize| -> Vec<String> {
        let fields = timeline.at(Position::after(step)).units.swap_remove(unit).fields.into_iter();
        let shown = fields.map(|field| {
            let value = field.list.map_or(field.value, |list| format!("{}: {}", list.count, list.members.join(" | ")));
            format!("{} {value}{}", field.name, if field.has_changed { " !" } else { "" })
        });
        shown.collect()
    };
    assert_eq!([fields(2, 1), fields(3, 1)], [["Stage 0", "Types 1: Grass"], ["Stage 1 !", "Types 1: Grass"]]);
    assert_eq!(fields(4, 0), ["Deck 2: Ember | <b>Ice</b> Fang", "Best <b>Ice</b> Fang !", "Intent Ember"]);
}

#[test]
fn the_claim_of_every_type_of_field_holds_until_the_field_changes() {
    let first = "set Stage -1.5 on m; set Types [Fire, Ice] on m; set Best Moves[2] on m; set Friends [t, m] on m; \
                 set Motto \"a # b\" on m; set Ready true on m; set Delay 1.5s on m; set Spot point(1, -2) on m";
    let second = "set Stage 0 on m; set Types [] on m; set Best none on m; set Friends [m, t] on m; \
                  set Motto \"\" on m; set Ready false on m; set Delay 0s on m; set Spot point(0, 0) on m; \
                  set Intent none on m; take Moves.Ember from Deck on m";
    let both = format!("{first}; {second}");
    for (steps, other) in [(first, &*both), (&*both, first)] {
        let fields = record(steps).at(Position::END).units.swap_remove(0).fields;
        let claims: String = fields.iter().map(|field| format!("; expect {}", field.claim.as_ref().unwrap())).collect();
        let failures = |steps: &str| record(&format!("{steps}{claims}")).summary().failures;
        assert_eq!((fields.len(), failures(steps), failures(other)), (10, 0, 10), "{claims}");
    }
}

#[test]
fn facing_is_shown_only_where_the_rules_read_it() {
    let timeline = record("face m toward point(0, 3); deal 1 to t");
    assert_eq!(timeline.at(Position::END).units[0].facing.as_deref(), Some("90"));
    let why = written(timeline.why(Position::END, &readout("m", ReadoutKind::Facing, "facing")));
    assert!(why.starts_with("Why m faces 90°") && why.contains("> m turns to face 90°"), "{why}");
    assert_eq!(super::record("save").at(Position::END).units[0].facing, None);
}

#[test]
fn a_description_is_worked_out_at_the_playhead_for_its_target() {
    let timeline = record("apply Rage to m; advance 0.5s; set Types [Fire] on t; apply Quench to t");
    let says = |step, kind, name: &str, target: Option<&str>| {
        let described =
            Described { unit: "m".to_owned(), kind, name: name.to_owned(), target: target.map(str::to_owned) };
        timeline.says(Position::after(step), &described)
    };
    let ember = |step, target| says(step, DescribedKind::Ability, "Ember", target).unwrap();
    let expected = [40, 56, 0].map(|amount| format!("Deals {amount} <b>fire</b> damage."));
    assert_eq!([ember(2, None), ember(6, None), ember(6, Some("t"))], expected);
    assert_eq!(says(4, DescribedKind::Effect, "Rage", None).unwrap(), "1.5s of rage");
    assert_eq!(says(4, DescribedKind::Archetype, "Mage", None).unwrap(), "A mage with 300 health");
    for (step, name) in [(4, "Cleave"), (4, "Rage"), (0, "Ember")] {
        assert_eq!(says(step, DescribedKind::Ability, name, None), None);
    }
    let mage = &timeline.at(Position::END).units[0];
    assert_eq!(mage.abilities.iter().map(|ability| ability.is_described).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn long_lists_in_the_log_end_the_timeline_early() {
    let timeline = record("repeat 14;   add Deck m.Deck on m; repeat 100;   set Deck m.Deck on t");
    assert_eq!(timeline.recording.cut_short, Some("more happens than the timeline can keep"));
    assert!((50..70).contains(&(timeline.summary().steps - 16)));
}
