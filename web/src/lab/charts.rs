//! This module draws curves, histograms and bars. Across is in percent and down in pixels, so a chart takes any width and its text
//! keeps its size.

use ledger_core::number::Number;
use ledger_tools::play::{Bucket, MeasureReport, MeasureUnit};

use super::dom::{Node, html, span, svg};
use super::{Action, Lab, counted};
use crate::views::text::shortened;

const CURVE_HEIGHT: f64 = 132.0;
const HISTOGRAM_HEIGHT: f64 = 76.0;
const TEXT_HEIGHT: f64 = 12.0;
/// This is the width of a character, as a part of the narrowest plot.
const CHARACTER_WIDTH: f64 = 0.04;
/// A label may stand out past either end of the narrowest plot by this part of it.
const OVERHANG: f64 = 0.08;
/// A `vary` value is cut to this many characters. It is longer than any whole number, which must keep every digit.
const MAX_LABEL_LENGTH: usize = 14;

/// A dot is one combination on a curve.
pub struct Dot<'a> {
    pub now: Option<&'a MeasureReport>,
    pub then: Option<&'a MeasureReport>,
    pub about: String,
    pub is_chosen: bool,
    pub action: Action,
}

/// A point is across from 0 to 1, and down in pixels.
type Point = (f64, f64);

/// An extent is the range of values along one axis.
#[derive(Clone, Copy)]
struct Extent {
    low: f64,
    high: f64,
}

impl Extent {
    const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// Grows to hold a value.
    fn hold(&mut self, value: f64) {
        *self = Self { low: self.low.min(value), high: self.high.max(value) };
    }

