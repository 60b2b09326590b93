//! The view of the world at one position.

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::{Anchor, Point, Position};

/// How many units have a card in one frame.
pub const PAGE_UNITS: u32 = 12;

/// A whole bar, where a part of one is given as an integer.
pub const FULL: u16 = 1000;

/// Everything that the arena, the cards and the editors show at one position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Position,
    pub anchor: Anchor,
    pub axis: u64,
    pub clock_ms: u64,
    pub tick: u64,
    /// The step at the playhead, which is `None` before the first.
    pub step: Option<StepView>,
    /// The heads of the rules that have run in this step.
    pub fired: Vec<Span>,
    pub units: Vec<UnitView>,
    /// How many units there are, carried or not.
    pub unit_count: u32,
    /// How many of them are not folded away, and so have a card on some page.
    pub card_count: u32,
    /// Which [`PAGE_UNITS`] of those have a card in this frame.
    pub page: u32,
    pub selected: Option<SelectedUnit>,
    /// What floats over each unit. The unit with the newest comes first.
    pub overheads: Vec<UnitOverheads>,
    /// How many numbers are not in `overheads`, because too many units have one.
    pub overheads_left_out: u32,
}

/// The selected unit, which need not be in the world at this position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SelectedUnit {
    pub unit: u32,
    /// The rest of a sentence that starts with its label, such as `was killed by ogre with Slam at 4.5s`.
    pub fate: String,
    /// Where that death is.
    pub death: Option<Position>,
}

/// One step of the play, and how it went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepView {
    pub span: Span,
    pub text: String,
    pub kind: StepKind,
    /// Why it failed, or why it was refused.
    pub remark: Option<String>,
}

/// How a step is marked. The kinds are in order of importance: where steps share a pixel, the greatest is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StepKind {
    #[default]
    Action,
    Advance,
    Passed,
    Save,
    Refused,
    Failed,
}

/// One unit, as the arena and its card show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitView {
    pub unit: u32,
    pub label: String,
    /// What a new step at this position would call it. A summon has no name.
    pub name: Option<String>,
    pub archetype: String,
    /// Whether its archetype has a `says` line.
    pub is_described: bool,
    /// Whether it comes with its stats, fields, abilities and links.
    pub detailed: bool,
    pub has_card: bool,
    /// Whether it is a projectile that lasts only a few seconds.
    pub short_lived: bool,
    /// Whether it only stands for something, such as a team: it holds nothing and is nowhere in particular.
    pub token: bool,
    pub dead: bool,
    /// The ability that it is in the middle of.
    pub busy_with: Option<String>,
    /// The unit that its allegiance link points to.
    pub side: Option<u32>,
    pub at: Point,
    /// The exact values of `x`, `y` and `z`.
    pub coordinates: [String; 3],
    /// Whether each of those ever changes in the run.
    pub moves_along: [bool; 3],
    /// Which way it faces, in degrees, if the rules ever read that.
    pub facing: Option<String>,
    /// The radius of its body, in thousandths.
    pub body: Option<i32>,
    /// What is left of its motion.
    pub path: Vec<Point>,
    pub pools: Vec<PoolView>,
    pub stats: Vec<StatView>,
    pub fields: Vec<FieldView>,
    pub effects: Vec<EffectView>,
    pub abilities: Vec<AbilityView>,
    /// Each link that is set, and the label of the unit it points to.
    pub links: Vec<(String, String)>,
    /// How many pools, stats, fields, effects, abilities and links its card has no room for.
    pub readouts_left_out: u32,
}

/// One pool on a unit's card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PoolView {
    pub pool: u32,
    pub name: String,
    pub value: String,
    pub max: String,
    /// The signed change in this step.
    pub change: Option<String>,
    /// Where its value, its value before this step, and 0 stand between its floor and its maximum.
    pub fill: u16,
    pub fill_before: u16,
    pub zero: u16,
    /// How many pips are held and how many there are, for a small `whole` pool.
    pub pips: Option<(u8, u8)>,
}

