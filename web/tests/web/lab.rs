use std::sync::Arc;

use ledger_core::check::check;
use ledger_tools::play::{Tally, TrialPlan};
use ledger_web::lab::{Lab, Schedule, trial_from};
use ledger_web::state::{App, Run, Tab};
use ledger_worker::Session;
use ledger_worker::lab::{Bench, Findings, News, Order};
use ledger_worker::protocol::{Job, Reply, Request, TrialSize};
use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, files, settle};

const RULES: &str = "pool Health max 100\ndamage Health\narchetype Hero\n  full Health\n";
const FIXED: &str = "catalog a.ledger
trial \"<b>hits</b>\" runs 9
  vary blow over 10, 30
  make h Hero
  deal blow to h
  measure left = h.Health
  measure hurt = h.Health < 80
  overall
    expect mean(left) > 80
";

fn job(play: &str) -> Job {
    Job { files: files(&[("a.ledger", RULES), ("a.play", play)]), play_file: "a.play".to_owned(), ..Job::default() }
}

fn record(job: &Job) -> Run {
    let mut session = Session::default();
    session.receive(Request::Run(job.clone()));
    while session.is_busy() {
        if let Some(Reply::Recorded(recorded)) = session.work() {
            return Run::new(Arc::new(job.clone()), recorded);
        }
    }
    panic!("it did not run");
}

/// Runs every share, and then tallies them from last to first.
fn findings(job: &Job) -> Findings {
    let mut schedule = Schedule::new(record(job).plays[0].trial.unwrap()).unwrap();
    let (mut bench, mut batches) = (Bench::default(), Vec::new());
    bench.obey(Order::Open(job.clone())).unwrap();
    while let Some(share) = schedule.take() {
        let Some(News::Ran { count, batch, left }) = bench.obey(Order::Run(share)).unwrap() else { panic!() };
        schedule.ran(count, left);
        batches.push(batch);
    }
    assert_eq!(schedule.done, schedule.total);
    let news: Vec<_> = batches.into_iter().rev().filter_map(|batch| bench.obey(Order::Tally(batch)).unwrap()).collect();
    let [News::Found(findings)] = &news[..] else { panic!("{news:?}") };
    findings.clone()
}

/// The Lab, open, with a function that edits the play file and lets it run.
async fn open_lab() -> (Page, Lab, impl AsyncFn(&str)) {
    let (sender, receiver) = std::sync::mpsc::channel();
    let page = Page::with(&[("a.ledger", RULES), ("a.play", "")], move || {
        let lab = Lab::new(App::get());
        sender.send(lab).unwrap();
        lab.view()
    })
    .await;
    let (app, lab) = (page.app, receiver.try_recv().unwrap());
    let edit = async move |play: &str| {
        // With the tab out of view, the Lab takes up the text and starts no worker.
        app.tab.set(Tab::Why);
        app.files.set(job(play).files);
        app.run.set(Some(Arc::new(record(&job(play)))));
        settle().await;
    };
    (page, lab, edit)
}