    /// Says how far along it a value lies, from 0 to 1.
    fn part(self, value: f64) -> f64 {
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

/// Draws the means of each line with their 95% intervals, over the values of one `vary`, if anything was measured.
pub fn curve(lab: Lab, values: &[String], lines: &[(&str, Vec<Dot>)], unit: MeasureUnit) -> Option<Node> {
    let mut extent = Extent::EMPTY;
    for dot in lines.iter().flat_map(|(_, dots)| dots) {
        dot.now.iter().flat_map(|now| whisker(now)).for_each(|end| extent.hold(end));
        dot.then.iter().for_each(|then| extent.hold(float(then.mean)));
    }
    if extent.low > extent.high {
        return None;
    }
    let step = extent.step(4.0);
    let extent = Extent { low: (extent.low / step).floor() * step, high: (extent.high / step).ceil() * step };
    let down = |value: f64| (1.0 - extent.part(value)) * CURVE_HEIGHT;

    let chart = chart("lab-curve", CURVE_HEIGHT).with("aria-label", "The means of the table below, as a curve");
    let margin = grid(&chart, &mut extent.ticks(step).map(|tick| (down(tick), show(tick, unit))));
    let places = places(values);
    axis(
        &chart,
        CURVE_HEIGHT,
        &mut places.iter().copied().zip(values.iter().map(|value| shortened(value, MAX_LABEL_LENGTH))),
    );
    let mut label_heights: Vec<f64> = Vec::new();
    for (index, (label, dots)) in lines.iter().enumerate() {
        let group = svg("g", &if lines.len() == 1 { String::new() } else { format!("tone-{}", (index + 1) % 6) });
        let (mut last_now, mut last_then) = (None, None);
        let marks = svg("g", "");
        for (dot, &across) in dots.iter().zip(&places) {
            for (class, measure, last) in [("pinned", dot.then, &mut last_then), ("", dot.now, &mut last_now)] {
                let Some(point) = measure.map(|measure| (across, down(float(measure.mean)))) else { continue };
                last.replace(point).into_iter().for_each(|last| group.add(line(class, last, point)));
            }
            let Some(now) = dot.now else { continue };
            let [low, high] = whisker(now).map(|end| (across, down(end)));
            group.add(line("whisker", low, high));
            let circle = svg("circle", if dot.is_chosen { "chosen" } else { "" });
            let circle = at(circle, ["cx", "cy"], (across, down(float(now.mean)))).with("r", "3.5");
            let title = svg("title", "").text(&format!("{}: {}", dot.about, unit.show(now.mean)));
            marks.add(lab.on("click", dot.action, circle.child(title)));
        }
        if let Some((_, mut height)) = last_now {
            while label_heights.iter().any(|taken| (taken - height).abs() < TEXT_HEIGHT) {
                height -= 1.0;
            }
            label_heights.push(height);
            group.add(text("line-name", (1.0, height), label));
        }
        chart.add(group.child(marks));
    }
    Some(plot(if lines.len() == 1 { "lab-plot" } else { "lab-plot named" }, margin, chart))
}

fn whisker(measure: &MeasureReport) -> [f64; 2] {
    measure.interval.map(float)
}

/// Places values across a chart: to scale if they are rising numbers of one unit, or else evenly spaced.
fn places(values: &[String]) -> Vec<f64> {
    let unit = |value: &str| value.chars().last().filter(|last| !last.is_ascii_digit());
    let mut numbers: Vec<_> = values.iter().map(|value| js_sys::parse_float(value)).collect();
    let is_plain = |value: &String| !value.contains([' ', '_', '/', '*']) && unit(value) == unit(&values[0]);
    if !(values.iter().all(is_plain) && numbers.windows(2).all(|pair| pair[0] < pair[1])) {
        numbers = (0..values.len()).map(|index| index as f64).collect();
    }
    let extent = Extent { low: numbers[0], high: numbers[numbers.len() - 1] };
    numbers.into_iter().map(|number| 0.06 + 0.88 * extent.part(number)).collect()
}

/// Draws the share of runs in each bucket. The pinned buckets may be of another width, so they are scaled to keep their area.
pub fn histogram(now: &MeasureReport, then: Option<&MeasureReport>) -> Node {
    let width = |bucket: &Bucket| (float(bucket.high) - float(bucket.low)).max(1.0);
    let own_width = now.histogram.first().map_or(1.0, width);
    let share = |measure: &MeasureReport, bucket: &Bucket| {
        1e6 * f64::from(bucket.count) / f64::from(measure.count) * own_width / width(bucket)
    };
    let layers = [("", Some(now)), ("pinned", then)];
    let (mut extent, mut heights) = (Extent::EMPTY, Extent { low: 0.0, high: 0.0 });
    for measure in layers.iter().filter_map(|layer| layer.1) {
        for bucket in &measure.histogram {
            [bucket.low, bucket.high].into_iter().for_each(|edge| extent.hold(float(edge)));
            heights.hold(share(measure, bucket).min(1e6));
        }
    }
    let down = |share: f64| (1.0 - heights.part(share).min(1.0)) * HISTOGRAM_HEIGHT;

    let chart = chart("lab-histogram", HISTOGRAM_HEIGHT);
    let margin =
        grid(&chart, &mut heights.ticks(heights.step(3.0)).map(|tick| (down(tick), show(tick, MeasureUnit::Share))));
    let step = extent.step(5.0).max(own_width);
    axis(&chart, HISTOGRAM_HEIGHT, &mut extent.ticks(step).map(|tick| (extent.part(tick), show(tick, now.unit))));
    let mut told = "Histogram".to_owned();
    for (class, measure) in layers {
        let Some(measure) = measure else { continue };
        told += if class.is_empty() { "" } else { ". Pinned, dashed" };
        for bucket in measure.histogram.iter().filter(|bucket| bucket.count > 0) {
            let [low, high] = [bucket.low, bucket.high].map(|edge| now.unit.show(edge));
            let about = format!("{low} to under {high}: {}", counted(bucket.count, "run"));
            told += &format!(". {about}");
            let (left, top) =
                (extent.part(float(bucket.low)), down(share(measure, bucket)).min(HISTOGRAM_HEIGHT - 2.0));
            let size = (extent.part(float(bucket.high)) - left, HISTOGRAM_HEIGHT - top);
            let bar = at(at(svg("rect", class), ["x", "y"], (left, top)), ["width", "height"], size);
            chart.add(bar.child(svg("title", "").text(&about)));
        }
    }
    plot("lab-plot", margin, chart.with("aria-label", &told))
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
fn plot(class: &str, label_length: usize, chart: Node) -> Node {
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
fn percent(part: f64) -> String {
    format!("{}%", Number::from_millionths((part * 1e4).round() as i64 * 10_000))
}

fn pixels(length: f64) -> String {
    (length.round() as i32).to_string()
}

fn float(number: Number) -> f64 {
    number.millionths() as f64
}

fn show(millionths: f64, unit: MeasureUnit) -> String {
    unit.show(Number::from_millionths(millionths as i64))
}
