//! Decides where each unit is drawn, and draws it.

use ledger_tools::timeline::view::{FULL, PoolView, Summary, UnitView, rounded};

use crate::camera::Camera;
use crate::drawing::{Drawing, cross, ellipse, line, rectangle};
use crate::labels::Rect;
use crate::text::{other_tone, pool_tone, short_label, shortened, thousandths};

const BAR_WIDTH: i32 = 34;
const MAX_BARS: usize = 3;

/// One unit, and where it is drawn.
pub struct Figure<'a> {
    pub unit: &'a UnitView,
    /// Where it truly is.
    pub spot: (i32, i32),
    /// Its feet as drawn: aside from its spot if it would hide another.
    pub x: i32,
    pub y: i32,
    /// The floor beneath it.
    pub floor: i32,
    pub radius: i32,
    /// The way on the screen that it faces, if that is shown.
    facing: Option<(f64, f64)>,
    /// The pools that have a bar over its head.
    bars: &'a [PoolView],
}

/// Gives a figure for each unit that is in view, in the order that they are painted.
pub fn place<'a>(units: &[&'a UnitView], camera: &Camera, summary: &Summary, size: (i32, i32)) -> Vec<Figure<'a>> {
    // In a crowd, the rows of the foreshortened floor must not run together.
    let usual = if summary.is_crowd { camera.circle(750).1.clamp(5, 14) } else { camera.circle(500).0.clamp(9, 14) };
    let figure = |unit: &&'a UnitView| {
        let (x, y) = camera.project(unit.at);
        let floor = camera.project([unit.at[0], unit.at[1], 0]).1;
        let radius = unit.body.map_or(usual, |body| camera.circle(body).0.clamp(3, usual));
        let bars = match unit.pools.iter().find(|pool| Some(pool.pool) == summary.damage_pool) {
            _ if unit.dead || unit.short_lived => &[],
            Some(pool) if summary.is_crowd => std::slice::from_ref(pool),
            _ => &unit.pools[..unit.pools.len().min(MAX_BARS)],
        };
        let degrees = unit.facing.as_ref().filter(|_| !unit.dead).and_then(|degrees| degrees.parse().ok());
        Figure {
            unit,
            spot: (x, y),
            x,
            y,
            floor,
            radius,
            facing: degrees.map(|degrees| camera.direction(degrees)),
            bars,
        }
    };
    let mut figures: Vec<_> = units.iter().map(figure).collect();
    if summary.bounds[0] == summary.bounds[1] {
        line_up(&mut figures, size);
    } else {
        figures.retain(|figure| Rect { left: 0, top: 0, right: size.0, bottom: size.1 + usual }.holds(figure.spot));
        // A shot that flies past pushes no one aside.
        figures.sort_by_key(|figure| (figure.unit.short_lived, figure.spot.0, figure.unit.unit));
        let lasting = figures.partition_point(|figure| !figure.unit.short_lived);
        part(&mut figures[..lasting], size.0);
    }
    figures.sort_by_key(|figure| (!figure.unit.dead, figure.floor, figure.unit.unit));
    figures
}

/// Stands the figures in rows, for a play in which no one is anywhere in particular.
fn line_up(figures: &mut [Figure], (width, height): (i32, i32)) {
    let count = (figures.len() as i32).max(1);
    let max_rows = ((height - 60) / 64).max(1);
    let per_row = (width / 72).max((count + max_rows - 1) / max_rows).clamp(1, count);
    let (rows, gap) = ((count + per_row - 1) / per_row, (width / per_row).min(170));
    for (index, figure) in (0..).zip(figures) {
        figure.x = width / 2 + (2 * (index % per_row) - (per_row - 1)) * gap / 2;
        figure.y = if rows == 1 { figure.y } else { height - 40 - (rows - 1 - index / per_row) * 64 };
        (figure.spot, figure.floor) = ((figure.x, figure.y), figure.y);
    }
}

/// Moves figures that would overlap sideways, each run of them staying centred on where its members truly are.
fn part(figures: &mut [Figure], width: i32) {
    let mut runs: Vec<Vec<usize>> = Vec::new();
    for index in 0..figures.len() {
        let mut run = vec![index];
        while let Some(at) = runs.iter().rposition(|other| crowds(&figures[other[other.len() - 1]], &figures[run[0]])) {
            run.splice(0..0, runs.remove(at));
            arrange(figures, &run, width);
        }
        runs.push(run);
    }
}