#[wasm_bindgen_test]
fn shares_tallied_in_any_order_give_what_one_thread_does() {
    // The loop makes a share long enough to be handed back unfinished.
    let job = job("catalog a.ledger\ntrial \"t\" runs 70\n  vary blows over 1, 4000\n  make h Hero\n  repeat blows
    deal random(0, 0.02) to h\n  measure left = h.Health\n");
    let compilation = check("a.play", &job.files);
    let script = compilation.plays.unwrap()[0].clone();
    let plan = TrialPlan::new(compilation.catalog.unwrap(), script, compilation.sources).unwrap();
    let in_order = (0..2).map(|combination| {
        let mut tally = Tally::default();
        (0..70).for_each(|run| tally.add(run, plan.run(combination, run, true)));
        tally.finish(&plan, combination)
    });
    assert_eq!(findings(&job).reports, in_order.collect::<Vec<_>>());
}

#[wasm_bindgen_test]
fn a_trial_is_refused_just_past_each_limit() {
    let refusal = |runs, combinations, measures| Schedule::new(TrialSize { runs, combinations, measures }).err();
    assert_eq!(refusal(12_500, 400, 2), None);
    assert_eq!(refusal(1, 401, 1).unwrap(), "This trial has 401 combinations, and the Lab’s limit is 400.");
    assert!(refusal(10_000_001, 1, 0).unwrap().contains("10,000,001 values"));
    assert!(refusal(u32::MAX, u32::MAX, u32::MAX).is_some());
}

#[wasm_bindgen_test]
fn a_first_trial_keeps_the_steps_and_measures_what_was_expected() {
    let play = "play \"one\"\n  make h Hero\n  rolls 0.5\n  repeat 2\n    deal 5 to h\n    expect h.Health < 100
  if h.Health < 95\n    expect h is alive\n  expect h.Health = 90\n  expect h.Health > 0\n\n# The next one\n";
    let trial = trial_from(play, "one", &["Health".to_owned()]);
    let lines: Vec<_> = trial.lines().filter(|line| !line.contains('#')).collect();
    let steps = ["  make h Hero", "  repeat 2", "    deal 5 to h", "  if h.Health < 95", "    expect h is alive"];
    assert_eq!(lines[0], "trial \"one, many times\" runs 200");
    assert_eq!(lines[1..6], steps);
    assert_eq!(lines[6..], ["  measure h_health = h.Health"]);
}

#[wasm_bindgen_test]
async fn a_file_with_no_trial_says_what_one_is() {
    let (page, _, edit) = open_lab().await;
    assert_eq!(page.texts(".empty button:disabled").await, ["Make this play a trial"]);
    edit("catalog a.ledger\nplay \"one\"\n  make h Hero\n").await;
    assert!(page.texts(".empty p").await[0].starts_with("A trial is a play that runs hundreds of times"));
    assert_eq!(page.texts(".empty button:enabled").await, ["Make this play a trial", "See an example"]);
}

#[wasm_bindgen_test]
async fn findings_show_for_the_chosen_measure_and_combination() {
    let (page, lab, edit) = open_lab().await;
    edit(FIXED).await;
    lab.conclude(0, Ok(findings(&job(FIXED))));
    assert_eq!(page.texts("h2").await, ["<b>hits</b>"]);
    assert_eq!(page.texts(".lab-status").await, ["Failing 9 runs for each of 2 combinations"]);
    assert!(page.texts(".lab-troubles p").await[0].starts_with("blow = 30: "));
    assert_eq!(page.texts("tbody tr:first-child td").await, ["90", "90 to 90", "90", "90", "90"]);
    assert_eq!(page.texts("tbody th").await, ["10 passes", "30 fails"]);
    assert_eq!(page.texts(".lab-curve circle").await, ["blow = 10: 90", "blow = 30: 70"]);
    assert_eq!(page.texts(".lab-histogram rect").await, ["90 to under 91: 9 runs"]);

    page.find("#lab-row-1").await.click();
    page.find("#lab-measure-1").await.click();
    assert_eq!(page.texts("tbody tr:has(:checked) td").await, ["100%", "70.08% to 100%"]);
    assert_eq!(page.texts(".lab-bars li").await, ["Yes9 runs100%", "No0 runs0%", "none: deal30100%"]);
}

#[wasm_bindgen_test]
async fn a_pin_is_compared_by_value_and_not_by_place() {
    let (page, lab, edit) = open_lab().await;
    edit(FIXED).await;
    lab.conclude(0, Ok(findings(&job(FIXED))));
    page.find("#lab-pin").await.click();
    let edited = FIXED.replace("10, 30", "5, 10, 30").replace("deal blow", "deal min(2 * blow, 30)");
    edit(&edited).await;
    assert!(page.texts(".lab-status").await[0].ends_with("showing earlier results"));
    lab.conclude(0, Ok(findings(&job(&edited))));
    assert_eq!(page.texts("tbody td:nth-child(3)").await, ["–", "−10", "same"]);
}
