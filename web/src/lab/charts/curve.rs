//! This module draws a measure's mean over the values of one `vary`.

use ledger_tools::play::{MeasureReport, MeasureUnit};

use super::{CURVE_HEIGHT, Extent, Plot, TEXT_HEIGHT, at, axis, float, line, text};
use crate::lab::dom::{Node, svg};
use crate::lab::{Action, Lab};
use crate::views::text::shortened;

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

/// Draws the means of each line with their 95% intervals, over the values of one `vary`, if anything was measured.
pub fn curve(lab: Lab, values: &[String], lines: &[(&str, Vec<Dot>)], unit: MeasureUnit) -> Option<Node> {
    let mut extent = Extent::EMPTY;
    for dot in lines.iter().flat_map(|(_, dots)| dots) {
        dot.now.iter().flat_map(|now| whisker(now)).for_each(|end| extent.hold(end));
        dot.then.iter().for_each(|then| extent.hold(float(then.mean)));
    }
    let plot = Plot::new("lab-curve", extent, unit, "The means of the table below, as a curve")?;
    let (chart, down) = (&plot.chart, |value: f64| plot.down(value));
    let places = places(values);
    axis(
        chart,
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
    Some(plot.finish(if lines.len() == 1 { "lab-plot" } else { "lab-plot named" }))
}

/// Gives the ends of a mean's interval. One run has none, so both are then the mean.
fn whisker(measure: &MeasureReport) -> [f64; 2] {
    if measure.count > 1 { measure.interval } else { [measure.mean; 2] }.map(float)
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
