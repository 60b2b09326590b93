// Each public method is a test, on two mages of screen.ledger who stand 3 apart.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Ledger;
using static Assert;

internal sealed class WorldTests
{
    private readonly Catalog catalog = Catalog.Open("screen.ledger");
    private readonly World world;
    private readonly Unit a, b;
    private readonly Ability bolt;
    private readonly Effect burning;
    private readonly Pool health, mana;
    private readonly Stat power;
    private readonly Tag fire, spell;

    public WorldTests()
    {
        world = new World(catalog, 1);
        (a, b) = (Enter(0), Enter(3));
        (bolt, burning, power) = (catalog.Ability("Bolt"), catalog.Effect("Burning"), catalog.Stat("Power"));
        (health, mana, fire, spell) = (catalog.Pool("Health"), catalog.Pool("Mana"), catalog.Tag("Fire"),
            catalog.Tag("Spell"));
    }

    public void ACastIsToldFromItsStartToItsHit()
    {
        Equal(Outcome.Done, world.Act(a, bolt, b));
        world.Advance(15);
        Equal((bolt, 45L, 15L), world.GetCast(a) is Cast cast ? (cast.Ability, cast.TicksLeft!.Value,
            cast.TicksGone) : default);
        Equal(Outcome.Busy, world.WhyNot(a, bolt, new[] { b })?.Reason);
        world.Advance(45);
        var events = world.DrainEvents();
        WorldEvent Last(EventType type) => events.Last(it => it.Type == type);
        var hit = Last(EventType.Damaged);
        Equal((60L, Cause.Cast, a, bolt), (hit.Tick, hit.Cause, hit.CauseUnit, hit.CauseAbility));
        Equal((b, a, bolt, true, 30.0, 25.0), (hit.Unit, hit.Source, hit.Ability, hit.Effect.IsNone, hit.Original,
            hit.Applied));
        Equal((2, 5.0, fire), (hit.Parts.Length, hit.Parts.ToArray()[1].Amount, hit.Parts.ToArray()[1].Tags.ToArray()[0]));
        Equal((b, default(Unit)), (Last(EventType.Activated).Other, Last(EventType.Activated).Source));
        Equal((120L, 180L, 60L), (Last(EventType.CooldownChanged).Cooldown!.Value.TicksLeft,
            Last(EventType.EffectChanged).Held!.Value.TicksLeft!.Value, world.GetCooldown(a, bolt).TicksLeft));
        var cue = Last(EventType.Cue);
        Equal(("bolt", "at", 2.0), (cue.Text, cue.Values.ToArray()[1].Name, cue.Values.ToArray()[1].Value.Members.ToArray()[1].Number));
        world.DrainEvents();
        Throws<InvalidOperationException>(() => _ = hit.Amount);
    }

    public void ATooltipAndACharacterSheetCanBeRead()
    {
        world.Apply(a, catalog.Effect("Focus"));
        var (costs, modifiers, lets) = (new List<(Pool, double)>(), new List<Modifier>(), new List<NamedValue[]>());
        var info = world.GetAbilityInfo(a, bolt, costs);
        Equal((true, 5.0, Targeting.Units, Side.Enemies, (mana, 10.0)), (info.IsAffordable, info.Range, info.Targeting,
            info.Side, costs.Single()));
        var parts = world.GetStatParts(a, power, modifiers);
        Equal((30.0, 20.0, 99.0, ModifierKind.Increase), (parts.Value, parts.Base, parts.Max,
            modifiers.Single(it => it.Counts).Kind));
        var said = world.Says(a, bolt)!;
        Equal(("Deals 30, every 2s.", "Deals {0}, every {1}.", "2s", 120.0), (said.Text, said.Template,
            said.Values.ToArray()[1].Name, said.Values.ToArray()[1].Value.Number));
        Equal(null, world.Says(a, burning));
        world.Apply(a, burning);
        world.GetEffectValues(a, burning, lets);
        Equal((ValueKind.Name, "Fire"), (lets[0][1].Value.Kind, lets[0][1].Value.Text));
        Equal(("Bolt", spell, "Ice Fang"), (catalog.Title(bolt), catalog.Tags(bolt).Single(),
            catalog.Rows(catalog.Table("Items"))[1].Key));
        Equal(("Health Mana", 1), (string.Join(" ", catalog.AllPools()), mana.Index));
    }

    public void EachCommandReachesTheEngineAsItsCaptureShows()
    {
        var bag = catalog.Field("Bag");
        world.SetCapture(600);
        world.Make(catalog.Archetype("Mage"), with: new[] { new Setting(bag, Value.List("Sword")) }, facing: 90);
        world.Trigger(a, bolt, b);
        world.Recharge(a, spell, 3);
        world.Deal(b, new[] { new Part(1, fire), new Part(2, spell) }, a, new[] { catalog.Tag("Physical") });
        world.Apply(b, burning, values: new[] { new NamedValue("heat", 2), new NamedValue("kind", "Spell") });
        world.Extend(b, burning, -5);
        world.RemoveStacks(b, burning, 1);
        world.Remove(b, fire);
        world.MoveTo(b, new Point(1, 2), 30, 4);
        Equal(new Point(1, 2), world.GetMotion(b)?.To);
        world.Halt(b);
        world.Face(a, new Point(0, 1));
        world.SetFacing(b, 10);
        world.AddFacing(b, 5);
        world.AddPool(a, mana, -1, b);
        world.AddBase(a, power, 2);
        world.SetField(a, bag, Value.List("Sword", "IceFang"));
        world.TakeField(a, bag, "Sword");
        world.AddField(a, bag, "IceFang");
        world.RunAction(catalog.Action("Give"), new Value[] { a });
        world.Raise(a, catalog.Event("Found"), 1, values: new[] { new NamedValue("by", b) });
        world.Cue(a, "here", new[] { new NamedValue("spot", new Point(1, 2)), new NamedValue("yes", true) });
        world.Reseed(4);
        world.RigRoll(0.25);
        world.Apply(a, catalog.Effect("Frozen"));
        var lines = world.CapturePlay().Split('\n').Where(line => line.StartsWith("  ") && !line.StartsWith("  l"));
        Equal(File.ReadAllText("commands.txt"), string.Concat(lines.Select(line => line.Trim() + "\n")));
        Equal(("Sword", 15.0, true), (world.GetField(a, bag).Members.ToArray()[2].Text, world.GetFacing(b), world.IsPaused(a)));
        Equal(true, world.CaptureLink("https://example.com/").StartsWith("https://example.com/#v1."));
    }

