//! Turns one frame into a picture, and says what a click on it means.

use ledger_tools::timeline::view::{Frame, Overhead, OverheadKind, Point, Summary, UnitOverheads, UnitView};

use crate::camera::{Camera, Viewport};
use crate::drawing::{Drawing, ellipse, line, rectangle};
use crate::figures::{self, Figure};
use crate::labels::{self, Label, Rect, Stack};
use crate::text::{plural, thousandths};

/// This is how long a hit's streak, a cue's ring and a sidestep last.
const FLASH_MS: u32 = 700;
const SIDESTEP: i32 = 20;
/// With more units than this, only the highlighted one shows its ranges.
const MAX_RANGED: usize = 6;
const MAX_DESCRIBED: usize = 12;
/// A click this near to a body is a click on it, however small it is drawn.
const CLICK_REACH: i32 = 5;

/// Everything that the picture depends on, but for the frame.
#[derive(Clone, Copy, Default)]
pub struct SceneOptions {
    pub size: (i32, i32),
    /// The parts of the pane that the page covers with its own controls.
    pub covered: [Rect; 2],
    pub viewport: Viewport,
    /// How far playback has run past the frame.
    pub overshoot_ms: u32,
    /// Whether numbers keep still, for reduced motion.
    pub still: bool,
    /// The unit that is selected, or played in the Sandbox.
    pub highlighted: Option<u32>,
}

/// What lies under a click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// An overhead, with its newest line of the log.
    Number(u32),
    Unit(u32),
    Ground(Point),
}

/// The disc that a unit is drawn as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub unit: u32,
    pub centre: (i32, i32),
    pub radius: i32,
    /// The top of its bars.
    pub top: i32,
}

impl Body {
    fn of(figure: &Figure) -> Self {
        Self { unit: figure.unit.unit, centre: figure.middle(), radius: figure.radius, top: figure.rect().top }
    }

    pub fn distance_squared(&self, (x, y): (i32, i32)) -> i64 {
        i64::from(x - self.centre.0).pow(2) + i64::from(y - self.centre.1).pow(2)
    }
}

/// The picture of one frame.
#[derive(PartialEq)]
pub struct Scene {
    pub drawing: Drawing,
    /// The picture in words, for a screen reader.
    pub description: String,
    pub camera: Camera,
    /// Every unit in view, in the order painted.
    pub bodies: Vec<Body>,
    pub labels: Vec<Label>,
    /// The one `y` that everyone keeps to, if there is one. A click near that line keeps to it too.
    only_y: Option<i32>,
}

impl Scene {
    pub fn new(frame: &Frame, summary: &Summary, options: &SceneOptions) -> Self {
        let (camera, [low, high]) = (Camera::new(summary.bounds, options.size, options.viewport), summary.bounds);
        let departed = departed_units(frame);
        let units: Vec<_> = frame.units.iter().filter(|unit| !unit.token).chain(&departed).collect();
        let mut figures = figures::place(&units, &camera, summary, options.size);
        let mut scene = Self {
            drawing: Drawing::default(),
            description: describe(frame),
            camera,
            bodies: Vec::new(),
            labels: Vec::new(),
            only_y: (low[1] == high[1]).then_some(low[1]),
        };
        let is_ranged = |figure: &&Figure| match options.highlighted {
            _ if low == high || figure.unit.dead => false,
            Some(unit) => unit == figure.unit.unit,
            None => units.len() <= MAX_RANGED,
        };
        scene.draw_floor(summary, options.size, &figures.iter().filter(is_ranged).collect::<Vec<_>>());
        let age = |overhead: &Overhead| overhead.age_ms + options.overshoot_ms;
        let all = frame.overheads.iter().flat_map(|over| over.longest().iter().map(|overhead| (over.unit, overhead)));
        let fresh = all.filter(|(_, overhead)| age(overhead) < FLASH_MS);
        for (unit, overhead) in fresh.clone().filter(|(_, overhead)| overhead.kind == OverheadKind::Miss) {
            sidestep(&mut figures, unit, overhead, age(overhead), &mut scene.drawing);
        }
        for figure in &figures {
            figure.draw_floor(&mut scene.drawing, &camera, !(summary.is_crowd && figure.unit.short_lived));
        }
        // In a crowd, every streak at once would hide the units.
        let is_traced = |&(unit, overhead): &(u32, &Overhead)| {
            let is_highlighted = options.highlighted.is_some_and(|own| own == unit || Some(own) == overhead.source);
            !summary.is_crowd || is_highlighted || overhead.ring.is_some()
        };
        for (unit, overhead) in fresh.filter(is_traced) {
            scene.draw_flash(&figures, unit, overhead);
        }

        let mut sides: Vec<_> = frame.units.iter().filter_map(|unit| unit.side).collect();
        sides.extend(frame.units.iter().filter(|unit| unit.token).map(|unit| unit.unit));
        sides.sort_unstable();
        sides.dedup();
        for figure in &figures {
            let side = figure.unit.side.and_then(|side| sides.binary_search(&side).ok());
            figure.draw(&mut scene.drawing, summary, side, options.highlighted == Some(figure.unit.unit));
        }
        scene.bodies = figures.iter().map(Body::of).collect();
        let left_out = scene.draw_texts(frame, &figures, summary, options);
        scene.draw_footnote(frame, left_out, options.size);
        scene
    }

