// This file holds a world's life: making it, moving its time, and keeping its state.
using System;
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A world holds units, effects and time, under one catalog. Use it from one thread at a time.</summary>
    /// <remarks>The same catalog, seed and commands give the same world on every platform.</remarks>
    public sealed unsafe partial class World : NativeObject
    {
        private readonly EventList events = new EventList();

        /// <summary>Makes an empty world at tick 0, recording events.</summary>
        public World(Catalog catalog, ulong seed) : this(New(catalog, seed), catalog) { }

        private World(ulong handle, Catalog catalog) : base(handle) => Catalog = catalog;

        /// <summary>These are the rules that it runs.</summary>
        public Catalog Catalog { get; private set; }

        /// <summary>This counts the ticks since it began.</summary>
        public long Now
        {
            get
            {
                ulong tick;
                Check(Native.ledger_now(Handle, &tick));
                return (long)tick;
            }
        }

        /// <summary>Runs so many ticks. Those in which nothing is due cost nothing.</summary>
        public void Advance(long ticks) => Check(Native.ledger_advance(Handle, Count(ticks)));

        /// <summary>
        /// Takes what has happened since this was last called, in order. It gives the same list each time, filled
        /// afresh.
        /// </summary>
        public EventList DrainEvents()
        {
            LedgerEvent* first;
            nuint count;
            Check(Native.ledger_drain_events(Handle, &first, &count));
            events.Fill(first, (int)count);
            GC.KeepAlive(this);
            return events;
        }

        /// <summary>
        /// Turns the recording of events on or off. Nothing else changes, but a world runs faster without.
        /// </summary>
        public void SetRecording(bool on) => Check(Native.ledger_set_recording(Handle, on));

        /// <summary>
        /// Raises a reset for each unit, with the events that give all its state: for after a load, a restore or lost
        /// events.
        /// </summary>
        public void ResendState() => Check(Native.ledger_resend_state(Handle));

        /// <summary>
        /// Gives a hash of the state, to tell whether two worlds have drifted apart. Compare it within one release.
        /// </summary>
        public ulong Checksum()
        {
            ulong result;
            Check(Native.ledger_checksum(Handle, &result));
            return result;
        }

        /// <summary>Keeps the state as it is now.</summary>
        public Snapshot TakeSnapshot()
        {
            ulong result;
            Check(Native.ledger_snapshot(Handle, &result));
            return new Snapshot(result);
        }

        /// <summary>Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten.</summary>
        public void Restore(Snapshot snapshot)
        {
            Check(Native.ledger_restore(Handle, snapshot.Handle));
            GC.KeepAlive(snapshot);
        }

        /// <summary>
        /// Gives the state as bytes that every later release loads, under this catalog or an edited one.
        /// </summary>
        public byte[] Save()
        {
            byte* bytes;
            nuint count;
            Check(Native.ledger_save(Handle, &bytes, &count));
            return new ReadOnlySpan<byte>(bytes, (int)count).ToArray();
        }

        /// <summary>Makes a world from a save, and says what it lost if the catalog has been edited since.</summary>
        public static World Load(Catalog catalog, ReadOnlySpan<byte> save, out IReadOnlyList<Loss> losses)
        {
            var (handle, report) = (0UL, new LedgerLoadReport());
            fixed (byte* bytes = save.Plain()) catalog.Check(Native.ledger_world_load(catalog.Handle, bytes,
                (nuint)save.Length, &handle, &report));
            losses = Losses(report);
            return new World(handle, catalog);
        }

        /// <summary>
        /// Goes on under edited rules, and says what was lost. Units stay as they are; look names up again.
        /// </summary>
        public IReadOnlyList<Loss> Reload(Catalog catalog)
        {
            LedgerLoadReport report;
            Check(Native.ledger_reload(Handle, catalog.Handle, &report));
            Catalog = catalog;
            return Losses(report);
        }

        /// <summary>Gives a save that holds only these units, with their effects, values and cooldowns.</summary>
        public byte[] SaveUnits(ReadOnlySpan<Unit> units)
        {
            byte* bytes;
            nuint count;
            fixed (Unit* first = units.Plain())
                Check(Native.ledger_save_units(Handle, (uint*)first, (nuint)units.Length,
                    &bytes, &count));
            return new ReadOnlySpan<byte>(bytes, (int)count).ToArray();
        }

        /// <summary>
        /// Adds every unit of a save to this world. The result leads from each one's old handle to its new one.
        /// </summary>
        public IReadOnlyDictionary<Unit, Unit> LoadUnits(ReadOnlySpan<byte> save, out IReadOnlyList<Loss> losses)
        {
            LedgerLoadReport report;
            fixed (byte* bytes = save.Plain())
                Check(Native.ledger_load_units(Handle, bytes, (nuint)save.Length, &report));
            losses = Losses(report);
            var units = new Dictionary<Unit, Unit>();
            for (nuint index = 0; index < report.carried_count; index++)
                units[new Unit(report.carried[index].before)] = new Unit(report.carried[index].after);
            return units;
        }

        /// <summary>Keeps the commands of the last so many ticks, for a capture. 0 keeps none.</summary>
        public void SetCapture(long ticks) => Check(Native.ledger_set_capture(Handle, Count(ticks)));

        /// <summary>
        /// Gives what has been kept as the text of a <c>.play</c> file, to be saved beside the catalog's first file.
        /// </summary>
        public string CapturePlay()
        {
            byte* result;
            Check(Native.ledger_capture_play(Handle, &result));
            return Utf8.Read(result);
        }

        /// <summary>Gives a link that opens the capture, with the rules, in the playground at this address.</summary>
        public string CaptureLink(string playground)
        {
            using var scratch = new Scratch();
            byte* link;
            Check(Native.ledger_capture_link(Handle, scratch.Put(playground), &link));
            return Utf8.Read(link);
        }

        private protected override void Free(ulong handle) => Native.ledger_world_free(handle);

        private static ulong New(Catalog catalog, ulong seed)
        {
            ulong handle;
            catalog.Check(Native.ledger_world_new(catalog.Handle, seed, &handle));
            return handle;
        }

        private static ulong Count(long count) =>
            count >= 0 ? (ulong)count : throw new ArgumentOutOfRangeException(null, count,
                "A count cannot be negative.");

        private static Loss[] Losses(LedgerLoadReport report)
        {
            var losses = new Loss[report.loss_count];
            for (var index = 0; index < losses.Length; index++) losses[index] = new Loss(report.losses + index);
            return losses;
        }
    }
}
