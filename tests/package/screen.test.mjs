// What a game's screen reads and is told, and the commands beyond the first release's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Catalog, World } from "ledger-engine";
import { inCheckout } from "./kit.mjs";

const RULES = readFileSync(inCheckout("engine/tests/host/screen.ledger"), "utf8");

function duel() {
  const catalog = Catalog.compile(RULES);
  const world = new World(catalog, 1);
  const enter = (x) =>
    world.make(catalog.archetype("Mage"), {
      at: { x, y: 0 },
      links: [[catalog.link("team"), world.make(catalog.archetype("Team"))]],
    });
  const [a, b] = [enter(0), enter(3)];
  const names = ["stat", "pool", "link", "tag", "effect", "ability", "event", "field", "table", "action"].flatMap(
    (kind) => catalog.all(kind),
  );
  return { catalog, world, a, b, ...Object.fromEntries(names.map((handle) => [handle.name, handle])) };
}

const find = (events, type) => events.find((event) => event.type === type);

test("a cast is told from its start to its hit, and a burn names its beat", () => {
  const { world, a, b, Bolt, Burning, Fire, Physical, Health, team } = duel();
  const opening = world.drainEvents().filter(({ unit }) => unit === a);
  const at = { tick: 0, cause: { type: "Command" }, unit: a };
  assert.deepEqual(find(opening, "PoolMaxChanged"), {
    type: "PoolMaxChanged",
    ...at,
    pool: Health,
    max: 100,
    value: 100,
  });
  assert.deepEqual(find(opening, "LinkChanged"), { type: "LinkChanged", ...at, link: team, to: "#1" });

  world.act(a, Bolt, b);
  world.advance(15);
  assert.deepEqual(world.cast(a), { ability: Bolt, ticksLeft: 45, ticksGone: 15 });
  world.advance(45);
  const events = world.drainEvents();
  assert.deepEqual(find(events, "CastStarted"), { type: "CastStarted", ...at, ability: Bolt, triggered: false });
  assert.deepEqual(find(events, "CastChanged").cast, { ability: Bolt, ticksLeft: 60, ticksGone: 0 });
  assert.deepEqual(find(events, "CooldownChanged").cooldown, {
    charges: 0,
    maxCharges: 1,
    ticksLeft: 120,
    ticksGone: 0,
  });
  const { tick, cause, original, amount, ability, parts } = find(events, "Damaged");
  assert.deepEqual(
    [tick, cause, original, amount, ability],
    [60, { type: "Cast", unit: a, ability: Bolt }, 30, 25, Bolt],
  );
  assert.deepEqual(
    parts.map((part) => [part.amount, part.tags.includes(Fire), part.tags.includes(Physical)]),
    [
      [20, false, true],
      [5, true, false],
    ],
  );
  assert.deepEqual(
    [find(events, "CastEnded").interrupted, find(events, "Cue").values],
    [false, { size: 2, at: [1, 2] }],
  );
  const { held, instance } = find(events, "EffectChanged");
  assert.deepEqual([held, world.effectValues(b, Burning)], [world.effects(b)[1], [{ heat: 4, kind: "Fire" }]]);

  world.advance(180);
  const later = world.drainEvents();
  assert.deepEqual(
    [find(later, "Damaged").cause, find(later, "Damaged").effect],
    [{ type: "Beat", unit: b, effect: Burning }, Burning],
  );
  assert.equal(find(later, "EffectEnded").instance, instance);
});

test("a tooltip and a character sheet can be read", () => {
  const { catalog, world, a, Bolt, Focus, Mana, Power, Spell, Items } = duel();
  world.apply(a, Focus);
  assert.deepEqual(world.abilityInfo(a, Bolt), {
    costs: [[Mana, 10]],
    affordable: true,
    cooldownTicks: 120,
    targeting: { type: "Units", count: 1, upTo: false, side: "Enemies", dead: false },
    range: 5,
  });
  const values = [
    { value: 30, text: "30" },
    { value: 120, text: "2s" },
  ];
  assert.deepEqual(
    [world.says(a, Bolt), world.says(a, Focus)],
    [{ text: "Deals 30, every 2s.", template: "Deals {0}, every {1}.", values }, null],
  );
  const { modifiers, ...power } = world.statParts(a, Power);
  assert.deepEqual(power, { value: 30, base: 20, min: null, max: 99 });
  assert.deepEqual(
    modifiers.find(({ counts }) => counts),
    { effect: Focus, kind: "Increase", value: 0.5, counts: true },
  );
  assert.deepEqual([catalog.title(Bolt), catalog.tags(Bolt)], ["Bolt", [Spell]]);
  assert.deepEqual(catalog.rows(Items)[1], {
    name: "IceFang",
    key: "Ice Fang",
    cells: { Name: "Ice Fang", Price: 12 },
  });
  assert.equal(Catalog.compile(`# A note\n${RULES}`).fingerprint(), catalog.fingerprint());
  assert.notEqual(Catalog.compile(RULES.replace("= 20", "= 21")).fingerprint(), catalog.fingerprint());
});

