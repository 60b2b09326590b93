//! This module writes the report of `ledger diff` for people, as text or as Markdown.

use anyhow::Result;
use ledger_tools::balance::{MeasureDifference, PatchReport, TestName, TestProblem};
use ledger_tools::play::MeasureUnit;

use crate::figures::{NONE, figures, signed};
use crate::output::{Output, STRONG, marked, printable};
use crate::running::text::varied;
use crate::table::Table;

/// A quote writes a text of the user's so that it stays text.
type Quote = fn(&str) -> String;

pub fn print_text(report: &PatchReport) -> Result<()> {
    let mut output = Output::styled();
    for (title, items) in lists(report, |text| format!("`{}`", printable(text)), printable) {
        output.line(format_args!("{STRONG}{title}{STRONG:#}"));
        items.iter().for_each(|item| output.line(format_args!("  {item}")));
        output.line("");
    }
    if !report.measures.is_empty() {
        output.line(format_args!("{STRONG}Measures{STRONG:#}"));
        table(report, printable).write(&mut output);
    }
    output.line(marked(report.failing.is_empty(), report.summary()));
    output.finish()
}

pub fn print_markdown(report: &PatchReport) -> Result<()> {
    let mut output = Output::raw();
    for (title, items) in lists(report, code, code) {
        output.line(format_args!("## {title}\n"));
        items.iter().for_each(|item| output.line(format_args!("- {item}")));
        output.line("");
    }
    if !report.measures.is_empty() {
        // A table is split at its bars before its code spans are read.
        let Table { head, rows } = table(report, |text| code(text).replace('|', "\\|"));
        output.line(format_args!("## Measures\n\n| {} |", head.join(" | ")));
        output.line(format_args!("|---|{}---|", "--:|".repeat(head.len() - 2)));
        rows.iter().for_each(|row| output.line(format_args!("| {} |", row.join(" | "))));
        output.line("");
    }
    output.line(report.summary() + ".");
    output.finish()
}

/// Writes a Markdown code span, inside which nothing is a tag, a link or a mention.
fn code(text: &str) -> String {
    let text = printable(text);
    let fence = "`".repeat(1 + text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0));
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Gives the lists that have any items, each after its title. `rules` quotes the rules, and `plain` any other text.
fn lists(report: &PatchReport, rules: Quote, plain: Quote) -> Vec<(&'static str, Vec<String>)> {
    let place = |file: &str, line: u32| plain(&format!("{file}:{line}"));
    let problem = |TestProblem { test: TestName { title, file, line }, message }: &TestProblem| {
        let title = title.as_ref().map(|title| plain(title) + ": ").unwrap_or_default();
        format!("{}: {title}{}", place(file, *line), plain(message))
    };
    let changes = report.changes.iter().map(|it| format!("{}: {}", place(&it.file, it.line), it.words(rules)));
    let mut lists: Vec<(_, Vec<_>)> = vec![
        ("Rules", changes.collect()),
        ("Now failing", report.failing.iter().map(problem).collect()),
        ("Not compared", report.not_compared.iter().map(problem).collect()),
    ];
    lists.retain(|(_, items)| !items.is_empty());
    lists
}

fn table(report: &PatchReport, quote: Quote) -> Table {
    let row = |(trial, measure): &(TestName, MeasureDifference)| {
        let &MeasureDifference { difference, unit, .. } = measure;
        let means = difference.map(|it| [it.before, it.after].map(|mean| unit.show(mean)));
        let [before, after] = means.unwrap_or([NONE; 2].map(String::from));
        let [change, interval, pairs] = figures(difference, unit);
        let relative = measure.relative().map_or(NONE.to_owned(), |share| signed(share, MeasureUnit::Share));
        let values = if measure.varied.is_empty() { String::new() } else { format!(", {}", varied(&measure.varied)) };
        let title = quote(&format!("{}{values}", trial.title.as_deref().unwrap_or_default()));
        let title = title + if measure.is_unclear() { "  (unclear)" } else { "" };
        vec![quote(&measure.name), before, after, change, relative, interval, pairs, title]
    };
    let head = ["measure", "old", "new", "change", "relative", "95% interval", "pairs", "trial"];
    Table { head: head.map(String::from).into(), rows: report.measures.iter().map(row).collect() }
}
