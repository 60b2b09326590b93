// This file defines the values that cues, fields, effects and tables hold.
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A value is of any of the language's types. Its default is <c>none</c>.</summary>
    /// <remarks>A number may be given for a duration in ticks, a text for a name, and one member for a list.</remarks>
    public readonly struct Value
    {
        private readonly string? text;
        private readonly Value[]? members;
        private readonly int firstMember, memberCount;

        private Value(ValueKind kind, double number = 0, Unit unit = default, Point point = default,
            string? text = null, ArraySegment<Value> members = default)
        {
            (Kind, Number, Unit, Point, this.text) = (kind, number, unit, point, text);
            (this.members, firstMember, memberCount) = (members.Array, members.Offset, members.Count);
        }

        /// <summary>This says which of the other properties holds it.</summary>
        public ValueKind Kind { get; }
        /// <summary>This holds a number, or a duration in ticks.</summary>
        public double Number { get; }
        /// <summary>This holds a truth.</summary>
        public bool Truth => Kind == ValueKind.Truth && Number != 0;
        /// <summary>This holds a unit.</summary>
        public Unit Unit { get; }
        /// <summary>This holds a point.</summary>
        public Point Point { get; }
        /// <summary>This holds a text or a name.</summary>
        public string Text => text ?? "";
        /// <summary>This holds the members of a list or a group.</summary>
        public ReadOnlySpan<Value> Members => new ReadOnlySpan<Value>(members, firstMember, memberCount);

        /// <summary>Makes a number.</summary>
        public static implicit operator Value(double number) => new Value(ValueKind.Number, number);
        /// <summary>Makes a truth.</summary>
        public static implicit operator Value(bool truth) => new Value(ValueKind.Truth, truth ? 1 : 0);
        /// <summary>Makes a text, or a name.</summary>
        public static implicit operator Value(string? text) =>
            text == null ? default : new Value(ValueKind.Text, text: text);
        /// <summary>Makes a unit.</summary>
        public static implicit operator Value(Unit unit) =>
            unit.IsNone ? default : new Value(ValueKind.Unit, unit: unit);
        /// <summary>Makes a point.</summary>
        public static implicit operator Value(Point point) => new Value(ValueKind.Point, point: point);
        /// <summary>Makes a list or a group.</summary>
        public static Value List(params Value[] members) => new Value(ValueKind.List, members: members);

        // Reads a value. With no arena, a list gets an array of its own.
        internal static unsafe Value Read(LedgerValue* raw, Arena<Value>? arena = null)
        {
            var count = (int)raw->member_count;
            var members = count == 0 ? default : arena?.Take(count) ?? new ArraySegment<Value>(new Value[count]);
            for (var index = 0; index < count; index++) members[index] = Read(raw->members + index, arena);
            return new Value((ValueKind)raw->value_type, raw->number, new Unit(raw->unit), new Point(raw->point),
                Utf8.Intern(raw->text), members);
        }
    }

    /// <summary>This is a value with its name: after <c>with</c>, in an effect, or in a row.</summary>
    public readonly struct NamedValue
    {
        /// <summary>Names a value.</summary>
        public NamedValue(string name, Value value) => (Name, Value) = (name, value);

        /// <summary>This is what it is called.</summary>
        public string Name { get; }
        /// <summary>This is the value.</summary>
        public Value Value { get; }

        internal static unsafe NamedValue Read(LedgerValue* raw, Arena<Value>? arena = null) =>
            new NamedValue(Utf8.Intern(raw->label), Value.Read(raw, arena));

        internal static unsafe NamedValue[] ReadAll(LedgerValue* first, nuint count)
        {
            var values = new NamedValue[count];
            for (var index = 0; index < values.Length; index++) values[index] = Read(first + index);
            return values;
        }
    }
}
