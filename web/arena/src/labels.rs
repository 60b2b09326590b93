//! Places numbers and words over heads, so that none covers another and each is plainly its own unit's.

use ledger_tools::timeline::view::{Overhead, OverheadKind, Summary, UnitOverheads};

use crate::drawing::{Drawing, Shape, ellipse, line};
use crate::scene::{Body, SceneOptions};
use crate::text::{pool_tone, shortened, signed};

const FADE_MS: u32 = 400;
/// More overheads than this are always summed.
const MAX_SEPARATE: usize = 20;
/// This is how far, in the measure of [`find_place`], a label may stray before a tighter style is tried.
const MAX_COMFORTABLE_COST: i32 = 170;

/// What each way of straying adds to the cost of a label's place.
#[derive(Clone, Copy)]
struct Costs {
    /// These three are for one pixel.
    aside: i32,
    up: i32,
    down: i32,
    leader: i32,
}

/// A label that starts over a head would rather rise, since one to the side seems to be a neighbour's.
const OVER_A_HEAD: Costs = Costs { aside: 2, up: 1, down: 3, leader: 44 };
/// In a crowd, over one head is beside the next unit, so a label would rather keep level with its own.
const IN_A_CROWD: Costs = Costs { aside: 1, up: 4, down: 4, leader: 6 };

/// A rectangle of the pane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn holds(&self, (x, y): (i32, i32)) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn centre(&self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }
}

/// An overhead that has been given a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub unit: u32,
    pub overhead: Overhead,
    pub rect: Rect,
    /// Whether a line ties it to its unit, because it is not over it or another unit is about as near.
    pub has_leader: bool,
    is_small: bool,
}

/// One unit's overheads, and the body that they float over.
pub struct Stack<'a> {
    pub overheads: &'a UnitOverheads,
    pub body: Body,
}

/// How much room the labels of one picture take.
#[derive(Clone, Copy)]
struct Style {
    is_summed: bool,
    is_small: bool,
    is_crowd: bool,
}

/// Places the overheads in the roomiest style that fits, and counts the numbers that even the tightest has no room for.
pub fn place(
    stacks: &[Stack],
    bodies: &[Body],
    taken: &[Rect],
    is_distant: bool,
    is_crowd: bool,
    options: &SceneOptions,
) -> (Vec<Label>, u32) {
    let count: usize = stacks.iter().map(|stack| stack.overheads.longest().len()).sum();
    let roomy = [false, true].into_iter().filter(|&is_small| count <= MAX_SEPARATE && (is_small || !is_distant));
    let attempt = |is_summed, is_small| {
        place_in(Style { is_summed, is_small, is_crowd }, stacks, bodies, taken.to_vec(), options)
    };
    let comfortable = roomy.map(|is_small| attempt(false, is_small)).find(|(_, left_out)| *left_out == 0);
    comfortable.unwrap_or_else(|| attempt(true, true))
}

fn place_in(
    style: Style,
    stacks: &[Stack],
    bodies: &[Body],
    mut taken: Vec<Rect>,
    options: &SceneOptions,
) -> (Vec<Label>, u32) {
    let mut queue = Vec::new();
    for stack in stacks {
        let form = if style.is_summed { &stack.overheads.summed } else { stack.overheads.longest() };
        queue.extend(form.iter().enumerate().map(|(rank, overhead)| (rank, overhead, &stack.body)));
    }
    // Every unit's newest is placed first, so that it sits on the head. Where room is short, words wait for numbers.
    queue.sort_by_key(|(rank, overhead, _)| (style.is_summed && !overhead.kind.is_required(), *rank));
    let (mut labels, mut left_out) = (Vec::new(), 0);
    for (_, overhead, body) in queue {
        let is_required = overhead.kind.is_required();
        let max_cost =
            if style.is_summed && is_required { 3 * (options.size.0 + options.size.1) } else { MAX_COMFORTABLE_COST };
        let wanted = wanted_rect(overhead, body, style, options);
        let is_plain = |rect: &Rect| is_plainly_of(rect, body, bodies, style.is_crowd);
        let costs = if style.is_crowd { IN_A_CROWD } else { OVER_A_HEAD };
        match find_place(wanted, costs, max_cost, &taken, options.size, &is_plain) {
            Some((rect, is_plain)) => {
                taken.push(rect);
                let (unit, overhead) = (body.unit, overhead.clone());
                labels.push(Label { unit, overhead, rect, has_leader: !is_plain, is_small: style.is_small });
            }
            None if is_required || !style.is_summed => left_out += overhead.count,
            None => {}
        }
    }
    (labels, left_out)
}

/// Gives where an overhead would float if nothing were in its way.
fn wanted_rect(
    overhead: &Overhead,
    body: &Body,
    Style { is_small, is_crowd, .. }: Style,
    options: &SceneOptions,
) -> Rect {
    let (text, note) = texts(overhead);
    let is_large = !is_small && (overhead.kind.is_amount() || is_sign(overhead));
    let (letter, note_letter, height) = match (is_large, is_small) {
        (true, _) => (12, 7, 22),
        (false, false) => (8, 7, 17),
        (false, true) => (8, 6, 15),
    };
    let half = (width(&text, letter) + width(&note, note_letter)) / 2 + if is_small { 2 } else { 5 };
    let left = 100 * time_left_ms(overhead, options) as i32 / overhead.life_ms as i32;
    let rise = if options.still { 0 } else { height * 2 / 3 };
    let x = body.centre.0.min(options.size.0 - half).max(half);
    let bottom = if is_crowd { body.centre.1 + height / 2 } else { body.top - 2 - rise + rise * left * left / 10_000 };
    let bottom = bottom.min(options.size.1).max(height);
    Rect { left: x - half, top: bottom - height, right: x + half, bottom }
}

