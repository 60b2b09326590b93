//! These calls read a world. None changes it.

use anyhow::Result;
use godot::prelude::*;

use super::unit_calls;
use crate::catalog::subject;
use crate::records::{Entry, cooldown, id};
use crate::unit::LedgerUnit;
use crate::values::{self, unit_if_any};
use crate::world::LedgerWorld;

#[godot_api(secondary)]
impl LedgerWorld {
    /// Gives the ticks since the world began.
    #[func]
    fn get_now(&mut self) -> i64 {
        self.run_call(|it| Ok(it.world.now() as i64))
    }

    /// Gives the id of every unit, oldest first.
    #[func]
    fn get_units(&mut self) -> PackedInt64Array {
        self.run_call(|it| Ok(it.world.units().map(id).collect()))
    }

    /// Says whether a unit has been made and has not despawned.
    #[func]
    fn contains(&mut self, unit: i64) -> bool {
        self.run_call(|it| Ok(values::unit(unit).is_ok_and(|unit| it.world.contains(unit))))
    }

    /// Gives the node that stands for a unit, or null.
    #[func]
    fn get_unit_node(&self, unit: i64) -> Option<Gd<LedgerUnit>> {
        self.nodes.get(values::unit(unit).ok()?)
    }

    /// Gives every reading of the first unit, then of the second, and so on. A reading is a stat, a pool, `"max "` and a
    /// pool, or an effect for its stacks; or else `"x"`, `"y"`, `"z"`, `"facing"` or `"dead"`, in the rules' own measure.
    #[func]
    fn read_many(&mut self, ids: PackedInt64Array, readings: PackedStringArray) -> PackedFloat64Array {
        self.run_call(|it| {
            let readings = readings.as_slice().iter().map(|name| it.reading(&name.to_string()));
            let mut results = Vec::new();
            it.world.read_many(&values::units(&ids)?, &readings.collect::<Result<Vec<_>>>()?, &mut results)?;
            Ok(results.into())
        })
    }
}

