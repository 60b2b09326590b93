//! These calls are the commands. Each is the action of that name in a play.

use anyhow::{Result, ensure};
use godot::prelude::*;
use ledger_engine::{Aim, NewUnit};

use super::unit_calls;
use crate::or_show_error;
use crate::records::{id, outcome};
use crate::unit::LedgerUnit;
use crate::values::{count, unit_if_any, units};
use crate::world::LedgerWorld;

#[godot_api(secondary)]
impl LedgerWorld {
    /// Makes a unit at the origin, and gives its id. It has a node only if `unit_scenes` has a scene for its archetype.
    #[func]
    fn make(&mut self, archetype: StringName) -> i64 {
        self.run_call(|it| Ok(id(it.world.make(NewUnit::new(it.find(&archetype)?))?)))
    }

    /// Makes a unit at a point. `settings` is what follows a `make`'s `with`, such as `{"team": red, "MaxHealth": 50}`.
    #[func]
    fn make_at(&mut self, archetype: StringName, at: Variant, settings: AnyDictionary) -> i64 {
        self.run_call(|it| {
            let new = NewUnit::new(it.find(&archetype)?).at(it.space.point(&at)?);
            Ok(id(it.world.make(it.with_settings(new, &settings)?)?))
        })
    }

    /// Places each unit at its point, in order, in one call. `places` is a packed array of either kind of vector.
    #[func]
    fn place_many(&mut self, ids: PackedInt64Array, places: Variant) {
        self.run_call(|it| {
            let (units, points) = (units(&ids)?, it.space.points(&places)?);
            ensure!(units.len() == points.len(), "there are {} units and {} places", units.len(), points.len());
            units.into_iter().zip(points).try_for_each(|(unit, point)| it.world.place(unit, point).map(drop))?;
            Ok(())
        });
    }

    /// Runs an action, as `do` does. Arguments at the end that have defaults may be left out.
    #[func]
    fn run_action(&mut self, action: StringName, arguments: AnyArray) -> StringName {
        self.run_call(|it| {
            let arguments = arguments.iter_shared().map(|value| it.value(&value)).collect::<Result<Vec<_>>>()?;
            Ok(outcome(it.world.run_action(it.find(&action)?, &arguments)?))
        })
    }

    /// Starts every random stream again from this seed.
    #[func]
    fn reseed(&mut self, seed: i64) {
        or_show_error(self.simulation().map(|it| it.world.reseed(seed as u64)));
    }

    /// Rigs the next random draw that is not rigged yet. It is at least 0 and below 1.
    #[func]
    fn rig_roll(&mut self, draw: f64) {
        self.run_call(|it| Ok(it.world.rig_roll(draw)?));
    }
}

