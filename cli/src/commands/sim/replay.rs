//! `ledger sim --run` replays one run of each trial, for each combination and raised name, with its battle log.

use anyhow::Result;
use ledger_core::journal::Level;
use ledger_tools::play::{self, CombinationReport, Failure, MeasureReport, TrialPlan};
use serde::Serialize;

use super::{float, unit_name};
use crate::exit::Verdict;
use crate::output::{self, Output, STRONG, marked, printable};
use crate::running::json::{FailureJson, Identity, LogJson, Varied};
use crate::running::text::varied;
use crate::running::{Log, Played, Test};

/// A replay is that run of one setting.
struct Replay<'a> {
    test: Test<'a>,
    varied: Vec<(String, String)>,
    played: Played,
    /// These are over this one run, so that each mean is the value.
    measures: Vec<MeasureReport>,
}

/// This is the whole JSON document.
#[derive(Serialize)]
struct Report {
    run: u32,
    passed: bool,
    replays: Vec<ReplayJson>,
}

/// This is one replay in JSON.
#[derive(Serialize)]
struct ReplayJson {
    #[serde(flatten)]
    identity: Identity,
    vary: Varied,
    measures: Vec<ValueJson>,
    failures: Vec<FailureJson>,
    #[serde(flatten)]
    log: Option<LogJson>,
}

/// This is one measure's value in JSON.
#[derive(Serialize)]
struct ValueJson {
    name: String,
    unit: &'static str,
    value: f64,
}

pub fn run(trials: &[(Test, TrialPlan)], run: u32, runs: Option<u32>, as_json: bool) -> Result<Verdict> {
    let mut passed = true;
    let replays = trials.iter().flat_map(|(test, plan)| replays(*test, plan, run, runs));
    let replays = replays.inspect(|replay| passed &= replay.played.report.passed());
    if as_json {
        let replays = replays.map(Replay::into_json).collect();
        output::print_json(&Report { run, passed, replays })?;
    } else {
        let mut output = Output::styled();
        replays.for_each(|replay| replay.write(&mut output));
        output.line(marked(passed, format_args!("run {run} {}", if passed { "passes" } else { "fails" })));
        output.finish()?;
    }
    Ok(Verdict::of(passed))
}

/// Replays a run of each setting that a report tells of. A trial with a `solve` is run first, to find them.
fn replays<'a>(test: Test<'a>, plan: &TrialPlan, run: u32, runs: Option<u32>) -> impl Iterator<Item = Replay<'a>> {
    let unsolved = |report: &CombinationReport| report.failures.first().filter(|_| report.runs == 0).cloned();
    let settings: Vec<_> = if plan.solves() {
        let reports = test.run_trial(plan, runs, false).combinations;
        reports.iter().map(|report| (report.setting as usize, unsolved(report))).collect()
    } else {
        (0..plan.combinations()).map(|setting| (setting, None)).collect()
    };
    settings.into_iter().flat_map(move |(setting, unsolved)| {
        let settings = plan.with_each_raised(setting).take(if unsolved.is_some() { 1 } else { usize::MAX });
        settings.map(move |setting| Replay::new(test, plan, setting, run, unsolved.clone().map(|it| it.failure)))
    })
}

impl<'a> Replay<'a> {
    fn new(test: Test<'a>, plan: &TrialPlan, setting: usize, run: u32, refusal: Option<Failure>) -> Self {
        let played = match refusal.map_or_else(|| plan.runner(setting, run, Level::Events), |it| Err(it.into())) {
            Ok(runner) => Played::by(runner, true),
            Err(failure) => {
                let report = play::Report { steps: 0, failures: vec![*failure], failure_count: 1, stopped: true };
                Played { report, log: Some(Log::default()) }
            }
        };
        let measures = if played.report.stopped { Vec::new() } else { plan.measure_run(setting, run) };
        Self { test, varied: plan.varied(setting), played, measures }
    }

    fn write(&self, output: &mut Output) {
        let heading = format!("{STRONG}{}{STRONG:#}  {}", printable(&self.test.script.title), varied(&self.varied));
        output.line(heading.trim_end());
        self.played.log.iter().flat_map(|log| self.test.log_lines(log)).for_each(|line| output.line(line));
        for measure in &self.measures {
            output.line(format_args!("  measured {} = {}", measure.name, measure.unit.show(measure.mean)));
        }
        self.played.findings().iter().for_each(|finding| output.line(format_args!("\n{}", self.test.render(finding))));
        output.line("");
    }

    fn into_json(self) -> ReplayJson {
        let Self { test, varied, played, measures } = self;
        let value = |measure: &MeasureReport| ValueJson {
            name: measure.name.clone(),
            unit: unit_name(measure.unit),
            value: float(measure.mean),
        };
        ReplayJson {
            identity: test.identity(),
            vary: Varied(varied),
            measures: measures.iter().map(value).collect(),
            failures: played.findings().iter().map(|finding| test.failure_json(finding)).collect(),
            log: played.log.map(|log| test.log_json(log)),
        }
    }
}
