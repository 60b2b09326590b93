//! This module writes a world in the layout of [`format`](super::format), straight from its state.
//!
//! Postcard writes a struct as the tuple of its fields, so each function here gives such a tuple. They borrow their names
//! and lists, since a game may take a checksum on every tick.

use serde::ser::{Serialize, SerializeSeq, Serializer};
use smallvec::SmallVec;

use crate::catalog::{AbilityId, ArchetypeId, EffectId, FieldId, UnitNumber};
use crate::number::Number;
use crate::world::state::{Instance, Recharge, Running, Waiting};
use crate::world::{UnitRef, World};

/// A selection is the part of a world that is to be written. Each list is oldest first.
pub struct Selection<'a> {
    world: &'a World,
    units: Vec<UnitRef>,
    instances: Vec<&'a Instance>,
}

/// This writes the items of an iterator as a list.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let length = match self.0.size_hint() {
            (least, Some(most)) if least == most => most,
            _ => self.0.clone().count(),
        };
        let mut list = serializer.serialize_seq(Some(length))?;
        for item in self.0.clone() {
            list.serialize_element(&item)?;
        }
        list.end()
    }
}

impl<'a> Selection<'a> {
    pub fn new(world: &'a World, is_kept: impl Fn(UnitNumber) -> bool) -> Self {
        let mut units = world.state.units_oldest_first();
        units.retain(|unit| is_kept(unit.number));
        let mut instances = Vec::with_capacity(world.state.instances.len());
        instances.extend(world.state.instance_slots().flatten().filter(|instance| is_kept(instance.holder.number)));
        instances.sort_unstable_by_key(|instance| instance.age);
        Self { world, units, instances }
    }

    /// Gives about how many bytes it will take.
    pub fn size_hint(&self) -> usize {
        64 * (1 + self.units.len() + self.instances.len())
    }

    /// Gives the effect of each instance.
    pub fn effects(&self) -> impl Iterator<Item = EffectId> {
        self.instances.iter().map(|instance| instance.effect)
    }

    /// Gives the ability of each recharge.
    pub fn recharging_abilities(&self) -> impl Iterator<Item = AbilityId> {
        self.units.iter().flat_map(|&unit| self.recharges(unit)).map(|recharge| recharge.ability)
    }

    /// Gives a [`Save`](super::format::Save).
    pub fn save(&self) -> impl Serialize {
        let World { catalog, state, scratch, .. } = self.world;
        let mut archetypes: Vec<ArchetypeId> = self.units.iter().map(|&unit| state.unit(unit).archetype).collect();
        archetypes.sort_unstable();
        archetypes.dedup();
        let archetypes = archetypes.into_iter().map(|id| &catalog.archetypes[id]).map(|archetype| {
            (&archetype.name.text, List(archetype.innate.iter().map(|&id| &catalog.effects[id].name.text)))
        });
        let waiting = |&id: &UnitRef| Some((id, state.unit(id).running.as_ref()?, state.unit(id).waiting()?));
        let mut waits: Vec<_> = self.units.iter().filter_map(waiting).collect();
        waits.sort_unstable_by_key(|(_, running, _)| running.age);
        (
            (catalog.rate, state.now, state.units_made),
            (scratch.dice.seed, scratch.dice.draws(None), &scratch.dice.queued),
            List(archetypes),
            List(self.units.iter().map(|&unit| self.unit(unit))),
            List(self.instances.iter().map(|instance| self.instance(instance))),
            List(waits.into_iter().map(|(unit, running, waiting)| self.wait(unit, running, waiting))),
        )
    }

    /// Gives the [`Additions`](super::format::Additions), and says whether they hold anything.
    pub fn additions(&self, with_facings: bool) -> (impl Serialize, bool) {
        let World { catalog, state, .. } = self.world;
        let fields = (0..self.units.len() * catalog.fields.len()).map(move |index| {
            let (unit, field) =
                (self.units[index / catalog.fields.len()], FieldId((index % catalog.fields.len()) as u32));
            (unit.number, &catalog.fields[field].name.text, state.export(catalog, state.fields.get(unit, field)))
        });
        let facings =
            self.units.iter().filter(|_| with_facings).map(|&unit| (unit.number, state.unit(unit).facing.degrees()));
        let facings: Vec<_> = facings.filter(|facing| facing.1 != Number::ZERO).collect();
        let triggered =
            self.units.iter().filter(|&&unit| state.unit(unit).waiting().is_some_and(|waiting| waiting.is_triggered));
        let triggered: Vec<_> = triggered.map(|unit| unit.number).collect();
        let has_any = fields.len() + facings.len() + triggered.len() > 0;
        ((List(fields), facings, triggered), has_any)
    }

