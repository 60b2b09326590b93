//! These functions use abilities, and read what they take and how far along they are.

use ledger_engine::{Aim, Cast, Cooldown, Targeting, Unit};
use smallvec::SmallVec;

use crate::commands::{LedgerOutcome, command};
use crate::names::{LedgerKind, LedgerName, kind_of};
use crate::pointers::{In, Out, Text};
use crate::queries::{LedgerSide, query};
use crate::results::{give_items, with_arena};
use crate::status::{LedgerStatus, Result};
use crate::values::{self, LedgerPoint, LedgerUnit, ticks_or_none};
use crate::world::{LedgerWorld, with_world};

/// This is what an ability is used at. A null pointer to one is no target.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerAim {
    /// These are the units that it is aimed at. For `target point`, one unit stands for where it is now.
    pub units: In<LedgerUnit>,
    /// This counts them.
    pub unit_count: usize,
    /// This is null, or else the point that it is aimed at instead.
    pub point: In<LedgerPoint>,
}

/// This is an ability that a unit is in the middle of, at one of its `wait` lines.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerCast {
    /// This is 0 if the unit is not busy.
    pub ability: LedgerName,
    /// This is until the `wait` ends, or -1 if it has no time. It stands still while the unit is paused.
    pub ticks_left: i64,
    /// This is since the `wait` began, less any pause.
    pub ticks_gone: u64,
}

/// This is the state of an ability's charges.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerCooldown {
    /// This counts those in hand.
    pub charges: u32,
    /// This counts them when full.
    pub max_charges: u32,
    /// This is until the next returns, or 0 when full.
    pub ticks_left: u64,
    /// This is since that one began to return.
    pub ticks_gone: u64,
}

/// This is why an ability cannot be used now.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerDenial {
    /// This is the first reason that applies, or `LEDGER_OUTCOME_DONE` if it can be used.
    pub reason: LedgerOutcome,
    /// This is the effect that blocks it, or 0.
    pub blocked_by: LedgerName,
    /// This is the text after a `requires` line's `else`, or null.
    pub text: Text,
}

/// This is what an ability is aimed at.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum LedgerTargeting {
    /// It has no `target` line.
    #[default]
    Nothing = 0,
    /// It is aimed at units.
    Units = 1,
    /// It is aimed at a point.
    Point = 2,
}

/// This is what an ability costs in one pool.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerCost {
    /// This is the pool.
    pub pool: LedgerName,
    /// This is what it takes.
    pub amount: f64,
}

/// This is what an ability would take of one unit now, after that unit's modifiers.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerAbilityInfo {
    /// This is how long a charge that was spent now would take to return.
    pub cooldown_ticks: f64,
    /// This is how far off its target may be, or infinity.
    pub range: f64,
    /// This is what it is aimed at.
    pub targeting: LedgerTargeting,
    /// This is how many units it takes.
    pub target_count: u32,
    /// This is whom those must be among.
    pub side: LedgerSide,
    /// This says whether fewer will do.
    pub up_to: bool,
    /// This says whether they must be dead.
    pub dead: bool,
    /// This says whether the unit's pools hold enough for the costs.
    pub affordable: bool,
    /// These are its costs.
    pub costs: In<LedgerCost>,
    /// This counts them.
    pub cost_count: usize,
}

impl LedgerCast {
    pub fn new(ability: LedgerName, cast: Cast) -> Self {
        Self { ability, ticks_left: ticks_or_none(cast.ticks_left), ticks_gone: cast.ticks_gone }
    }
}

impl From<Cooldown> for LedgerCooldown {
    fn from(Cooldown { charges, max_charges, ticks_left, ticks_gone, .. }: Cooldown) -> Self {
        Self { charges, max_charges, ticks_left, ticks_gone }
    }
}

fn with_aim<R>(aim: In<LedgerAim>, work: impl FnOnce(Aim) -> Result<R>) -> Result<R> {
    let Some(aim) = aim.item_if_any()? else { return work(Aim::Nothing) };
    let units: SmallVec<[Unit; 4]> =
        aim.units.items(aim.unit_count)?.iter().copied().map(values::unit).collect::<Result<_>>()?;
    work(aim.point.item_if_any()?.map_or(Aim::Units(&units), |&point| Aim::Point(point.into())))
}

