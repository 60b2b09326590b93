import assert from "node:assert/strict";
import { test } from "node:test";
import { Catalog, LedgerError, Snapshot, World } from "ledger-engine";
import { RULES, kit } from "./kit.mjs";

/** Each method with good arguments. The tests spoil one at a time. */
function goodCalls({ a, b, hero, team, armour, health, fire, shout, burning, cast, notes }) {
  const amount = { source: b, tags: [fire] };
  return Object.entries({
    make: [hero, { at: { x: 1, y: 2, z: 3 }, links: [[team, b]], bases: [[armour, 1]], pools: [[health, 1]] }],
    despawn: [a],
    act: [a, cast, [b]],
    interrupt: [a],
    deal: [a, 1, amount],
    heal: [a, 1, amount],
    raise: [a, shout, 1, amount],
    revive: [a, 1],
    apply: [a, burning, { source: b, stacks: 1, ticks: 1 }],
    remove: [a, burning],
    place: [a, { x: 1, y: 2 }],
    setPool: [a, health, 1, b],
    setBase: [a, armour, 1],
    setLink: [a, team, b],
    archetype: [a],
    stat: [a, armour],
    pool: [a, health],
    poolMax: [a, health],
    link: [a, team],
    position: [a],
    radius: [a],
    abilities: [a],
    isDead: [a],
    runningAbility: [a],
    hasTag: [a, fire],
    stacks: [a, burning],
    effects: [a],
    cooldown: [a, cast],
    whyNot: [a, cast, b],
    advance: [1],
    setRecording: [true],
    trigger: [a, cast, b],
    recharge: [a, cast, 1],
    dealParts: [a, [{ amount: 1, tags: [fire] }], amount],
    removeStacks: [a, burning, 1],
    extend: [a, burning, -1],
    placeMany: [[a], [{ x: 1, y: 2 }]],
    moveTo: [a, { x: 1, y: 2 }, 3, 4],
    halt: [a],
    face: [a, { x: 1, y: 2 }],
    setFacing: [a, 1],
    addFacing: [a, 1],
    addPool: [a, health, 1, b],
    addBase: [a, armour, 1],
    rigRoll: [0.5],
    select: [a, "Anyone", { within: 1, nearest: 1, dead: true, around: { x: 1, y: 2 } }],
    statParts: [a, armour],
    field: [a, notes],
    facing: [a],
    motion: [a],
    isPaused: [a],
    cast: [a],
    effectValues: [a, burning],
    abilityInfo: [a, cast],
    says: [a, cast, b],
    saveUnits: [[a]],
    setCapture: [1],
  });
}

const isHandle = (value) => Object.isFrozen(value) && typeof value === "object";

/** Every copy of `value` in which one leaf has been replaced by one of `replacements(leaf)`. */
function spoil(value, replacements) {
  if (typeof value !== "object" || isHandle(value)) return replacements(value);
  return Object.entries(value).flatMap(([key, part]) =>
    spoil(part, replacements).map((bad) => Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: bad })),
  );
}

function assertRefused(world, call, expected, label) {
  const before = world.checksum();
  assert.throws(call, expected, label);
  assert.deepEqual([world.checksum(), world.drainEvents()], [before, []], label);
}

function assertEachRefused(parts, replacements, expected) {
  const calls = goodCalls(parts).flatMap(([name, good]) => spoil(good, replacements).map((bad) => [name, bad]));
  assert.ok(calls.length > 10);
  for (const [name, bad] of calls) assertRefused(parts.world, () => parts.world[name](...bad), expected, name);
}

test("the calls that the other tests spoil are good, and are every method that takes a plain argument", () => {
  const names = goodCalls(kit()).map(([name], index) => {
    const parts = kit();
    parts.world[name](...goodCalls(parts)[index][1]);
    return name;
  });
  const others = Object.getOwnPropertyNames(World.prototype).filter((name) => !names.includes(name));
  assert.deepEqual(
    others.join(" "),
    "constructor catalog now drainEvents resendState setField addField takeField cue runAction reseed units contains " +
      "readMany snapshot restore checksum save reload loadUnits capturePlay captureLink dispose",
  );
});

