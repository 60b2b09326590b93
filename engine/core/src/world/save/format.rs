//! Version 1 of what a save holds. Postcard writes fields by position, so nothing here, nor in the types that these
//! hold, may be added, removed or reordered: a change is a new version, read beside this one.
//!
//! Everything is by name, and in an order that depends on nothing but the world's logical state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::journal::{Datum, UnitNumber};
use crate::number::{Number, Point};

pub type Name = Arc<str>;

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

#[derive(Serialize, Deserialize)]
pub struct Pool {
    pub name: Name,
    pub value: Number,
    pub max: Number,
}

#[derive(Serialize, Deserialize)]
pub struct Base {
    pub stat: Name,
    pub replaced: Option<Number>,
    pub added: Number,
}

#[derive(Serialize, Deserialize)]
pub struct Recharge {
    pub ability: Name,
    pub spent: u32,
    pub ticks_gone: u64,
    pub ticks_left: u64,
    pub remainder: Number,
}

#[derive(Serialize, Deserialize)]
pub struct Motion {
    pub from: Point,
    pub to: Point,
    pub height: Number,
    pub steps_made: u64,
    pub steps: u64,
}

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
