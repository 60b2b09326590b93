// This file defines the arguments that have several forms.
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>An aim is what an ability is used at: a unit, several, or a point. Its default is no target.</summary>
    public readonly ref struct Aim
    {
        internal readonly Unit Unit;
        internal readonly ReadOnlySpan<Unit> Units;
        internal readonly Point? Point;

        private Aim(Unit unit, ReadOnlySpan<Unit> units, Point? point)
        {
            Unit = unit;
            Units = units;
            Point = point;
        }

        /// <summary>Aims at a unit or, for an ability with <c>target point</c>, at where it stands now.</summary>
        public static implicit operator Aim(Unit unit) => new Aim(unit, default, null);
        /// <summary>Aims at several units.</summary>
        public static implicit operator Aim(ReadOnlySpan<Unit> units) => new Aim(default, units, null);
        /// <summary>Aims at several units.</summary>
        public static implicit operator Aim(Span<Unit> units) => new Aim(default, units, null);
        /// <summary>Aims at several units.</summary>
        public static implicit operator Aim(Unit[] units) => new Aim(default, units, null);
        /// <summary>Aims at a point.</summary>
        public static implicit operator Aim(Point point) => new Aim(default, default, point);

        // Gives the native form, from where the caller has pinned its parts.
        internal unsafe LedgerAim Raw(Unit* unit, Unit* units, Point* point)
        {
            (*unit, *point) = (Unit, Point.GetValueOrDefault());
            return new LedgerAim
            {
                units = (uint*)(Unit.IsNone ? units : unit),
                unit_count = (nuint)(Unit.IsNone ? Units.Length : 1),
                point = Point.HasValue ? (LedgerPoint*)point : null,
            };
        }
    }

    /// <summary>A setting is one <c>NAME = VALUE</c> after a <c>make</c>'s <c>with</c>.</summary>
    public readonly struct Setting
    {
        internal readonly ulong Name;
        internal readonly Value Value;

        /// <summary>Sets a link.</summary>
        public Setting(Link link, Unit to) => (Name, Value) = (link.Raw, to);
        /// <summary>Replaces a stat's base.</summary>
        public Setting(Stat stat, double value) => (Name, Value) = (stat.Raw, value);
        /// <summary>Gives a pool its opening balance.</summary>
        public Setting(Pool pool, double value) => (Name, Value) = (pool.Raw, value);
        /// <summary>Gives a field its opening value.</summary>
        public Setting(Field field, Value value) => (Name, Value) = (field.Raw, value);
    }

    /// <summary>A part is the share of a hit that has tags of its own.</summary>
    public readonly struct Part
    {
        private readonly ArraySegment<Tag> tags;

        /// <summary>Makes a part to deal.</summary>
        public Part(double amount, params Tag[] tags) : this(amount, new ArraySegment<Tag>(tags)) { }

        internal Part(double amount, ArraySegment<Tag> tags) => (Amount, this.tags) = (amount, tags);

        /// <summary>This is its share of the hit.</summary>
        public double Amount { get; }
        /// <summary>These are its tags.</summary>
        public ReadOnlySpan<Tag> Tags => tags;
    }

    /// <summary>
    /// A subject is an ability, an effect or an archetype: what has tags, and may have a <c>says</c> line.
    /// </summary>
    public readonly struct Subject
    {
        internal readonly ulong Raw;

        private Subject(ulong raw) => Raw = raw;

        /// <summary>Stands for an ability.</summary>
        public static implicit operator Subject(Ability ability) => new Subject(ability.Raw);
        /// <summary>Stands for an effect.</summary>
        public static implicit operator Subject(Effect effect) => new Subject(effect.Raw);
        /// <summary>Stands for an archetype.</summary>
        public static implicit operator Subject(Archetype archetype) => new Subject(archetype.Raw);
    }

    /// <summary>A reading is one number that every unit has.</summary>
    public readonly struct Reading
    {
        internal readonly LedgerReading Raw;

        private Reading(LedgerReadingKind kind, ulong name = 0) =>
            Raw = new LedgerReading { kind = (uint)kind, name = name };

        /// <summary>Reads the first part of the position.</summary>
        public static Reading X => new Reading(LedgerReadingKind.X);
        /// <summary>Reads the second.</summary>
        public static Reading Y => new Reading(LedgerReadingKind.Y);
        /// <summary>Reads the height.</summary>
        public static Reading Z => new Reading(LedgerReadingKind.Z);
        /// <summary>Reads the facing, in degrees.</summary>
        public static Reading Facing => new Reading(LedgerReadingKind.Facing);
        /// <summary>Reads 1 for the dead, and otherwise 0.</summary>
        public static Reading Dead => new Reading(LedgerReadingKind.Dead);
        /// <summary>Reads the most that a pool can hold.</summary>
        public static Reading Max(Pool pool) => new Reading(LedgerReadingKind.PoolMax, pool.Raw);
        /// <summary>Reads a stat.</summary>
        public static implicit operator Reading(Stat stat) => new Reading(LedgerReadingKind.Stat, stat.Raw);
        /// <summary>Reads what a pool holds.</summary>
        public static implicit operator Reading(Pool pool) => new Reading(LedgerReadingKind.Pool, pool.Raw);
        /// <summary>Reads the stacks of an effect.</summary>
        public static implicit operator Reading(Effect effect) => new Reading(LedgerReadingKind.Stacks, effect.Raw);
    }
}