test("a value of the wrong type, anywhere in any call, is a TypeError", () => {
  const parts = kit();
  const replacements = (good) => {
    const anywhere = ["1", 1n, Symbol("s"), () => 1, new Map(), Object.create(null), [[]]];
    if (isHandle(good)) {
      const otherKind = good.kind === "pool" ? parts.armour : parts.health;
      return [...anywhere, undefined, null, 0, good.name, { ...good }, otherKind];
    }
    if (typeof good === "string") return [...anywhere, 1, "#0", "#01", "#1.5", "#4294967297", "#1\n", parts.hero];
    return [...anywhere, null, parts.a, typeof good === "number" ? true : 1];
  };
  assertEachRefused(parts, replacements, { name: "TypeError", message: / must be .*, not / });
});

test("a number that the engine cannot hold is refused everywhere", () => {
  const replacements = (good) => (typeof good === "number" ? [NaN, Infinity, -Infinity, 1e300] : []);
  assertEachRefused(kit(), replacements, { name: "LedgerError", code: "BadNumber" });
});

test("a unit that has despawned or was never made is refused everywhere", () => {
  const parts = kit();
  const gone = parts.world.make(parts.hero);
  parts.world.despawn(gone);
  parts.world.make(parts.hero);
  parts.world.drainEvents();
  assertEachRefused(parts, (good) => (good[0] === "#" ? [gone, "#4294967295"] : []), { code: "NoSuchUnit" });
});

test("a handle or snapshot from another catalog is refused everywhere, though the text is the same", () => {
  const [parts, other] = [kit(), kit()];
  const replacements = (good) => (isHandle(good) ? [other.catalog[good.kind](good.name)] : []);
  assertEachRefused(parts, replacements, { code: "OtherCatalog" });
  assertRefused(parts.world, () => parts.world.restore(other.world.snapshot()), { code: "OtherCatalog" });
});

test("counts are whole and not negative", () => {
  const { catalog, world, a, burning } = kit();
  const calls = [
    (count) => world.advance(count),
    (ticks) => world.apply(a, burning, { ticks }),
    (stacks) => world.apply(a, burning, { stacks }),
    (seed) => new World(catalog, seed),
  ];
  const expected = { code: "BadNumber", message: /must be a whole number/ };
  for (const call of calls) for (const count of [0.5, -1, 2 ** 53]) assertRefused(world, () => call(count), expected);
  assertRefused(world, () => world.apply(a, burning, { stacks: 2 ** 32 + 1 }), expected);
  assertRefused(world, () => world.advance(2 ** 52), { code: "EndOfTime" });
  for (const seed of [-1n, 2n ** 64n]) assert.throws(() => new World(catalog, seed), { code: "BadNumber" });
});

