// This file holds a world's commands. Each is the action of that name in a play.
using System;
using System.Runtime.InteropServices;
using Ledger.Interop;

namespace Ledger
{
    public sealed unsafe partial class World
    {
        /// <summary>Makes a unit. Where it stands is also its home.</summary>
        public Unit Make(Archetype archetype, Point at = default, ReadOnlySpan<Setting> with = default,
            double facing = 0)
        {
            using var scratch = new Scratch();
            var raw = new LedgerNewUnit { archetype = archetype.Raw, position = at.Raw, facing = facing };
            raw.settings = scratch.Take<LedgerSetting>(with.Length);
            foreach (ref readonly var setting in with.Plain())
            {
                raw.settings[raw.setting_count++] = new LedgerSetting { name = setting.Name,
                    value = scratch.Put(setting.Value) };
            }
            uint unit;
            Check(Native.ledger_make(Handle, &raw, &unit));
            return new Unit(unit);
        }

        /// <summary>Interrupts a unit's ability, removes its effects, and takes it out of the world.</summary>
        public Outcome Despawn(Unit unit)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_despawn(Handle, unit.Number, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Uses an ability.</summary>
        public Outcome Act(Unit unit, Ability ability, Aim aim = default)
        {
            var (one, point) = (new Unit(), new Point());
            LedgerOutcome outcome;
            fixed (Unit* several = aim.Units.Plain())
            {
                var raw = aim.Raw(&one, several, &point);
                Check(Native.ledger_act(Handle, unit.Number, ability.Raw, &raw, &outcome));
            }
            return (Outcome)outcome;
        }

        /// <summary>
        /// Runs an ability's body with nothing paid, and no test but that the unit is alive and free.
        /// </summary>
        public Outcome Trigger(Unit unit, Ability ability, Aim aim = default)
        {
            var (one, point) = (new Unit(), new Point());
            LedgerOutcome outcome;
            fixed (Unit* several = aim.Units.Plain())
            {
                var raw = aim.Raw(&one, several, &point);
                Check(Native.ledger_trigger(Handle, unit.Number, ability.Raw, &raw, &outcome));
            }
            return (Outcome)outcome;
        }

        /// <summary>Ends the ability that a unit is in the middle of.</summary>
        public Outcome Interrupt(Unit unit)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_interrupt(Handle, unit.Number, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Brings an ability's charges back so many ticks sooner, or else all at once.</summary>
        public Outcome Recharge(Unit unit, Ability ability, long? ticks = null)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_recharge(Handle, unit.Number, ability.Raw, TicksIfAny(ticks), &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Does the same for every ability with a tag.</summary>
        public Outcome Recharge(Unit unit, Tag tag, long? ticks = null)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_recharge(Handle, unit.Number, tag.Raw, TicksIfAny(ticks), &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Deals damage.</summary>
        public Outcome Deal(Unit to, double amount, Unit source = default, ReadOnlySpan<Tag> tags = default)
        {
            LedgerOutcome outcome;
            fixed (Tag* first = tags.Plain())
            {
                Check(Native.ledger_deal(Handle, to.Number, amount, source.Number, (ulong*)first, (nuint)tags.Length,
                    &outcome));
            }
            return (Outcome)outcome;
        }

        /// <summary>
        /// Deals damage in one or more parts, as one hit. Every part has <c>tags</c> besides its own.
        /// </summary>
        public Outcome Deal(Unit to, ReadOnlySpan<Part> parts, Unit source = default, ReadOnlySpan<Tag> tags = default)
        {
            using var scratch = new Scratch();
            var raw = scratch.Take<LedgerPart>(parts.Length);
            for (var index = 0; index < parts.Length; index++)
            {
                var own = parts.Plain()[index].Tags;
                var copy = (ulong*)scratch.Put(MemoryMarshal.AsBytes(own));
                raw[index] = new LedgerPart { amount = parts.Plain()[index].Amount, tags = copy,
                    tag_count = (nuint)own.Length };
            }
            LedgerOutcome outcome;
            fixed (Tag* first = tags.Plain())
            {
                Check(Native.ledger_deal_parts(Handle, to.Number, raw, (nuint)parts.Length, source.Number,
                    (ulong*)first, (nuint)tags.Length, &outcome));
            }
            return (Outcome)outcome;
        }

        /// <summary>Heals.</summary>
        public Outcome Heal(Unit to, double amount, Unit source = default, ReadOnlySpan<Tag> tags = default)
        {
            LedgerOutcome outcome;
            fixed (Tag* first = tags.Plain())
            {
                Check(Native.ledger_heal(Handle, to.Number, amount, source.Number, (ulong*)first, (nuint)tags.Length,
                    &outcome));
            }
            return (Outcome)outcome;
        }

        /// <summary>Raises an event of the game's own, with some of the values that it declares.</summary>
        public Outcome Raise(Unit on, GameEvent raised, double amount = 0, Unit source = default,
            ReadOnlySpan<Tag> tags = default, ReadOnlySpan<NamedValue> values = default)
        {
            using var scratch = new Scratch();
            LedgerOutcome outcome;
            fixed (Tag* first = tags.Plain())
            {
                Check(Native.ledger_raise(Handle, on.Number, raised.Raw, amount, source.Number, (ulong*)first,
                    (nuint)tags.Length, scratch.Put(values), (nuint)values.Length, &outcome));
            }
            return (Outcome)outcome;
        }

        /// <summary>Brings a dead unit back with this much in its damage pool.</summary>
        public Outcome Revive(Unit unit, double health)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_revive(Handle, unit.Number, health, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>
        /// Applies an effect. <c>ticks</c> replaces its <c>lasts</c>, and <c>values</c> replace its <c>let</c> values.
        /// </summary>
        public Outcome Apply(Unit to, Effect effect, Unit source = default, int stacks = 1, long? ticks = null,
            ReadOnlySpan<NamedValue> values = default)
        {
            using var scratch = new Scratch();
            LedgerOutcome outcome;
            Check(Native.ledger_apply(Handle, to.Number, effect.Raw, (uint)Count(stacks), source.Number,
                TicksIfAny(ticks), scratch.Put(values), (nuint)values.Length, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Removes every instance of an effect.</summary>
        public Outcome Remove(Unit from, Effect effect)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_remove(Handle, from.Number, effect.Raw, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Removes every instance of every effect with a tag.</summary>
        public Outcome Remove(Unit from, Tag tag)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_remove(Handle, from.Number, tag.Raw, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Removes so many stacks of an effect, from its oldest instance first.</summary>
        public Outcome RemoveStacks(Unit from, Effect effect, int stacks)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_remove_stacks(Handle, from.Number, effect.Raw, (uint)Count(stacks), &outcome));
            return (Outcome)outcome;
        }

        /// <summary>
        /// Adds to the time left of each timed instance of an effect. A negative takes away, leaving at least a tick.
        /// </summary>
        public Outcome Extend(Unit unit, Effect effect, long ticks)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_extend(Handle, unit.Number, effect.Raw, ticks, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Puts a unit somewhere at once. It ends any motion, and meets nothing.</summary>
        public Outcome Place(Unit unit, Point at)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_place(Handle, unit.Number, at.X, at.Y, at.Z, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>
        /// Places each unit at its point, in order, in one call. If one fails, those before it stay placed.
        /// </summary>
        public void PlaceMany(ReadOnlySpan<Unit> units, ReadOnlySpan<Point> places)
        {
            if (units.Length != places.Length) throw new ArgumentException("There must be one for each unit.",
                nameof(places));
            fixed (Unit* firstUnit = units.Plain())
            fixed (Point* firstPlace = places.Plain())
            {
                Check(Native.ledger_place_many(Handle, (uint*)firstUnit, (LedgerPoint*)firstPlace,
                    (nuint)units.Length));
            }
        }

        /// <summary>Starts a <c>move</c>, in a straight line or in an arc of this height.</summary>
        public Outcome MoveTo(Unit unit, Point to, long ticks, double height = 0)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_move_to(Handle, unit.Number, to.X, to.Y, to.Z, Count(ticks), height, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Ends a unit's motion where it stands.</summary>
        public Outcome Halt(Unit unit)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_halt(Handle, unit.Number, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Turns a unit toward a point.</summary>
        public Outcome Face(Unit unit, Point toward)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_face(Handle, unit.Number, toward.X, toward.Y, toward.Z, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Has a unit face this way, in degrees from the <c>x</c> axis toward the <c>y</c> axis.</summary>
        public Outcome SetFacing(Unit unit, double degrees)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_set_facing(Handle, unit.Number, degrees, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Turns a unit by so many degrees.</summary>
        public Outcome AddFacing(Unit unit, double degrees)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_add_facing(Handle, unit.Number, degrees, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Sets a pool within its bounds. No <c>before</c> rule sees it.</summary>
        public Outcome SetPool(Unit unit, Pool pool, double value, Unit source = default)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_set_pool(Handle, unit.Number, pool.Raw, value, source.Number, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Adds to a pool in the same way, or takes from it with a negative.</summary>
        public Outcome AddPool(Unit unit, Pool pool, double by, Unit source = default)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_add_pool(Handle, unit.Number, pool.Raw, by, source.Number, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Replaces a stat's base.</summary>
        public Outcome SetBase(Unit unit, Stat stat, double value)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_set_base(Handle, unit.Number, stat.Raw, value, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Adds to a stat's base, for good.</summary>
        public Outcome AddBase(Unit unit, Stat stat, double by)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_add_base(Handle, unit.Number, stat.Raw, by, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Sets a link, or clears it with the default unit.</summary>
        public Outcome SetLink(Unit unit, Link link, Unit to)
        {
            LedgerOutcome outcome;
            Check(Native.ledger_set_link(Handle, unit.Number, link.Raw, to.Number, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Replaces what a field holds.</summary>
        public Outcome SetField(Unit unit, Field field, Value value)
        {
            using var scratch = new Scratch();
            var raw = scratch.Put(value);
            LedgerOutcome outcome;
            Check(Native.ledger_set_field(Handle, unit.Number, field.Raw, &raw, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>
        /// Adds to a field that is a number or a duration, or appends to one that is a group or a list.
        /// </summary>
        public Outcome AddField(Unit unit, Field field, Value value)
        {
            using var scratch = new Scratch();
            var raw = scratch.Put(value);
            LedgerOutcome outcome;
            Check(Native.ledger_add_field(Handle, unit.Number, field.Raw, &raw, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Takes members out of a field that is a group or a list.</summary>
        public Outcome TakeField(Unit unit, Field field, Value value)
        {
            using var scratch = new Scratch();
            var raw = scratch.Put(value);
            LedgerOutcome outcome;
            Check(Native.ledger_take_field(Handle, unit.Number, field.Raw, &raw, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Raises a cue. It changes nothing, but marks the moment in the events and in a capture.</summary>
        public Outcome Cue(Unit on, string text, ReadOnlySpan<NamedValue> values = default)
        {
            using var scratch = new Scratch();
            LedgerOutcome outcome;
            Check(Native.ledger_cue(Handle, on.Number, scratch.Put(text), scratch.Put(values), (nuint)values.Length,
                &outcome));
            return (Outcome)outcome;
        }

        /// <summary>
        /// Runs an action, as <c>do</c> does. Arguments at the end that have defaults may be left out.
        /// </summary>
        public Outcome RunAction(GameAction action, ReadOnlySpan<Value> values = default)
        {
            using var scratch = new Scratch();
            LedgerOutcome outcome;
            Check(Native.ledger_run_action(Handle, action.Raw, scratch.Put(values), (nuint)values.Length, &outcome));
            return (Outcome)outcome;
        }

        /// <summary>Starts every random stream again from this seed.</summary>
        public void Reseed(ulong seed) => Check(Native.ledger_reseed(Handle, seed));

        /// <summary>Rigs the next random draw that is not rigged yet. It is at least 0 and below 1.</summary>
        public void RigRoll(double draw) => Check(Native.ledger_rig_roll(Handle, draw));

        private static long TicksIfAny(long? ticks) => ticks.HasValue ? (long)Count(ticks.Value) : -1;
    }
}