    pub fn target_at(&self, pointer: (i32, i32)) -> Target {
        if let Some(label) = self.labels.iter().find(|label| label.rect.holds(pointer)) {
            return Target::Number(label.overhead.entry);
        }
        let is_hit = |body: &&Body| {
            let (reach, (x, y)) = (body.radius + CLICK_REACH, body.centre);
            Rect { left: x - reach, top: body.top.min(y - reach), right: x + reach, bottom: y + reach }.holds(pointer)
        };
        if let Some(body) = self.bodies.iter().rev().filter(is_hit).min_by_key(|body| body.distance_squared(pointer)) {
            return Target::Unit(body.unit);
        }
        let [x, y, z] = self.camera.floor_at(pointer);
        let on_the_line = self.only_y.filter(|&only| (self.camera.project([x, only, 0]).1 - pointer.1).abs() < 24);
        Target::Ground([x, on_the_line.unwrap_or(y), z])
    }

    fn draw_floor(&mut self, summary: &Summary, (width, height): (i32, i32), ranged: &[&Figure]) {
        let ([low, high], camera) = (summary.bounds, self.camera);
        let horizon = (camera.project([0, high[1], 0]).1 - 24).clamp(0, height.max(0));
        self.drawing.path("floor", rectangle(0, horizon, width, height - horizon));
        if low == high {
            return;
        }
        let spacing = camera.grid();
        let (near, far) = (camera.floor_at((0, height)), camera.floor_at((width, horizon)));
        let lines = |axis: usize| (near[axis] / spacing..=far[axis] / spacing).take(100).map(move |at| at * spacing);
        let across: Vec<_> = lines(0).map(|at| (at, camera.project([at, 0, 0]).0)).collect();
        let down = lines(1).filter(|&at| low[1] != high[1] || at == low[1]).map(|at| camera.project([0, at, 0]).1);
        let grid = across.iter().map(|&(_, x)| line((x, horizon), (x, height)));
        self.drawing.path("grid", grid.chain(down.map(|y| line((0, y), (width, y)))).collect());
        for (at, x) in across.into_iter().filter(|&(_, x)| x < width - 24) {
            self.drawing.text("measure beside", x + 4, height - 5, thousandths(at));
        }
        for figure in ranged {
            for (across, down) in figure.unit.abilities.iter().filter_map(|ability| Some(camera.circle(ability.range?)))
            {
                self.drawing.path("range", ellipse(figure.spot.0, figure.floor, across, down));
            }
        }
        self.drawing.path("sky", rectangle(0, 0, width, horizon));
    }

    /// Draws the captions under the figures and the overheads above them, and counts the numbers that have no room.
    fn draw_texts(&mut self, frame: &Frame, figures: &[Figure], summary: &Summary, options: &SceneOptions) -> u32 {
        let has_overheads = |unit: &UnitView| frame.overheads.iter().any(|over| over.unit == unit.unit);
        let solid = || figures.iter().rev().filter(|figure| !figure.unit.short_lived || has_overheads(figure.unit));
        let mut taken: Vec<_> = solid().map(Figure::rect).chain(options.covered).collect();
        // The highlighted unit's caption comes before any number, as do those of a few named units.
        let is_first = |figure: &&Figure| {
            options.highlighted == Some(figure.unit.unit) || (figure.unit.name.is_some() && !summary.is_crowd)
        };
        for figure in figures.iter().rev().filter(is_first) {
            figure.draw_captions(&mut self.drawing, &mut taken, options.size);
        }

        let stack = |overheads| Some(Stack { overheads, body: self.body_under(overheads, figures, summary, options)? });
        let (stacks, rivals): (Vec<_>, Vec<_>) =
            (frame.overheads.iter().filter_map(stack).collect(), solid().map(Body::of).collect());
        let is_distant = self.camera.is_distant() || (summary.is_crowd && self.camera.circle(1000).1 < 30);
        let (labels, left_out) = labels::place(&stacks, &rivals, &taken, is_distant, summary.is_crowd, options);
        taken.extend(labels.iter().map(|label| label.rect));
        let has_caption = |unit: &UnitView| {
            unit.name.is_some() || (!unit.pools.is_empty() && !(summary.is_crowd && (is_distant || unit.dead)))
        };
        for figure in solid().filter(|figure| !is_first(figure) && has_caption(figure.unit)) {
            figure.draw_captions(&mut self.drawing, &mut taken, options.size);
        }
        for stack in &stacks {
            for label in labels.iter().filter(|label| label.has_leader && label.unit == stack.body.unit) {
                label.draw_leader(&mut self.drawing, &stack.body, summary);
            }
        }
        // The oldest is painted first, which is also the order that it is read in.
        self.drawing.0.extend(labels.iter().rev().map(|label| label.shape(summary, options)));
        self.labels = labels;
        left_out
    }

