//! `ledger sim --weigh-all` ranks every number that a trial reaches by what it does to each measure.

use anyhow::{Context, Result, bail};
use ledger_tools::balance::{MeasureWeights, NumberWeight, PlayFile, SettingWeights, WeighAll, WeightsReport};
use ledger_tools::play::Totals;
use serde::Serialize;

use super::{Arguments, Format};
use crate::changes::{self, ChangeJson, map_with_progress, placed};
use crate::diagnostics;
use crate::exit::{Verdict, WrongCall};
use crate::figures::{DifferenceJson, figures, unit_name};
use crate::output::{self, FAINT, Output, STRONG, counted, marked, printable};
use crate::running::json::{Identity, Varied};
use crate::running::text::varied;
use crate::running::{self, Test, trial};
use crate::table::Table;

/// This is the whole document.
#[derive(Serialize)]
struct ReportJson<'a> {
    passed: bool,
    trials: Vec<TrialJson<'a>>,
}

/// These are the weights of one trial in JSON.
#[derive(Serialize)]
struct TrialJson<'a> {
    #[serde(flatten)]
    identity: Identity,
    runs: u32,
    numbers: usize,
    combinations: Vec<CombinationJson<'a>>,
    left_out: Vec<LeftOutJson<'a>>,
}

/// These are those of one combination.
#[derive(Serialize)]
struct CombinationJson<'a> {
    vary: Varied,
    failed_runs: u32,
    measures: Vec<MeasureJson<'a>>,
}

/// These are those on one measure.
#[derive(Serialize)]
struct MeasureJson<'a> {
    name: &'a str,
    unit: &'static str,
    weights: Vec<WeightJson<'a>>,
}

/// This is what one number does to a measure.
#[derive(Serialize)]
struct WeightJson<'a> {
    #[serde(flatten)]
    number: ChangeJson<'a>,
    #[serde(flatten)]
    difference: DifferenceJson,
}

/// This is a number that could not be weighed.
#[derive(Serialize)]
struct LeftOutJson<'a> {
    #[serde(flatten)]
    number: ChangeJson<'a>,
    reason: &'a str,
}

pub fn run(paths: &[String], arguments: &Arguments) -> Result<Verdict> {
    if arguments.format == Format::Csv {
        bail!(WrongCall("--weigh-all has no CSV form; use --format json".to_owned()));
    }
    let as_json = arguments.format == Format::Json;
    let files = match changes::read_play_files(paths) {
        Ok(files) => files,
        Err(broken) => return diagnostics::report_errors(&broken, as_json),
    };
    let (filter, mut output) = (arguments.filter.as_deref(), Output::styled());
    let (mut results, mut totals) = (Vec::new(), Totals::default());
    for file in &files {
        let tests = running::tests(&file.compilation, filter).into_iter();
        for test in tests.filter(|test| test.script.trial.is_some()) {
            let report = weigh(file, test, arguments.runs)?;
            totals.add_trial(report.combinations.iter().all(|combination| combination.failed_runs == 0));
            if !as_json {
                write(test, &report, &mut output);
            }
            results.push((test, report));
        }
    }
    if results.is_empty() {
        return running::nothing_to_run("trials", filter);
    }
    let passed = totals.failing == 0;
    if as_json {
        let trials = results.iter().map(|(test, report)| trial_json(*test, report)).collect();
        output::print_json(&ReportJson { passed, trials })?;
    } else {
        output.line(marked(passed, format!("{} weighed", totals.counts())));
        output.finish()?;
    }
    Ok(Verdict::of(passed))
}

fn weigh(file: &PlayFile, test: Test, runs: Option<u32>) -> Result<WeightsReport> {
    let (title, mut scripts) = (&test.script.title, file.compilation.plays.iter().flatten());
    let index = scripts.position(|script| script.span == test.script.span).unwrap_or(0);
    let line = file.compilation.sources.line(test.script.span);
    let weighing = WeighAll::new(file, index, trial::options(runs, false), &|driver| trial::drive(driver, title))
        .with_context(|| format!("{}:{line}: cannot weigh \"{title}\"", file.compilation.path))?;
    Ok(weighing.report(map_with_progress((0..weighing.count()).collect(), title, |number| weighing.weigh(number))))
}

fn write(test: Test, report: &WeightsReport, output: &mut Output) {
    let (path, runs) = (printable(&test.compilation.path), counted(report.runs, "run"));
    let about = format!("{path}, {runs} for each of {}", counted(report.numbers.len(), "number"));
    output.line(format_args!("{STRONG}{}{STRONG:#} {FAINT}({about}){FAINT:#}\n", printable(&test.script.title)));
    for SettingWeights { varied: values, failed_runs, measures } in &report.combinations {
        let label = if values.is_empty() { String::new() } else { format!(" with {}", varied(values)) };
        measures.iter().for_each(|measure| table(measure, &label, report).write(output));
        if *failed_runs > 0 {
            output.line(format_args!("{failed_runs} of {runs} failed{label}; `ledger sim` shows why\n"));
        }
    }
    for left_out in &report.left_out {
        let number = placed(&report.numbers[left_out.number as usize]);
        output.line(format_args!("left out: {number}: {}\n", printable(&left_out.reason)));
    }
    output.show();
}

/// Ranks the numbers that changed a measure in any run, and counts the others.
fn table(measure: &MeasureWeights, label: &str, report: &WeightsReport) -> Table {
    let (idle, shown): (Vec<&NumberWeight>, Vec<_>) = measure.weights.iter().partition(|weight| weight.is_idle());
    let row = |weight: &NumberWeight| {
        let [change, interval, pairs] = figures(weight.difference, measure.unit);
        let is_unclear = weight.difference.is_some_and(|it| it.interval.is_some() && !it.is_clear());
        let number = placed(&report.numbers[weight.number as usize]) + if is_unclear { "  (unclear)" } else { "" };
        vec![String::new(), change, interval, pairs, number]
    };
    let mut rows: Vec<_> = shown.into_iter().map(row).collect();
    if !idle.is_empty() {
        let note = format!("{} made no difference", counted(idle.len(), "number"));
        rows.push(["", "0", "", "", &note].map(String::from).into());
    }
    let title = printable(&measure.name) + label;
    Table { head: [&title, "change", "widened interval", "pairs", "number"].map(String::from).into(), rows }
}

fn trial_json<'a>(test: Test, report: &'a WeightsReport) -> TrialJson<'a> {
    let number = |index: u32| ChangeJson::from(&report.numbers[index as usize]);
    let weight = |it: &NumberWeight| WeightJson { number: number(it.number), difference: it.difference.into() };
    let measure = |it: &'a MeasureWeights| MeasureJson {
        name: &it.name,
        unit: unit_name(it.unit),
        weights: it.weights.iter().map(weight).collect(),
    };
    let combination = |it: &'a SettingWeights| CombinationJson {
        vary: Varied(it.varied.clone()),
        failed_runs: it.failed_runs,
        measures: it.measures.iter().map(measure).collect(),
    };
    TrialJson {
        identity: test.identity(),
        runs: report.runs,
        numbers: report.numbers.len(),
        combinations: report.combinations.iter().map(combination).collect(),
        left_out: report
            .left_out
            .iter()
            .map(|it| LeftOutJson { number: number(it.number), reason: &it.reason })
            .collect(),
    }
}