test("many units are placed and read in one call, however many they are", () => {
  const { catalog, world, a, b, Health, Power, Burning } = duel();
  world.apply(b, Burning);
  world.deal(b, 1);
  assert.deepEqual(
    [...world.readMany([a, b], [Health, { max: Health }, Power, Burning, "x", "dead"])],
    [100, 100, 20, 0, 0, 0, 99, 100, 20, 1, 3, 0],
  );
  const crowd = Array.from({ length: 5000 }, () => world.make(catalog.archetype("Mage")));
  world.placeMany(
    crowd,
    crowd.map((_, x) => ({ x, y: 9 })),
  );
  assert.deepEqual(
    [...world.readMany(crowd, ["x"])],
    crowd.map((_, x) => x),
  );
  assert.deepEqual(world.select(a, "Others", { within: 1, nearest: 2, around: { x: 4999, y: 9 } }), [
    crowd[4999],
    crowd[4998],
  ]);
});

test("each command reaches the engine with its arguments, as its capture shows", () => {
  const { catalog, world, a, b, Bolt, Burning, Frozen, Fire, Physical, Spell, Mana, Power, Bag, Give, Found } = duel();
  world.setCapture(600);
  world.make(catalog.archetype("Mage"), { facing: 90, fields: [[Bag, ["Sword"]]] });
  world.trigger(a, Bolt, b);
  world.recharge(a, Spell, 3);
  world.dealParts(
    b,
    [
      { amount: 1, tags: [Fire] },
      { amount: 2, tags: [Spell] },
    ],
    { source: a, tags: [Physical] },
  );
  world.apply(b, Burning, { values: { heat: 2, kind: Spell } });
  world.extend(b, Burning, -5);
  world.removeStacks(b, Burning, 1);
  world.remove(b, Fire);
  world.moveTo(b, { x: 1, y: 2 }, 30, 4);
  assert.deepEqual(world.motion(b), {
    from: { x: 3, y: 0, z: 0 },
    to: { x: 1, y: 2, z: 0 },
    height: 4,
    ticksLeft: 30,
    ticksGone: 0,
  });
  world.halt(b);
  world.face(a, { x: 0, y: 1 });
  world.setFacing(b, 10);
  world.addFacing(b, 5);
  world.addPool(a, Mana, -1, b);
  world.addBase(a, Power, 2);
  world.setField(a, Bag, ["Sword", "IceFang"]);
  world.takeField(a, Bag, "Sword");
  world.addField(a, Bag, "IceFang");
  world.runAction(Give, a);
  world.raise(a, Found, 1, { values: { by: b } });
  world.cue(a, "here", { spot: { x: 1, y: 2 }, yes: true });
  world.reseed(4);
  world.rigRoll(0.25);
  world.apply(a, Frozen);
  const lines = world
    .capturePlay()
    .split("\n")
    .filter((line) => /^ {2}(?!load|let)/.test(line));
  assert.equal(
    `${lines.map((line) => line.trim()).join("\n")}\n`,
    readFileSync(inCheckout("tests/hosts/commands.txt"), "utf8"),
  );
  assert.deepEqual(
    [world.field(a, Bag), world.facing(b), world.isPaused(a), world.motion(b)],
    [["IceFang", "IceFang", "Sword"], 15, true, null],
  );
  assert.deepEqual(find(world.drainEvents(), "Raised").values, { by: b, gold: 3 });
  assert.match(world.captureLink("https://example.com/play/"), /^https:\/\/example.com\/play\/#v1\.[\w-]+$/);
});

test("a unit is carried to another world, and what it loses is data", () => {
  const { catalog, world, a, Burning } = duel();
  world.apply(a, Burning);
  const next = new World(catalog, 2);
  const { units, details } = next.loadUnits(world.saveUnits([a]));
  assert.deepEqual([[...units], next.stacks("#1", Burning)], [[[a, "#1"]], 1]);
  assert.deepEqual(details, [{ reason: "LeftBehind", kind: "link", name: "team", count: 1 }]);
  next.drainEvents();
  next.resendState();
  assert.equal(next.drainEvents()[0].type, "Reset");
});

test("a world outlives its disposed catalog", () => {
  const { catalog, world, a, Health, Bolt } = duel();
  catalog.dispose();
  catalog[Symbol.dispose]();
  for (const use of [
    () => catalog.pool("Health"),
    () => catalog.title(Bolt),
    () => new World(catalog, 1),
    () => world.reload(catalog),
  ]) {
    assert.throws(use, { code: "Disposed" });
  }
  assert.deepEqual([world.pool(a, Health), world.archetype(a).name], [100, "Mage"]);
});
