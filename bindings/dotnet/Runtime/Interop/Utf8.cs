// This file turns the texts of the native library into strings.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Ledger.Interop
{
    internal static unsafe class Utf8
    {
        private const int MaxKept = 4096;

        // These are the strings that this thread has made lately, by a hash of their bytes.
        [ThreadStatic] private static Dictionary<ulong, (byte[] Bytes, string Text)>? kept;

        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        // Gives the same string as last time for a text that recurs, such as a cue or a name, so that it makes no
        // garbage.
        public static string Intern(byte* text)
        {
            if (text == null) return "";
            var (length, hash) = (0, 14695981039346656037UL);
            for (; text[length] != 0; length++) hash = unchecked((hash ^ text[length]) * 1099511628211UL);
            var bytes = new ReadOnlySpan<byte>(text, length);
            kept ??= new Dictionary<ulong, (byte[], string)>();
            if (kept.TryGetValue(hash, out var known) && bytes.SequenceEqual(known.Bytes)) return known.Text;
            if (kept.Count == MaxKept) kept.Clear();
            return (kept[hash] = (bytes.ToArray(), Read(text))).Item2;
        }
    }
}