unit_calls! {
    /// Gives what the unit was made from.
    fn get_archetype_name(it, unit) -> StringName {
        Ok(it.writer().name(it.world.archetype(unit)?))
    }

    /// Gives a stat's value, with its modifiers.
    fn get_stat(it, unit, stat: StringName) -> f64 {
        Ok(it.world.stat(unit, it.find(&stat)?)?)
    }

    /// Gives a stat's `value`, `base`, `modifiers`, `min` and `max`.
    fn get_stat_parts(it, unit, stat: StringName) -> VarDictionary {
        Ok(it.writer().stat_parts(it.world.stat_parts(unit, it.find(&stat)?)?))
    }

    /// Gives what a pool holds.
    fn get_pool(it, unit, pool: StringName) -> f64 {
        Ok(it.world.pool(unit, it.find(&pool)?)?)
    }

    /// Gives the most that a pool can hold now.
    fn get_pool_max(it, unit, pool: StringName) -> f64 {
        Ok(it.world.pool_max(unit, it.find(&pool)?)?)
    }

    /// Gives the id of the unit that a link leads to, or 0.
    fn get_link(it, unit, link: StringName) -> i64 {
        Ok(id(it.world.link(unit, it.find(&link)?)?))
    }

    /// Gives what a field holds.
    fn get_field(it, unit, field: StringName) -> Variant {
        Ok(it.writer().value(&it.world.field(unit, it.find(&field)?)?))
    }

    /// Gives where the unit stands.
    fn get_position(it, unit) -> Variant {
        Ok(it.space.vector(it.world.position(unit)?))
    }

    /// Gives how high the unit is, in the rules' own measure.
    fn get_height(it, unit) -> f64 {
        Ok(it.world.position(unit)?.z)
    }

    /// Gives the radius of the unit's body in the rules' own measure, or 0.
    fn get_radius(it, unit) -> f64 {
        Ok(it.world.radius(unit)?.unwrap_or(0.0))
    }

    /// Gives which way the unit faces, in degrees.
    fn get_facing(it, unit) -> f64 {
        Ok(it.world.facing(unit)?)
    }

    /// Gives the `from`, `to`, `height`, `ticks_left` and `ticks_gone` of its `move`. It is empty if there is none.
    fn get_motion(it, unit) -> VarDictionary {
        Ok(it.world.motion(unit)?.map(|motion| it.writer().motion(motion)).unwrap_or_default())
    }

    /// Says whether the unit is dead.
    fn is_dead(it, unit) -> bool {
        Ok(it.world.is_dead(unit)?)
    }

    /// Says whether the unit holds an effect that `pauses`.
    fn is_paused(it, unit) -> bool {
        Ok(it.world.is_paused(unit)?)
    }

    /// Says whether the unit's archetype or effects carry the tag, or one below it.
    fn has_tag(it, unit, tag: StringName) -> bool {
        Ok(it.world.has_tag(unit, it.find(&tag)?)?)
    }

    /// Gives the stacks of an effect on the unit, summed over its instances.
    fn get_stacks(it, unit, effect: StringName) -> i64 {
        Ok(it.world.stacks(unit, it.find(&effect)?)? as i64)
    }

    /// Gives the `effect`, `stacks`, `ticks_left`, `ticks_gone`, `source` and `innate` of each instance, oldest first.
    fn get_effects(it, unit) -> VarArray {
        Ok(it.world.effects(unit)?.map(|held| it.writer().held(held).entry()).collect())
    }

    /// Gives the `let` values by name of each of the unit's instances of an effect, oldest first.
    fn get_effect_values(it, unit, effect: StringName) -> VarArray {
        let instances = it.world.effect_values(unit, it.find(&effect)?)?;
        Ok(instances.iter().map(|values| it.writer().values(values).entry()).collect())
    }

    /// Gives the abilities that anything grants the unit, in catalog order.
    fn get_abilities(it, unit) -> PackedStringArray {
        Ok(it.world.abilities(unit)?.map(|ability| GString::from(&it.writer().name(ability))).collect())
    }

    /// Gives an ability's `costs`, `affordable`, `cooldown_ticks`, `targeting` and `range`.
    fn get_ability_info(it, unit, ability: StringName) -> VarDictionary {
        Ok(it.writer().ability_info(it.world.ability_info(unit, it.find(&ability)?)?))
    }

    /// Gives the `ability`, `ticks_left` and `ticks_gone` of its cast. It is empty if the unit is not busy.
    fn get_cast(it, unit) -> VarDictionary {
        Ok(it.world.cast(unit)?.map(|cast| it.writer().cast(cast)).unwrap_or_default())
    }

    /// Gives an ability's `charges`, `max_charges`, `ticks_left` and `ticks_gone`.
    fn get_cooldown(it, unit, ability: StringName) -> VarDictionary {
        Ok(cooldown(it.world.cooldown(unit, it.find(&ability)?)?))
    }

    /// Gives the `reason`, `text` and `blocked_by` for which `act_at` would be refused. It is empty if it would not be.
    fn why_not(it, unit, ability: StringName, aim: Variant) -> VarDictionary {
        let denial = it.with_aim(&aim, |it, aim| Ok(it.world.why_not(unit, it.find(&ability)?, aim)?))?;
        Ok(denial.map(|denial| it.writer().denial(denial)).unwrap_or_default())
    }

    /// Gives the `text`, `template` and `values` of an ability's, an effect's or an archetype's `says` line.
    fn says(it, unit, name: String, #[opt(default = 0)] target: i64) -> VarDictionary {
        let said = it.world.says(unit, subject(it.world.catalog(), &name)?, unit_if_any(target)?)?;
        Ok(it.writer().description(said.unwrap_or_default()))
    }

    /// Gives the ids on a side such as `"Enemies"`, nearest first. The options are `within`, `nearest`, `around` and `dead`.
    fn select(it, unit, side: String, options: AnyDictionary) -> PackedInt64Array {
        Ok(it.world.select(unit, it.selector(&side, &options)?)?.into_iter().map(id).collect())
    }
}
