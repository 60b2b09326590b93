// This file hands out pieces of an array that is used again and again.
using System;

namespace Ledger.Interop
{
    internal sealed class Arena<T>
    {
        private T[] items = Array.Empty<T>();
        private int used;

        public void Clear() => used = 0;

        // Gives room for some items. Earlier pieces keep the array that they are in, so nothing is copied.
        public ArraySegment<T> Take(int count)
        {
            if (count > items.Length - used) items = new T[2 * (used + count)];
            used += count;
            return new ArraySegment<T>(items, used - count, count);
        }
    }
}
