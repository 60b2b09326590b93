//! This module has the axes and marks that every chart is made of. Across is in percent and down in pixels, so a chart
//! takes any width and its text keeps its size.

mod band;
mod crossing;
mod curve;
mod differences;
mod histogram;

pub use band::band;
pub use crossing::crossing;
pub use curve::{Dot, curve};
pub use differences::difference_bars;
pub use histogram::histogram;
use ledger_core::number::Number;
use ledger_tools::play::MeasureUnit;

use super::dom::{Node, html, span, svg};

const CURVE_HEIGHT: f64 = 132.0;
const TEXT_HEIGHT: f64 = 12.0;
/// This is the width of a character, as a part of the narrowest plot.
const CHARACTER_WIDTH: f64 = 0.04;
/// A label may stand out past either end of the narrowest plot by this part of it.
const OVERHANG: f64 = 0.08;

/// A point is across from 0 to 1, and down in pixels.
type Point = (f64, f64);

/// An extent is the range of values along one axis.
#[derive(Clone, Copy)]
pub struct Extent {
    low: f64,
    high: f64,
}

impl Extent {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// Grows to hold a value.
    pub fn hold(&mut self, value: f64) {
        *self = Self { low: self.low.min(value), high: self.high.max(value) };
    }

    /// Says how far along it a value lies, from 0 to 1.
    pub fn part(self, value: f64) -> f64 {
        if self.high > self.low { (value - self.low) / (self.high - self.low) } else { 0.5 }
    }

    /// Gives the least of 1, 2 and 5 times a power of ten that crosses it in so many steps.
    fn step(self, max_steps: f64) -> f64 {
        let mut step = 1.0;
        for factor in [2.0, 2.5, 2.0].into_iter().cycle() {
            if step * max_steps >= self.high - self.low {
                break;
            }
            step *= factor;
        }
        step
    }

    /// Gives the multiples of a step that lie within it.
    fn ticks(self, step: f64) -> impl Iterator<Item = f64> {
        ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64).map(move |count| count as f64 * step)
    }
}

/// A plot is a chart whose upright axis has round ends and a grid.
struct Plot {
    chart: Node,
    extent: Extent,
    label_length: usize,
}

impl Plot {
    /// Starts a plot that has room for these values, unless there are none. `about` is its text alternative.
    fn new(class: &str, values: Extent, unit: MeasureUnit, about: &str) -> Option<Self> {
        if values.low > values.high {
            return None;
        }
        let step = values.step(4.0);
        let extent = Extent { low: (values.low / step).floor() * step, high: (values.high / step).ceil() * step };
        let mut plot = Self { chart: chart(class, CURVE_HEIGHT).with("aria-label", about), extent, label_length: 0 };
        plot.label_length = grid(&plot.chart, &mut extent.ticks(step).map(|tick| (plot.down(tick), show(tick, unit))));
        Some(plot)
    }

    fn down(&self, value: f64) -> f64 {
        (1.0 - self.extent.part(value)) * CURVE_HEIGHT
    }

    /// Draws an axis of round numbers under it.
    fn add_axis(&self, across: Extent, unit: MeasureUnit) {
        let ticks = across.ticks(across.step(7.0));
        axis(&self.chart, CURVE_HEIGHT, &mut ticks.map(|tick| (across.part(tick), show(tick, unit))));
    }

    fn finish(self, class: &str) -> Node {
        framed(class, self.label_length, self.chart)
    }
}

/// Draws an item of a list: a label, its figures, and its part of the whole as a percentage and a length.
pub fn bar(label: &str, figures: Node, amount: i64, whole: i64) -> Node {
    let part = if whole > 0 { amount as f64 / whole as f64 } else { 0.0 };
    let item = html("li", "").with("style", &format!("--part:{}", percent(part)));
    let share = span("muted", &format!("{}%", (100.0 * part).round() as i32));
    item.child(span("truncate", label).with("title", label)).child(figures).child(share)
}

fn chart(class: &str, height: f64) -> Node {
    svg("svg", class).with("role", "img").with("height", &pixels(height + TEXT_HEIGHT + 8.0))
}

/// Wraps a chart, with room on its left for labels of so many characters.
fn framed(class: &str, label_length: usize, chart: Node) -> Node {
    html("div", class).with("style", &format!("--label-length:{label_length}")).child(chart)
}

/// Draws a line across a chart at each height, with its label on the left, and gives the length of the longest label.
fn grid(chart: &Node, labels: &mut dyn Iterator<Item = (f64, String)>) -> usize {
    let mut longest = 0;
    for (down, label) in labels {
        chart.add(line("grid", (0.0, down), (1.0, down)));
        chart.add(text("beside", (0.0, down), &label));
        longest = longest.max(label.chars().count());
    }
    longest
}

/// Draws the marks and labels under a chart. A label is left out if it would run into the one before.
fn axis(chart: &Node, down: f64, labels: &mut dyn Iterator<Item = (f64, String)>) {
    let mut taken = f64::NEG_INFINITY;
    for (across, label) in labels {
        let reach = CHARACTER_WIDTH * label.chars().count() as f64 / 2.0;
        chart.add(line("tick", (across, down), (across, down + 4.0)));
        // A long label at either end starts or ends at its mark, since the edge of the pane would cut it.
        let (class, centre) = match across {
            _ if across - reach < -OVERHANG => ("below first", across + reach),
            _ if across + reach > 1.0 + OVERHANG => ("below last", across - reach),
            _ => ("below", across),
        };
        if centre - reach > taken {
            chart.add(text(class, (across, down + TEXT_HEIGHT), &label));
            taken = centre + reach;
        }
    }
}

fn line(class: &str, from: Point, to: Point) -> Node {
    at(at(svg("line", class), ["x1", "y1"], from), ["x2", "y2"], to)
}

fn text(class: &str, point: Point, text: &str) -> Node {
    at(svg("text", class), ["x", "y"], point).text(text)
}

fn at(tag: Node, [across, down]: [&str; 2], point: Point) -> Node {
    tag.with(across, &percent(point.0)).with(down, &pixels(point.1))
}

/// Writes a part as a percentage. Floats are written through `Number`, since the code that formats them is large.
pub fn percent(part: f64) -> String {
    format!("{}%", Number::from_millionths((part * 1e4).round() as i64 * 10_000))
}

fn pixels(length: f64) -> String {
    (length.round() as i32).to_string()
}

pub fn float(number: Number) -> f64 {
    number.millionths() as f64
}

fn show(millionths: f64, unit: MeasureUnit) -> String {
    unit.show(Number::from_millionths(millionths as i64))
}
