//! Reads many units' values in one call, for a binding in which each call is dear.

use crate::{Effect, Error, Pool, Stat, Unit, World};

/// A `Reading` is one number that every unit has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reading {
    /// [`World::stat`].
    Stat(Stat),
    /// [`World::pool`].
    Pool(Pool),
    /// [`World::pool_max`].
    PoolMax(Pool),
    /// [`World::stacks`].
    Stacks(Effect),
    /// The `x` of [`World::position`].
    X,
    /// Its `y`.
    Y,
    /// Its `z`.
    Z,
    /// [`World::facing`].
    Facing,
    /// 1 if [`World::is_dead`], and otherwise 0.
    Dead,
}

impl World {
    /// Replaces the contents of `values` with every reading of the first unit, then every reading of the second, and so
    /// on. On an error, they are incomplete.
    pub fn read_many(&self, units: &[Unit], readings: &[Reading], values: &mut Vec<f64>) -> Result<(), Error> {
        values.clear();
        for &unit in units {
            for &reading in readings {
                values.push(match reading {
                    Reading::Stat(stat) => self.stat(unit, stat)?,
                    Reading::Pool(pool) => self.pool(unit, pool)?,
                    Reading::PoolMax(pool) => self.pool_max(unit, pool)?,
                    Reading::Stacks(effect) => self.stacks(unit, effect)? as f64,
                    Reading::X => self.position(unit)?.x,
                    Reading::Y => self.position(unit)?.y,
                    Reading::Z => self.position(unit)?.z,
                    Reading::Facing => self.facing(unit)?,
                    Reading::Dead => self.is_dead(unit)?.into(),
                });
            }
        }
        Ok(())
    }
}
