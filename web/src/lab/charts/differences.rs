//! This module draws differences as bars from zero, each with its interval.

use ledger_tools::play::Difference;

use super::{Extent, at, float, line};
use crate::lab::dom::{Node, svg};

const HEIGHT: f64 = 14.0;

/// Draws a bar for each difference, all to one scale. They are for the cells of a table that gives
/// the same figures as text.
pub fn difference_bars(differences: &[Option<Difference>]) -> Vec<Node> {
    let scaled = |&Difference { mean, interval, .. }: &Difference| {
        let [low, high] = interval.unwrap_or([mean; 2]);
        [mean, low, high].map(float)
    };
    let mut extent = Extent { low: 0.0, high: 0.0 };
    differences.iter().flatten().flat_map(scaled).for_each(|value| extent.hold(value));
    let zero = extent.part(0.0);
    let bar = |difference: &Option<Difference>| {
        let chart = svg("svg", "lab-difference").with("aria-hidden", "true");
        if let Some(difference) = difference {
            let [mean, low, high] = scaled(difference).map(|value| extent.part(value));
            let bar = svg("rect", if difference.is_clear() { "" } else { "unclear" });
            chart.add(at(
                at(bar, ["x", "y"], (mean.min(zero), 0.0)),
                ["width", "height"],
                ((mean - zero).abs(), HEIGHT),
            ));
            if low < high {
                chart.add(line("", (low, HEIGHT / 2.0), (high, HEIGHT / 2.0)));
                [low, high].into_iter().for_each(|end| chart.add(line("", (end, 4.0), (end, HEIGHT - 4.0))));
            }
        }
        chart.child(line("zero", (zero, -6.0), (zero, HEIGHT + 6.0)))
    };
    differences.iter().map(bar).collect()
}
