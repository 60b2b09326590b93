// This program times the frame of src/bin/frame.rs from C#.
using System;
using System.Diagnostics;
using System.Linq;
using Ledger;

const int Units = 200, Frames = 6000, Batch = 200;

using Catalog catalog = Catalog.Open("arpg.ledger");
using World world = new World(catalog, seed: 1);
Unit[] teams = { world.Make(catalog.Archetype("Team")), world.Make(catalog.Archetype("Team")) };
Unit[] units = Enumerable.Range(0, Units).Select(index => world.Make(
    catalog.Archetype(index % 2 == 0 ? "Warrior" : "Skeleton"),
    with: new Setting[] { new(catalog.Link("team"), teams[index % 2]), new(catalog.Stat("Vitality"), 10_000) })).ToArray();
Reading[] readings =
{
    catalog.Pool("Health"), catalog.Pool("Mana"), catalog.Stat("MaxHealth"), catalog.Stat("Armour"), catalog.Stat("MoveSpeed"),
};
Point[] places = new Point[Units];
double[] values = new double[Units * readings.Length];
Stopwatch clock = Stopwatch.StartNew();
double best = double.PositiveInfinity;
for (int frame = 1; frame <= Frames; frame++)
{
    for (int index = 0; index < Units; index++)
        places[index] = new Point(1.5 * (index % 20) + (frame + index) % 16 / 64.0, 1.5 * (index / 20));
    world.PlaceMany(units, places);
    world.Advance(1);
    world.DrainEvents();
    world.ReadMany(units, readings, values);
    if (frame % Batch != 0) continue;
    best = Math.Min(best, clock.Elapsed.TotalMicroseconds);
    clock.Restart();
}
Console.WriteLine(FormattableString.Invariant($"{best / Batch} {world.Checksum():x16}"));