test("likely slips are named", () => {
  const { catalog, world, a, b, hero, leap, burning, health, armour, fire, team, notes } = kit();
  const slips = [
    [() => world.deal(30, a), 'the unit must be a unit such as "#1", not 30'],
    [() => world.deal(a), "the amount must be a number, not undefined"],
    [() => world.deal(a, 1, b), 'the options must be a plain object, not "#2"'],
    [() => world.deal(a, 1, { from: b }), "`from` is not one of the options: source, tags"],
    [() => world.deal(a, 1, { tags: fire }), "`tags` must be an array, not the tag `Element.Fire`"],
    [() => world.act(a, leap, [1, 2]), 'each target must be a unit such as "#1", not 1'],
    [() => world.act(a, "Leap"), 'the ability must be from catalog.ability(name), not "Leap"'],
    [() => world.pool(a, armour), "the pool must be from catalog.pool(name), not the stat `Armour`"],
    [() => world.place(a, [1, 2]), "the place must be { x, y }, not an array"],
    [() => world.make(hero, { links: [team, a] }), /each of `links` must be a \[handle, value\] pair/],
    [() => world.setLink(a, team), /the link's value must be a unit/],
    [() => world.apply(a, burning, { values: new Map() }), /`values` must be a plain object/],
    [() => world.apply(a, burning, { values: { hurts: 1 } }), /named `hurts`/],
    [() => world.restore(world.save()), /must be from world.snapshot\(\)/],
    [() => world.reload(Promise.resolve(catalog)), /is an `await` missing/],
    [() => world.apply(a, burning, { values: { hurt: "1" } }), "`hurt` takes a number"],
    [() => world.setField(a, notes, [[1]]), /the value must be a number, a truth/],
    [() => world.addField(a, notes, NaN), /must be finite/],
    [() => world.readMany([a], ["X"]), /must be one of "x", "y"/],
    [() => world.placeMany([a, b], [{ x: 0, y: 0 }]), "the count of places must be 2, not 1"],
    [() => world.dealParts(a, []), "a hit needs at least one part"],
    [() => catalog.pool("Health\0"), /there is no pool/],
    [() => world.contains(1), /must be a unit/],
    [() => catalog.pool("Helth"), "there is no pool named `Helth`"],
    [() => catalog.pool(health), "the name must be a string, not the pool `Health`"],
    [() => Catalog.compile(Buffer.from(RULES)), /the source must be a string/],
    [() => World.load(catalog, [...world.save()]), /must be a Uint8Array/],
    [() => new World(catalog), "the seed must be a number, not undefined"],
    [() => new Catalog(RULES), /use Catalog.compile/],
    [() => new Snapshot(), /use world.snapshot/],
  ];
  for (const [call, message] of slips) assertRefused(world, call, { message }, String(call));
});

test("what has been disposed says so, and disposing twice is harmless", () => {
  const parts = kit();
  const { catalog, world } = parts;
  const [kept, dropped] = [world.snapshot(), world.snapshot()];
  dropped[Symbol.dispose]();
  dropped.dispose();
  assertRefused(world, () => world.restore(dropped), { code: "Disposed", message: "the snapshot has been disposed" });

  const checksum = world.checksum();
  world[Symbol.dispose]();
  world.dispose();
  const successor = new World(catalog, 9);
  const plain = ["drainEvents", "units", "snapshot", "checksum", "save"].map((name) => [name, []]);
  for (const [name, good] of [...goodCalls(parts), ...plain, ["restore", [kept]], ["reload", [catalog]]]) {
    assertRefused(successor, () => world[name](...good), { code: "Disposed" }, name);
  }
  successor.restore(kept);
  assert.equal(successor.checksum(), checksum);
});

test("an argument that throws while it is read leaves the engine working", () => {
  const { world, a } = kit();
  const point = {
    get x() {
      throw new RangeError("mine");
    },
  };
  assertRefused(world, () => world.place(a, point), /mine/);
  const save = world.save();
  structuredClone(save.buffer, { transfer: [save.buffer] });
  assertRefused(world, () => World.load(world.catalog, save), TypeError);
});

test("a bad save or an impossible reload gives its reason", () => {
  const { catalog, world, a, health } = kit();
  const save = world.save();
  const flipped = save.with(-10, save.at(-10) ^ 1);
  const saves = { NotASave: Buffer.from(RULES), CutOff: save.slice(0, -3), Damaged: flipped };
  for (const [code, bytes] of Object.entries(saves)) {
    assert.throws(() => World.load(catalog, bytes), (error) => error instanceof LedgerError && error.code === code);
  }
  assertRefused(world, () => world.reload(Catalog.compile(`rate 30\n${RULES}`)), { code: "RateChanged" });
  assert.deepEqual([world.catalog, world.pool(a, health)], [catalog, 100]);
});

test("the deepest rules that compile end in a fault, and do not overflow wasm's smaller stack", () => {
  const sum = (inner) => `${"1 + (".repeat(60)}${inner}${")".repeat(60)}`;
  const indent = (depth) => "  ".repeat(depth + 2);
  const loops = Array.from({ length: 28 }, (_, depth) => `${indent(depth)}for u${depth} in nearest 1 anyone\n`);
  const catalog = Catalog.compile(
    `link next\nstat Deep = ${sum("holder.next.Deep")}\nevent Echo\narchetype Cave\n  has Echoing\n` +
      `effect Echoing\n  after Echo of holder\n${loops.join("")}${indent(28)}raise Echo holder.Deep on holder.next\n`,
  );
  const world = new World(catalog, 0);
  let cave = world.make(catalog.archetype("Cave"));
  for (let count = 0; count < 140; count++) {
    cave = world.make(catalog.archetype("Cave"), { links: [[catalog.link("next"), cave]] });
  }
  world.raise(cave, catalog.event("Echo"));
  const faults = new Set(world.drainEvents().flatMap((event) => event.fault ?? []));
  assert.deepEqual(faults, new Set(["StatsTooDeep", "TooDeep"]));
  assert.throws(() => Catalog.compile(`const X = ${"(".repeat(100_000)}1`), { code: "BadRules" });
});