unit_calls! {
    /// Interrupts the unit's ability, removes its effects, and takes it out of the world.
    fn despawn(it, unit) -> StringName {
        Ok(outcome(it.world.despawn(unit)?))
    }

    /// Uses an ability with no target. Like every command, it gives `"Done"`, `"Already"` or why it was refused.
    fn act(it, unit, ability: StringName) -> StringName {
        Ok(outcome(it.world.act(unit, it.find(&ability)?, Aim::Nothing)?))
    }

    /// Uses an ability at a unit (its id or its node), an array of them, or a point.
    fn act_at(it, unit, ability: StringName, aim: Variant) -> StringName {
        it.with_aim(&aim, |it, aim| Ok(outcome(it.world.act(unit, it.find(&ability)?, aim)?)))
    }

    /// Runs an ability's body with nothing paid. The aim may be null.
    fn trigger(it, unit, ability: StringName, aim: Variant) -> StringName {
        it.with_aim(&aim, |it, aim| Ok(outcome(it.world.trigger(unit, it.find(&ability)?, aim)?)))
    }

    /// Ends the ability that the unit is in the middle of.
    fn interrupt(it, unit) -> StringName {
        Ok(outcome(it.world.interrupt(unit)?))
    }

    /// Brings an ability's charges back so many ticks sooner, or with -1 all at once.
    fn recharge(it, unit, ability: StringName, #[opt(default = -1)] ticks: i64) -> StringName {
        Ok(outcome(it.world.recharge(unit, it.find(&ability)?, ticks.try_into().ok())?))
    }

    /// Does the same for every ability with a tag.
    fn recharge_tagged(it, unit, tag: StringName, #[opt(default = -1)] ticks: i64) -> StringName {
        Ok(outcome(it.world.recharge_tagged(unit, it.find(&tag)?, ticks.try_into().ok())?))
    }

    /// Deals damage to the unit, credited to the unit whose id is `source`.
    fn deal(
        it, unit, amount: f64,
        #[opt(default = 0)] source: i64,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray
    ) -> StringName {
        Ok(outcome(it.world.deal(unit, it.amount(amount, source, &tags)?)?))
    }

    /// Deals one hit in parts, such as `[[100, "Physical"], [50, "Fire"]]`. Every part also has `tags`.
    fn deal_parts(
        it, unit, parts: AnyArray,
        #[opt(default = 0)] source: i64,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray
    ) -> StringName {
        Ok(outcome(it.world.deal_parts(unit, &it.hit(&parts, source, &tags)?)?))
    }

    /// Heals the unit.
    fn heal(
        it, unit, amount: f64,
        #[opt(default = 0)] source: i64,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray
    ) -> StringName {
        Ok(outcome(it.world.heal(unit, it.amount(amount, source, &tags)?)?))
    }

    /// Raises an event of the game's own on the unit, with some of its values by name.
    fn raise_event(
        it, unit, event: StringName, values: AnyDictionary,
        #[opt(default = 0.0)] amount: f64,
        #[opt(default = 0)] source: i64,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray
    ) -> StringName {
        let (event, amount) = (it.find(&event)?, it.amount(amount, source, &tags)?);
        it.with_values(&values, |it, values| Ok(outcome(it.world.raise_with(unit, event, amount, values)?)))
    }

    /// Brings a dead unit back with this much in its damage pool.
    fn revive(it, unit, health: f64) -> StringName {
        Ok(outcome(it.world.revive(unit, health)?))
    }

    /// Applies an effect to the unit. `ticks` replaces its `lasts`, unless it is -1.
    fn apply(
        it, unit, effect: StringName,
        #[opt(default = 0)] source: i64,
        #[opt(default = 1)] stacks: i64,
        #[opt(default = -1)] ticks: i64
    ) -> StringName {
        Ok(outcome(it.world.apply(unit, it.application(&effect, source, stacks, ticks)?)?))
    }

    /// Does the same, and replaces some of its `let` values by name.
    fn apply_with(
        it, unit, effect: StringName, values: AnyDictionary,
        #[opt(default = 0)] source: i64,
        #[opt(default = 1)] stacks: i64,
        #[opt(default = -1)] ticks: i64
    ) -> StringName {
        let plain = it.application(&effect, source, stacks, ticks)?;
        it.with_values(&values, |it, values| {
            let application = values.iter().fold(plain, |so_far, (name, value)| so_far.with_value(name, value.clone()));
            Ok(outcome(it.world.apply(unit, application)?))
        })
    }

    /// Removes every instance of an effect.
    fn remove(it, unit, effect: StringName) -> StringName {
        Ok(outcome(it.world.remove(unit, it.find(&effect)?)?))
    }

    /// Removes so many stacks of an effect, from its oldest instance first.
    fn remove_stacks(it, unit, effect: StringName, stacks: i64) -> StringName {
        Ok(outcome(it.world.remove_stacks(unit, it.find(&effect)?, count(stacks)?)?))
    }

    /// Removes every effect with a tag.
    fn remove_tagged(it, unit, tag: StringName) -> StringName {
        Ok(outcome(it.world.remove_tagged(unit, it.find(&tag)?)?))
    }

    /// Adds to the time left of each timed instance of an effect. A negative takes away.
    fn extend(it, unit, effect: StringName, ticks: i64) -> StringName {
        Ok(outcome(it.world.extend(unit, it.find(&effect)?, ticks)?))
    }

    /// Puts the unit somewhere at once. It ends any motion, and meets nothing.
    fn place(it, unit, at: Variant) -> StringName {
        Ok(outcome(it.world.place(unit, it.space.point(&at)?)?))
    }

    /// Starts a `move`, in a straight line or in an arc of this height.
    fn move_to(it, unit, to: Variant, ticks: i64, #[opt(default = 0.0)] height: f64) -> StringName {
        Ok(outcome(it.world.move_to(unit, it.space.point(&to)?, count(ticks)?, height)?))
    }

    /// Ends the unit's motion where it stands.
    fn halt(it, unit) -> StringName {
        Ok(outcome(it.world.halt(unit)?))
    }

    /// Turns the unit toward a point.
    fn face(it, unit, toward: Variant) -> StringName {
        Ok(outcome(it.world.face(unit, it.space.point(&toward)?)?))
    }

    /// Has the unit face this way, in degrees from the rules' `x` axis toward their `y` axis.
    fn set_facing(it, unit, degrees: f64) -> StringName {
        Ok(outcome(it.world.set_facing(unit, degrees)?))
    }

    /// Turns the unit by so many degrees.
    fn add_facing(it, unit, degrees: f64) -> StringName {
        Ok(outcome(it.world.add_facing(unit, degrees)?))
    }

    /// Sets a pool within its bounds. No `before` rule sees it.
    fn set_pool(it, unit, pool: StringName, value: f64, #[opt(default = 0)] source: i64) -> StringName {
        Ok(outcome(match unit_if_any(source)? {
            Some(source) => it.world.set_pool_from(unit, it.find(&pool)?, value, source)?,
            None => it.world.set_pool(unit, it.find(&pool)?, value)?,
        }))
    }

    /// Adds to a pool in the same way, or takes from it with a negative.
    fn add_pool(it, unit, pool: StringName, by: f64, #[opt(default = 0)] source: i64) -> StringName {
        Ok(outcome(match unit_if_any(source)? {
            Some(source) => it.world.add_pool_from(unit, it.find(&pool)?, by, source)?,
            None => it.world.add_pool(unit, it.find(&pool)?, by)?,
        }))
    }

    /// Replaces a stat's base.
    fn set_base(it, unit, stat: StringName, value: f64) -> StringName {
        Ok(outcome(it.world.set_base(unit, it.find(&stat)?, value)?))
    }

    /// Adds to a stat's base, for good.
    fn add_base(it, unit, stat: StringName, by: f64) -> StringName {
        Ok(outcome(it.world.add_base(unit, it.find(&stat)?, by)?))
    }

    /// Sets a link to the unit with this id, or clears it with 0.
    fn set_link(it, unit, link: StringName, to: i64) -> StringName {
        Ok(outcome(it.world.set_link(unit, it.find(&link)?, unit_if_any(to)?)?))
    }

    /// Replaces what a field holds.
    fn set_field(it, unit, field: StringName, value: Variant) -> StringName {
        Ok(outcome(it.world.set_field(unit, it.find(&field)?, it.value(&value)?)?))
    }

    /// Adds to a field that is a number or a duration, or appends to one that is a group or a list.
    fn add_field(it, unit, field: StringName, value: Variant) -> StringName {
        Ok(outcome(it.world.add_field(unit, it.find(&field)?, it.value(&value)?)?))
    }

    /// Takes members out of a field that is a group or a list.
    fn take_field(it, unit, field: StringName, value: Variant) -> StringName {
        Ok(outcome(it.world.take_field(unit, it.find(&field)?, it.value(&value)?)?))
    }

    /// Raises a cue. It changes nothing, but marks the moment in the events and in a capture.
    fn cue(it, unit, text: String, values: AnyDictionary) -> StringName {
        it.with_values(&values, |it, values| Ok(outcome(it.world.cue(unit, &text, values)?)))
    }
}
