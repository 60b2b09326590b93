//! What a host can read. None of it changes the world.

mod abilities;
mod descriptions;
mod effects;
mod many;
mod space;
mod stats;

pub use abilities::{AbilityInfo, Cast, Cooldown, Denial, Targeting};
pub use descriptions::{Description, SaidValue};
pub use effects::HeldEffect;
pub use many::Reading;
pub use space::{Motion, Selector, Side};
pub use stats::{Modifier, ModifierKind, StatParts};

use crate::handles::sealed::Handle;
use crate::numbers::float;
use crate::{Archetype, Error, Field, Link, Pool, Tag, Unit, Value, World};

impl World {
    /// Every unit, oldest first.
    pub fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        self.inner.state.units_oldest_first().into_iter().map(|unit| Unit(unit.number))
    }

    /// Whether the unit has been made and has not despawned.
    pub fn contains(&self, unit: Unit) -> bool {
        self.find(unit).is_ok()
    }

    /// What the unit was made from.
    pub fn archetype(&self, unit: Unit) -> Result<Archetype, Error> {
        Ok(Archetype::new(self.catalog.identity, self.inner.state.unit(self.find(unit)?).archetype))
    }

    /// What a pool holds.
    #[inline]
    pub fn pool(&self, unit: Unit, pool: Pool) -> Result<f64, Error> {
        Ok(float(self.inner.state.pools.get(self.find(unit)?, self.catalog.id(pool)?).value))
    }

    /// The most that a pool can hold now.
    #[inline]
    pub fn pool_max(&self, unit: Unit, pool: Pool) -> Result<f64, Error> {
        Ok(float(self.inner.state.pools.get(self.find(unit)?, self.catalog.id(pool)?).max))
    }

    /// The unit that a link leads to, if any.
    pub fn link(&self, unit: Unit, link: Link) -> Result<Option<Unit>, Error> {
        let state = &self.inner.state;
        Ok(state.live(*state.links.get(self.find(unit)?, self.catalog.id(link)?)).map(|to| Unit(to.number)))
    }

    /// What a field holds.
    pub fn field(&self, unit: Unit, field: Field) -> Result<Value, Error> {
        let (state, unit, field) = (&self.inner.state, self.find(unit)?, self.catalog.id(field)?);
        Ok(Value::of(&state.export(&self.catalog.compiled, state.fields.get(unit, field))))
    }

    /// Whether the unit is dead.
    #[inline]
    pub fn is_dead(&self, unit: Unit) -> Result<bool, Error> {
        Ok(self.inner.state.unit(self.find(unit)?).dead)
    }

    /// Whether the unit holds an effect that `pauses`, so that its cast, its motion and its behaviour stand still.
    pub fn is_paused(&self, unit: Unit) -> Result<bool, Error> {
        Ok(self.inner.state.unit(self.find(unit)?).pauses > 0)
    }

    /// Whether the unit's archetype or effects carry the tag, or one below it.
    pub fn has_tag(&self, unit: Unit, tag: Tag) -> Result<bool, Error> {
        let (unit, tag) = (self.find(unit)?, self.catalog.id(tag)?);
        Ok(self.inner.look(|eval| eval.carries(unit, tag)))
    }
}
