//! Tells states apart without keeping them, for a search.

use std::hash::Hasher;

use super::World;
use super::state::{Instance, Motion, Recharge, Running, State, Unit, UnitRef, Value, Waiting};
use crate::catalog::Operation;
use crate::number::{Number, Point};

/// Hashes a world with whatever else makes up a state. Its buffers are used again from one state to the next.
///
/// Two worlds get one fingerprint if nothing that runs in them could tell them apart. So it leaves out slots, timers,
/// caches and what has ended, and keeps only the order of ages. It is far cheaper than a save, which names everything,
/// but means something only under one catalog.
#[derive(Default)]
pub struct Fingerprinter {
    bytes: Vec<u8>,
    /// Slots, each after the key that orders it.
    order: Vec<(u64, usize)>,
}

/// Anything that can be hashed can be added. A length is added as 64 bits, so that sizes are the same on every machine.
impl Hasher for Fingerprinter {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn write_usize(&mut self, length: usize) {
        self.word(length as u64);
    }

    fn finish(&self) -> u64 {
        self.fingerprint() as u64
    }
}

impl Fingerprinter {
    /// Begins a new fingerprint with a world that is between causes.
    pub fn begin(&mut self, world: &World) {
        let (state, dice) = (&world.state, &world.scratch.dice);
        self.bytes.clear();
        self.words([state.now, state.units_made.into(), dice.seed, dice.draws(None), dice.queued.len() as u64]);
        dice.queued.iter().for_each(|&draw| self.number(draw));

        let numbers = state.units.iter().map(|unit| Some(unit.id?.number.0.get().into()));
        self.in_order(numbers, |this, slot| this.unit(world, &state.units[slot]));
        let ages = state.instance_slots().map(|instance| Some(instance?.age));
        self.in_order(ages, |this, slot| this.instance(state, &state.instances[slot]));
        let ages = state.units.iter().map(|unit| unit.id.and(unit.running.as_ref()).map(|running| running.age));
        self.in_order(ages, |this, slot| this.running(world, &state.units[slot]));
    }

    fn word(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    fn number(&mut self, number: Number) {
        self.word(number.millionths() as u64);
    }

    pub fn value(&mut self, state: &State, value: &Value) {
        match value {
            Value::Number(number) | Value::Duration(number) => self.words([0, number.millionths() as u64]),
            Value::Truth(truth) => self.words([1, u64::from(*truth)]),
            Value::Text(text) => {
                self.words([2, text.len() as u64]);
                self.bytes.extend_from_slice(text.as_bytes());
            }
            Value::Unit(unit) => self.words([3, number_of(state, *unit)]),
            Value::Group(units) => {
                self.word(4);
                self.list(units.iter().filter(|&&unit| state.exists(unit)), |this, unit| {
                    this.word(unit.number.0.get().into());
                });
            }
            Value::Point(point) => {
                self.word(5);
                self.list(point, |this, point| this.point(*point));
            }
            Value::Name(_, index) => self.words([6, index.map_or(u64::MAX, u64::from)]),
            Value::List(_, members) => {
                self.word(7);
                self.list(members.iter(), |this, member| this.value(state, member));
            }
        }
    }

    /// Says how many bytes have gone into it.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn fingerprint(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(&self.bytes)
    }

    /// The patterns here and below name every field, so that a new one cannot be forgotten.
    fn unit(&mut self, world: &World, unit: &Unit) {
        let Unit {
            id,
            archetype,
            dead,
            bases,
            recharges,
            position,
            home,
            facing,
            motion,
            contacts,
            // These are added in the order of their ages.
            instances: _,
            running: _,
            // These follow from the rest.
            resting: _,
            team: _,
            is_team: _,
            pauses: _,
            hooks: _,
            modifiers: _,
            listed_as_mover: _,
            // These matter only within a cause.
            leaving: _,
            death_tests: _,
            settling: _,
            is_unmeasured: _,
            chasing: _,
            motions_ended: _,
            halts: _,
        } = unit;
        let (Some(id), state) = (*id, &world.state) else { return };
        let draws = world.scratch.dice.draws(Some(id));
        self.words([id.number.0.get().into(), archetype.0.into(), u64::from(*dead), draws]);
        self.point(*position);
        self.point(*home);
        self.number(facing.degrees());
        for level in state.pools.row(id) {
            self.number(level.value);
            self.number(level.max);
        }
        state.links.row(id).iter().for_each(|&link| self.word(number_of(state, link)));
        state.fields.row(id).iter().for_each(|value| self.value(state, value));

        let is_changed = |index: usize| bases[index].replaced.is_some() || bases[index].added != Number::ZERO;
        let stats = (0..bases.len()).map(|index| is_changed(index).then_some(bases[index].stat.0.into()));
        self.in_order(stats, |this, index| {
            this.word(bases[index].stat.0.into());
            this.list(bases[index].replaced, Self::number);
            this.number(bases[index].added);
        });
        let matters = |it: &Recharge| it.spent > 0 || (it.due_tick == state.now && it.remainder != Number::ZERO);
        let abilities = recharges.iter().map(|recharge| matters(recharge).then_some(recharge.ability.0.into()));
        self.in_order(abilities, |this, index| {
            let Recharge { ability, spent, due_tick, remainder, since_tick: _ } = recharges[index];
            this.words([ability.0.into(), spent.into(), due_tick]);
            this.number(remainder);
        });
        self.list(motion, |this, motion| {
            let Motion { from, to, height, steps_made, steps, since_tick: _ } = **motion;
            this.point(from);
            this.point(to);
            this.words([height.millionths() as u64, steps_made, steps]);
        });
        let met = |index: usize| Some(number_of(state, Some(contacts[index].other))).filter(|_| contacts[index].met);
        let others = (0..contacts.len()).map(|index| met(index).filter(|&number| number != 0));
        self.in_order(others, |this, index| this.word(number_of(state, Some(contacts[index].other))));
    }

