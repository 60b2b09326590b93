//! This module writes numbers into the page, and makes the captions and tables that hold them.

use ledger_core::number::Number;
use ledger_tools::play::{CombinationReport, Difference, MeasureUnit};

use super::dom::{Node, html, span};
use super::{Action, Lab, grouped};

pub const INTERVAL: &str = "95% interval";

/// Names a combination, such as `odds = 10%, multiplier = 200%`.
pub fn varied(report: &CombinationReport) -> String {
    setting(&report.values())
}

/// Does likewise, given the names and their values.
pub fn setting(values: &[(String, String)]) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

pub fn figure(title: &str, note: &str) -> Node {
    let caption = html("figcaption", "").child(html("strong", "").text(title)).text(" ").child(span("muted", note));
    html("figure", "").child(caption)
}

/// Draws a figure rounded to be read, with all its digits a hover away.
pub fn value(number: Number, unit: MeasureUnit) -> Node {
    let exact = number.to_string();
    html("data", "").with("value", &exact).with("title", &exact).text(&unit.show(number))
}

/// Draws a difference, with its sign even if it is positive.
pub fn signed(number: Number, unit: MeasureUnit) -> Node {
    span("", if number > Number::ZERO { "+" } else { "" }).child(value(number, unit))
}

pub fn range(ends: [Number; 2], unit: MeasureUnit) -> Node {
    let [low, high] = ends.map(|end| value(end, unit));
    html("span", "lab-interval").child(low).text(" to ").child(high)
}

/// Draws a mark for a difference that luck could explain. One that is 0 in every pair has none.
pub fn doubt(difference: &Difference) -> Option<Node> {
    let why = match difference.interval {
        Some([low, high]) if low == high || difference.is_clear() => return None,
        Some(_) => "Its 95% interval holds 0, so luck could explain it",
        None => "One pair of runs gives no interval, so luck could explain it",
    };
    Some(span("chip warn", "unclear").with("title", why))
}

/// Draws the cells of a paired difference: the change, its interval, and the number of pairs.
pub fn difference_cells(difference: Option<Difference>, unit: MeasureUnit) -> [Option<Node>; 3] {
    let change = |difference: Difference| {
        let change = html("span", "lab-key").child(signed(difference.mean, unit));
        doubt(&difference).into_iter().fold(change, Node::child)
    };
    let pairs = span("", &grouped(difference.map_or(0, |difference| difference.pairs.into())));
    [difference.map(change), difference.and_then(|it| it.interval).map(|ends| range(ends, unit)), Some(pairs)]
}

/// Draws a button for each measure, unless there is only one.
pub fn measure_chooser<'a>(lab: Lab, names: impl ExactSizeIterator<Item = &'a str>, chosen: usize) -> Node {
    let chooser = html("div", "lab-measures").with("role", "group").with("aria-label", "Measure");
    let chooser = chooser.flag("hidden", names.len() < 2);
    for (index, name) in names.enumerate() {
        let button = lab.button(&format!("measure-{index}"), "button small", Action::ShowMeasure(index));
        chooser.add(button.with("aria-pressed", &(index == chosen).to_string()).text(name));
    }
    chooser
}

/// Draws the change from a pinned figure. It is uncoloured, since more is not always better.
pub fn change(now: Number, then: Number, unit: MeasureUnit) -> Node {
    let text = match now.cmp(&then) {
        std::cmp::Ordering::Less => format!("−{}", unit.show(then.saturating_sub(now))),
        std::cmp::Ordering::Equal => "same".to_owned(),
        std::cmp::Ordering::Greater => format!("+{}", unit.show(now.saturating_sub(then))),
    };
    span(if now == then { "chip" } else { "chip accent" }, &text).with("title", &format!("Pinned: {}", unit.show(then)))
}

/// Draws a table whose first column names its rows. A cell with nothing is a dash, and a column of those is left out.
pub fn table(label: &str, titles: &[&str], rows: Vec<(Node, Vec<Option<Node>>)>) -> Node {
    let has_any = |column: usize| rows.iter().any(|(_, cells)| matches!(cells.get(column), Some(Some(_))));
    let is_shown: Vec<_> = (0..titles.len()).map(has_any).collect();
    let (head, body) = (html("tr", ""), html("tbody", ""));
    for (title, _) in titles.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown) {
        head.add(html("th", "").with("scope", "col").text(title));
    }
    for (row, cells) in rows {
        for (column, (cell, _)) in cells.into_iter().zip(&is_shown).enumerate().filter(|(_, (_, is_shown))| **is_shown)
        {
            let holder = if column == 0 { html("th", "").with("scope", "row") } else { html("td", "") };
            row.add(holder.child(cell.unwrap_or_else(|| span("", "–"))));
        }
        body.add(row);
    }
    let table = html("table", "").child(html("thead", "").child(head)).child(body);
    // It scrolls sideways where it is too wide, which the keyboard must be able to do.
    html("div", "lab-rows").with("role", "group").with("aria-label", label).with("tabindex", "0").child(table)
}

/// Hides something until its summary is clicked. The id lets it stay open when the Lab is drawn again.
pub fn folded(id: &str, summary: &str, content: Node) -> Node {
    html("details", "").child(html("summary", "").with("id", &format!("lab-{id}")).text(summary)).child(content)
}
