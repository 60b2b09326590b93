//! These functions are the commands, apart from those about abilities. Each is the action of that name in a play.

use ledger_engine::{Amount, Application, Hit, NewUnit, Outcome, Refusal, Tag, Unit, Value, World};
use strum::FromRepr;

use crate::names::{LedgerKind, LedgerName, Rules, kind_of};
use crate::pointers::{In, Out, Text};
use crate::status::{Failure, LedgerStatus, Result};
use crate::values::{self, LedgerPoint, LedgerUnit, LedgerValue};
use crate::world::{LedgerWorld, change, give, with_world};

/// This says how a command ended: it was done, there was nothing to do, or the rules refused it for this reason.
#[derive(Clone, Copy, Default, FromRepr)]
#[repr(u32)]
pub enum LedgerOutcome {
    /// It happened.
    #[default]
    Done = 0,
    /// There was nothing to do.
    Already = 1,
    /// The unit is dead.
    Dead = 2,
    /// Nothing grants the unit this ability.
    NotGranted = 3,
    /// The unit is in the middle of an ability that waits.
    Busy = 4,
    /// A `blocks` line matched.
    Blocked = 5,
    /// No charge is in hand.
    OnCooldown = 6,
    /// Too few targets were named, or it was aimed at no one.
    NoTarget = 7,
    /// Too many targets were named, or one does not pass the filter.
    BadTarget = 8,
    /// A target is too far away.
    OutOfRange = 9,
    /// A `requires` line is false.
    Requirement = 10,
    /// A pool holds too little for a cost.
    CannotAfford = 11,
    /// A `before` rule stopped it.
    Prevented = 12,
}

/// This is one `NAME = VALUE` after a `make`'s `with`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerSetting {
    /// This is a link, a stat, a pool or a field.
    pub name: LedgerName,
    /// This is the link's unit, the stat's base, the pool's opening balance or the field's value.
    pub value: LedgerValue,
}

/// This is what follows `make`. All but the archetype may be left as 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerNewUnit {
    /// This is what it is made from.
    pub archetype: LedgerName,
    /// This is where it stands, which is also its home.
    pub position: LedgerPoint,
    /// This is which way it faces, in degrees.
    pub facing: f64,
    /// These replace what the archetype gives.
    pub settings: In<LedgerSetting>,
    /// This counts them.
    pub setting_count: usize,
}

/// This is one part of a hit.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerPart {
    /// This is its share of the hit.
    pub amount: f64,
    /// These are its tags.
    pub tags: In<LedgerName>,
    /// This counts them.
    pub tag_count: usize,
}

impl From<Outcome> for LedgerOutcome {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Refused(reason) => reason.into(),
            Outcome::Already => Self::Already,
            _ => Self::Done,
        }
    }
}

impl From<Refusal> for LedgerOutcome {
    fn from(reason: Refusal) -> Self {
        Self::from_repr(Self::Dead as u32 + reason as u32).unwrap_or(Self::Prevented)
    }
}

/// Runs the body of a command on a unit.
#[inline]
pub fn command(
    world: LedgerWorld,
    unit: LedgerUnit,
    outcome: Out<LedgerOutcome>,
    body: impl FnOnce(&mut World, &Rules, Unit) -> Result<Outcome>,
) -> LedgerStatus {
    give(world, outcome, |world, rules| Ok(body(world, rules, values::unit(unit)?)?.into()))
}

#[inline]
fn amount_of(rules: &Rules, amount: f64, source: LedgerUnit, tags: &[LedgerName]) -> Result<Amount> {
    let amount = Unit::from_number(source).into_iter().fold(Amount::new(amount), Amount::source);
    tags.iter().try_fold(amount, |amount, &tag| Ok(amount.tag(rules.get(tag)?)))
}

fn with_setting(rules: &Rules, new: NewUnit, LedgerSetting { name, value }: &LedgerSetting) -> Result<NewUnit> {
    Ok(match (kind_of(*name), value.read()?) {
        (Some(LedgerKind::Link), Value::Unit(Some(to))) => new.link(rules.get(*name)?, to),
        (Some(LedgerKind::Stat), Value::Number(base)) => new.base(rules.get(*name)?, base),
        (Some(LedgerKind::Pool), Value::Number(balance)) => new.pool(rules.get(*name)?, balance),
        (Some(LedgerKind::Link | LedgerKind::Stat | LedgerKind::Pool), _) => {
            return Err(Failure::new(LedgerStatus::WrongType, "a link takes a unit, and a stat or a pool a number"));
        }
        (_, value) => new.field(rules.get(*name)?, value),
    })
}

/// Makes a unit.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_make(world: LedgerWorld, new_unit: In<LedgerNewUnit>, unit: Out<LedgerUnit>) -> LedgerStatus {
    give(world, unit, |world, rules| {
        let given = new_unit.item()?;
        let new = NewUnit::new(rules.get(given.archetype)?).at(given.position).facing(given.facing);
        let new =
            given.settings.items(given.setting_count)?.iter().try_fold(new, |new, it| with_setting(rules, new, it))?;
        Ok(world.make(new)?.number())
    })
}

