//! The pictures of the step track and the lanes.

use ledger_tools::timeline::view::{FULL, Lane, LaneKind, Lanes, Level, StepKind, Summary};

use crate::views::drawing::{Drawing, cross, ellipse, line, rectangle};
use crate::views::text::{literal, pool_tone, shortened, time};

pub const LANE_HEIGHT: i32 = 22;
const TRACK_MIDDLE: i32 = 15;
/// Room at each end for half a mark, and on the right for the lanes' scrollbar too.
const LEFT_MARGIN: i32 = 14;
const RIGHT_MARGIN: i32 = 22;
const LETTER_WIDTH: i32 = 6;

/// Where the axis lies across the strip.
#[derive(Clone, Copy, PartialEq)]
pub struct Chart {
    /// The width of the lanes' names.
    pub gutter: i32,
    pub columns: i32,
}

impl Chart {
    pub fn new(width: i32, named: bool) -> Self {
        let gutter = if named { (width / 4).min(156) } else { 0 };
        Self { gutter, columns: (width - gutter - LEFT_MARGIN - RIGHT_MARGIN).clamp(1, 8000) }
    }

    pub fn x_at(self, fraction: f64) -> i32 {
        self.x(0) + (fraction.clamp(0.0, 1.0) * f64::from(self.columns)) as i32
    }

    pub fn fraction_at(self, x: i32) -> f64 {
        (f64::from(x - self.x(0)) / f64::from(self.columns)).clamp(0.0, 1.0)
    }

    fn x(self, column: u16) -> i32 {
        self.gutter + LEFT_MARGIN + i32::from(column).min(self.columns)
    }

    fn right(self) -> i32 {
        self.x(u16::MAX)
    }

    pub fn steps(self, lanes: &Lanes, rate: u32) -> Drawing {
        let (mut drawing, y) = (Drawing::default(), TRACK_MIDDLE);
        if self.gutter > 0 {
            drawing.text("lane-unit", 12, y + 4, "Steps".to_owned());
        }
        drawing.path("rail", line((self.x(0), y), (self.right(), y)));
        let crowded = lanes.steps.windows(2).any(|pair| pair[1].ticks == 0 && pair[1].to - pair[0].to < 12);
        let clearance = if crowded { 0 } else { 9 };
        for mark in &lanes.steps {
            let (from, x) = (self.x(mark.from) + clearance, self.x(mark.to));
            if mark.ticks > 0 && x - from > 4 {
                drawing.path("passage", rectangle(from, y - 7, x - from, 14));
                let length = if mark.ticks < rate.into() { literal } else { time }(mark.ticks, rate);
                if x - from > length.len() as i32 * LETTER_WIDTH + 10 {
                    drawing.text("passage-length", (from + x) / 2, y + 4, length);
                }
            }
        }
        for mark in &lanes.steps {
            let x = self.x(mark.to);
            let (class, outline) = match mark.kind {
                StepKind::Failed => {
                    drawing.path("mark-failed", ellipse(x, y, 7, 7));
                    ("mark-cross", cross(x, y, 3))
                }
                StepKind::Refused => ("mark-refused", warning(x, y)),
                StepKind::Save => ("mark-save", format!("M{x} {}l5 5-5 5-5-5z", y - 5)),
                StepKind::Advance if x - self.x(mark.from) > 4 + clearance => continue,
                StepKind::Passed if crowded => ("mark-passed", line((x, y - 4), (x, y + 4))),
                _ if crowded => ("mark-action", ellipse(x, y, 1, 1)),
                StepKind::Passed => {
                    drawing.path("mark-backing", ellipse(x, y, 7, 7));
                    ("mark-passed", format!("M{} {y}l3 3 5-6", x - 4))
                }
                StepKind::Action | StepKind::Advance => ("mark-action", ellipse(x, y, 3, 3)),
            };
            drawing.path(class, outline);
        }
        drawing
    }