fn crowds(left: &Figure, right: &Figure) -> bool {
    // The living walk over the dead.
    let same_layer = left.unit.dead == right.unit.dead || left.spot == right.spot;
    same_layer && right.x - left.x < gap(left, right) && (right.y - left.y).abs() < left.radius + right.radius - 4
}

fn gap(left: &Figure, right: &Figure) -> i32 {
    (left.radius + right.radius + 2) * if left.spot == right.spot { 2 } else { 1 }
}

fn arrange(figures: &mut [Figure], run: &[usize], width: i32) {
    let mut offsets = vec![0];
    for pair in run.windows(2) {
        offsets.push(offsets[offsets.len() - 1] + gap(&figures[pair[0]], &figures[pair[1]]));
    }
    let (length, room) = (offsets[offsets.len() - 1].max(1), (width - 48).max(1));
    let fitted = |offset: i32| if length > room { offset * room / length } else { offset };
    let wanted: i32 = run.iter().zip(&offsets).map(|(&index, &offset)| figures[index].spot.0 - fitted(offset)).sum();
    let start = (wanted / run.len() as i32).min(width - 24 - fitted(length)).max(24);
    for (&index, &offset) in run.iter().zip(&offsets) {
        figures[index].x = start + fitted(offset);
    }
}

impl Figure<'_> {
    pub fn middle(&self) -> (i32, i32) {
        (self.x, self.y - self.radius)
    }

    /// Gives what it covers, its bars included.
    pub fn rect(&self) -> Rect {
        let half = self.radius.max(self.bar_width() / 2);
        let top = self.y - 2 * self.radius - self.bar_pitch() * (self.bars.len() as i32 + 1) + 1;
        let top = if self.facing.is_some() { top - self.pointer_length() + 3 } else { top };
        Rect { left: self.x - half, top, right: self.x + half, bottom: self.y }
    }

    /// Gives the distance from one bar to the next.
    fn bar_pitch(&self) -> i32 {
        if self.radius < 9 { 3 } else { 5 }
    }

    /// Gives how far the pointer that shows its facing stands out from its body.
    fn pointer_length(&self) -> i32 {
        self.radius / 2 + 2
    }

    /// Traces that pointer.
    fn pointer(&self, (across, down): (f64, f64)) -> String {
        let ((x, y), length) = (self.middle(), self.pointer_length());
        let corner = |out: i32, aside: i32| {
            let (out, aside) = (f64::from(out), f64::from(aside));
            let offset = [across * out - down * aside, down * out + across * aside].map(|pixels| pixels.round() as i32);
            format!("{} {}", x + offset[0], y + offset[1])
        };
        let base = self.radius - 2;
        format!("M{}L{}L{}z", corner(self.radius + length, 0), corner(base, length - 2), corner(base, 2 - length))
    }

    fn bar_width(&self) -> i32 {
        BAR_WIDTH.min(self.radius * 5 / 2)
    }

    /// Draws its body's reach, its shadow and its path.
    pub fn draw_floor(&self, drawing: &mut Drawing, camera: &Camera, shows_path: bool) {
        if let Some((across, down)) = self.unit.body.filter(|_| !self.unit.dead).map(|body| camera.circle(body)) {
            drawing.path("body", ellipse(self.spot.0, self.floor, across, down));
        }
        drawing.path("shadow", ellipse(self.x, self.floor, self.radius - 1, self.radius / 3));
        if (self.x - self.spot.0).abs() > self.radius {
            let outline = line((self.x, self.floor), (self.spot.0, self.floor));
            drawing.path("tether", outline + &ellipse(self.spot.0, self.floor, 2, 1));
        }
        if let Some(&goal) = self.unit.path.last().filter(|_| shows_path) {
            let along = self.unit.path.iter().map(|&point| camera.project(point));
            let start = format!("M{} {}", self.spot.0, self.spot.1);
            drawing.path("route", along.fold(start, |outline, (x, y)| format!("{outline}L{x} {y}")));
            let (x, y) = camera.project(goal);
            drawing.path("goal", ellipse(x, y, 6, 2));
        }
        if (self.floor - self.y).abs() > 2 {
            drawing.path("stem", line((self.x, self.y), (self.x, self.floor)));
        }
        if self.floor - self.y > 16 {
            let height = thousandths(self.unit.at[2] / 100 * 100);
            drawing.text("measure beside", self.x + 6, (self.y + self.floor) / 2 + 4, height);
        }
    }

    pub fn draw(&self, drawing: &mut Drawing, summary: &Summary, side: Option<usize>, chosen: bool) {
        let ((x, y), radius, unit) = (self.middle(), self.radius, self.unit);
        let tone = side.map_or("", other_tone);
        // Sides differ in shape as well as colour.
        let outline = match side.unwrap_or(0) % 3 {
            0 => ellipse(x, y, radius, radius),
            1 => format!("M{x} {}l{1} {1} -{1} {1} -{1} -{1}z", y - radius - 2, radius + 2),
            _ => rectangle(x - radius + 1, y - radius + 1, 2 * radius - 2, 2 * radius - 2),
        };
        if chosen || unit.busy_with.is_some() {
            drawing.path(if chosen { "chosen" } else { "busy" }, ellipse(x, y, radius + 4, radius + 4));
        }
        drawing.path(&format!("facing {tone}"), self.facing.map(|way| self.pointer(way)).unwrap_or_default());
        drawing.path(&format!("figure {tone}{}", if unit.dead { " dead" } else { "" }), outline);
        if unit.dead {
            return drawing.path("dead-mark", cross(x, y, radius / 3));
        }
        if radius >= 9 {
            // A crowd's labels tell its sides apart, which its shapes do already.
            let name = if summary.is_crowd { &unit.archetype } else { &unit.label };
            drawing.text("initial", x, y + 4, name.chars().take(1).map(|first| first.to_ascii_uppercase()).collect());
        }
        let (width, pitch) = (self.bar_width(), self.bar_pitch());
        for (row, pool) in (0..).zip(self.bars) {
            let (left, top) = (x - width / 2, self.rect().top + pitch * row);
            let start = i32::from(pool.fill.min(pool.zero)) * width / i32::from(FULL);
            let filled = (i32::from(pool.fill.abs_diff(pool.zero)) * width + i32::from(FULL) - 1) / i32::from(FULL);
            drawing.path("bar-back", rectangle(left, top, width, pitch / 2 + 1));
            drawing.path(
                &format!("bar {}", pool_tone(summary, pool.pool)),
                rectangle(left + start, top, filled, pitch / 2 + 1),
            );
        }
    }

    /// Draws its name and then what it is doing, the stats that this step set and what it holds, each only if there is room.
    pub fn draw_captions(&self, drawing: &mut Drawing, taken: &mut Vec<Rect>, size: (i32, i32)) {
        let effects = self.unit.effects.iter().filter(|effect| !effect.innate).map(|effect| match effect.stacks {
            0 | 1 => effect.name.clone(),
            stacks => format!("{} ×{stacks}", effect.name),
        });
        let moved = self.unit.stats.iter().filter(|stat| stat.was.is_some() && stat.parts.len() == 1);
        let stats = moved.map(|stat| format!("{} {}", stat.name, rounded(&stat.value)));
        let states: Vec<_> =
            self.unit.busy_with.iter().map(|name| format!("{name}…")).chain(stats).chain(effects).collect();
        let mut top = self.y.max(self.floor) + 5;
        for (class, text) in
            [("label", short_label(&self.unit.label, 18)), ("state", shortened(&states.join(" · "), 34))]
        {
            let half = text.chars().count() as i32 * 7 / 2;
            let x = self.x.min(size.0 - half).max(half);
            let at = |top: i32| Rect { left: x - half, top, right: x + half, bottom: top + 13 };
            let is_free = |rect: &Rect| rect.bottom <= size.1 && !taken.iter().any(|other| other.overlaps(rect));
            let Some(rect) = [at(top), at(top + 13)].into_iter().find(is_free).filter(|_| half > 0) else { return };
            drawing.text(class, x, rect.top + 11, text);
            taken.push(rect);
            top = rect.bottom;
        }
    }
}