    /// Finds what a unit's overheads float over. A word of a unit that is gone stays where that stood.
    fn body_under(
        &self,
        overheads: &UnitOverheads,
        figures: &[Figure],
        summary: &Summary,
        options: &SceneOptions,
    ) -> Option<Body> {
        find(figures, overheads.unit).map(Body::of).or_else(|| {
            let centre = self.camera.project(overheads.at);
            let is_in_view = Rect { left: 0, top: 0, right: options.size.0, bottom: options.size.1 }.holds(centre);
            let is_word = overheads.summed.iter().all(|overhead| !overhead.kind.is_required());
            (is_in_view && is_word && summary.bounds[0] != summary.bounds[1]).then_some(Body {
                unit: overheads.unit,
                centre,
                radius: 0,
                top: centre.1,
            })
        })
    }

    /// Says in a corner what the picture leaves out, and how a sum is marked.
    fn draw_footnote(&mut self, frame: &Frame, numbers_left_out: u32, (width, height): (i32, i32)) {
        let counts = [
            (frame.unit_count - frame.units.len() as u32, "more unit"),
            (frame.overheads_left_out + numbers_left_out, "more number"),
        ];
        let left_out = counts.into_iter().filter(|count| count.0 > 0);
        let mut notes: Vec<_> = left_out.map(|(count, noun)| format!("{} not drawn", plural(count, noun))).collect();
        let counts =
            self.labels.iter().filter(|label| label.overhead.kind.is_amount()).map(|label| label.overhead.count);
        notes.extend(counts.filter(|&count| count > 1).min().map(|count| format!("({count}) means {count} added up")));
        if !notes.is_empty() {
            self.drawing.text("measure footnote", width - 8, height - 18, notes.join(" · "));
        }
    }

    /// Draws the ring of a cue that has a radius, or a streak from whoever struck.
    fn draw_flash(&mut self, figures: &[Figure], unit: u32, overhead: &Overhead) {
        if let Some((centre, radius)) = overhead.ring {
            let ((x, y), (across, down)) = (self.camera.project(centre), self.camera.circle(radius));
            return self.drawing.path("blast", ellipse(x, y, across, down));
        }
        let source = overhead.source.filter(|&source| source != unit).and_then(|source| find(figures, source));
        if let Some((from, to)) = source.zip(find(figures, unit)) {
            let (from, to) = (from.middle(), to.middle());
            let bend = ((from.0 + to.0) / 2, (from.1 + to.1) / 2 - ((from.0 - to.0).abs() / 8).min(36));
            let class = if overhead.kind == OverheadKind::Healing { "streak healing" } else { "streak" };
            self.drawing.path(class, format!("M{} {}Q{} {} {} {}", from.0, from.1, bend.0, bend.1, to.0, to.1));
        }
    }
}

fn find<'a>(figures: &'a [Figure<'a>], unit: u32) -> Option<&'a Figure<'a>> {
    figures.iter().find(|figure| figure.unit.unit == unit)
}

/// Makes a stand-in for each unit that the frame lacks but whose numbers are still up, so that they have an owner.
fn departed_units(frame: &Frame) -> Vec<UnitView> {
    let is_departed = |over: &&UnitOverheads| {
        over.summed.iter().any(|overhead| overhead.kind.is_required())
            && frame.units.iter().all(|unit| unit.unit != over.unit)
    };
    let stand_in = |over: &UnitOverheads| UnitView {
        unit: over.unit,
        label: over.label.clone(),
        at: over.at,
        dead: true,
        ..UnitView::default()
    };
    frame.overheads.iter().filter(is_departed).map(stand_in).collect()
}

/// Moves a figure away from its attacker at once, so that a paused frame shows it, and then back. An outline stays behind.
fn sidestep(figures: &mut [Figure], unit: u32, miss: &Overhead, age_ms: u32, drawing: &mut Drawing) {
    let attacker = miss.source.and_then(|source| find(figures, source)).map(|figure| figure.x);
    let dodger = figures.iter_mut().find(|figure| figure.unit.unit == unit);
    let Some(figure) = dodger else { return };
    let (x, y) = figure.middle();
    drawing.path("ghost", ellipse(x, y, figure.radius, figure.radius));
    let distance = (2 * SIDESTEP * (FLASH_MS - age_ms) as i32 / FLASH_MS as i32).min(SIDESTEP);
    figure.x += if attacker > Some(x) { -distance } else { distance };
}

fn describe(frame: &Frame) -> String {
    let mut text = "Arena.".to_owned();
    for unit in frame.units.iter().filter(|unit| !unit.token).take(MAX_DESCRIBED) {
        let [x, y, z] = &unit.coordinates;
        text += &format!(" {}{} at {x}, {y}", unit.label, if unit.dead { ", dead," } else { "" });
        if unit.at[2] != 0 {
            text += &format!(", height {z}");
        }
        for overhead in
            frame.overheads.iter().filter(|over| over.unit == unit.unit).flat_map(|over| over.longest().iter().rev())
        {
            let what = match overhead.kind {
                OverheadKind::Damage => " damage",
                OverheadKind::Healing => " healing",
                _ => "",
            };
            text += &format!("; {}{what}{}", overhead.text, overhead.note);
        }
        text += ".";
    }
    text
}