/// Interrupts a unit's ability, removes its effects, and takes it out of the world.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_despawn(world: LedgerWorld, unit: LedgerUnit, outcome: Out<LedgerOutcome>) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.despawn(unit)?))
}

/// Deals damage, credited to `source` unless that is 0.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_deal(
    world: LedgerWorld,
    unit: LedgerUnit,
    amount: f64,
    source: LedgerUnit,
    tags: In<LedgerName>,
    tag_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(world.deal(unit, amount_of(rules, amount, source, tags.items(tag_count)?)?)?)
    })
}

/// Deals damage in one or more parts, as one hit. Every part has `tags` besides its own.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_deal_parts(
    world: LedgerWorld,
    unit: LedgerUnit,
    parts: In<LedgerPart>,
    part_count: usize,
    source: LedgerUnit,
    tags: In<LedgerName>,
    tag_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        let own_tags = |part: &LedgerPart| rules.get_all::<Tag>(part.tags.items(part.tag_count)?);
        let no_parts = || Failure::new(LedgerStatus::BadArgument, "a hit needs at least one part");
        let (first, others) = parts.items(part_count)?.split_first().ok_or_else(no_parts)?;
        let mut hit = Hit::new(first.amount, own_tags(first)?);
        for part in others {
            hit = hit.part(part.amount, own_tags(part)?);
        }
        let hit = Unit::from_number(source).into_iter().fold(hit, Hit::source);
        Ok(world.deal_parts(unit, &rules.get_all(tags.items(tag_count)?)?.into_iter().fold(hit, Hit::tag))?)
    })
}

/// Heals, credited to `source` unless that is 0.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_heal(
    world: LedgerWorld,
    unit: LedgerUnit,
    amount: f64,
    source: LedgerUnit,
    tags: In<LedgerName>,
    tag_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(world.heal(unit, amount_of(rules, amount, source, tags.items(tag_count)?)?)?)
    })
}

/// Raises an event of the game's own, with labelled values for some of those that it declares.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_raise(
    world: LedgerWorld,
    unit: LedgerUnit,
    event: LedgerName,
    amount: f64,
    source: LedgerUnit,
    tags: In<LedgerName>,
    tag_count: usize,
    values: In<LedgerValue>,
    value_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        let amount = amount_of(rules, amount, source, tags.items(tag_count)?)?;
        Ok(world.raise_with(
            unit,
            rules.get(event)?,
            amount,
            &LedgerValue::read_labelled(values.items(value_count)?)?,
        )?)
    })
}

/// Brings a dead unit back with this much in its damage pool.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_revive(
    world: LedgerWorld,
    unit: LedgerUnit,
    health: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.revive(unit, health)?))
}

/// Applies so many stacks of an effect. `ticks` replaces its `lasts` unless it is -1, and labelled values replace its
/// `let` values.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_apply(
    world: LedgerWorld,
    unit: LedgerUnit,
    effect: LedgerName,
    stacks: u32,
    source: LedgerUnit,
    ticks: i64,
    values: In<LedgerValue>,
    value_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        let application = Application::new(rules.get(effect)?).stacks(stacks);
        let application = Unit::from_number(source).into_iter().fold(application, Application::source);
        let mut application = u64::try_from(ticks).into_iter().fold(application, Application::for_ticks);
        for (name, value) in LedgerValue::read_labelled(values.items(value_count)?)? {
            application = application.with_value(name, value);
        }
        Ok(world.apply(unit, application)?)
    })
}

/// Removes every instance of an effect or, given a tag, of every effect with that tag.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_remove(
    world: LedgerWorld,
    unit: LedgerUnit,
    effect_or_tag: LedgerName,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(match kind_of(effect_or_tag) {
            Some(LedgerKind::Tag) => world.remove_tagged(unit, rules.get(effect_or_tag)?)?,
            _ => world.remove(unit, rules.get(effect_or_tag)?)?,
        })
    })
}

/// Removes so many stacks of an effect, from its oldest instance first.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_remove_stacks(
    world: LedgerWorld,
    unit: LedgerUnit,
    effect: LedgerName,
    stacks: u32,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| Ok(world.remove_stacks(unit, rules.get(effect)?, stacks)?))
}

/// Adds to the time left of each timed instance of an effect. A negative takes away, leaving at least a tick.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_extend(
    world: LedgerWorld,
    unit: LedgerUnit,
    effect: LedgerName,
    ticks: i64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| Ok(world.extend(unit, rules.get(effect)?, ticks)?))
}

/// Puts a unit somewhere at once. It ends any motion, and meets nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_place(
    world: LedgerWorld,
    unit: LedgerUnit,
    x: f64,
    y: f64,
    z: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.place(unit, [x, y, z])?))
}

