//! These tests check what a report says of grids, solves, weights, series and damage.

use ledger_core::number::Number;

use super::*;

fn texts<const N: usize>(numbers: [Number; N]) -> [String; N] {
    numbers.map(|number| number.to_string())
}

fn messages(report: &CombinationReport) -> Vec<&str> {
    report.failures.iter().map(|found| found.failure.message.as_str()).collect()
}

#[test]
fn a_grid_is_labelled_as_it_was_written() {
    let report =
        run("runs 1\n  vary a from 5% to 15% by 5%\n  vary b from 0.5s to 1s by 0.5s\n  vary c from 2t to 0t by -2t");
    let labels: Vec<_> = report.varies.iter().map(|(_, values)| values.join(" ")).collect();
    assert_eq!(labels, ["5% 10% 15%", "0.5s 1s", "2t 0t"]);
    assert_eq!(report.combinations.len(), 12);
}

#[test]
fn a_value_that_does_not_compile_fails_only_its_combination() {
    let (compilation, plan) = compile("runs 3\n  vary Parts over 4, 0, 5\n  measure each = Portion");
    let report = TrialDriver::new(plan.clone(), ALONE).finish();
    let [first, broken, last] = &report.combinations[..] else { panic!("{report:?}") };
    assert_eq!(texts([first.measures[0].mean, last.measures[0].mean]), ["25", "20"]);
    assert!(first.passed() && last.passed() && report.ending == TrialEnding::Complete);
    assert_eq!(messages(broken), ["the rules do not compile with this value: this divides by zero"]);
    let failure = &broken.failures[0].failure;
    assert_eq!((broken.runs, compilation.sources.text(failure.span)), (0, "Parts"));
    assert_eq!(compilation.sources.text(failure.causes[0].span.unwrap()), "100 / Parts");
    assert_eq!(*plan.runner(1, 0, Level::Off).unwrap_err(), *failure);
}

#[test]
fn a_raised_value_that_does_not_compile_fails_and_keeps_the_rest_of_the_report() {
    let report = run("runs 2\n  weigh Parts by -2\n  weigh x = 0 by 1\n  measure each = Portion + x");
    let report = &report.combinations[0];
    let why = "with Parts = Parts - 2, the rules do not compile with this value: this divides by zero";
    assert_eq!(messages(report), [why]);
    let changes: Vec<_> = report.measures[0].weights.iter().map(|it| it.difference.map(|it| it.mean)).collect();
    assert_eq!(changes, [Some(Number::ONE), None]);
}

#[test]
fn a_solve_gives_its_steps_its_crossing_and_the_place_of_its_constant() {
    let (compilation, plan) =
        compile("runs 2\n  solve Parts from 1 to 9 by 1 for mean(each) = 24\n  measure each = Portion");
    let report = &TrialDriver::new(plan.clone(), ALONE).finish().combinations[0];
    let solve = report.solve.as_ref().unwrap();
    assert_eq!(solve.points.iter().map(|point| &point.text).collect::<Vec<_>>(), ["1", "3", "4", "5", "9"]);
    // A line from 25 at 4 to 20 at 5 meets 24 a fifth of the way along.
    assert_eq!(
        solve.solution,
        Some(Solution { taken: 2, crossing: Number::from_millionths(4_200_000), plausible: None })
    );
    assert_eq!(compilation.sources.text(solve.value_span.unwrap()), "2");
    assert_eq!(report.values(), [("Parts".to_owned(), "4".to_owned())]);
    assert_eq!(plan.measure_run(report.setting as usize, 0)[0].mean, Number::whole(25));
}

#[test]
fn the_plausible_steps_are_exactly_those_whose_interval_holds_the_goal() {
    let body = "\n  measure score = random(0, 100) + x";
    let solved = run(&format!("runs 50\n  solve x from 0 to 100 by 1 for mean(score) = 90{body}"));
    let solve = solved.combinations[0].solve.as_ref().unwrap();
    let every = run(&format!("runs 50\n  vary x from 0 to 100 by 1{body}")).combinations;
    let holds = |report: &&CombinationReport| {
        let [low, high] = report.measures[0].interval;
        (low..=high).contains(&Number::whole(90))
    };
    let held: Vec<_> = every.iter().filter(holds).map(|report| &report.varied[0].1).collect();
    let plausible = solve.solution.unwrap().plausible.unwrap().map(|end| &solve.points[end].text);
    assert!(held.len() > 10 && solve.points.len() < 20);
    assert_eq!(plausible, [held[0], held[held.len() - 1]]);
}

