//! This module draws a series over time: its mean, in a band.

use ledger_core::number::Number;
use ledger_tools::play::{MeasureUnit, SeriesPoint};

use super::{CURVE_HEIGHT, Extent, Plot, at, float, pixels};
use crate::lab::dom::{Node, svg};

/// Paths cannot be written in percent, so they are drawn this wide and then stretched to fit.
const PATH_WIDTH: f64 = 2000.0;

/// Draws a series, with the mean of the pinned one if that has any points.
pub fn band(now: &[SeriesPoint], then: &[SeriesPoint], unit: MeasureUnit, about: &str) -> Option<Node> {
    let (mut times, mut values) = (Extent::EMPTY, Extent::EMPTY);
    for point in now.iter().chain(then) {
        times.hold(float(point.seconds));
        values.hold(float(point.mean));
    }
    now.iter().flat_map(|point| ends(point, unit)).for_each(|end| values.hold(float(end)));
    let plot = Plot::new("lab-band", values, unit, about)?;
    plot.add_axis(times, MeasureUnit::Seconds);

    let place = |point: &SeriesPoint, value| (times.part(float(point.seconds)), plot.down(float(value)));
    let shape = |name: &str, class: &str, corners: &mut dyn Iterator<Item = (f64, f64)>| {
        let corners = corners.map(|(across, down)| [pixels(across * PATH_WIDTH), pixels(down * 10.0)].join(","));
        svg(name, class).with("points", &corners.collect::<Vec<_>>().join(" "))
    };
    let edge = |side: usize| now.iter().map(move |point| place(point, ends(point, unit)[side]));
    let paths = at(svg("svg", ""), ["width", "height"], (1.0, CURVE_HEIGHT)).with("preserveAspectRatio", "none");
    let paths = paths.with("viewBox", &format!("0 0 {} {}", pixels(PATH_WIDTH), pixels(CURVE_HEIGHT * 10.0)));
    paths.add(shape("polygon", "", &mut edge(0).chain(edge(1).rev())));
    for (class, points) in [("pinned", then), ("", now)] {
        paths.add(shape("polyline", class, &mut points.iter().map(|point| place(point, point.mean))));
    }
    plot.chart.add(paths);

    // Each time has a column to hover over, which reaches half way to its neighbours.
    let across = |index: usize| now.get(index).map(|point| place(point, point.mean).0);
    let mut left = 0.0;
    for (index, point) in now.iter().enumerate() {
        let centre = place(point, point.mean);
        let right = across(index + 1).map_or(1.0, |next| (centre.0 + next) / 2.0);
        let [low, high] = ends(point, unit).map(|end| unit.show(end));
        let told = format!("{}: {} ({low} to {high})", MeasureUnit::Seconds.show(point.seconds), unit.show(point.mean));
        let column =
            at(at(svg("rect", ""), ["x", "y"], (left, 0.0)), ["width", "height"], (right - left, CURVE_HEIGHT));
        let dot = at(svg("circle", ""), ["cx", "cy"], centre).with("r", "3.5");
        plot.chart.add(svg("g", "time").child(svg("title", "").text(&told)).child(column).child(dot));
        left = right;
    }
    Some(plot.finish("lab-plot"))
}

/// Gives the band's ends at one time. A truth's percentiles are all 0 or 1, so its band is its mean's interval.
fn ends(point: &SeriesPoint, unit: MeasureUnit) -> [Number; 2] {
    if unit == MeasureUnit::Share { point.interval.unwrap_or([point.mean; 2]) } else { point.band }
}
