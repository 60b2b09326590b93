//! This module weighs what a world does by the time that it takes, so that a play's budget can follow real cost.
//!
//! One unit is about what a plain line takes. No outcome in a game depends on these, so unlike work and effort they may
//! depend on what is cached. `engine budget` in `bench/` shows how long a unit takes for each kind of work.

/// This is what a cause costs, apart from what happens in it.
pub const CAUSE_COST: u64 = 2;
pub const EVENT_COST: u64 = 3;
/// This is what a new instance costs, with its timers and its removal.
pub const INSTANCE_COST: u64 = 6;
/// This is what a square root or an angle costs.
pub const GEOMETRY_COST: u64 = 3;
/// A step of a moving unit has several of those.
pub const STEP_COST: u64 = 3 * GEOMETRY_COST;
/// This is for the memory of a kept list's member, so that a budget runs out well before a gibibyte does.
pub const KEPT_MEMBER_COST: u64 = 4;
/// One unit of cost is worth this much effort.
pub const EFFORT_IN_COST: u64 = 6;
/// It is also worth passing over this many items of a list.
pub const SCANNED_IN_COST: usize = 16;
