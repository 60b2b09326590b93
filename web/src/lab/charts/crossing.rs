//! This module draws the steps that a `solve` ran, and where their curve crosses the goal.

use ledger_tools::play::{SolvePoint, SolveReport};

use super::{CURVE_HEIGHT, Extent, Plot, at, float, line, text};
use crate::lab::dom::{Node, svg};

/// Draws a solve's curve, with the pinned one if that has any points.
pub fn crossing(solve: &SolveReport, then: &[SolvePoint], about: &str) -> Option<Node> {
    let (mut grid, mut values) = (Extent::EMPTY, Extent::EMPTY);
    for point in solve.points.iter().chain(then) {
        grid.hold(float(point.value));
        let ends = point.interval.into_iter().flatten();
        ends.chain([point.statistic, point.goal]).for_each(|value| values.hold(float(value)));
    }
    let (unit, goal) = (solve.statistic_unit, solve.taken().or(solve.points.first())?.goal);
    let plot = Plot::new("lab-crossing", values, unit, about)?;
    plot.add_axis(grid, solve.unit);
    let (chart, place) = (&plot.chart, |value, statistic| (grid.part(float(value)), plot.down(float(statistic))));

    let level = plot.down(float(goal));
    if let Some(solution) = solve.solution {
        if let Some([Some(low), Some(high)]) = solution.plausible.map(|ends| ends.map(|end| solve.points.get(end))) {
            let [left, right] = [low, high].map(|end| grid.part(float(end.value)));
            let range = at(svg("rect", "plausible"), ["x", "y"], (left, 0.0));
            chart.add(at(range, ["width", "height"], (right - left, CURVE_HEIGHT)));
        }
        let meeting = place(solution.crossing, goal);
        chart.add(line("goal", meeting, (meeting.0, CURVE_HEIGHT)));
    }
    chart.add(line("goal", (0.0, level), (1.0, level)));
    chart.add(text("line-name goal", (1.0, level), "goal"));
    for (class, points) in [("pinned", then), ("", &solve.points)] {
        for pair in points.windows(2) {
            chart.add(line(class, place(pair[0].value, pair[0].statistic), place(pair[1].value, pair[1].statistic)));
        }
    }
    // The step taken is drawn last, since its neighbours crowd round it.
    let others = solve.points.iter().filter(|&point| Some(point) != solve.taken()).map(|point| ("", point));
    for (class, point) in others.chain(solve.taken().map(|taken| ("chosen", taken))) {
        if let Some([low, high]) = point.interval {
            chart.add(line("whisker", place(point.value, low), place(point.value, high)));
        }
        let title = svg("title", "").text(&format!("{} = {}: {}", solve.name, point.text, unit.show(point.statistic)));
        let circle = at(svg("circle", class), ["cx", "cy"], place(point.value, point.statistic));
        chart.add(circle.with("r", "2.5").child(title));
    }
    Some(plot.finish("lab-plot named"))
}
