//! `ledger sim --run` replays one run of each trial and combination, with its battle log.

use anyhow::Result;
use ledger_core::journal::Level;
use ledger_tools::play::{MeasureReport, TrialPlan};
use serde::Serialize;

use super::{float, unit_name};
use crate::exit::Verdict;
use crate::output::{self, Output, STRONG, marked, printable};
use crate::running::json::{FailureJson, Identity, LogJson, Varied};
use crate::running::text::varied;
use crate::running::{Played, Test};

/// A replay is that run of one combination.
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

pub fn run(trials: &[(Test, TrialPlan)], run: u32, as_json: bool) -> Result<Verdict> {
    let mut passed = true;
    let replays = trials.iter().flat_map(|(test, plan)| {
        (0..plan.combinations()).map(move |combination| Replay::new(*test, plan, combination, run))
    });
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

impl<'a> Replay<'a> {
    fn new(test: Test<'a>, plan: &TrialPlan, combination: usize, run: u32) -> Self {
        let played = Played::by(plan.runner(combination, run, Level::Events), true);
        let measures = if played.report.stopped { Vec::new() } else { plan.measure_run(combination, run) };
        Self { test, varied: plan.varied(combination), played, measures }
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
            unit: unit_name(measure),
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
