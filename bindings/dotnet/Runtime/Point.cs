// This file defines a point.
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A point is a place in space.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        internal readonly LedgerPoint Raw;

        /// <summary>Makes a point. <c>z</c> is height.</summary>
        public Point(double x, double y, double z = 0) => Raw = new LedgerPoint { x = x, y = y, z = z };

        internal Point(LedgerPoint raw) => Raw = raw;

        /// <summary>This is along the ground.</summary>
        public double X => Raw.x;
        /// <summary>This is along the ground too.</summary>
        public double Y => Raw.y;
        /// <summary>This is height.</summary>
        public double Z => Raw.z;

        /// <summary>Says whether two points are the same.</summary>
        public static bool operator ==(Point left, Point right) => left.Equals(right);
        /// <summary>Says whether two points differ.</summary>
        public static bool operator !=(Point left, Point right) => !left.Equals(right);
        /// <inheritdoc/>
        public bool Equals(Point other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Point point && Equals(point);
        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);
        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"point({X}, {Y}, {Z})");
    }
}
