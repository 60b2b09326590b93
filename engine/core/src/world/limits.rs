//! The bounds on a world. Each is far above real use, and passing one is a fault, never a hang or a crash.

use crate::catalog::Catalog;
use crate::number::Number;

/// How deep bodies may nest in one cause.
pub const MAX_BODY_DEPTH: u32 = 64;
/// The work that one cause may do, as the language counts it.
pub const MAX_WORK: u64 = 1_000_000;
/// Bounds, in one cause, what the language counts as no work: units and rules looked at, and stats that cannot be cached.
pub const MAX_EFFORT: u64 = 50_000_000;
/// The same, for one read of a stat.
pub const MAX_READ_EFFORT: u64 = 5_000_000;
/// How often, in one cause, settling may move maxima and so start again.
pub const MAX_SETTLING_ROUNDS: u32 = 1000;
/// The most parts that a hit has.
pub const MAX_PARTS: usize = 64;
/// The most units that a world holds at once.
pub const MAX_UNITS: usize = 200_000;
/// Bounds units times stats, pools, links and fields. A field counts twice, being twice as large.
pub const MAX_UNIT_CELLS: usize = 1 << 23;
/// The most effect instances that a world holds at once.
pub const MAX_INSTANCES: usize = 1_000_000;
/// The most effect instances that one unit holds.
pub const MAX_INSTANCES_ON_UNIT: usize = 10_000;
/// The last tick: `now` must fit in a number. At 60 a second it is over 4,000 years away.
pub const MAX_TICK: u64 = 9_000_000_000_000;
/// The largest duration, in whole ticks.
pub const LONGEST_TICKS: u64 = (i64::MAX / Number::SCALE) as u64;

pub fn max_units(catalog: &Catalog) -> usize {
    let cells = catalog.stats.len() + catalog.pools.len() + catalog.links.len() + 2 * catalog.fields.len();
    MAX_UNITS.min(MAX_UNIT_CELLS / cells.max(1))
}
