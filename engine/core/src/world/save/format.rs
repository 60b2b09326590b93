//! What a save holds. The body of format 1 is a [`Save`], and that of format 2 is a [`Save`], an [`Outline`] and
//! [`Additions`].
//!
//! Postcard writes fields by position, so nothing here, nor in the types that these hold, may be added, removed or
//! reordered: a change is a new version, read beside these. [`write`](super::write) follows the same order.
//!
//! Everything is by name, and in an order that depends on nothing but the world's logical state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::journal::{Datum, UnitNumber};
use crate::number::{Number, Point};

pub type Name = Arc<str>;

/// A world's state.
#[derive(Serialize, Deserialize)]
pub struct Save {
    pub rate: u32,
    pub now: u64,
    pub units_made: u32,
    pub seed: u64,
    pub play_draws: u64,
    pub queued_draws: Vec<Number>,
    /// Each archetype in use with its innate effects, to tell a new one from one that a unit has lost.
    pub archetypes: Vec<(Name, Vec<Name>)>,
    /// These three are oldest first.
    pub units: Vec<Unit>,
    pub instances: Vec<Instance>,
    pub waits: Vec<Wait>,
}

/// A unit, without its instances and its waiting ability.
#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub number: UnitNumber,
    pub archetype: Name,
    pub dead: bool,
    pub draws: u64,
    pub position: Point,
    pub home: Point,
    pub pools: Vec<Pool>,
    pub bases: Vec<Base>,
    pub links: Vec<(Name, UnitNumber)>,
    pub recharges: Vec<Recharge>,
    pub motion: Option<Motion>,
    /// The bodies that it has met and still touches.
    pub met: Vec<UnitNumber>,
}

/// A pool of one unit.
#[derive(Serialize, Deserialize)]
pub struct Pool {
    pub name: Name,
    pub value: Number,
    pub max: Number,
}

/// What `set`, `with` and `add` have done to a stat's base.
#[derive(Serialize, Deserialize)]
pub struct Base {
    pub stat: Name,
    pub replaced: Option<Number>,
    pub added: Number,
}

/// The charges of one ability that have yet to return.
#[derive(Serialize, Deserialize)]
pub struct Recharge {
    pub ability: Name,
    pub spent: u32,
    pub ticks_gone: u64,
    pub ticks_left: u64,
    pub remainder: Number,
}

/// A `move` that is under way.
#[derive(Serialize, Deserialize)]
pub struct Motion {
    pub from: Point,
    pub to: Point,
    pub height: Number,
    pub steps_made: u64,
    pub steps: u64,
}

/// An instance of an effect.
#[derive(Serialize, Deserialize)]
pub struct Instance {
    pub effect: Name,
    pub holder: UnitNumber,
    pub source: Option<UnitNumber>,
    pub stacks: i64,
    pub innate: bool,
    /// Since its time last began.
    pub ticks_gone: u64,
    pub ticks_left: Option<u64>,
    pub lets: Vec<(Name, Datum)>,
    /// For each `every` block, the ticks to its next beat and its remainder.
    pub beats: Vec<(u64, Number)>,
}

/// An ability at a `wait`.
#[derive(Serialize, Deserialize)]
pub struct Wait {
    pub unit: UnitNumber,
    pub ability: Name,
    pub shape: u64,
    /// Which of the body's `wait` lines, from 0.
    pub wait: u32,
    pub ticks_left: Option<u64>,
    pub done: bool,
    /// An absent one has despawned.
    pub targets: Vec<Option<UnitNumber>>,
    pub point: Option<Point>,
    /// The `let` values and loops in scope, outermost first.
    pub locals: Vec<(Name, Datum)>,
}

/// The state that format 1 has no place for. Each list is oldest unit first.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Additions {
    /// Every field of every unit.
    pub fields: Vec<(UnitNumber, Name, Datum)>,
    /// The units that face other than 0, with their degrees.
    pub facings: Vec<(UnitNumber, Number)>,
    /// The units whose waiting ability was begun by `trigger`.
    pub triggered: Vec<UnitNumber>,
}

/// Hashes of the lines that the state in a [`Save`] rests on. They tell a load which of those lines have been edited.
#[derive(Default, Serialize, Deserialize)]
pub struct Outline {
    /// Each effect that is held, in order of name.
    pub effects: Vec<EffectOutline>,
    /// Each ability that is recharging, in order of name, with the hash of its `charges` line.
    pub charges: Vec<(Name, u64)>,
}

/// The hashes of an effect's `stack` line and `every` blocks.
#[derive(Serialize, Deserialize)]
pub struct EffectOutline {
    pub name: Name,
    pub stacking: u64,
    pub beats: Vec<BeatOutline>,
}

/// The hashes by which an `every` block, which has no name, is known again.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BeatOutline {
    /// The hash of its `every` line.
    pub head: u64,
    /// The hash of its body.
    pub body: u64,
    /// The hash of its body with the numbers left out.
    pub shape: u64,
}