#[test]
fn a_solve_that_finds_nothing_says_why_for_its_combination_alone() {
    let report = run("runs 2\n  vary case over 1, 2, 3\n  solve x from 0 to 8 by 2 for mean(m) = pick(case, 9, 5, 2)
  if case != 2 or x != 4\n    measure m = x\n  overall\n    expect x = 2");
    let all: Vec<_> = report.combinations.iter().map(messages).collect();
    assert_eq!(all[0], ["the ends of the grid do not enclose 9: mean(m) is 0 at x = 0, and 8 at x = 8"]);
    assert_eq!(all[1], ["at x = 4, no run recorded `m`, so it has no statistics"]);
    assert_eq!(all[2], [""; 0]);
    assert_eq!(
        report.combinations[0].solve.as_ref().map(|solve| (solve.points.len(), solve.solution)),
        Some((2, None))
    );
}

#[test]
fn a_run_stopped_while_solving_leaves_the_earlier_combinations_whole() {
    let report = run(STOPS_SOLVING);
    let [whole, cut] = &report.combinations[..] else { panic!("{report:?}") };
    assert_eq!((report.ending, whole.passed(), whole.measures[0].weights.len()), (TrialEnding::Stopped, true, 1));
    assert!(messages(cut)[0].starts_with("the play was stopped") && cut.runs < 12);
}

#[test]
fn weights_are_ranked_by_size_and_count_their_pairs() {
    let report = run("runs 40\n  weigh up = 0 by 1\n  weigh down = 10% by 5%\n  weigh bar = 0 by 0.5
  if random(0, 1) >= bar\n    measure time = (up - 60 * down) * 1s");
    let weights = &report.combinations[0].measures[0].weights;
    let row = |it: &Weight| format!("{} {} {} {}", it.name, it.base, it.step, it.difference.unwrap().mean);
    assert_eq!(weights.iter().map(row).collect::<Vec<_>>(), ["down 10% 5% -3", "up 0 1 1", "bar 0 0.5 0"]);
    let alone = run("runs 40\n  if random(0, 1) >= 0.5\n    measure time = 1").combinations[0].measures[0].count;
    assert_eq!(weights.iter().map(|it| it.difference.unwrap().pairs).collect::<Vec<_>>(), [40, 40, alone]);
    assert!(alone < 40);
}

#[test]
fn a_change_with_no_pair_fails_its_expect_and_a_raised_run_can_fail_the_trial() {
    let report = run(
        "runs 2\n  weigh x = 0 by 1\n  if x = 0\n    measure m = 1\n  expect x = 0\n  overall\n    expect change(m, x) = 0",
    );
    let no_pair = "no run recorded `m` both with `x` raised and without, so it has no statistics";
    assert_eq!(messages(&report.combinations[0]), ["with x = 0 + 1, expected x = 0, found x = 1", no_pair]);
    assert_eq!(report.passed_lines, []);
}

#[test]
fn a_run_that_has_ended_stays_in_a_series_with_its_last_value() {
    let report = run(
        "runs 100\n  measure time = now every 1s\n  let long = chance(50%)\n  measure long = long\n  advance if(long, 3s, 1.5s)",
    );
    let [time, long] = &report.combinations[0].measures[..] else { panic!("{report:?}") };
    let mean = |seconds: i64| Number::from_millionths(Number::SCALE + (seconds - 1) * long.mean.millionths());
    let found: Vec<_> = time.series.iter().map(|point| (point.tick, point.count, point.mean)).collect();
    assert_eq!(found, [(0, 100, Number::ZERO), (60, 100, mean(1)), (120, 100, mean(2)), (180, 100, mean(3))]);
    assert_eq!((texts(time.series[3].band), time.series[3].mean), (["1", "3"].map(str::to_owned), time.mean));
    assert_eq!(long.series, []);
}

#[test]
fn a_long_series_is_thinned_and_one_past_its_room_is_stopped() {
    let series = &run("runs 1\n  measure time = now every 1t\n  advance 1001t").combinations[0].measures[0].series;
    assert!(series.len() <= 500 && series.len() > 250 && series.iter().all(|point| point.interval.is_none()));
    assert_eq!((series[0].tick, series[series.len() - 1].tick), (0, 1001));
    assert!(run("runs 1\n  measure time = now every 1t\n  advance 99999t").passed());
    let report = run("runs 1000000\n  measure time = now every 1t\n  advance 10t");
    assert_eq!((report.ending, report.combinations[0].runs), (TrialEnding::Stopped, 1));
    assert!(messages(&report.combinations[0])[0].contains("its series recorded more than 10 values"));
}

#[test]
fn an_until_is_unmet_only_if_it_is_still_false_after_the_last_tick() {
    let twice = &run("runs 3\n  repeat 2\n    advance 1s until now > 5s\n  advance 1s").combinations[0];
    assert_eq!((twice.unmet_runs, twice.unmet_lines.iter().map(|line| line.1).collect()), (3, vec![3]));
    let report = run("runs 3\n  vary due over 59t, 60t, 61t\n  advance 1s until now >= due");
    assert_eq!(report.combinations.iter().map(|it| it.unmet_runs).collect::<Vec<_>>(), [0, 0, 3]);
}

#[test]
fn damage_is_told_apart_by_side_and_by_the_ability_behind_it() {
    let rules = "pool Health max 100\ndamage Health\nlink team\nallegiance team\narchetype Team
archetype Hero\n  full Health\n  has Thorns\n  grants Torch Mine
effect Thorns\n  after Damage of holder when event.original = 10\n    deal 1 to event.source
effect Burn\n  lasts 1s\n  every 1s\n    deal 4 to holder from source
effect Fuse\n  every 1s\n    deal 6 to holder.team from holder.team\n    despawn holder
archetype Bomb\n  has Fuse
ability Torch\n  target 1 enemies\n  deal 10 to target\n  apply Burn to target
ability Mine\n  make bomb Bomb with team = holder\n";
    let trial = "runs 1\n  make blue Team\n  make red Team\n  make foe Hero with team = red
  make hero Hero with team = blue\n  act hero Torch at foe\n  act foe Mine\n  make hero Hero with team = red
  deal 3 to foe from hero\n  advance 1s";
    let report = TrialDriver::new(compile_with(rules, trial).1, ALONE).finish();
    let row = |it: &DamageShare| format!("{} {} {} {}", it.side.as_deref().unwrap(), it.label(), it.mean, it.share);
    assert_eq!(
        report.combinations[0].damage.iter().map(row).collect::<Vec<_>>(),
        [
            "blue hero: Torch 10 0.714286",
            "blue hero: Torch (Burn) 4 0.285714",
            "red foe: Mine (Fuse) 6 0.6",
            "red hero: deal 3 0.3",
            "red foe: Thorns 1 0.1",
        ]
    );
}

#[test]
fn a_script_keeps_only_the_tallies_that_it_reads() {
    let tallies_after = |amount: u32, line: &str| {
        let plan = compile(&format!("runs 1\n  make h Hero\n  deal {amount} to h from h\n  {line}")).1;
        let mut runner = plan.runner(0, 0, Level::Off).unwrap();
        runner.run_to_end();
        (runner.world().scratch.tallies.clone(), runner.world().journal.level)
    };
    assert_eq!(tallies_after(1, "measure m = 1"), (None, Level::Off));
    assert_eq!(tallies_after(1, "measure m = healed(h)"), tallies_after(2, "measure m = healed(h)"));
    assert_ne!(tallies_after(1, "measure m = taken(h)"), tallies_after(2, "measure m = taken(h)"));
}
