// This file lets read-only spans be read on every runtime.
using System;
using System.Runtime.InteropServices;

namespace Ledger.Interop
{
    internal static class Spans
    {
        // Gives the same items as a plain span, to be pinned or indexed. Outside Unity, Mono cannot do either to a
        // read-only span from a .NET Standard assembly: it finds no method with that signature.
        public static Span<T> Plain<T>(this ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);
    }
}
