// This file defines what catalogs, worlds and snapshots share.
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>
    /// This is something in the native library. Dispose of it, or else the garbage collector will in its own time.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        private ulong handle;

        private protected NativeObject(ulong handle) => this.handle = handle;

        /// <summary>Frees it if it has not been disposed.</summary>
        ~NativeObject() => Free(handle);

        internal ulong Handle => handle != 0 ? handle : throw new ObjectDisposedException(GetType().Name);

        /// <summary>Frees it now. Doing so twice is harmless.</summary>
        public void Dispose()
        {
            if (handle != 0) Free(handle);
            handle = 0;
            GC.SuppressFinalize(this);
        }

        private protected abstract void Free(ulong handle);

        // Ends a call on this object, which must not be collected while the call runs.
        internal void Check(LedgerStatus status)
        {
            LedgerException.ThrowUnlessOk(status);
            GC.KeepAlive(this);
        }
    }

    /// <summary>A snapshot is a world's state at one moment, for rollback.</summary>
    public sealed class Snapshot : NativeObject
    {
        internal Snapshot(ulong handle) : base(handle) { }

        private protected override void Free(ulong handle) => Native.ledger_snapshot_free(handle);
    }
}