/// One stat on a unit's card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatView {
    pub stat: u32,
    pub name: String,
    pub value: String,
    /// Its value before this step, if that differs.
    pub was: Option<String>,
    /// The base, then each modifier, then any bound that was met.
    pub parts: Vec<StatPart>,
}

/// One term of a stat: its base, a modifier or a bound.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatPart {
    /// Where it comes from, which is `base` or an effect's name.
    pub origin: String,
    /// What it does to the value, such as `6`, `× 3.5` or `+ 20%`.
    pub amount: String,
    /// Why it does not count at present.
    pub idle: Option<String>,
    pub span: Option<Span>,
}

/// One field on a unit's card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldView {
    pub name: String,
    /// What it holds, unless that is a list.
    pub value: String,
    pub is_number: bool,
    pub list: Option<ListView>,
    /// Whether it held something else before this step.
    pub has_changed: bool,
    /// A condition that holds of it now, if a step of the play can write one.
    pub claim: Option<String>,
}

/// The length of a list, and its first members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListView {
    pub count: u32,
    pub members: Vec<String>,
}

/// One effect on a unit's card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectView {
    pub effect: u32,
    pub name: String,
    /// The stacks of all its instances together.
    pub stacks: u32,
    /// The longest time left, if it is timed.
    pub timer: Option<Timer>,
    pub innate: bool,
    /// Whether it has a `says` line.
    pub is_described: bool,
}

/// One ability on a unit's card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbilityView {
    pub ability: u32,
    pub name: String,
    pub charges: u32,
    pub max_charges: u32,
    /// The time until the next charge returns.
    pub timer: Option<Timer>,
    pub aim: Aim,
    /// How far it reaches, in thousandths.
    pub range: Option<i32>,
    /// Whether it has a `says` line.
    pub is_described: bool,
}

/// A countdown, with its whole length so that it can be drawn as a bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    pub ticks_left: u64,
    pub ticks_in_all: u64,
}

/// What the caller of an ability must name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aim {
    #[default]
    Nothing,
    Units {
        min: u32,
        max: u32,
    },
    Point,
}

/// The numbers and words over one unit's head, newest first, in two forms for the arena to choose between.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitOverheads {
    pub unit: u32,
    pub label: String,
    /// Where it stood at the newest, since it may have despawned.
    pub at: Point,
    /// The long form, with each hit by itself. It is empty if there are too many hits, or it would equal `summed`.
    pub separate: Vec<Overhead>,
    /// The short form, with one sum for each kind.
    pub summed: Vec<Overhead>,
}

impl UnitOverheads {
    /// Gives the longest form that there is.
    pub fn longest(&self) -> &[Overhead] {
        if self.separate.is_empty() { &self.summed } else { &self.separate }
    }
}

/// A number or a word over a unit's head.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overhead {
    /// The newest line of the log behind it.
    pub entry: u32,
    pub source: Option<u32>,
    pub kind: OverheadKind,
    pub text: String,
    /// What follows in smaller type, such as a pool's name, or the count of a sum.
    pub note: String,
    /// How many lines of the log it stands for.
    pub count: u32,
    pub age_ms: u32,
    pub life_ms: u32,
    /// The centre of a cue that has a `radius`, and that value in thousandths.
    pub ring: Option<(Point, i32)>,
}

/// What an overhead tells of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OverheadKind {
    #[default]
    Damage,
    Healing,
    /// A change to any pool but the damage pool.
    Pool(u32),
    /// A hit that did not land.
    Avoided,
    /// A hit that missed, from which the unit steps aside.
    Miss,
    Refusal,
    Cue,
    Event,
}

impl OverheadKind {
    pub fn is_amount(self) -> bool {
        matches!(self, Self::Damage | Self::Healing | Self::Pool(_))
    }

    /// Says whether it is an amount or a hit that did not land, which the arena may sum but never drop.
    pub fn is_required(self) -> bool {
        self.is_amount() || matches!(self, Self::Avoided | Self::Miss)
    }
}