    fn instance(&mut self, state: &State, instance: &Instance) {
        let Instance { effect, holder, source, stacks, innate, expiry_tick, lets, beats, age: _, since_tick: _ } =
            instance;
        self.words([effect.0.into(), holder.number.0.get().into(), number_of(state, *source), *stacks as u64]);
        self.words([u64::from(*innate), expiry_tick.unwrap_or(u64::MAX)]);
        lets.iter().for_each(|value| self.value(state, value));
        beats.iter().for_each(|beat| self.words([beat.due_tick, beat.remainder.millionths() as u64]));
    }

    fn running(&mut self, World { catalog, state, .. }: &World, unit: &Unit) {
        let Some(Running { ability, waiting: Some(waiting), age: _, interrupted: _ }) = &unit.running else { return };
        let Waiting {
            line,
            locals,
            aim,
            done,
            is_triggered,
            ends_tick: _,
            length: _,
            since_tick: _,
            paused_tick: _,
            wake_tick: _,
        } = &**waiting;
        self.words([number_of(state, unit.id), ability.0.into(), *line as u64, u64::from(*done)]);
        self.words([u64::from(*is_triggered), waiting.ticks_left(state.now).unwrap_or(u64::MAX)]);
        if let Operation::Wait(wait) = &catalog.abilities[*ability].body.lines[*line].operation {
            wait.scope.iter().for_each(|local| self.value(state, &locals[local.0 as usize]));
        }
        self.list(&aim.units, |this, &target| this.word(number_of(state, Some(target))));
        self.list(aim.point, Self::point);
    }

    fn point(&mut self, Point { x, y, z }: Point) {
        self.words([x, y, z].map(|part| part.millionths() as u64));
    }

    fn words<const N: usize>(&mut self, words: [u64; N]) {
        self.bytes.extend_from_slice(words.map(u64::to_le_bytes).as_flattened());
    }

    /// Adds some items, with a mark before each and after the last, so that no two lists read alike.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        for item in items {
            self.bytes.push(1);
            add(self, item);
        }
        self.bytes.push(0);
    }

    /// Adds, by their indexes, the items that have a key, lowest key first.
    fn in_order(&mut self, keys: impl Iterator<Item = Option<u64>>, mut add: impl FnMut(&mut Self, usize)) {
        let start = self.order.len();
        self.order.extend(keys.enumerate().filter_map(|(index, key)| Some((key?, index))));
        self.order[start..].sort_unstable();
        self.list(start..self.order.len(), |this, place| add(this, this.order[place].1));
        self.order.truncate(start);
    }
}

/// Gives a unit's number, or 0 for `none` and for one that has despawned.
fn number_of(state: &State, unit: Option<UnitRef>) -> u64 {
    state.live(unit).map_or(0, |unit| unit.number.0.get().into())
}

impl World {
    /// Estimates the bytes of a copy, lists aside. The sizes are fixed, so that it is the same on every machine.
    pub fn footprint(&self) -> usize {
        let (catalog, state) = (&self.catalog, &self.state);
        let cells = catalog.stats.len() + 2 * catalog.pools.len() + catalog.links.len() + 4 * catalog.fields.len();
        2048 + state.units.len() * (512 + 8 * cells)
            + state.instances.len() * 192
            + state.timers.size() * 24
            + self.scratch.locals.len() * 32
    }
}
