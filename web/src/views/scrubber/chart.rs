//! Draws the pictures of the step track and the lanes.

use ledger_tools::timeline::view::{FULL, Lane, LaneKind, Lanes, Level, StepKind, Summary};

use crate::views::text::{literal, pool_tone, short_label, shortened, time};
use ledger_arena::drawing::{Drawing, cross, ellipse, line, rectangle};

pub const LANE_HEIGHT: i32 = 22;
const TRACK_MIDDLE: i32 = 15;
/// There is room at each end for half a mark, and on the right for the lanes' scrollbar too.
const LEFT_MARGIN: i32 = 14;
const RIGHT_MARGIN: i32 = 22;
const LETTER_WIDTH: i32 = 6;
const CODE_WIDTH: i32 = 7;

/// Where the axis lies across the strip.
#[derive(Clone, Copy, PartialEq)]
pub struct Chart {
    /// The width of the lanes' names.
    pub gutter: i32,
    pub columns: i32,
    /// How many letters of the gutter are for the unit.
    label_letters: usize,
}

impl Chart {
    pub fn new(width: i32, named: bool, summary: &Summary) -> Self {
        let longest =
            summary.units.iter().map(|unit| unit.label.chars().count()).max().unwrap_or(0).clamp(5, 20) as i32;
        let gutter = if named { (width / 3).min(120 + longest * CODE_WIDTH) } else { 0 };
        let label_letters = longest.min((gutter - 64) / CODE_WIDTH).max(0) as usize;
        Self { gutter, columns: (width - gutter - LEFT_MARGIN - RIGHT_MARGIN).clamp(1, 8000), label_letters }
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
        let name_x = 12 + (self.label_letters as i32 + 1) * CODE_WIDTH;
        let name_letters = ((self.gutter + 8 - name_x) / LETTER_WIDTH).max(0) as usize;
        if let Some((first, end)) = lanes.selected {
            let (top, height) = (first as i32 * LANE_HEIGHT, (end - first) as i32 * LANE_HEIGHT);
            drawing.path("lane-selected", rectangle(0, top, self.right() + RIGHT_MARGIN, height));
        }
        for (index, lane) in (lanes.window.first_lane as i32..).zip(&lanes.lanes) {
            let top = index * LANE_HEIGHT;
            drawing.path("lane-rule", line((0, top), (self.right() + RIGHT_MARGIN, top)));
            drawing.text("lane-unit code", 12, top + 15, short_label(&lane.unit_label, self.label_letters));
            drawing.text("lane-name", name_x, top + 15, shortened(&lane.name, name_letters));
            match lane.kind {
                LaneKind::Pool(pool) => self.pool(&mut drawing, lane, top, pool_tone(summary, pool)),
                LaneKind::Effect => self.bars(&mut drawing, lane, top, "lane-effect"),
                LaneKind::Cooldown => self.bars(&mut drawing, lane, top, "lane-cooldown"),
            }
            if let Some((levels, end)) = lane.ghost.as_ref().zip(lanes.ghosts_end) {
                drawing.path("lane-ghost", self.ghost(levels, lane, top, self.x(end)));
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

    /// Traces a pool's levels as a stepped line that ends at `right`.
    fn trace(self, levels: &[Level], zero: u16, top: i32, right: i32) -> String {
        let y = |level: u16| level_y(level, top);
        let Some(first) = levels.first() else { return format!("M{} {}H{right}", self.x(0), y(zero)) };
        let mut outline = format!("M{} {}", self.x(first.column), y(first.last));
        for level in levels {
            outline += &format!("H{}V{}V{}V{}", self.x(level.column), y(level.high), y(level.low), y(level.last));
        }
        outline + &format!("H{right}")
    }

    /// Traces a lane as it was before the edit. An effect or a cooldown is a box around each time that it was on.
    fn ghost(self, levels: &[Level], lane: &Lane, top: i32, right: i32) -> String {
        if matches!(lane.kind, LaneKind::Pool(_)) {
            return self.trace(levels, lane.zero, top, right);
        }
        let ends = levels.iter().skip(1).map(|level| self.x(level.column)).chain([right]);
        let held =
            levels.iter().zip(ends).filter(|(level, _)| level.last > 0).map(|(level, end)| (self.x(level.column), end));
        held.map(|(x, end)| rectangle(x, top + 2, end - x, LANE_HEIGHT - 4)).collect()
    }

    fn pool(self, drawing: &mut Drawing, lane: &Lane, top: i32, tone: &str) {
        let Some(first) = lane.levels.first() else { return };
        let (floor, outline) = (level_y(lane.zero, top), self.trace(&lane.levels, lane.zero, top, self.right()));
        if lane.zero > 0 {
            drawing.path("lane-zero", line((self.x(0), floor), (self.right(), floor)));
        }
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

/// Gives the height at which a pool's level is drawn, in the lane that starts at `top`.
fn level_y(level: u16, top: i32) -> i32 {
    top + LANE_HEIGHT - 3 - i32::from(level) * (LANE_HEIGHT - 6) / i32::from(FULL)
}

/// Names the lanes in view, for a screen reader. The log has what happens in them.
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
