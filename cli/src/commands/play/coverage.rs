//! This module measures what the tests reach of the rules, and writes that for people and as LCOV.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use ledger_core::check::Files;
use ledger_core::syntax::FileKind;
use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::balance::{Coverage, CoverageReport, FileCoverage, PlayFile};
use ledger_tools::play::{TrialDriver, TrialEnding};

use crate::exit::WrongCall;
use crate::output::{STRONG, counted, printable};
use crate::running::{self, trial};

/// Runs a file's tests again under rules that are compiled with markers, so that no verdict rests on those.
pub fn measure(coverage: &mut Coverage, path: &str, disk: &dyn Files, filter: Option<&str>) {
    let Ok(file) = PlayFile::read(path, disk) else { return };
    let tests = running::tests(&file.traced, filter);
    if filter.is_none() || !tests.is_empty() {
        coverage.add_file(&file);
    }
    for test in tests {
        match test.plan() {
            None => drop(test.run(false)),
            // Other threads may have gone past the run that was stopped, and how far is a matter of timing.
            Some(plan) if test.run_trial(&plan, None, false).ending == TrialEnding::Stopped => {
                coverage.discard_test(&file);
                TrialDriver::new(plan, trial::options(None, false)).finish();
            }
            Some(_) => {}
        }
        coverage.add_test(&file);
    }
}

/// Lists what was missed, and then gives the totals.
pub fn text(report: &CoverageReport) -> String {
    let ([run, lines], [both_ways, conditions]) = (report.lines_run(), report.conditions_both_ways());
    let missed: String = report.files.iter().flat_map(missed).map(|line| printable(&line) + "\n").collect();
    format!(
        "\n{missed}{STRONG}coverage{STRONG:#}: {run} of {} ran; {both_ways} of {} came out both ways\n",
        counted(lines, "line"),
        counted(conditions, "condition"),
    )
}

fn missed(file: &FileCoverage) -> Vec<String> {
    let unrun = file.lines.iter().filter(|line| line.tests == 0);
    let mut found: Vec<_> = unrun.map(|line| (line.line, "never ran", &line.text)).collect();
    let unrun_count = found.len();
    for condition in &file.conditions {
        let is_listed = found[..unrun_count].binary_search_by_key(&condition.line, |it| it.0).is_ok();
        let what = match (condition.true_in, condition.false_in) {
            (0, 0) if !is_listed => "never tested",
            (0, 1..) => "never true",
            (1.., 0) => "never false",
            _ => continue,
        };
        found.push((condition.line, what, &condition.text));
    }
    found.extend(file.still_running.iter().map(|rule| (rule.line, "skipped as still running", &rule.text)));
    found.sort_by_key(|it| it.0);
    found.into_iter().map(|(line, what, text)| format!("{}:{line}: {what}: {text}", file.file)).collect()
}

/// Refuses a name for the LCOV file that could be one of the user's own, as when `--lcov` has taken a `PATH` for it.
pub fn check_lcov_path(path: &Path) -> Result<()> {
    let name = path.to_string_lossy();
    if FileKind::of(&name).is_some() || is_sheet(&name) {
        bail!(WrongCall(format!("--lcov would write over {name}; give it a name such as lcov.info")));
    }
    Ok(())
}

/// Writes an LCOV tracefile. A count is of tests, and each condition is a block of two branches: true, and then false.
pub fn write_lcov(report: &CoverageReport, path: &Path) -> Result<()> {
    let mut text = String::new();
    for FileCoverage { file, lines, conditions, .. } in &report.files {
        writeln!(text, "TN:\nSF:{}", printable(file))?;
        let mut taken = 0;
        for (block, condition) in conditions.iter().enumerate() {
            let counts = [condition.true_in, condition.false_in];
            for (branch, count) in counts.into_iter().enumerate() {
                let shown = if counts == [0, 0] { "-".to_owned() } else { count.to_string() };
                writeln!(text, "BRDA:{},{block},{branch},{shown}", condition.line)?;
                taken += usize::from(count > 0);
            }
        }
        writeln!(text, "BRF:{}\nBRH:{taken}", 2 * conditions.len())?;
        lines.iter().try_for_each(|line| writeln!(text, "DA:{},{}", line.line, line.tests))?;
        let run = lines.iter().filter(|line| line.tests > 0).count();
        writeln!(text, "LF:{}\nLH:{run}\nend_of_record", lines.len())?;
    }
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