/// Uses an ability.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_act(
    world: LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerName,
    aim: In<LedgerAim>,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        with_aim(aim, |aim| Ok(world.act(unit, rules.get(ability)?, aim)?))
    })
}

/// Runs an ability's body with nothing paid, and no test but that the unit is alive and free.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_trigger(
    world: LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerName,
    aim: In<LedgerAim>,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        with_aim(aim, |aim| Ok(world.trigger(unit, rules.get(ability)?, aim)?))
    })
}

/// Ends the ability that a unit is in the middle of.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_interrupt(world: LedgerWorld, unit: LedgerUnit, outcome: Out<LedgerOutcome>) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.interrupt(unit)?))
}

/// Brings the charges of an ability, or of every ability with a tag, back sooner by so many ticks. With -1 they all
/// come back now.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_recharge(
    world: LedgerWorld,
    unit: LedgerUnit,
    ability_or_tag: LedgerName,
    ticks: i64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(match kind_of(ability_or_tag) {
            Some(LedgerKind::Tag) => world.recharge_tagged(unit, rules.get(ability_or_tag)?, ticks.try_into().ok())?,
            _ => world.recharge(unit, rules.get(ability_or_tag)?, ticks.try_into().ok())?,
        })
    })
}

/// Gives the abilities that anything grants the unit, in catalog order.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_abilities(
    world: LedgerWorld,
    unit: LedgerUnit,
    abilities: Out<In<LedgerName>>,
    count: Out<usize>,
) -> LedgerStatus {
    with_world(world, |world, rules| {
        let found = world.abilities(values::unit(unit)?)?;
        give_items(abilities, count, |arena| arena.items(found.map(|ability| rules.name(ability))));
        Ok(())
    })
}

/// Gives how far the unit is through its ability.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_cast(world: LedgerWorld, unit: LedgerUnit, cast: Out<LedgerCast>) -> LedgerStatus {
    query(world, unit, cast, |world, rules, unit| {
        Ok(world.cast(unit)?.map(|cast| LedgerCast::new(rules.name(cast.ability), cast)).unwrap_or_default())
    })
}

/// Gives an ability's charges, and the time until the next returns.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_cooldown(
    world: LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerName,
    cooldown: Out<LedgerCooldown>,
) -> LedgerStatus {
    query(world, unit, cooldown, |world, rules, unit| Ok(world.cooldown(unit, rules.get(ability)?)?.into()))
}

/// Gives why `ledger_act` would be refused. A `before` rule may still prevent what this allows.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_why_not(
    world: LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerName,
    aim: In<LedgerAim>,
    denial: Out<LedgerDenial>,
) -> LedgerStatus {
    query(world, unit, denial, |world, rules, unit| {
        let found = with_aim(aim, |aim| Ok(world.why_not(unit, rules.get(ability)?, aim)?))?;
        Ok(found.map_or_else(LedgerDenial::default, |found| LedgerDenial {
            reason: found.reason.into(),
            blocked_by: found.blocked_by.map_or(0, |effect| rules.name(effect)),
            text: with_arena(|arena| found.text.map(|text| arena.text(&text)).unwrap_or_default()),
        }))
    })
}

/// Gives an ability's cost, cooldown, targeting and range.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_ability_info(
    world: LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerName,
    info: Out<LedgerAbilityInfo>,
) -> LedgerStatus {
    query(world, unit, info, |world, rules, unit| {
        let found = world.ability_info(unit, rules.get(ability)?)?;
        let costs = found.costs.iter().map(|&(pool, amount)| LedgerCost { pool: rules.name(pool), amount });
        let (costs, cost_count) = with_arena(|arena| arena.items(costs));
        let (cooldown_ticks, affordable, range) =
            (found.cooldown_ticks, found.affordable, found.range.unwrap_or(f64::INFINITY));
        let info =
            LedgerAbilityInfo { cooldown_ticks, range, affordable, costs, cost_count, ..LedgerAbilityInfo::default() };
        Ok(match found.targeting {
            Targeting::Units { count: target_count, up_to, side, dead, .. } => LedgerAbilityInfo {
                targeting: LedgerTargeting::Units,
                target_count,
                side: side.into(),
                up_to,
                dead,
                ..info
            },
            Targeting::Point => LedgerAbilityInfo { targeting: LedgerTargeting::Point, ..info },
            _ => info,
        })
    })
}
