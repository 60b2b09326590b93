//! These functions read a world, apart from its abilities. None changes it.

use ledger_engine::{HeldEffect, ModifierKind, Motion, Reading, Selector, Side, Unit, World};
use smallvec::SmallVec;
use strum::FromRepr;

use crate::names::{LedgerName, Rules};
use crate::pointers::{In, Out, Text};
use crate::results::{give_items, with_arena};
use crate::status::{Failure, LedgerStatus, Result, call};
use crate::values::{self, LedgerPoint, LedgerUnit, LedgerValue, number_of, ticks_or_none};
use crate::world::{LedgerWorld, WORLDS, change, give, with_world};

/// This is an instance of an effect on a unit.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerHeldEffect {
    /// This is what it is an instance of.
    pub effect: LedgerName,
    /// This is at least 1.
    pub stacks: u64,
    /// This is -1 if it is untimed.
    pub ticks_left: i64,
    /// This is since its time last began.
    pub ticks_gone: u64,
    /// This is who applied it last, or 0.
    pub source: LedgerUnit,
    /// This says whether it came from its archetype's `has` line.
    pub innate: bool,
}

/// This is a `move` that is under way.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerMotion {
    /// This is where it began.
    pub from: LedgerPoint,
    /// This is where it ends.
    pub to: LedgerPoint,
    /// This is the top of its arc.
    pub height: f64,
    /// This counts the steps still to make. It is 0 if the unit has no motion.
    pub ticks_left: u64,
    /// This counts the steps made.
    pub ticks_gone: u64,
}

/// This is the step of a stat's formula at which a modifier counts.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum LedgerModifierKind {
    /// It is a `+` or a `-`.
    #[default]
    Add = 0,
    /// It is an `increased` or a `reduced`.
    Increase = 1,
    /// It is an `x`.
    Multiply = 2,
    /// It is an `=`.
    Override = 3,
}

/// This is one line of one instance that changes a stat.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerModifier {
    /// This is the effect that it is a line of.
    pub effect: LedgerName,
    /// This is negative for `-` and `reduced`. An `increased 20%` is 0.2.
    pub value: f64,
    /// This says what it does with its value.
    pub kind: LedgerModifierKind,
    /// This is false if its `when` does not hold, or another has taken its place.
    pub counts: bool,
}

/// This is a stat's value, with all that it is made of.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerStatParts {
    /// This is what `ledger_stat` gives.
    pub value: f64,
    /// This is before any modifier.
    pub base: f64,
    /// This is the stat's `min`, or minus infinity.
    pub min: f64,
    /// This is its `max`, or infinity.
    pub max: f64,
    /// These are in catalog order.
    pub modifiers: In<LedgerModifier>,
    /// This counts them.
    pub modifier_count: usize,
}

/// This is a `says` line with its values worked out.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerDescription {
    /// This is the whole of it, or null if there is no such line.
    pub text: Text,
    /// This is the same with each value's place in braces, such as `Deals {0}.`, as a key for a translation.
    pub text_template: Text,
    /// These are the values, each labelled with how the text shows it.
    pub values: In<LedgerValue>,
    /// This counts them.
    pub value_count: usize,
}

/// This is whom a selector or a `target` line picks among.
#[derive(Clone, Copy, Default, FromRepr)]
#[repr(u32)]
pub enum LedgerSide {
    /// These are the units of another team.
    #[default]
    Enemies = 0,
    /// These are the unit itself, and its team.
    Allies = 1,
    /// These are all but the unit itself.
    Others = 2,
    /// These are all that have health.
    Anyone = 3,
    /// These are all, with or without health.
    Anything = 4,
}

/// This picks units as the language's selectors do.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerSelector {
    /// This is how far off they may be, or infinity.
    pub within: f64,
    /// This is a `LedgerSide`.
    pub side: u32,
    /// This is the most that it picks, or `UINT32_MAX`.
    pub nearest: u32,
    /// This says whether it picks the dead, rather than the living.
    pub dead: bool,
    /// This is null, or else the point to measure from in place of the unit.
    pub centre: In<LedgerPoint>,
}

