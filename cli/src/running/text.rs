//! This module writes failures and battle logs, for people.

use annotate_snippets::Level;
use ledger_core::syntax::Span;
use ledger_tools::play::{Failure, Remark};

use super::{Finding, Log, Test};
use crate::diagnostics;
use crate::output::{FAINT, counted, printable};
use crate::paths::file_name;

/// A log's sources are lined up at this column, for the lines that leave room.
const SOURCE_COLUMN: usize = 64;

impl Test<'_> {
    pub fn render(self, finding: &Finding) -> String {
        let Failure { span, message, expected, actual, note, causes, .. } = finding.failure;
        let labelled = |label: &'static str, text: String| Level::NOTE.with_name(label).message(text);
        let facts = [("expected", expected), ("actual", actual), ("note", note)];
        let facts = facts.into_iter().filter_map(|(label, text)| Some(labelled(label, printable(text.as_ref()?))));
        let causes = (!causes.is_empty()).then(|| {
            let lines = causes
                .iter()
                .map(|remark| format!("{}  {}{}", self.time(remark.tick), sentence(remark), self.source(remark.span)));
            labelled("why", lines.collect::<Vec<_>>().join("\n"))
        });
        let group = diagnostics::headed(Level::ERROR.with_name("failed"), message, &self.compilation.sources, *span);
        let part = part_of_trial(finding).map(|part| labelled("in", part));
        diagnostics::render_group(group.elements(facts).elements(part).elements(causes))
    }

    /// Writes a battle log. A time is shown on the first line of its tick.
    pub fn log_lines(self, log: &Log) -> impl Iterator<Item = String> {
        let mut last_tick = None;
        let lines = log.lines.iter().map(move |remark| {
            let is_new_tick = last_tick.replace(remark.tick) != Some(remark.tick);
            let line = format!(
                "{:>9}  {}",
                if is_new_tick { self.time(remark.tick) } else { String::new() },
                sentence(remark)
            );
            match remark.span {
                Some(_) => format!("{line:SOURCE_COLUMN$}{FAINT}{}{FAINT:#}", self.source(remark.span)),
                None => line,
            }
        });
        lines.chain((log.left_out > 0).then(|| format!("    {} left out", counted(log.left_out, "further line"))))
    }

    /// Writes a time in seconds, unless the game goes by turns.
    fn time(self, tick: u64) -> String {
        match self.catalog.rate {
            1 => format!("{tick}t"),
            rate => format!("{:.2}s", tick as f64 / f64::from(rate)),
        }
    }

    /// Writes a place, with the file's name without its folders, to keep a log narrow.
    fn source(self, span: Option<Span>) -> String {
        let Some(span) = span else { return String::new() };
        let sources = &self.compilation.sources;
        format!("  ({}:{})", printable(file_name(sources.path(span))), sources.line(span))
    }
}

fn sentence(remark: &Remark) -> String {
    "  ".repeat(remark.depth as usize) + &printable(&remark.text)
}

/// Writes a combination, such as `armor = 25, speed = 2`
pub fn varied(pairs: &[(String, String)]) -> String {
    printable(&pairs.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", "))
}

fn part_of_trial(finding: &Finding) -> Option<String> {
    let combination = finding.combination?;
    let values = combination.values();
    let mut parts = Vec::from_iter((!values.is_empty()).then(|| varied(&values)));
    parts.extend(finding.run.map(|run| {
        // The count leaves out the runs with a name raised.
        let failed = match combination.failed_runs {
            0 => String::new(),
            failed => format!("{failed} of {} failed; ", counted(combination.runs, "run")),
        };
        format!("run {run} ({failed}`ledger sim --run {run}` replays this one)")
    }));
    (!parts.is_empty()).then(|| parts.join(", "))
}
