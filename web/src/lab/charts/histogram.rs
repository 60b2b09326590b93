//! This module draws how a measure's values are spread.

use ledger_tools::play::{Bucket, MeasureReport, MeasureUnit};

use super::{Extent, at, axis, chart, float, framed, grid, show};
use crate::lab::counted;
use crate::lab::dom::{Node, svg};

const HISTOGRAM_HEIGHT: f64 = 76.0;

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
    framed("lab-plot", margin, chart.with("aria-label", &told))
}
