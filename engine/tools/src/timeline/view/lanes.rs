//! A stretch of the axis, summed up to the width at which it is drawn.

use serde::{Deserialize, Serialize};

use super::{StepKind, UnitSelection};

/// The stretch of the axis and the lanes that are in view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LanesWindow {
    pub from: u64,
    pub to: u64,
    /// Its width in pixels. The answer gives places as columns, and no more detail than fits.
    pub columns: u16,
    pub first_lane: u32,
    pub lane_count: u32,
    pub selection: UnitSelection,
}

/// The steps and lanes of one window.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lanes {
    pub window: LanesWindow,
    pub steps: Vec<StepMark>,
    /// How many lanes the run has, in view or not.
    pub total: u32,
    pub lanes: Vec<Lane>,
    /// The selected unit's first lane and the one after its last, in view or not.
    pub selected: Option<(u32, u32)>,
    /// The column at which the ghosts end, if any lane has one.
    pub ghosts_end: Option<u16>,
}

/// One step, or the most important of several that would overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepMark {
    pub kind: StepKind,
    /// An `advance` covers `from..to`; any other step stands at `to`.
    pub from: u16,
    pub to: u16,
    pub ticks: u64,
}

/// One unit's pool, effect or cooldown over time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lane {
    pub unit_label: String,
    pub name: String,
    pub kind: LaneKind,
    /// The level that stands for 0, which is above the bottom for a pool that goes below 0.
    pub zero: u16,
    /// Its levels, each of which holds until the next.
    pub levels: Vec<Level>,
    /// Its levels in the run before the edit, if they differ.
    pub ghost: Option<Vec<Level>>,
    /// The columns of an effect's beats or an ability's uses.
    pub beats: Vec<u16>,
    pub refusals: Vec<u16>,
}

/// What a lane follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum LaneKind {
    Pool(u32),
    #[default]
    Effect,
    Cooldown,
}

/// What a lane held in one column: for a pool, parts of [`super::FULL`]; for an effect, stacks; for a cooldown, 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub column: u16,
    pub low: u16,
    pub high: u16,
    pub last: u16,
}