/// This is a kind of number that every unit has.
#[derive(Clone, Copy, Default, FromRepr)]
#[repr(u32)]
pub enum LedgerReadingKind {
    /// It is a stat's value.
    #[default]
    Stat = 0,
    /// It is what a pool holds.
    Pool = 1,
    /// It is the most that a pool can hold.
    PoolMax = 2,
    /// It is the stacks of an effect.
    Stacks = 3,
    /// It is the first part of the position.
    X = 4,
    /// It is the second.
    Y = 5,
    /// It is the height.
    Z = 6,
    /// It is the facing, in degrees.
    Facing = 7,
    /// It is 1 for the dead, and otherwise 0.
    Dead = 8,
}

/// This is one number that every unit has.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerReading {
    /// This is the stat, the pool or the effect, where its kind needs one.
    pub name: LedgerName,
    /// This is a `LedgerReadingKind`.
    pub kind: u32,
}

impl LedgerHeldEffect {
    pub fn new(effect: LedgerName, held: HeldEffect) -> Self {
        let HeldEffect { stacks, ticks_left, ticks_gone, source, innate, .. } = held;
        Self { effect, stacks, ticks_left: ticks_or_none(ticks_left), ticks_gone, source: number_of(source), innate }
    }
}

impl From<Motion> for LedgerMotion {
    fn from(Motion { from, to, height, ticks_left, ticks_gone, .. }: Motion) -> Self {
        Self { from: from.into(), to: to.into(), height, ticks_left, ticks_gone }
    }
}

/// These are the sides in the order of their numbers.
const SIDES: [Side; 5] = [Side::Enemies, Side::Allies, Side::Others, Side::Anyone, Side::Anything];

impl From<Side> for LedgerSide {
    fn from(side: Side) -> Self {
        SIDES
            .iter()
            .position(|&known| known == side)
            .and_then(|index| Self::from_repr(index as u32))
            .unwrap_or_default()
    }
}

impl LedgerSelector {
    fn read(&self) -> Result<Selector> {
        let mut selector =
            Selector::new(*SIDES.get(self.side as usize).ok_or_else(|| Failure::unknown("LedgerSide", self.side))?);
        selector = if self.dead { selector.dead() } else { selector };
        selector = if self.nearest == u32::MAX { selector } else { selector.nearest(self.nearest) };
        selector = if self.within == f64::INFINITY { selector } else { selector.within(self.within) };
        Ok(self.centre.item_if_any()?.map_or(selector, |&centre| selector.around(centre)))
    }
}

impl LedgerReading {
    fn read(&self, rules: &Rules) -> Result<Reading> {
        let unknown = || Failure::unknown("LedgerReadingKind", self.kind);
        Ok(match LedgerReadingKind::from_repr(self.kind).ok_or_else(unknown)? {
            LedgerReadingKind::Stat => Reading::Stat(rules.get(self.name)?),
            LedgerReadingKind::Pool => Reading::Pool(rules.get(self.name)?),
            LedgerReadingKind::PoolMax => Reading::PoolMax(rules.get(self.name)?),
            LedgerReadingKind::Stacks => Reading::Stacks(rules.get(self.name)?),
            LedgerReadingKind::X => Reading::X,
            LedgerReadingKind::Y => Reading::Y,
            LedgerReadingKind::Z => Reading::Z,
            LedgerReadingKind::Facing => Reading::Facing,
            LedgerReadingKind::Dead => Reading::Dead,
        })
    }
}

/// Runs the body of a function that reads one thing of a unit.
#[inline]
pub fn query<T: Copy>(
    world: LedgerWorld,
    unit: LedgerUnit,
    result: Out<T>,
    body: impl FnOnce(&World, &Rules, Unit) -> Result<T>,
) -> LedgerStatus {
    give(world, result, |world, rules| body(world, rules, values::unit(unit)?))
}

/// Gives every unit, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_units(world: LedgerWorld, units: Out<In<LedgerUnit>>, count: Out<usize>) -> LedgerStatus {
    change(world, |world| give_items(units, count, |arena| arena.items(world.units().map(Unit::number))))
}

/// Says whether the unit has been made and has not despawned.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_contains(world: LedgerWorld, unit: LedgerUnit, contains: Out<bool>) -> LedgerStatus {
    give(world, contains, |world, _| Ok(Unit::from_number(unit).is_some_and(|unit| world.contains(unit))))
}

