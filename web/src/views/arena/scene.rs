//! One frame as a picture, and what a click on it means.

use ledger_tools::timeline::view::{Frame, Overhead, OverheadKind, Point, Summary};

use super::camera::Camera;
use super::figures::{self, Figure};
use super::overheads::{self, Patch, Perch};
use crate::views::drawing::{Drawing, ellipse, line, rectangle};
use crate::views::text::{plural, thousandths};

/// How long a hit's streak, a cue's ring and a sidestep last.
const FLASH_MS: u32 = 700;
const SIDESTEP: i32 = 20;
/// Two units nearer than this lean their numbers apart, and tie them to their heads with lines.
const ELBOW_ROOM: i32 = 76;
/// With more units than this, only the sandbox's own shows its ranges.
const MOST_RANGED: usize = 6;
const MOST_DESCRIBED: usize = 12;

/// All but the frame that the picture depends on.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub size: (i32, i32),
    /// The size of the legend in the top right corner.
    pub legend: (i32, i32),
    /// How far playback has run past the frame.
    pub overshoot_ms: u32,
    /// Reduced motion: numbers do not float.
    pub still: bool,
    pub actor: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Number(u32),
    Unit(u32),
    Ground(Point),
}

#[derive(PartialEq)]
pub struct Scene {
    pub drawing: Drawing,
    pub description: String,
    camera: Camera,
    targets: Vec<(Patch, Target)>,
    /// Everyone keeps to one line, so a click does too.
    only_y: Option<i32>,
}

impl Scene {
    pub fn new(frame: &Frame, summary: &Summary, setting: Setting) -> Self {
        let camera = Camera::new(summary.bounds, setting.size);
        let mut figures = figures::place(&frame.units, &camera, summary, setting.size);
        let [low, high] = summary.bounds;
        let mut scene = Self {
            drawing: Drawing::default(),
            description: describe(frame, summary),
            camera,
            targets: Vec::new(),
            only_y: (low[1] == high[1]).then_some(low[1]),
        };
        let is_ranged = |figure: &&Figure| match setting.actor {
            _ if low == high || figure.unit.dead => false,
            Some(actor) => actor == figure.unit.unit,
            None => figures.len() <= MOST_RANGED,
        };
        scene.draw_floor(summary, setting.size, &figures.iter().filter(is_ranged).collect::<Vec<_>>());
        let age = |overhead: &Overhead| overhead.age_ms + setting.overshoot_ms;
        for overhead in frame.overheads.iter().filter(|overhead| overhead.kind == OverheadKind::Miss) {
            sidestep(&mut figures, overhead, age(overhead), &mut scene.drawing);
        }
        for figure in &figures {
            figure.draw_floor(&mut scene.drawing, &camera);
        }
        for overhead in frame.overheads.iter().filter(|overhead| age(overhead) < FLASH_MS) {
            scene.draw_flash(&figures, overhead);
        }

        let mut sides: Vec<_> = frame.units.iter().filter_map(|unit| unit.side).collect();
        sides.extend(frame.units.iter().filter(|unit| unit.token).map(|unit| unit.unit));
        sides.sort_unstable();
        sides.dedup();
        for figure in &figures {
            let side = figure.unit.side.and_then(|side| sides.binary_search(&side).ok());
            figure.draw(&mut scene.drawing, summary, side, setting.actor == Some(figure.unit.unit));
            scene.targets.push((figure.patch(), Target::Unit(figure.unit.unit)));
        }
        let mut taken: Vec<_> = figures.iter().map(Figure::patch).collect();
        // Those that the play names get the room first. A projectile goes without.
        for is_named in [true, false] {
            let captioned = |figure: &&Figure| {
                figure.unit.name.is_some() == is_named && (is_named || !figure.unit.pools.is_empty())
            };
            for figure in figures.iter().rev().filter(captioned) {
                figure.draw_captions(&mut scene.drawing, &mut taken, setting.size);
            }
        }
        taken.push(Patch {
            left: setting.size.0 - setting.legend.0,
            top: 0,
            right: setting.size.0,
            bottom: setting.legend.1,
        });
        scene.draw_overheads(frame, &figures, taken, summary, setting);
        let left_out = frame.unit_count - frame.units.len() as u32;
        if left_out > 0 {
            scene.drawing.text("measure beside", 12, 18, format!("{} not drawn", plural(left_out, "more unit")));
        }
        scene
    }

    pub fn target_at(&self, pointer: (i32, i32)) -> Target {
        let [x, y, z] = self.camera.floor_at(pointer);
        let on_the_line = self.only_y.filter(|&only| (self.camera.project([x, only, 0]).1 - pointer.1).abs() < 24);
        let hit = self.targets.iter().rfind(|(patch, _)| patch.holds(pointer));
        hit.map_or(Target::Ground([x, on_the_line.unwrap_or(y), z]), |(_, target)| *target)
    }