    pub fn lanes(self, lanes: &Lanes, summary: &Summary) -> Drawing {
        let mut drawing = Drawing::default();
        if lanes.total == 0 && summary.steps > 0 {
            drawing.text("lane-unit", self.x(0), 15, "No pool, effect or cooldown changes in this play.".to_owned());
        }
        let letters = ((self.gutter - 12) / LETTER_WIDTH).max(0) as usize;
        let longest_label = lanes.lanes.iter().map(|lane| lane.unit_label.chars().count()).max().unwrap_or(0);
        let indent = longest_label.min(letters * 2 / 5) + 1;
        for (index, lane) in (lanes.window.first_lane as i32..).zip(&lanes.lanes) {
            let top = index * LANE_HEIGHT;
            drawing.path("lane-rule", line((0, top), (self.right() + RIGHT_MARGIN, top)));
            drawing.text("lane-unit code", 12, top + 15, shortened(&lane.unit_label, indent - 1));
            let name = shortened(&lane.name, letters.saturating_sub(indent));
            drawing.text("lane-name", 12 + indent as i32 * (LETTER_WIDTH + 1), top + 15, name);
            match lane.kind {
                LaneKind::Pool(pool) => self.pool(&mut drawing, lane, top, pool_tone(summary, pool)),
                LaneKind::Effect => self.bars(&mut drawing, lane, top, "lane-effect"),
                LaneKind::Cooldown => self.bars(&mut drawing, lane, top, "lane-cooldown"),
            }
            let middle = top + LANE_HEIGHT / 2;
            let beat = |&column| line((self.x(column), middle - 6), (self.x(column), middle + 6));
            drawing.path("lane-beat", lane.beats.iter().map(beat).collect());
            drawing.path("mark-refused", lane.refusals.iter().map(|&column| warning(self.x(column), middle)).collect());
        }
        let (top, bottom) = (0, lanes.total as i32 * LANE_HEIGHT);
        let saves = lanes.steps.iter().filter(|mark| mark.kind == StepKind::Save).map(|mark| self.x(mark.to));
        drawing.path("lane-save", saves.map(|x| line((x, top), (x, bottom))).collect());
        drawing
    }

    fn pool(self, drawing: &mut Drawing, lane: &Lane, top: i32, tone: &str) {
        let Some(first) = lane.levels.first() else { return };
        let floor = top + LANE_HEIGHT - 3;
        let y = |level: u16| floor - i32::from(level) * (LANE_HEIGHT - 6) / i32::from(FULL);
        let mut outline = format!("M{} {}", self.x(first.column), y(first.last));
        for level in &lane.levels {
            outline += &format!("H{}V{}V{}V{}", self.x(level.column), y(level.high), y(level.low), y(level.last));
        }
        outline += &format!("H{}", self.right());
        drawing.path(&format!("lane-area {tone}"), format!("{outline}V{floor}H{}z", self.x(first.column)));
        drawing.path(&format!("lane-line {tone}"), outline);
    }

    fn bars(self, drawing: &mut Drawing, lane: &Lane, top: i32, class: &str) {
        let stacked = lane.levels.iter().any(|level| level.high > 1);
        let ends = lane.levels.iter().skip(1).map(|level| self.x(level.column)).chain([self.right()]);
        let (mut outline, mut counts) = (String::new(), Vec::new());
        for (&Level { column, high, last, .. }, end) in lane.levels.iter().zip(ends) {
            let x = self.x(column);
            // What began and ended within one column still gets a sliver.
            let width = if last > 0 { (end - x).max(1) } else { i32::from(high > 0) };
            if width > 0 {
                outline += &rectangle(x, top + 5, width, LANE_HEIGHT - 10);
            }
            if stacked && width >= 24 {
                counts.push((x + 4, last));
            }
        }
        drawing.path(class, outline);
        for (x, stacks) in counts {
            drawing.text("lane-stacks", x, top + 15, format!("×{stacks}"));
        }
    }
}

/// The lanes in view, for a screen reader. The log has what happens in them.
pub fn description(lanes: &Lanes) -> String {
    lanes.lanes.iter().fold("Over time:".to_owned(), |text, lane| {
        let kind = match lane.kind {
            LaneKind::Pool(_) => "pool",
            LaneKind::Effect => "effect",
            LaneKind::Cooldown => "cooldown",
        };
        format!("{text} {} {} {kind}.", lane.unit_label, lane.name)
    })
}

fn warning(x: i32, y: i32) -> String {
    format!("M{x} {}l6 10h-12z", y - 6)
}
