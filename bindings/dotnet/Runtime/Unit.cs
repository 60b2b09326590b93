// This file defines a unit.
using System;

namespace Ledger
{
    /// <summary>
    /// A unit is plain data that survives a save, a restore and a reload. Its default stands for none.
    /// </summary>
    public readonly struct Unit : IEquatable<Unit>
    {
        /// <summary>Makes the handle with this number.</summary>
        public Unit(uint number) => Number = number;

        /// <summary>
        /// Gives its number, for a save or a network message. Units are numbered from 1 as they are made.
        /// </summary>
        public uint Number { get; }
        /// <summary>Says whether this is the default.</summary>
        public bool IsNone => Number == 0;

        /// <summary>Says whether two handles stand for the same unit.</summary>
        public static bool operator ==(Unit left, Unit right) => left.Number == right.Number;
        /// <summary>Says whether two handles stand for different units.</summary>
        public static bool operator !=(Unit left, Unit right) => left.Number != right.Number;
        /// <inheritdoc/>
        public bool Equals(Unit other) => this == other;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Unit unit && this == unit;
        /// <inheritdoc/>
        public override int GetHashCode() => (int)Number;
        /// <inheritdoc/>
        public override string ToString() => IsNone ? "none" : $"#{Number}";
    }
}
