//! The world at one position.

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::{Anchor, Point, Position};

/// How long an overhead number stays up, in playback time.
pub const OVERHEAD_MS: u32 = 3200;

/// How many units a frame gives in detail.
pub const PAGE_UNITS: u32 = 12;

/// A whole bar, where a part of one is given as an integer.
pub const FULL: u16 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Position,
    pub anchor: Anchor,
    pub axis: u64,
    pub clock_ms: u64,
    pub tick: u64,
    /// `None` before the first step.
    pub step: Option<StepView>,
    /// The heads of the rules that have run in this step.
    pub fired: Vec<Span>,
    pub units: Vec<UnitView>,
    /// How many units there are, carried or not.
    pub unit_count: u32,
    /// Which [`PAGE_UNITS`] of them are given in detail.
    pub page: u32,
    /// Oldest first.
    pub overheads: Vec<Overhead>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepView {
    pub span: Span,
    pub text: String,
    pub kind: StepKind,
    /// Why it failed, or why it was refused.
    pub remark: Option<String>,
}

/// In order of importance: where steps share a pixel, the greatest is drawn.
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitView {
    pub unit: u32,
    pub label: String,
    /// What a new step at this position would call it. A summon has no name.
    pub name: Option<String>,
    pub archetype: String,
    /// Whether it comes with its stats, abilities and links.
    pub detailed: bool,
    /// It only stands for something, such as a team: it holds nothing and is nowhere in particular.
    pub token: bool,
    pub dead: bool,
    /// The ability that it is in the middle of.
    pub busy_with: Option<String>,
    /// The unit that its allegiance link points to.
    pub side: Option<u32>,
    pub at: Point,
    /// `x`, `y` and `z`, exactly.
    pub coordinates: [String; 3],
    /// Whether each of those ever changes in the run.
    pub moves_along: [bool; 3],
    /// The radius of its body, in thousandths.
    pub body: Option<i32>,
    /// What is left of its motion.
    pub path: Vec<Point>,
    pub pools: Vec<PoolView>,
    pub stats: Vec<StatView>,
    pub effects: Vec<EffectView>,
    pub abilities: Vec<AbilityView>,
    /// Each link that is set, and the label of the unit it points to.
    pub links: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PoolView {
    pub pool: u32,
    pub name: String,
    pub value: String,
    pub max: String,
    /// The signed change in this step.
    pub change: Option<String>,
    pub fill: u16,
    pub fill_before: u16,
    /// Held and possible, for a small `whole` pool.
    pub pips: Option<(u8, u8)>,
}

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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatPart {
    /// `base`, or the effect's name.
    pub origin: String,
    /// Such as `6`, `× 3.5` or `+ 20%`.
    pub amount: String,
    /// Why it does not count at present.
    pub idle: Option<String>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EffectView {
    pub effect: u32,
    pub name: String,
    /// Summed over its instances.
    pub stacks: u32,
    /// The longest time left, if it is timed.
    pub timer: Option<Timer>,
    pub innate: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbilityView {
    pub ability: u32,
    pub name: String,
    pub charges: u32,
    pub max_charges: u32,
    /// Until the next charge returns.
    pub timer: Option<Timer>,
    pub aim: Aim,
    /// In thousandths.
    pub range: Option<i32>,
}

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
        least: u32,
        most: u32,
    },
    Point,
}

/// A number or a word over a unit's head.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overhead {
    /// The journal entry behind it.
    pub entry: u32,
    pub unit: u32,
    pub source: Option<u32>,
    pub kind: OverheadKind,
    pub text: String,
    pub age_ms: u32,
    pub life_ms: u32,
    /// How many its unit had before it.
    pub ordinal: u32,
    /// Where its unit stood.
    pub at: Point,
    /// A cue's `radius` value, in thousandths.
    pub radius: Option<i32>,
}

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
}