/// Gives what the unit was made from.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_archetype(world: LedgerWorld, unit: LedgerUnit, archetype: Out<LedgerName>) -> LedgerStatus {
    query(world, unit, archetype, |world, rules, unit| Ok(rules.name(world.archetype(unit)?)))
}

/// Gives a stat's value, with its modifiers.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_stat(world: LedgerWorld, unit: LedgerUnit, stat: LedgerName, value: Out<f64>) -> LedgerStatus {
    query(world, unit, value, |world, rules, unit| Ok(world.stat(unit, rules.get(stat)?)?))
}

/// Gives a stat's base, modifiers and limits.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_stat_parts(
    world: LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerName,
    parts: Out<LedgerStatParts>,
) -> LedgerStatus {
    query(world, unit, parts, |world, rules, unit| {
        let found = world.stat_parts(unit, rules.get(stat)?)?;
        let modifiers = found.modifiers.iter().map(|modifier| LedgerModifier {
            effect: rules.name(modifier.effect),
            value: modifier.value,
            kind: match modifier.kind {
                ModifierKind::Increase => LedgerModifierKind::Increase,
                ModifierKind::Multiply => LedgerModifierKind::Multiply,
                ModifierKind::Override => LedgerModifierKind::Override,
                _ => LedgerModifierKind::Add,
            },
            counts: modifier.counts,
        });
        let (modifiers, modifier_count) = with_arena(|arena| arena.items(modifiers));
        let (min, max) = (found.min.unwrap_or(f64::NEG_INFINITY), found.max.unwrap_or(f64::INFINITY));
        Ok(LedgerStatParts { value: found.value, base: found.base, min, max, modifiers, modifier_count })
    })
}

/// Gives what a pool holds.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_pool(world: LedgerWorld, unit: LedgerUnit, pool: LedgerName, value: Out<f64>) -> LedgerStatus {
    query(world, unit, value, |world, rules, unit| Ok(world.pool(unit, rules.get(pool)?)?))
}

/// Gives the most that a pool can hold now.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_pool_max(
    world: LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerName,
    max: Out<f64>,
) -> LedgerStatus {
    query(world, unit, max, |world, rules, unit| Ok(world.pool_max(unit, rules.get(pool)?)?))
}

/// Gives the unit that a link leads to, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_link(
    world: LedgerWorld,
    unit: LedgerUnit,
    link: LedgerName,
    to: Out<LedgerUnit>,
) -> LedgerStatus {
    query(world, unit, to, |world, rules, unit| Ok(number_of(world.link(unit, rules.get(link)?)?)))
}

/// Gives what a field holds.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_field(
    world: LedgerWorld,
    unit: LedgerUnit,
    field: LedgerName,
    value: Out<LedgerValue>,
) -> LedgerStatus {
    query(world, unit, value, |world, rules, unit| {
        let found = world.field(unit, rules.get(field)?)?;
        Ok(with_arena(|arena| LedgerValue::new(arena, &found)))
    })
}

/// Gives where the unit stands.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_position(world: LedgerWorld, unit: LedgerUnit, position: Out<LedgerPoint>) -> LedgerStatus {
    query(world, unit, position, |world, _, unit| Ok(world.position(unit)?.into()))
}

/// Gives the radius of the unit's body, or -1 if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_radius(world: LedgerWorld, unit: LedgerUnit, radius: Out<f64>) -> LedgerStatus {
    query(world, unit, radius, |world, _, unit| Ok(world.radius(unit)?.unwrap_or(-1.0)))
}

/// Gives which way the unit faces, in degrees from the `x` axis toward the `y` axis.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_facing(world: LedgerWorld, unit: LedgerUnit, degrees: Out<f64>) -> LedgerStatus {
    query(world, unit, degrees, |world, _, unit| Ok(world.facing(unit)?))
}

/// Gives the `move` that the unit is making.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_motion(world: LedgerWorld, unit: LedgerUnit, motion: Out<LedgerMotion>) -> LedgerStatus {
    query(world, unit, motion, |world, _, unit| Ok(world.motion(unit)?.map(LedgerMotion::from).unwrap_or_default()))
}

/// Says whether the unit is dead.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_is_dead(world: LedgerWorld, unit: LedgerUnit, is_dead: Out<bool>) -> LedgerStatus {
    query(world, unit, is_dead, |world, _, unit| Ok(world.is_dead(unit)?))
}