/// Places each unit at its point, in order. If one fails, those before it stay placed.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_place_many(
    world: LedgerWorld,
    units: In<LedgerUnit>,
    points: In<LedgerPoint>,
    count: usize,
) -> LedgerStatus {
    with_world(world, |world, _| {
        for (&unit, &point) in units.items(count)?.iter().zip(points.items(count)?) {
            world.place(values::unit(unit)?, point)?;
        }
        Ok(())
    })
}

/// Starts a `move`, in an arc of this height or, for 0, in a straight line.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_move_to(
    world: LedgerWorld,
    unit: LedgerUnit,
    x: f64,
    y: f64,
    z: f64,
    ticks: u64,
    height: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.move_to(unit, [x, y, z], ticks, height)?))
}

/// Ends a unit's motion where it stands.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_halt(world: LedgerWorld, unit: LedgerUnit, outcome: Out<LedgerOutcome>) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.halt(unit)?))
}

/// Turns a unit toward a point.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_face(
    world: LedgerWorld,
    unit: LedgerUnit,
    x: f64,
    y: f64,
    z: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.face(unit, [x, y, z])?))
}

/// Has a unit face this way, in degrees from the `x` axis toward the `y` axis.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_facing(
    world: LedgerWorld,
    unit: LedgerUnit,
    degrees: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.set_facing(unit, degrees)?))
}

/// Turns a unit by so many degrees.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_add_facing(
    world: LedgerWorld,
    unit: LedgerUnit,
    degrees: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| Ok(world.add_facing(unit, degrees)?))
}

/// Sets a pool within its bounds, credited to `source` unless that is 0. No `before` rule sees it.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_pool(
    world: LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerName,
    value: f64,
    source: LedgerUnit,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(match Unit::from_number(source) {
            Some(source) => world.set_pool_from(unit, rules.get(pool)?, value, source)?,
            None => world.set_pool(unit, rules.get(pool)?, value)?,
        })
    })
}

/// Adds to a pool in the same way, or takes from it with a negative.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_add_pool(
    world: LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerName,
    by: f64,
    source: LedgerUnit,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(match Unit::from_number(source) {
            Some(source) => world.add_pool_from(unit, rules.get(pool)?, by, source)?,
            None => world.add_pool(unit, rules.get(pool)?, by)?,
        })
    })
}

/// Replaces a stat's base.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_base(
    world: LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerName,
    value: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| Ok(world.set_base(unit, rules.get(stat)?, value)?))
}

/// Adds to a stat's base, for good.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_add_base(
    world: LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerName,
    by: f64,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| Ok(world.add_base(unit, rules.get(stat)?, by)?))
}

/// Sets a link, or clears it with 0.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_link(
    world: LedgerWorld,
    unit: LedgerUnit,
    link: LedgerName,
    to: LedgerUnit,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(world.set_link(unit, rules.get(link)?, Unit::from_number(to))?)
    })
}

/// Replaces what a field holds.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_field(
    world: LedgerWorld,
    unit: LedgerUnit,
    field: LedgerName,
    value: In<LedgerValue>,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(world.set_field(unit, rules.get(field)?, value.item()?.read()?)?)
    })
}

/// Adds to a field that is a number or a duration, or appends to one that is a group or a list.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_add_field(
    world: LedgerWorld,
    unit: LedgerUnit,
    field: LedgerName,
    value: In<LedgerValue>,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(world.add_field(unit, rules.get(field)?, value.item()?.read()?)?)
    })
}

/// Takes members out of a field that is a group or a list.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_take_field(
    world: LedgerWorld,
    unit: LedgerUnit,
    field: LedgerName,
    value: In<LedgerValue>,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, rules, unit| {
        Ok(world.take_field(unit, rules.get(field)?, value.item()?.read()?)?)
    })
}

/// Raises a cue with labelled values. It changes nothing, but marks the moment in the events and in a capture.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_cue(
    world: LedgerWorld,
    unit: LedgerUnit,
    text: Text,
    values: In<LedgerValue>,
    value_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    command(world, unit, outcome, |world, _, unit| {
        Ok(world.cue(unit, text.read()?, &LedgerValue::read_labelled(values.items(value_count)?)?)?)
    })
}

/// Runs an action, as `do` does. Arguments at the end that have defaults may be left out.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_run_action(
    world: LedgerWorld,
    action: LedgerName,
    values: In<LedgerValue>,
    value_count: usize,
    outcome: Out<LedgerOutcome>,
) -> LedgerStatus {
    give(world, outcome, |world, rules| {
        let arguments = values.items(value_count)?.iter().map(LedgerValue::read);
        Ok(world.run_action(rules.get(action)?, &arguments.collect::<Result<Vec<_>>>()?)?.into())
    })
}

/// Starts every random stream again from this seed.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_reseed(world: LedgerWorld, seed: u64) -> LedgerStatus {
    change(world, |world| world.reseed(seed))
}

/// Rigs the next random draw that is not rigged yet. It is at least 0 and below 1.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_rig_roll(world: LedgerWorld, draw: f64) -> LedgerStatus {
    with_world(world, |world, _| Ok(world.rig_roll(draw)?))
}
