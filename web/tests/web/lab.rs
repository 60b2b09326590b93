use std::sync::Arc;

use ledger_core::check::check;
use ledger_tools::play::{TrialDriver, TrialOptions, TrialPlan};
use ledger_web::lab::{Lab, trial_from};
use ledger_web::state::{App, Run, Tab};
use ledger_worker::Session;
use ledger_worker::lab::{LabReply, LabRequest, LabWorker, TrialResults, write_solved};
use ledger_worker::protocol::{Job, Reply, Request, Sample};
use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, files, settle};

const RULES: &str = "const Sides = 6\npool Health max 100\ndamage Health\narchetype Hero\n  full Health\n";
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

/// Drives the trial on one worker and runs it on another, always the newest batch first.
fn results(job: &Job) -> TrialResults {
    let (mut driver, mut runner, mut waiting) = (LabWorker::default(), LabWorker::default(), Vec::new());
    runner.answer(LabRequest::Prepare(job.clone())).unwrap();
    let mut request = LabRequest::Drive { job: job.clone(), max_batches: 5 };
    loop {
        match driver.answer(request).unwrap().unwrap() {
            LabReply::Assigned { batches, .. } => waiting.extend(batches),
            LabReply::Finished(results) => return results,
            LabReply::Ran(_) => panic!("the driver ran a batch"),
        }
        let Some(LabReply::Ran(result)) = runner.answer(LabRequest::Run(waiting.pop().unwrap())).unwrap() else {
            panic!()
        };
        request = LabRequest::Accept(result);
    }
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
fn batches_run_in_any_order_give_what_one_thread_does() {
    // The loop makes a batch long enough to be handed back unfinished.
    let job = job("catalog a.ledger\ntrial \"t\" runs 70\n  vary blows over 1, 4000\n  make h Hero\n  repeat blows
    deal random(0, 0.02) to h\n  measure left = h.Health\n");
    let plan = TrialPlan::of(&check("a.play", &job.files), 0).unwrap();
    let options = TrialOptions { runs: None, counts_damage: true, max_batches: 1, batch_cost: 0 };
    assert_eq!(results(&job).report, TrialDriver::new(plan, options).finish());
}

#[wasm_bindgen_test]
fn workers_compile_a_varied_catalog_and_solve_as_one_thread_does() {
    let job = job("catalog a.ledger\ntrial \"t\" runs 30\n  solve Sides from 2 to 50 by 1 for mean(lost) = 30
  weigh Sides by 4\n  make h Hero\n  measure lost = taken(h) every 1s\n  deal roll(3, Sides) to h\n  advance 1s\n");
    let plan = TrialPlan::of(&check("a.play", &job.files), 0).unwrap();
    let options = TrialOptions { runs: None, counts_damage: true, max_batches: 1, batch_cost: 0 };
    let report = results(&job).report;
    assert_eq!(report, TrialDriver::new(plan, options).finish());

    // The timeline opens a run of the value that was taken.
    let solved = &report.combinations[0];
    let run = record(&Job { sample: Sample { combination: solved.setting, run: 3 }, ..job });
    assert_eq!(run.sample, format!("run 3, Sides = {}", solved.solve.as_ref().unwrap().taken().unwrap().text));
    assert_ne!(solved.setting, 0);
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
async fn results_show_for_the_chosen_measure_and_combination() {
    let (page, lab, edit) = open_lab().await;
    edit(FIXED).await;
    lab.finish_trial(0, Ok(results(&job(FIXED))));
    assert_eq!(page.texts("h2").await, ["<b>hits</b>"]);
    assert_eq!(page.texts(".lab-status").await, ["Failing 9 runs for each of 2 combinations"]);
    assert!(page.texts(".lab-troubles p").await[0].starts_with("blow = 30: "));
    assert_eq!(page.texts("tbody tr:first-child td").await, ["90", "90 to 90", "90", "90", "90"]);
    assert_eq!(page.texts("tbody th").await, ["10 passes", "30 fails"]);
    assert_eq!(page.texts(".lab-curve circle").await, ["blow = 10: 90", "blow = 30: 70"]);
    assert_eq!(page.texts(".lab-histogram rect").await, ["90 to under 91: 9 runs"]);

    page.find("#lab-row-1").await.click();
    page.find("#lab-measure-1").await.click();
    assert_eq!(page.texts("tbody tr:has(:checked) td").await, ["100%", "70.09% to 100%"]);
    assert_eq!(page.texts(".lab-bars li").await, ["Yes9 runs100%", "No0 runs0%", "deal30100%"]);
}

#[wasm_bindgen_test]
async fn a_pin_is_compared_by_value_and_not_by_place() {
    let (page, lab, edit) = open_lab().await;
    edit(FIXED).await;
    lab.finish_trial(0, Ok(results(&job(FIXED))));
    page.find("#lab-pin").await.click();
    let edited = FIXED.replace("10, 30", "5, 10, 30").replace("deal blow", "deal min(2 * blow, 30)");
    edit(&edited).await;
    assert!(page.texts(".lab-status").await[0].ends_with("showing earlier results"));
    lab.finish_trial(0, Ok(results(&job(&edited))));
    assert_eq!(page.texts("tbody td:nth-child(3)").await, ["–", "−10", "same"]);
}

/// Gives the file that holds `Arms.Axe.Harm` once the value 2.125 has been written there, or why it cannot be.
fn with_solved_cell(table: &str, sheet: &str) -> Result<String, String> {
    let play = "catalog a.ledger\ntrial \"t\" runs 1
  solve Arms.Axe.Harm from 0 to 4 by 0.125 for mean(m) = 2.125\n  measure m = Arms.Axe.Harm\n";
    let rules = format!("table Arms(Name: key, Cost = 1, Harm = 1){table}\n");
    let files = files(&[("a.ledger", &rules), ("a.csv", sheet), ("a.play", play)]);
    let job = Job { files, ..job("") };
    let sample = Sample { combination: results(&job).report.combinations[0].setting, run: 0 };
    let (label, edit) = write_solved(&Job { sample, ..job.clone() })?;
    assert_eq!(label, "Set Arms.Axe.Harm to 2.125");
    let mut text = job.files[&edit.path].clone();
    text.replace_range(edit.range.start as usize..edit.range.end as usize, &edit.text);
    Ok(text.lines().last().unwrap().trim().to_owned())
}

#[wasm_bindgen_test]
fn a_solved_cell_is_spelt_as_its_file_needs() {
    let in_sheet = |sheet| with_solved_cell(" from \"a.csv\"", sheet);
    assert_eq!(in_sheet("Name,Cost,Harm\nAxe,3,\"7\"\n").unwrap(), "Axe,3,\"2.125\"");
    assert_eq!(in_sheet("Name;Cost;Harm\nAxe;3;7\n").unwrap(), "Axe;3;2,125");
    assert_eq!(in_sheet("Name,Harm,Cost\nAxe,,3\n").unwrap(), "Axe,2.125,3");
    assert_eq!(in_sheet("Name,Cost,Harm\nAxe,3\n").unwrap(), "Axe,3,2.125");
    assert_eq!(in_sheet("Name;Cost;Harm\nAxe\n").unwrap(), "Axe;;2,125");
    assert_eq!(with_solved_cell("\n  Axe | 3 | 7 # heavy", "").unwrap(), "Axe | 3 | 2.125 # heavy");
    assert_eq!(with_solved_cell("\n  Axe | 3", "").unwrap(), "Axe | 3 | 2.125");
    assert_eq!(with_solved_cell("\n  Axe | 3 | 2.1250", "").unwrap_err(), "Arms.Axe.Harm is 2.125 already");
}
