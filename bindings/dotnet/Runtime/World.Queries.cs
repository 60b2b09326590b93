// This file reads a world. Nothing in it changes one.
using System;
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    public sealed unsafe partial class World
    {
        /// <summary>Fills a list with every unit, oldest first.</summary>
        public void GetUnits(List<Unit> units)
        {
            uint* first;
            nuint count;
            Check(Native.ledger_units(Handle, &first, &count));
            units.Clear();
            for (nuint index = 0; index < count; index++) units.Add(new Unit(first[index]));
        }

        /// <summary>Fills a list with the units that a selector picks for this one, nearest first.</summary>
        public void Select(Unit unit, Side side, List<Unit> picked, double within = double.PositiveInfinity,
            int? nearest = null, bool dead = false, Point? around = null)
        {
            var centre = around.GetValueOrDefault().Raw;
            var selector = new LedgerSelector { side = (uint)side, within = within, dead = dead,
                centre = around.HasValue ? &centre : null };
            selector.nearest = nearest.HasValue ? (uint)Count(nearest.Value) : uint.MaxValue;
            uint* first;
            nuint count;
            Check(Native.ledger_select(Handle, unit.Number, &selector, &first, &count));
            picked.Clear();
            for (nuint index = 0; index < count; index++) picked.Add(new Unit(first[index]));
        }

        /// <summary>Says whether the unit has been made and has not despawned.</summary>
        public bool Contains(Unit unit)
        {
            bool result;
            Check(Native.ledger_contains(Handle, unit.Number, &result));
            return result;
        }

        /// <summary>Gives what the unit was made from.</summary>
        public Archetype GetArchetype(Unit unit)
        {
            ulong result;
            Check(Native.ledger_archetype(Handle, unit.Number, &result));
            return new Archetype(result);
        }

        /// <summary>Gives a stat's value, with its modifiers.</summary>
        public double GetStat(Unit unit, Stat stat)
        {
            double result;
            Check(Native.ledger_stat(Handle, unit.Number, stat.Raw, &result));
            return result;
        }

        /// <summary>Gives a stat's base and limits, and fills a list with its modifiers.</summary>
        public StatParts GetStatParts(Unit unit, Stat stat, List<Modifier>? modifiers = null)
        {
            LedgerStatParts result;
            Check(Native.ledger_stat_parts(Handle, unit.Number, stat.Raw, &result));
            modifiers?.Clear();
            for (nuint index = 0; index < result.modifier_count; index++)
                modifiers?.Add(new Modifier(result.modifiers + index));
            return new StatParts(&result);
        }

        /// <summary>Gives what a pool holds.</summary>
        public double GetPool(Unit unit, Pool pool)
        {
            double result;
            Check(Native.ledger_pool(Handle, unit.Number, pool.Raw, &result));
            return result;
        }

        /// <summary>Gives the most that a pool can hold now.</summary>
        public double GetPoolMax(Unit unit, Pool pool)
        {
            double result;
            Check(Native.ledger_pool_max(Handle, unit.Number, pool.Raw, &result));
            return result;
        }

        /// <summary>Gives the unit that a link leads to, or the default unit.</summary>
        public Unit GetLink(Unit unit, Link link)
        {
            uint result;
            Check(Native.ledger_link(Handle, unit.Number, link.Raw, &result));
            return new Unit(result);
        }

        /// <summary>Gives what a field holds. A list is a new array.</summary>
        public Value GetField(Unit unit, Field field)
        {
            LedgerValue result;
            Check(Native.ledger_field(Handle, unit.Number, field.Raw, &result));
            return Value.Read(&result);
        }

        /// <summary>Gives where the unit stands.</summary>
        public Point GetPosition(Unit unit)
        {
            LedgerPoint result;
            Check(Native.ledger_position(Handle, unit.Number, &result));
            return new Point(result);
        }

        /// <summary>Gives the radius of the unit's body, if it has one.</summary>
        public double? GetRadius(Unit unit)
        {
            double result;
            Check(Native.ledger_radius(Handle, unit.Number, &result));
            return result < 0 ? null : result;
        }

        /// <summary>
        /// Gives which way the unit faces, in degrees from the <c>x</c> axis toward the <c>y</c> axis.
        /// </summary>
        public double GetFacing(Unit unit)
        {
            double result;
            Check(Native.ledger_facing(Handle, unit.Number, &result));
            return result;
        }

        /// <summary>Gives the <c>move</c> that the unit is making, if any.</summary>
        public Motion? GetMotion(Unit unit)
        {
            LedgerMotion result;
            Check(Native.ledger_motion(Handle, unit.Number, &result));
            return result.ticks_left == 0 ? null : new Motion(&result);
        }

        /// <summary>Says whether the unit is dead.</summary>
        public bool IsDead(Unit unit)
        {
            bool result;
            Check(Native.ledger_is_dead(Handle, unit.Number, &result));
            return result;
        }

        /// <summary>Says whether the unit holds an effect that <c>pauses</c>.</summary>
        public bool IsPaused(Unit unit)
        {
            bool result;
            Check(Native.ledger_is_paused(Handle, unit.Number, &result));
            return result;
        }

        /// <summary>Says whether the unit's archetype or effects carry the tag, or one below it.</summary>
        public bool HasTag(Unit unit, Tag tag)
        {
            bool result;
            Check(Native.ledger_has_tag(Handle, unit.Number, tag.Raw, &result));
            return result;
        }

        /// <summary>Gives the stacks of an effect on the unit, summed over its instances.</summary>
        public long GetStacks(Unit unit, Effect effect)
        {
            ulong result;
            Check(Native.ledger_stacks(Handle, unit.Number, effect.Raw, &result));
            return (long)result;
        }

        /// <summary>Fills a list with the unit's effect instances, oldest first.</summary>
        public void GetEffects(Unit unit, List<HeldEffect> effects)
        {
            LedgerHeldEffect* first;
            nuint count;
            Check(Native.ledger_effects(Handle, unit.Number, &first, &count));
            effects.Clear();
            for (nuint index = 0; index < count; index++) effects.Add(new HeldEffect(first + index));
        }

        /// <summary>
        /// Fills a list with a new array of <c>let</c> values for each of the unit's instances of an effect, oldest
        /// first.
        /// </summary>
        public void GetEffectValues(Unit unit, Effect effect, List<NamedValue[]> instances)
        {
            LedgerValue* first;
            nuint count;
            Check(Native.ledger_effect_values(Handle, unit.Number, effect.Raw, &first, &count));
            instances.Clear();
            for (nuint index = 0; index < count; index++) instances.Add(NamedValue.ReadAll(first[index].members,
                first[index].member_count));
        }

        /// <summary>Fills a list with the abilities that anything grants the unit, in catalog order.</summary>
        public void GetAbilities(Unit unit, List<Ability> abilities)
        {
            ulong* first;
            nuint count;
            Check(Native.ledger_abilities(Handle, unit.Number, &first, &count));
            abilities.Clear();
            for (nuint index = 0; index < count; index++) abilities.Add(new Ability(first[index]));
        }

        /// <summary>Gives an ability's cooldown, targeting and range, and fills a list with its costs.</summary>
        public AbilityInfo GetAbilityInfo(Unit unit, Ability ability, List<(Pool Pool, double Amount)>? costs = null)
        {
            LedgerAbilityInfo result;
            Check(Native.ledger_ability_info(Handle, unit.Number, ability.Raw, &result));
            costs?.Clear();
            for (nuint index = 0; index < result.cost_count; index++) costs?.Add((new Pool(result.costs[index].pool),
                result.costs[index].amount));
            return new AbilityInfo(&result);
        }

        /// <summary>Gives how far the unit is through its ability, if it is busy.</summary>
        public Cast? GetCast(Unit unit)
        {
            LedgerCast result;
            Check(Native.ledger_cast(Handle, unit.Number, &result));
            return result.ability == 0 ? null : new Cast(&result);
        }

        /// <summary>Gives an ability's charges, and the time until the next returns.</summary>
        public Cooldown GetCooldown(Unit unit, Ability ability)
        {
            LedgerCooldown result;
            Check(Native.ledger_cooldown(Handle, unit.Number, ability.Raw, &result));
            return new Cooldown(&result);
        }

        /// <summary>
        /// Gives why <c>Act</c> would be refused, or null. A <c>before</c> rule may still prevent what this allows.
        /// </summary>
        public Denial? WhyNot(Unit unit, Ability ability, Aim aim = default)
        {
            var (one, point) = (new Unit(), new Point());
            LedgerDenial result;
            fixed (Unit* several = aim.Units.Plain())
            {
                var raw = aim.Raw(&one, several, &point);
                Check(Native.ledger_why_not(Handle, unit.Number, ability.Raw, &raw, &result));
            }
            return result.reason == LedgerOutcome.Done ? null : new Denial(&result);
        }

        /// <summary>
        /// Gives the <c>says</c> line of an ability, an effect or an archetype, if it has one, with this unit's
        /// numbers.
        /// </summary>
        public Description? Says(Unit unit, Subject subject, Unit target = default)
        {
            LedgerDescription result;
            Check(Native.ledger_says(Handle, unit.Number, subject.Raw, target.Number, &result));
            return result.text == null ? null : new Description(&result);
        }

        /// <summary>
        /// Writes every reading of the first unit, then every reading of the second, and so on, in one call.
        /// </summary>
        public void ReadMany(ReadOnlySpan<Unit> units, ReadOnlySpan<Reading> readings, Span<double> values)
        {
            if (values.Length < (long)units.Length * readings.Length)
                throw new ArgumentException("There is too little room.", nameof(values));
            fixed (Unit* firstUnit = units.Plain())
            fixed (Reading* firstReading = readings.Plain())
            fixed (double* firstValue = values)
            {
                Check(Native.ledger_read_many(Handle, (uint*)firstUnit, (nuint)units.Length,
                    (LedgerReading*)firstReading, (nuint)readings.Length, firstValue));
            }
        }
    }
}