    fn draw_floor(&mut self, summary: &Summary, (width, height): (i32, i32), ranged: &[&Figure]) {
        let ([low, high], camera) = (summary.bounds, self.camera);
        let horizon = camera.project([0, high[1], 0]).1 - 24;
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

    /// The newest comes first, so it sits on the head and pushes the older ones up.
    fn draw_overheads(
        &mut self,
        frame: &Frame,
        figures: &[Figure],
        mut taken: Vec<Patch>,
        summary: &Summary,
        setting: Setting,
    ) {
        let (mut leaders, mut texts) = (String::new(), Vec::new());
        for overhead in frame.overheads.iter().rev() {
            let head = match find(figures, overhead.unit) {
                Some(figure) => (figure.x, figure.patch().top),
                None if summary.bounds[0] == summary.bounds[1] => continue,
                None => self.camera.project(overhead.at),
            };
            let has_numbers = |unit| frame.overheads.iter().any(|other| other.unit == unit && other.kind.is_amount());
            let is_near = |other: &&Figure| {
                (other.x - head.0).abs() < ELBOW_ROOM && (other.patch().top - head.1).abs() < ELBOW_ROOM / 2
            };
            let others = figures
                .iter()
                .filter(is_near)
                .filter(|other| other.unit.unit != overhead.unit && has_numbers(other.unit.unit));
            let rival = others.map(|other| head.0 - other.x).min_by_key(|apart| apart.abs());
            let lean = rival.map(|apart| apart.signum() * (ELBOW_ROOM - apart.abs()) / 2);
            let perch = Perch { head, lean, is_distant: self.camera.is_distant() };
            let Some((patch, text)) = overheads::place(overhead, perch, &taken, summary, setting) else { continue };
            if rival.is_some() && overhead.kind.is_amount() && !perch.is_distant && patch.bottom < head.1 - 12 {
                leaders += &line((head.0, head.1 - 3), ((patch.left + patch.right) / 2, patch.bottom - 2));
            }
            texts.push(text);
            self.targets.push((patch, Target::Number(overhead.entry)));
            taken.push(patch);
        }
        self.drawing.path("leader", leaders);
        self.drawing.0.append(&mut texts);
    }

    /// The ring of a cue that has a radius, or a streak from whoever struck.
    fn draw_flash(&mut self, figures: &[Figure], overhead: &Overhead) {
        if let Some(radius) = overhead.radius {
            let ((x, y), (across, down)) = (self.camera.project(overhead.at), self.camera.circle(radius));
            return self.drawing.path("blast", ellipse(x, y, across, down));
        }
        let source = overhead.source.filter(|&source| source != overhead.unit).and_then(|source| find(figures, source));
        if let Some((from, to)) = source.zip(find(figures, overhead.unit)) {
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

/// Away from the attacker at once, so that a paused frame shows it, and then back. An outline stays behind.
fn sidestep(figures: &mut [Figure], miss: &Overhead, age_ms: u32, drawing: &mut Drawing) {
    let attacker = miss.source.and_then(|source| find(figures, source)).map(|figure| figure.x);
    let dodger = figures.iter_mut().find(|figure| figure.unit.unit == miss.unit);
    let Some(figure) = dodger.filter(|_| age_ms < FLASH_MS) else { return };
    let (x, y) = figure.middle();
    drawing.path("ghost", ellipse(x, y, figure.radius, figure.radius));
    let distance = (2 * SIDESTEP * (FLASH_MS - age_ms) as i32 / FLASH_MS as i32).min(SIDESTEP);
    figure.x += if attacker > Some(x) { -distance } else { distance };
}

fn describe(frame: &Frame, summary: &Summary) -> String {
    let mut text = "Arena.".to_owned();
    for unit in frame.units.iter().filter(|unit| !unit.token).take(MOST_DESCRIBED) {
        let [x, y, z] = &unit.coordinates;
        text += &format!(" {}{} at {x}, {y}", unit.label, if unit.dead { ", dead," } else { "" });
        if unit.at[2] != 0 {
            text += &format!(", height {z}");
        }
        for overhead in frame.overheads.iter().filter(|overhead| overhead.unit == unit.unit) {
            let what = match overhead.kind {
                OverheadKind::Damage => "damage",
                OverheadKind::Healing => "healing",
                OverheadKind::Pool(pool) => summary.pools.get(pool as usize).map_or("", String::as_str),
                _ => "",
            };
            text += format!("; {} {what}", overhead.text).trim_end();
        }
        text += ".";
    }
    text
}
