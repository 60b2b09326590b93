// This file compiles rules, and looks up the names in them.
using System;
using System.Collections.Generic;
using System.IO;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>
    /// A catalog is compiled rules, which any number of worlds and threads can share. Its worlds outlive it.
    /// </summary>
    public sealed unsafe class Catalog : NativeObject
    {
        private Catalog(ulong handle, Diagnostic[] warnings) : base(handle)
        {
            uint rate;
            Check(Native.ledger_catalog_rate(handle, &rate));
            (Rate, Warnings) = ((int)rate, warnings);
        }

        /// <summary>This is the number of ticks in a second.</summary>
        public int Rate { get; }
        /// <summary>These are what compiles, but is likely a mistake.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        /// <summary>
        /// This is a hash of the rules, for peers to compare within one release. Comments and layout do not count.
        /// </summary>
        public ulong Fingerprint
        {
            get
            {
                ulong fingerprint;
                Check(Native.ledger_catalog_fingerprint(Handle, &fingerprint));
                return fingerprint;
            }
        }

        /// <summary>Compiles the text of a <c>.ledger</c> file that includes no other.</summary>
        public static Catalog Compile(string source)
        {
            using var scratch = new Scratch();
            var (handle, report) = (0UL, new LedgerCompileReport());
            var status = Native.ledger_catalog_compile(scratch.Put(source), &handle, &report);
            return Compiled(status, handle, report);
        }

        /// <summary>Compiles a file on disk, with the files that it includes and the sheets that it names.</summary>
        public static Catalog Open(string path) => CompileFiles(path, File.ReadAllBytes);

        /// <summary>
        /// Does the same with files that <c>read</c> gives. It is called once for each, and never from native code.
        /// </summary>
        /// <remarks>What it throws is reported at the line that names the file.</remarks>
        public static Catalog CompileFiles(string path, Func<string, byte[]> read)
        {
            if (read == null) throw new ArgumentNullException(nameof(read));
            using var scratch = new Scratch();
            var files = new List<LedgerFile>();
            while (true)
            {
                var (handle, report) = (0UL, new LedgerCompileReport());
                LedgerStatus status;
                fixed (LedgerFile* first = files.ToArray())
                {
                    status = Native.ledger_catalog_compile_files(scratch.Put(path), first, (nuint)files.Count, &handle,
                        &report);
                }
                if (status != LedgerStatus.NeedsFiles) return Compiled(status, handle, report);
                var wanted = new string[report.wanted_count];
                for (var index = 0; index < wanted.Length; index++) wanted[index] = Utf8.Read(report.wanted[index]);
                foreach (var name in wanted)
                {
                    var file = new LedgerFile { path = scratch.Put(name) };
                    try
                    {
                        var bytes = read(name) ?? throw new IOException("no such file");
                        file.bytes = scratch.Put(bytes);
                        file.byte_count = (nuint)bytes.Length;
                    }
                    catch (Exception problem)
                    {
                        file.problem = scratch.Put(problem.Message);
                    }
                    files.Add(file);
                }
            }
        }

        /// <summary>Looks up a <c>stat</c>.</summary>
        public Stat Stat(string name) => new Stat(Find(LedgerKind.Stat, name));
        /// <summary>Looks up a <c>pool</c>.</summary>
        public Pool Pool(string name) => new Pool(Find(LedgerKind.Pool, name));
        /// <summary>Looks up a <c>link</c>.</summary>
        public Link Link(string name) => new Link(Find(LedgerKind.Link, name));
        /// <summary>Looks up a tag by its full name.</summary>
        public Tag Tag(string name) => new Tag(Find(LedgerKind.Tag, name));
        /// <summary>Looks up an <c>effect</c>.</summary>
        public Effect Effect(string name) => new Effect(Find(LedgerKind.Effect, name));
        /// <summary>Looks up an <c>ability</c>.</summary>
        public Ability Ability(string name) => new Ability(Find(LedgerKind.Ability, name));
        /// <summary>Looks up an <c>archetype</c>.</summary>
        public Archetype Archetype(string name) => new Archetype(Find(LedgerKind.Archetype, name));
        /// <summary>Looks up an <c>event</c> of the game's own.</summary>
        public GameEvent Event(string name) => new GameEvent(Find(LedgerKind.Event, name));
        /// <summary>Looks up a <c>field</c>.</summary>
        public Field Field(string name) => new Field(Find(LedgerKind.Field, name));
        /// <summary>Looks up a <c>table</c>.</summary>
        public Table Table(string name) => new Table(Find(LedgerKind.Table, name));
        /// <summary>Looks up an <c>action</c> that needs no <c>holder</c>.</summary>
        public GameAction Action(string name) => new GameAction(Find(LedgerKind.Action, name));

        /// <summary>Gives every stat, in catalog order.</summary>
        public Stat[] AllStats() => All<Stat>(LedgerKind.Stat);
        /// <summary>Gives every pool, in catalog order.</summary>
        public Pool[] AllPools() => All<Pool>(LedgerKind.Pool);
        /// <summary>Gives every link, in catalog order.</summary>
        public Link[] AllLinks() => All<Link>(LedgerKind.Link);
        /// <summary>Gives every tag, in catalog order.</summary>
        public Tag[] AllTags() => All<Tag>(LedgerKind.Tag);
        /// <summary>Gives every effect, in catalog order.</summary>
        public Effect[] AllEffects() => All<Effect>(LedgerKind.Effect);
        /// <summary>Gives every ability, in catalog order.</summary>
        public Ability[] AllAbilities() => All<Ability>(LedgerKind.Ability);
        /// <summary>Gives every archetype, in catalog order.</summary>
        public Archetype[] AllArchetypes() => All<Archetype>(LedgerKind.Archetype);
        /// <summary>Gives every event, in catalog order.</summary>
        public GameEvent[] AllEvents() => All<GameEvent>(LedgerKind.Event);
        /// <summary>Gives every field, in catalog order.</summary>
        public Field[] AllFields() => All<Field>(LedgerKind.Field);
        /// <summary>Gives every table, in catalog order.</summary>
        public Table[] AllTables() => All<Table>(LedgerKind.Table);
        /// <summary>Gives every action, in catalog order.</summary>
        public GameAction[] AllActions() => All<GameAction>(LedgerKind.Action);

        /// <summary>
        /// Gives the name to show a player: the key of the row that it was declared from, or else its name.
        /// </summary>
        public string Title(Subject subject)
        {
            byte* title;
            Check(Native.ledger_name_title(subject.Raw, &title));
            return Utf8.Intern(title);
        }

        /// <summary>Gives the tags of an ability, an effect or an archetype, with every tag above them.</summary>
        public Tag[] Tags(Subject subject)
        {
            ulong* tags;
            nuint count;
            Check(Native.ledger_name_tags(subject.Raw, &tags, &count));
            return new ReadOnlySpan<Tag>(tags, (int)count).ToArray();
        }

        /// <summary>Gives a table's rows, in order.</summary>
        public Row[] Rows(Table table)
        {
            LedgerRow* first;
            nuint count;
            Check(Native.ledger_table_rows(table.Raw, &first, &count));
            var rows = new Row[count];
            for (var index = 0; index < rows.Length; index++) rows[index] = new Row(first + index);
            return rows;
        }

        private protected override void Free(ulong handle) => Native.ledger_catalog_free(handle);

        private static Catalog Compiled(LedgerStatus status, ulong handle, LedgerCompileReport report)
        {
            var diagnostics = new Diagnostic[report.diagnostic_count];
            for (var index = 0; index < diagnostics.Length; index++)
                diagnostics[index] = new Diagnostic(report.diagnostics + index);
            return status == LedgerStatus.Ok ? new Catalog(handle, diagnostics) : throw new LedgerException(status,
                diagnostics);
        }

        private ulong Find(LedgerKind kind, string text)
        {
            using var scratch = new Scratch();
            ulong name;
            Check(Native.ledger_catalog_find(Handle, (uint)kind, scratch.Put(text), &name));
            return name;
        }

        private T[] All<T>(LedgerKind kind) where T : unmanaged
        {
            ulong* names;
            nuint count;
            Check(Native.ledger_catalog_names(Handle, (uint)kind, &names, &count));
            return new ReadOnlySpan<T>(names, (int)count).ToArray();
        }
    }
}
