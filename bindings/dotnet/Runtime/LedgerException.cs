// This file defines the package's errors.
using System;
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>
    /// This is thrown by a call that made no sense, and so did nothing. What the rules turn away is an outcome instead.
    /// </summary>
    public sealed class LedgerException : Exception
    {
        // Makes the exception for the call that has just failed on this thread.
        internal unsafe LedgerException(LedgerStatus status,
            Diagnostic[]? diagnostics = null) : base(Utf8.Read(Native.ledger_last_error()))
        {
            Status = (Status)status;
            Diagnostics = diagnostics ?? Array.Empty<Diagnostic>();
        }

        /// <summary>This says what went wrong.</summary>
        public Status Status { get; }
        /// <summary>For rules that do not compile, these are all their errors.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }

        internal static void ThrowUnlessOk(LedgerStatus status)
        {
            if (status != LedgerStatus.Ok) throw new LedgerException(status);
        }
    }

    /// <summary>This is a place in a catalog's files.</summary>
    public readonly struct Location
    {
        internal unsafe Location(LedgerLocation* raw)
        {
            Path = Utf8.Intern(raw->path);
            Line = (int)raw->line;
            Column = (int)raw->column;
        }

        /// <summary>This is the file.</summary>
        public string Path { get; }
        /// <summary>This is counted from 1.</summary>
        public int Line { get; }
        /// <summary>This is counted in characters, from 1.</summary>
        public int Column { get; }

        /// <inheritdoc/>
        public override string ToString() => $"{Path}:{Line}:{Column}";
    }

    /// <summary>A diagnostic is an error or a warning. Its wording is for people, and may change.</summary>
    public sealed class Diagnostic
    {
        internal unsafe Diagnostic(LedgerDiagnostic* raw)
        {
            var hints = new string[raw->hint_count];
            for (var index = 0; index < hints.Length; index++) hints[index] = Utf8.Read(raw->hints[index]);
            (Location, Message, Hints) = (new Location(&raw->location), Utf8.Read(raw->message), hints);
        }

        /// <summary>This is where it is.</summary>
        public Location Location { get; }
        /// <summary>This says what is wrong.</summary>
        public string Message { get; }
        /// <summary>These say how it might be mended.</summary>
        public IReadOnlyList<string> Hints { get; }

        /// <inheritdoc/>
        public override string ToString() => $"{Location}: {Message}";
    }
}