/// Finds the free place of least cost, and says whether it is plainly the unit's.
fn find_place(
    wanted: Rect,
    costs: Costs,
    max_cost: i32,
    taken: &[Rect],
    size: (i32, i32),
    is_plain: &dyn Fn(&Rect) -> bool,
) -> Option<(Rect, bool)> {
    let (mut cost, mut limit, mut tied) = (0, max_cost, None);
    let mut last_in_the_way = Rect::default();
    while cost <= limit {
        let step = 3 + cost / 40;
        for across in (0..=cost / costs.aside).step_by(step as usize).flat_map(|across| [across, -across]) {
            let rest = cost - costs.aside * across.abs();
            for down in [-rest / costs.up, rest / costs.down] {
                let Rect { left, top, right, bottom } = wanted;
                let rect = Rect { left: left + across, top: top + down, right: right + across, bottom: bottom + down };
                let is_inside = rect.left >= 0 && rect.top >= 0 && rect.right <= size.0 && rect.bottom <= size.1;
                if !is_inside || rect.overlaps(&last_in_the_way) {
                    continue;
                }
                if let Some(other) = taken.iter().find(|other| other.overlaps(&rect)) {
                    last_in_the_way = *other;
                } else if is_plain(&rect) {
                    return Some((rect, true));
                } else if tied.is_none() {
                    (tied, limit) = (Some((rect, false)), cost + costs.leader);
                }
            }
        }
        cost += step;
    }
    tied
}

/// Says whether a label stands over its unit, or in a crowd right beside it, and is clearly nearest to it.
fn is_plainly_of(rect: &Rect, own: &Body, bodies: &[Body], is_crowd: bool) -> bool {
    let distance = own.distance_squared(rect.centre());
    let mut others = bodies.iter().filter(|other| other.unit != own.unit);
    let reach = if is_crowd { own.radius + 6 } else { 0 };
    let is_over = (rect.left - reach..=rect.right + reach).contains(&own.centre.0) && distance < 150 * 150;
    is_over && others.all(|other| other.distance_squared(rect.centre()) * 2 > distance * 3)
}

impl Label {
    /// Draws the line from its edge to its unit's, with a dot at that end.
    pub(crate) fn draw_leader(&self, drawing: &mut Drawing, body: &Body, summary: &Summary) {
        let (x, y) = body.centre;
        let end =
            (x.min(self.rect.right - 3).max(self.rect.left + 3), y.min(self.rect.bottom - 1).max(self.rect.top + 1));
        let length = body.distance_squared(end).isqrt().max(1);
        let along =
            |from: i32, to: i32| from + (i64::from(to - from) * i64::from(body.radius).min(length) / length) as i32;
        let start = (along(x, end.0), along(y, end.1));
        let fading =
            if self.overhead.life_ms.saturating_sub(self.overhead.age_ms) < FADE_MS / 2 { " fading" } else { "" };
        drawing.path(
            &format!("leader {}{fading}", self.tone(summary)),
            line(start, end) + &ellipse(start.0, start.1, 1, 1),
        );
    }

    pub(crate) fn shape(&self, summary: &Summary, options: &SceneOptions) -> Shape {
        let overhead = &self.overhead;
        let form = if overhead.kind.is_amount() || is_sign(overhead) { "amount" } else { "word" };
        let class = format!("overhead {form} {}{}", self.tone(summary), if self.is_small { " distant" } else { "" });
        let (text, suffix) = texts(overhead);
        let opacity_percent = (time_left_ms(overhead, options) * 100 / FADE_MS).clamp(35, 100) as i32;
        let (x, y) = (self.rect.centre().0, self.rect.bottom - (self.rect.bottom - self.rect.top) / 4);
        Shape::Text { class, x, y, text, suffix, opacity_percent }
    }

    /// Gives the class that colours it.
    fn tone(&self, summary: &Summary) -> &'static str {
        match self.overhead.kind {
            OverheadKind::Damage => "damage",
            OverheadKind::Healing => "healing",
            OverheadKind::Pool(pool) => pool_tone(summary, pool),
            OverheadKind::Avoided | OverheadKind::Miss => "avoided",
            OverheadKind::Refusal => "refusal",
            OverheadKind::Cue if is_sign(&self.overhead) => "sign",
            OverheadKind::Cue => "cue",
            OverheadKind::Event => "event",
        }
    }
}

/// Says whether an overhead is a cue of one character, such as `!`, which is drawn as large as a number.
fn is_sign(overhead: &Overhead) -> bool {
    overhead.kind == OverheadKind::Cue && overhead.text.chars().count() == 1
}

fn time_left_ms(overhead: &Overhead, options: &SceneOptions) -> u32 {
    overhead.life_ms.saturating_sub(overhead.age_ms + options.overshoot_ms)
}

/// Gives an overhead's text and its note as they are drawn.
fn texts(overhead: &Overhead) -> (String, String) {
    let text = if overhead.kind.is_amount() { signed(&overhead.text) } else { shortened(&overhead.text, 26) };
    (text, overhead.note.split(' ').map(|word| shortened(word, 14)).collect::<Vec<_>>().join(" "))
}

/// Estimates a text's width, erring wide. Letters beyond the Latin scripts are often square.
fn width(text: &str, letter: i32) -> i32 {
    let one = |character| match character {
        '.' | ' ' | '·' => letter / 2,
        '(' | ')' => letter * 2 / 3,
        'm' | 'w' | 'M' | 'W' => letter * 4 / 3,
        '\u{2e80}'.. => letter * 7 / 4,
        _ => letter,
    };
    text.chars().map(one).sum()
}