    /// Gives a [`Unit`](super::format::Unit).
    #[inline]
    fn unit(&self, id: UnitRef) -> impl Serialize {
        let World { catalog, state, scratch, .. } = self.world;
        let unit = state.unit(id);
        let pools = catalog.pools.ids().zip(state.pools.row(id));
        let pools = pools.map(|(pool, level)| (&catalog.pools[pool].name.text, level.value, level.max));
        let bases = unit.bases.iter().filter(|base| base.replaced.is_some() || base.added != Number::ZERO);
        let bases =
            sorted_by_name(bases.map(|base| (&*catalog.stats[base.stat].name.text, (base.replaced, base.added))));
        let links = catalog.links.ids().zip(state.links.row(id));
        let links = links.filter_map(|(link, &to)| Some((&catalog.links[link].text, self.number(to)?)));
        let recharges = sorted_by_name(self.recharges(id).map(|recharge| {
            let (ticks_gone, ticks_left) =
                (state.now - recharge.since_tick, recharge.due_tick.saturating_sub(state.now));
            (
                &*catalog.abilities[recharge.ability].name.text,
                (recharge.spent, ticks_gone, ticks_left, recharge.remainder),
            )
        }));
        let motion = unit
            .motion
            .as_ref()
            .map(|motion| (&motion.from, &motion.to, motion.height, motion.steps_made, motion.steps));
        let met =
            unit.contacts.iter().filter(|contact| contact.met).filter_map(|contact| self.number(Some(contact.other)));
        (
            (id.number, &catalog.archetypes[unit.archetype].name.text, unit.dead, scratch.dice.draws(Some(id))),
            (&unit.position, &unit.home),
            (List(pools), bases, List(links), recharges, motion, List(met)),
        )
    }

    fn recharges(&self, unit: UnitRef) -> impl Iterator<Item = &'a Recharge> {
        let state = &self.world.state;
        let carries_over = |recharge: &Recharge| recharge.due_tick == state.now && recharge.remainder != Number::ZERO;
        state.unit(unit).recharges.iter().filter(move |recharge| recharge.spent > 0 || carries_over(recharge))
    }

    /// Gives an [`Instance`](super::format::Instance).
    #[inline]
    fn instance(&self, instance: &'a Instance) -> impl Serialize {
        let World { catalog, state, .. } = self.world;
        let effect = &catalog.effects[instance.effect];
        let lets = effect.lets.iter().zip(&instance.lets);
        (
            (&effect.name.text, instance.holder.number, self.number(instance.source), instance.stacks, instance.innate),
            (state.now - instance.since_tick, instance.expiry_tick.map(|tick| tick.saturating_sub(state.now))),
            List(lets.map(|(declared, value)| (&declared.name.text, state.export(catalog, value)))),
            List(instance.beats.iter().map(|beat| (beat.due_tick.saturating_sub(state.now), beat.remainder))),
        )
    }

    /// Gives a [`Wait`](super::format::Wait).
    fn wait(&self, unit: UnitRef, running: &Running, waiting: &'a Waiting) -> impl Serialize {
        let World { catalog, state, .. } = self.world;
        let ability = &catalog.abilities[running.ability];
        let found = ability.body.waits().enumerate().find(|(_, (line, _))| *line == waiting.line);
        let (index, scope) = found.map_or((0, &[][..]), |(index, (_, wait))| (index as u32, &wait.scope));
        let locals = scope
            .iter()
            .map(|&local| (&ability.body.locals[local].name, state.export(catalog, &waiting.locals[local.0 as usize])));
        (
            (unit.number, &ability.name.text, ability.shape, index, waiting.ticks_left(state.now), waiting.done),
            List(waiting.aim.units.iter().map(|&target| self.number(Some(target)))),
            waiting.aim.point,
            List(locals),
        )
    }

    #[inline]
    fn number(&self, unit: Option<UnitRef>) -> Option<UnitNumber> {
        self.world.state.live(unit).map(|unit| unit.number)
    }
}

#[inline]
fn sorted_by_name<'n, T>(items: impl Iterator<Item = (&'n str, T)>) -> SmallVec<[(&'n str, T); 4]> {
    let mut items: SmallVec<[_; 4]> = items.collect();
    items.sort_unstable_by_key(|item| item.0);
    items
}
