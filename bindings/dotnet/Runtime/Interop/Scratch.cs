// This file writes the arguments that a call passes by pointer.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ledger.Interop
{
    // A scratch holds native memory until it is disposed, so arguments of any size make no garbage.
    internal unsafe ref struct Scratch
    {
        private const int HeaderBytes = 8;

        // This is the newest block. Each starts with the address of the one before it.
        private IntPtr newest;

        public T* Take<T>(int count) where T : unmanaged
        {
            if (count == 0) return null;
            var block = Marshal.AllocHGlobal(checked(HeaderBytes + count * sizeof(T)));
            *(IntPtr*)block = newest;
            newest = block;
            return (T*)(block + HeaderBytes);
        }

        public byte* Put(ReadOnlySpan<byte> bytes)
        {
            var copy = Take<byte>(bytes.Length);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            return copy;
        }

        public byte* Put(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            // A zero would end the text early.
            text = text.Replace('\0', '\ufffd');
            var length = Encoding.UTF8.GetByteCount(text);
            var bytes = Take<byte>(length + 1);
            Encoding.UTF8.GetBytes(text, new Span<byte>(bytes, length));
            bytes[length] = 0;
            return bytes;
        }

        public LedgerValue Put(in Value value) => new LedgerValue
        {
            value_type = (uint)value.Kind,
            unit = value.Unit.Number,
            number = value.Number,
            point = value.Point.Raw,
            text = value.Kind == ValueKind.Text || value.Kind == ValueKind.Name ? Put(value.Text) : null,
            members = Put(value.Members),
            member_count = (nuint)value.Members.Length,
        };

        public LedgerValue* Put(ReadOnlySpan<Value> values)
        {
            var copy = Take<LedgerValue>(values.Length);
            for (var index = 0; index < values.Length; index++) copy[index] = Put(values.Plain()[index]);
            return copy;
        }

        public LedgerValue* Put(ReadOnlySpan<NamedValue> values)
        {
            var copy = Take<LedgerValue>(values.Length);
            for (var index = 0; index < values.Length; index++)
            {
                copy[index] = Put(values.Plain()[index].Value);
                copy[index].label = Put(values.Plain()[index].Name);
            }
            return copy;
        }

        public void Dispose()
        {
            while (newest != IntPtr.Zero)
            {
                var block = newest;
                newest = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }
    }
}
