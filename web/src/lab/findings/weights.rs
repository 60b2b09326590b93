//! This module ranks every number by what it does to the chosen measure, and shades those numbers in the editors.

use ledger_core::number::Number;
use ledger_tools::balance::{MeasureWeights, NumberWeight, WeightsReport};

use super::{MAX_ITEMS, left_out, list, place};
use crate::lab::dom::{Node, html};
use crate::lab::figures::{difference_cells, figure, measure_chooser, setting, table};
use crate::lab::state::State;
use crate::lab::troubles::prose;
use crate::lab::{Action, Lab, charts, counted};
use crate::state::OverlayMark;

/// These are the shades of a number, for each third of the ranking. Shares of the largest change would leave
/// all but one number faint.
const SHADES: [&str; 3] = ["code-weight heavy", "code-weight middling", "code-weight slight"];

/// Gives the places of the chosen combination and measure, and the weights there.
fn chosen<'a>(state: &State, report: &'a WeightsReport) -> Option<(usize, usize, &'a MeasureWeights)> {
    let combination = state.combination.min(report.combinations.len().checked_sub(1)?);
    let measures = &report.combinations[combination].measures;
    let measure = state.measure.min(measures.len().checked_sub(1)?);
    Some((combination, measure, &measures[measure]))
}

pub fn draw(lab: Lab, state: &State, report: &WeightsReport, body: &Node) {
    let Some((combination, index, measure)) = chosen(state, report) else {
        return body.add(html("p", "empty").text("This trial has no measure to weigh its numbers by."));
    };
    let measures = &report.combinations[combination].measures;
    body.add(measure_chooser(lab, measures.iter().map(|measure| measure.name.as_str()), index));
    if report.combinations.len() > 1 {
        let chooser = html("select", "field small").with("id", "lab-combination").with("aria-label", "Combination");
        for (index, own) in report.combinations.iter().enumerate() {
            chooser.add(html("option", "").text(&setting(&own.varied)).flag("selected", index == combination));
        }
        body.add(lab.on("change", Action::ChooseCombination, chooser));
    }

    let (idle, moving): (Vec<&NumberWeight>, Vec<_>) = measure.weights.iter().partition(|weight| weight.is_idle());
    let differences: Vec<_> = moving.iter().take(MAX_ITEMS).map(|weight| weight.difference).collect();
    let row = |(weight, bar): (&&NumberWeight, Node)| {
        let number = &report.numbers[weight.number as usize];
        let place = place(lab, &format!("number-{}", weight.number), &number.file, number.line);
        let label = html("div", "lab-subject").child(prose(&number.to_string())).child(place);
        let cells = [Some(label), Some(bar)].into_iter().chain(difference_cells(weight.difference, measure.unit));
        (html("tr", ""), cells.collect())
    };
    let rows = moving.iter().zip(charts::difference_bars(&differences)).map(row).collect();
    let title = format!("Weights on {}", measure.name);
    let table = table(&title, &["Number", "Effect", "Change", "Widened interval", "Pairs"], rows);
    body.add(
        figure(&title, &setting(&report.combinations[combination].varied))
            .with("class", "lab-weights lab-wide")
            .child(table),
    );
    left_out(moving.len()).into_iter().for_each(|note| body.add(note));
    if !idle.is_empty() {
        body.add(html("p", "lab-note").text(&format!("{} made no difference.", counted(idle.len() as u64, "number"))));
    }
    let unweighed = report.left_out.iter().map(|it| {
        let number = &report.numbers[it.number as usize];
        (format!("Left out: {number}: {}", it.reason), number.file.as_str(), number.line)
    });
    body.add(list(lab, "lab-unmet", "left-out", unweighed));
}

/// Shades each number whose effect is clear, by its rank among those.
pub fn marks(state: &State, report: &WeightsReport) -> Vec<OverlayMark> {
    let Some((.., measure)) = chosen(state, report) else { return Vec::new() };
    let clear =
        || measure.weights.iter().filter_map(|it| Some((it.number, it.difference.filter(|it| it.is_clear())?.mean)));
    let count = clear().count();
    let mark = |(rank, (number, change)): (usize, (u32, Number))| {
        let (number, sign) = (&report.numbers[number as usize], if change > Number::ZERO { "+" } else { "" });
        let title =
            format!("With {} here, {} moves by {sign}{}", number.after, measure.name, measure.unit.show(change));
        let class = SHADES[rank * SHADES.len() / count];
        OverlayMark { path: number.file.clone(), bytes: number.bytes, class, title }
    };
    clear().enumerate().map(mark).collect()
}
