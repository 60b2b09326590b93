// This file keeps the events of one drain in managed memory.
using System;
using System.Collections;
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>
    /// This lists the events of a world's last drain. A loop over it can read and command the world, and makes no
    /// garbage.
    /// </summary>
    public sealed unsafe class EventList : IReadOnlyList<WorldEvent>
    {
        private readonly Arena<Tag> tags = new Arena<Tag>();
        private readonly Arena<Part> parts = new Arena<Part>();
        private readonly Arena<NamedValue> values = new Arena<NamedValue>();
        private readonly Arena<Value> members = new Arena<Value>();

        // These are copies of the native events. Their pointers are only ever tested for null.
        internal LedgerEvent[] Raw = Array.Empty<LedgerEvent>();
        // These hold what those pointers led to, and are stale where a pointer is null.
        internal Details[] Extra = Array.Empty<Details>();
        // This counts the drains, so that an event can tell that it is from an earlier one.
        internal int Drain;

        internal EventList() { }

        /// <inheritdoc/>
        public int Count { get; private set; }

        /// <inheritdoc/>
        public WorldEvent this[int index] =>
            (uint)index < (uint)Count ? new WorldEvent(this, index,
                Drain) : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Starts a loop over the events.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<WorldEvent> IEnumerable<WorldEvent>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal void Fill(LedgerEvent* first, int count)
        {
            if (count > Raw.Length) (Raw, Extra) = (new LedgerEvent[2 * count], new Details[2 * count]);
            (Count, Drain) = (count, unchecked(Drain + 1));
            new ReadOnlySpan<LedgerEvent>(first, count).CopyTo(Raw);
            tags.Clear();
            parts.Clear();
            values.Clear();
            members.Clear();
            for (var index = 0; index < count; index++) ReadDetails(first + index, ref Extra[index]);
        }

        private void ReadDetails(LedgerEvent* raw, ref Details details)
        {
            if (raw->tags != null) details.Tags = ReadTags(raw->tags, raw->tag_count);
            if (raw->text != null) details.Text = Utf8.Intern(raw->text);
            if (raw->location != null) details.Location = new Location(raw->location);
            if (raw->held != null) details.Held = new HeldEffect(raw->held);
            if (raw->cast != null) details.Cast = new Cast(raw->cast);
            if (raw->cooldown != null) details.Cooldown = new Cooldown(raw->cooldown);
            if (raw->motion != null) details.Motion = new Motion(raw->motion);
            if (raw->parts != null) details.Parts = parts.Take((int)raw->part_count);
            for (var index = 0; index < (int)raw->part_count; index++)
            {
                var part = raw->parts + index;
                details.Parts[index] = new Part(part->amount, ReadTags(part->tags, part->tag_count));
            }
            if (raw->values != null) details.Values = values.Take((int)raw->value_count);
            for (var index = 0; index < (int)raw->value_count; index++)
                details.Values[index] = NamedValue.Read(raw->values + index, members);
        }

        private ArraySegment<Tag> ReadTags(ulong* first, nuint count)
        {
            var copy = tags.Take((int)count);
            new ReadOnlySpan<Tag>(first, (int)count).CopyTo(copy);
            return copy;
        }

        /// <summary>This is a loop over the events of one drain.</summary>
        public struct Enumerator : IEnumerator<WorldEvent>
        {
            private readonly EventList list;
            private readonly int drain, count;
            private int index;

            internal Enumerator(EventList list) =>
                (this.list, drain, count, index) = (list, list.Drain, list.Count, -1);

            /// <inheritdoc/>
            public WorldEvent Current => new WorldEvent(list, index, drain);

            object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < count;

            void IEnumerator.Reset() => index = -1;

            void IDisposable.Dispose() { }
        }

        internal struct Details
        {
            public ArraySegment<Tag> Tags;
            public ArraySegment<Part> Parts;
            public ArraySegment<NamedValue> Values;
            public string Text;
            public Location Location;
            public HeldEffect Held;
            public Cast Cast;
            public Cooldown Cooldown;
            public Motion Motion;
        }
    }
}