    public void AWorldIsRolledBackSavedPatchedAndCarried()
    {
        world.Apply(a, burning);
        var checksum = world.Checksum();
        using (var snapshot = world.TakeSnapshot())
        {
            world.Deal(a, 500);
            Equal((true, Outcome.Dead), (world.IsDead(a), world.Heal(a, 1)));
            world.Restore(snapshot);
        }
        Equal((checksum, checksum), (world.Checksum(), World.Load(catalog, world.Save(), out _).Checksum()));
        using var next = new World(catalog, 2);
        var carried = next.LoadUnits(world.SaveUnits(new[] { a }), out var losses);
        Equal((1L, LossReason.LeftBehind), (next.GetStacks(carried[a], burning), losses.Single().Reason));
        using var patched = Catalog.Compile(File.ReadAllText("screen.ledger").Replace("Burning", "Größe"));
        Equal(("Burning", "Größe"), (world.Reload(patched).Single().Name, patched.Effect("Größe").Name));
        Equal(Status.OtherCatalog, Throws<LedgerException>(() => world.GetPool(a, health)).Status);
    }

    public void WhatMakesNoSenseThrows()
    {
        Equal("there is no pool named `Helth`", Throws<LedgerException>(() => catalog.Pool("Helth")).Message);
        Equal(Status.NoSuchUnit, Throws<LedgerException>(() => world.Deal(default, 1)).Status);
        Equal(Status.BadHandle, Throws<LedgerException>(() => world.GetPool(a, default)).Status);
        Equal(Status.BadNumber, Throws<LedgerException>(() => world.Deal(a, double.NaN)).Status);
        Throws<ArgumentOutOfRangeException>(() => world.Advance(-1));
        Throws<ArgumentException>(() => world.ReadMany(new[] { a, b }, new[] { Reading.X }, new double[1]));
        byte[] Read(string path) =>
            path == "a.ledger" ? Encoding.Unicode.GetBytes("\ufeff\ninclude \"b.ledger\"")
                : throw new IOException("not here");
        var error = Throws<LedgerException>(() => Catalog.CompileFiles("a.ledger", Read)).Diagnostics.Single();
        Equal(("a.ledger", 2, true), (error.Location.Path, error.Location.Line, error.Message.Contains("not here")));
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Advance(1));
    }

    public void AWarmFrameMakesNoGarbage()
    {
        var (units, effects, costs) = (new List<Unit>(), new List<HeldEffect>(), new List<(Pool, double)>());
        var (pair, places, lets) = (new[] { a, b }, new[] { new Point(0, 0), new Point(3, 0) },
            new[] { new NamedValue("heat", 2) });
        var (readings, values) = (new[] { health, Reading.Max(health), Reading.X }, new double[6]);
        var told = 0;
        void RunFrames()
        {
            for (var frame = 0; frame < 600; frame++)
            {
                world.PlaceMany(pair, places);
                world.SetPool(a, mana, 50);
                world.Heal(b, 50);
                world.Deal(a, 0, b, stackalloc[] { fire });
                world.Apply(b, burning, a, values: lets);
                if (world.WhyNot(a, bolt, b) == null) world.Act(a, bolt, b);
                world.Advance(1);
                foreach (var it in world.DrainEvents())
                    told += it.Text.Length + it.Tags.Length + it.Values.Length + it.Parts.Length + it.Ability.Name.Length;
                world.Select(a, Side.Enemies, units, within: 9, nearest: 1);
                world.GetEffects(units[0], effects);
                world.GetAbilityInfo(a, bolt, costs);
                world.ReadMany(pair, readings, values);
                _ = (world.GetCast(a), world.GetStat(a, power), world.GetPosition(a), world.GetCooldown(a, bolt),
                    world.Now);
            }
        }
        RunFrames();
        RunFrames();
        var before = GC.GetAllocatedBytesForCurrentThread();
        RunFrames();
        var garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        // An array shows that this runtime counts at all.
        GC.KeepAlive(new byte[100_000]);
        Equal((0L, true, true, 3.0), (garbage, GC.GetAllocatedBytesForCurrentThread() > before, told > 1000,
            values[5]));
    }

    private Unit Enter(double x)
    {
        var team = new Setting(catalog.Link("team"), world.Make(catalog.Archetype("Team")));
        return world.Make(catalog.Archetype("Mage"), new Point(x, 0), new[] { team });
    }
}