/// Says whether the unit holds an effect that `pauses`.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_is_paused(world: LedgerWorld, unit: LedgerUnit, is_paused: Out<bool>) -> LedgerStatus {
    query(world, unit, is_paused, |world, _, unit| Ok(world.is_paused(unit)?))
}

/// Says whether the unit's archetype or effects carry the tag, or one below it.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_has_tag(
    world: LedgerWorld,
    unit: LedgerUnit,
    tag: LedgerName,
    has_tag: Out<bool>,
) -> LedgerStatus {
    query(world, unit, has_tag, |world, rules, unit| Ok(world.has_tag(unit, rules.get(tag)?)?))
}

/// Gives the stacks of an effect on the unit, summed over its instances.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_stacks(
    world: LedgerWorld,
    unit: LedgerUnit,
    effect: LedgerName,
    stacks: Out<u64>,
) -> LedgerStatus {
    query(world, unit, stacks, |world, rules, unit| Ok(world.stacks(unit, rules.get(effect)?)?))
}

/// Gives the unit's effect instances, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_effects(
    world: LedgerWorld,
    unit: LedgerUnit,
    effects: Out<In<LedgerHeldEffect>>,
    count: Out<usize>,
) -> LedgerStatus {
    with_world(world, |world, rules| {
        let found = world.effects(values::unit(unit)?)?;
        give_items(effects, count, |arena| {
            arena.items(found.map(|held| LedgerHeldEffect::new(rules.name(held.effect), held)))
        });
        Ok(())
    })
}

/// Gives a list for each of the unit's instances of an effect, oldest first. Its members are the labelled `let` values.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_effect_values(
    world: LedgerWorld,
    unit: LedgerUnit,
    effect: LedgerName,
    instances: Out<In<LedgerValue>>,
    count: Out<usize>,
) -> LedgerStatus {
    with_world(world, |world, rules| {
        let found = world.effect_values(values::unit(unit)?, rules.get(effect)?)?;
        give_items(instances, count, |arena| {
            arena.items(found.iter().map(|values| LedgerValue::list(LedgerValue::labelled(arena, values))))
        });
        Ok(())
    })
}

/// Gives the `says` line of an ability, an effect or an archetype, with this unit's numbers. `target` may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_says(
    world: LedgerWorld,
    unit: LedgerUnit,
    subject: LedgerName,
    target: LedgerUnit,
    description: Out<LedgerDescription>,
) -> LedgerStatus {
    query(world, unit, description, |world, rules, unit| {
        let Some(found) = world.says(unit, rules.subject(subject)?, Unit::from_number(target))? else {
            return Ok(LedgerDescription::default());
        };
        Ok(with_arena(|arena| {
            let values = found
                .values
                .iter()
                .map(|it| LedgerValue { label: arena.text(&it.text), ..LedgerValue::new(arena, &it.value) });
            let (values, value_count) = arena.items(values);
            LedgerDescription {
                text: arena.text(&found.text),
                text_template: arena.text(&found.template),
                values,
                value_count,
            }
        }))
    })
}

/// Gives the units that a selector picks for this one, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_select(
    world: LedgerWorld,
    unit: LedgerUnit,
    selector: In<LedgerSelector>,
    units: Out<In<LedgerUnit>>,
    count: Out<usize>,
) -> LedgerStatus {
    with_world(world, |world, _| {
        let found = world.select(values::unit(unit)?, selector.item()?.read()?)?;
        give_items(units, count, |arena| arena.items(found.into_iter().map(Unit::number)));
        Ok(())
    })
}

/// Writes every reading of the first unit, then every reading of the second, and so on, into the caller's own array.
/// That must have room for `unit_count * reading_count` numbers.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_read_many(
    world: LedgerWorld,
    units: In<LedgerUnit>,
    unit_count: usize,
    readings: In<LedgerReading>,
    reading_count: usize,
    results: Out<f64>,
) -> LedgerStatus {
    call(|| {
        WORLDS.with(world, |hosted| {
            let readings = readings.items(reading_count)?.iter().map(|reading| reading.read(&hosted.rules));
            let readings: SmallVec<[Reading; 16]> = readings.collect::<Result<_>>()?;
            hosted.world.read_many(&values::units(units.items(unit_count)?)?, &readings, &mut hosted.values)?;
            results.set_all(&hosted.values)
        })
    })
}
