// A program written against release 0.1, which uses every export, method, option, event and error code.
// Later releases may add to what it sees. A change that needs it edited breaks somebody's game.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Catalog, LedgerError, Snapshot, World, init } from "ledger-engine";
import { inCheckout, node } from "./kit.mjs";

const RULES = readFileSync(inCheckout("engine/tests/release/rules.ledger"), "utf8");
const catalog = Catalog.compile(RULES);
const [hero, team, shout] = [catalog.archetype("Hero"), catalog.link("team"), catalog.event("Shout")];
const [power, health, fire] = [catalog.stat("Power"), catalog.pool("Health"), catalog.tag("Element.Fire")];
const [burning, cast] = [catalog.effect("Burning"), catalog.ability("Cast")];

function twoHeroes() {
  const world = new World(catalog, 1);
  const [a, b] = [world.make(hero), world.make(hero, { at: { x: 4, y: 0 } })];
  world.drainEvents();
  return { world, a, b };
}

/** Keeps only the fields of `actual` that `expected` has, at any depth, so that a new field fails nothing. */
function narrowed(actual, expected) {
  if (typeof actual !== "object" || typeof expected !== "object" || !actual || !expected) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => narrowed(item, expected[index]));
  return Object.fromEntries(Object.keys(expected).map((key) => [key, narrowed(actual[key], expected[key])]));
}

const assertHolds = (actual, expected) => assert.deepEqual(narrowed(actual, expected), expected);

/** Asserts that the first event of each expected type has the expected fields. */
function assertEvents(world, expected) {
  const events = world.drainEvents();
  for (const fields of expected) assertHolds(events.find(({ type }) => type === fields.type), fields);
}

test("a catalog gives its rate, handles and diagnostics", async () => {
  await init();
  assert.equal(catalog.rate, 60);
  assert.deepEqual(
    [power, health, team, fire, burning, cast, hero, shout].map(({ kind, name }) => `${kind} ${name}`).join(),
    "stat Power,pool Health,link team,tag Element.Fire,effect Burning,ability Cast,archetype Hero,event Shout",
  );
  assert.equal(catalog.stat("Power"), power);
  const [{ location, message, hints }] = Catalog.compile("effect Blink\n  lasts 10ms\n").warnings;
  assertHolds(location, { path: "catalog.ledger", line: 2, column: 9 });
  assert.ok(message.includes("tick") && Array.isArray(hints));

  const files = {
    "rules/game.ledger": 'include "bytes.ledger"\ninclude "buffer.ledger"\n',
    "rules/bytes.ledger": new TextEncoder().encode("rate 30\n"),
    "rules/buffer.ledger": Promise.resolve(new TextEncoder().encode("stat Größe\n").buffer),
  };
  const compiled = await Catalog.compileFiles("rules/game.ledger", (path) => files[path]);
  assert.deepEqual([compiled.rate, compiled.stat("Größe").name], [30, "Größe"]);
});

test("a unit is made, changed and read", () => {
  const { world, a, b } = twoHeroes();
  const red = world.make(catalog.archetype("Team"));
  const at = { x: 1, y: 2, z: 3 };
  const unit = world.make(hero, { at, links: [[team, red]], bases: [[power, 7]], pools: [[health, 40]] });
  assert.deepEqual([world.units(), unit, world.catalog], [[a, b, red, unit], "#4", catalog]);
  assert.deepEqual([world.archetype(unit), world.link(unit, team), world.position(unit)], [hero, red, at]);
  assert.deepEqual([world.stat(unit, power), world.pool(unit, health), world.poolMax(unit, health)], [7, 40, 100]);
  assert.deepEqual([world.radius(unit), world.radius(red), world.hasTag(unit, catalog.tag("Big"))], [0.5, null, true]);

  const changes = [world.setBase(unit, power, 8), world.setPool(unit, health, 41), world.setLink(unit, team, null)];
  assert.deepEqual([...changes, world.place(unit, { x: 9, y: 8 })], ["Done", "Done", "Done", "Done"]);
  assert.deepEqual([world.stat(unit, power), world.pool(unit, health), world.link(unit, team)], [8, 41, null]);
  assert.deepEqual(world.position(unit), { x: 9, y: 8, z: 0 });
  assert.deepEqual([world.contains(unit), world.despawn(unit), world.contains(unit)], [true, "Done", false]);
});

test("a life from making to despawning is told in events", () => {
  const { world, a: source } = twoHeroes();
  const [unit, options, tags] = [world.make(hero), { source, tags: [fire] }, [fire, catalog.tag("Element")]];
  assert.deepEqual([world.deal(unit, 125, options), world.isDead(unit)], ["Done", true]);
  const outcomes = [world.revive(unit, 98), world.heal(unit, 5, options), world.raise(unit, shout, 3, options)];
  assert.deepEqual([...outcomes, world.raise(unit, shout), world.despawn(unit)], Array(5).fill("Done"));
  assertEvents(world, [
    { type: "Made", unit, archetype: hero },
    { type: "Damaged", unit, source, tags, amount: 115, absorbed: 10, applied: 100 },
    { type: "PoolChanged", unit, pool: catalog.pool("Shield"), delta: -10, value: 0 },
    { type: "Died", unit, source, tags },
    { type: "Revived", unit },
    { type: "Healed", unit, source, tags, amount: 5, applied: 2 },
    { type: "Raised", unit, source, event: shout, tags, amount: 3 },
    { type: "Despawned", unit },
  ]);
});

test("an effect is applied, read and removed", () => {
  const { world, a: source, b: unit } = twoHeroes();
  assert.equal(world.apply(unit, burning, { source, stacks: 3, ticks: 90, values: { heat: 5 } }), "Done");
  world.advance(60);
  assert.deepEqual([world.now, world.pool(unit, health), world.stacks(unit, burning)], [60, 95, 3]);
  assertHolds(world.effects(unit), [
    { effect: catalog.effect("Soaking"), ticksLeft: null },
    { effect: burning, stacks: 3, ticksLeft: 30, ticksGone: 60, source },
  ]);
  assert.deepEqual([world.remove(unit, burning), world.remove(unit, burning)], ["Done", "Already"]);
  assertEvents(world, ["Applied", "Removed"].map((type) => ({ type, unit, source, effect: burning })));
});

test("an ability is used, or says why not", () => {
  const { world, a, b } = twoHeroes();
  assert.deepEqual([world.abilities(a)[0], world.whyNot(a, cast, b)], [cast, null]);
  assert.deepEqual([world.act(a, cast, b), world.runningAbility(a), world.act(a, cast, b)], ["Done", cast, "Busy"]);
  world.advance(10);
  assertHolds(world.cooldown(a, cast), { charges: 1, maxCharges: 2, ticksLeft: 290, ticksGone: 10 });
  assert.deepEqual([world.interrupt(a), world.runningAbility(a)], ["Done", null]);
  assertEvents(world, [
    { type: "Activated", unit: a, ability: cast, target: b },
    { type: "Interrupted", unit: a, ability: cast },
  ]);
  world.setBase(a, power, 0);
  assertHolds(world.whyNot(a, cast, b), { reason: "Requirement", text: "too weak", blockedBy: null });
  world.apply(a, catalog.effect("Silenced"));
  assertHolds(world.whyNot(a, cast, b), { reason: "Blocked", text: null, blockedBy: catalog.effect("Silenced") });
});

test("collisions, cues and faults are events", () => {
  const { world, a, b } = twoHeroes();
  assert.equal(world.act(world.make(hero, { at: { x: 0, y: 9 } }), catalog.ability("Sweep"), [a, b]), "Done");
  world.act(b, catalog.ability("Show"), a);
  world.act(b, catalog.ability("Divide"), null);
  world.act(a, catalog.ability("Leap"), { x: 6, y: 0 });
  world.advance(60);
  const values = { a: 2.5, b: 1.5, c: true, d: "é", e: a, f: [a], g: { x: 1, y: 2, z: 3 } };
  assertEvents(world, [
    { type: "Cue", unit: b, position: { x: 4, y: 0, z: 0 }, text: "values", values },
    { type: "Fault", fault: "DivisionByZero", message: "division by zero", location: { line: 64 } },
    { type: "Collided", unit: a, other: b, speed: 6 },
  ]);
});

test("every kind of attempt can be refused", () => {
  const { world, a, b } = twoHeroes();
  world.apply(a, catalog.effect("Warded"));
  world.apply(b, catalog.effect("Undying"));
  const outcomes = [world.deal(a, 1, { source: b }), world.heal(a, 1), world.apply(a, burning), world.raise(a, shout)];
  assert.deepEqual([...outcomes, world.act(a, cast)], [...Array(4).fill("Prevented"), "NoTarget"]);
  world.deal(b, 500);
  assertHolds(world.drainEvents().filter(({ type }) => type === "Refused"), [
    { unit: a, source: b, attempt: { type: "Damage" }, reason: "Prevented" },
    { source: null, attempt: { type: "Heal" } },
    { attempt: { type: "Apply", effect: burning } },
    { attempt: { type: "Raise", event: shout } },
    { attempt: { type: "Activate", ability: cast }, reason: "NoTarget" },
    { unit: b, attempt: { type: "Death" } },
  ]);
});

test("a world is rolled back, saved and reloaded", () => {
  const { world, a } = twoHeroes();
  world.apply(a, catalog.effect("Silenced"));
  const [snapshot, checksum, save] = [world.snapshot(), world.checksum(), world.save()];
  assert.ok(snapshot instanceof Snapshot && save instanceof Uint8Array && /^[\da-f]{16}$/.test(checksum));
  world.drainEvents();
  world.setRecording(false);
  world.deal(a, 1);
  assert.deepEqual([world.drainEvents(), world.checksum() === checksum], [[], false]);
  world.restore(snapshot);
  assert.equal(world.checksum(), checksum);
  for (const bytes of [save, save.slice().buffer]) {
    const loaded = World.load(catalog, bytes);
    assert.deepEqual([loaded.world.checksum(), loaded.losses], [checksum, []]);
  }
  assert.match(world.reload(Catalog.compile(RULES.replace("Silenced", "Hushed"))).losses[0], /Silenced/);
  assert.equal(new World(catalog, 5n).checksum(), new World(catalog, 5).checksum());
});

test("every error has its code", () => {
  const { world, a } = twoHeroes();
  const save = world.save();
  const changed = (index) => save.with(index, ~save.at(index));
  const bare = Catalog.compile("archetype Stone");
  const [stones, stone] = [new World(bare, 0), bare.archetype("Stone")];
  const wide = Catalog.compile(`${Array.from({ length: 2000 }, (_, index) => `stat S${index}\n`).join("")}archetype Stone`);
  const calls = {
    BadRules: () => Catalog.compile("stat"),
    UnknownName: () => catalog.stat("Luck"),
    NoSuchUnit: () => world.deal("#99", 1),
    OtherCatalog: () => world.make(stone),
    BadNumber: () => world.deal(a, NaN),
    NoDamagePool: () => stones.deal(stones.make(stone), 1),
    EndOfTime: () => world.advance(Number.MAX_SAFE_INTEGER),
    NotASave: () => World.load(catalog, new TextEncoder().encode("this is some other file")),
    CutOff: () => World.load(catalog, save.slice(0, -1)),
    Damaged: () => World.load(catalog, changed(-1)),
    Newer: () => World.load(catalog, changed(5)),
    RateChanged: () => World.load(Catalog.compile(`rate 30\n${RULES}`), save),
    TooManyUnits: () => Array.from({ length: 1_000_000 }, () => stones.make(stone)),
    TooLarge: () => World.load(wide, stones.save()),
  };
  stones.setRecording(false);
  for (const [code, call] of Object.entries(calls)) {
    assert.throws(call, (error) => error instanceof LedgerError && error.name === "LedgerError" && error.code === code, code);
  }
  assert.throws(calls.BadRules, ({ diagnostics }) => diagnostics[0].location.line === 1);
  assert.throws(() => world.deal(a, "1"), TypeError);

  const own = new LedgerError("Crashed", "a message", { cause: 1, diagnostics: [] });
  assertHolds(own, { code: "Crashed", message: "a message", cause: 1, diagnostics: [] });
  const early = `import { Catalog } from "ledger-engine"; try { Catalog.compile("") } catch ({ code }) { console.log(code) }`;
  assert.equal(node("--input-type=module", "-e", early), "NotLoaded\n");
});

test("worlds and snapshots are disposed in either way", () => {
  for (const dispose of ["dispose", Symbol.dispose]) {
    const { world } = twoHeroes();
    const snapshot = world.snapshot();
    snapshot[dispose]();
    assert.throws(() => world.restore(snapshot), { code: "Disposed" });
    world[dispose]();
    assert.throws(() => world.now, { code: "Disposed" });
  }
});

test("init takes the wasm's address, its bytes or a module", () => {
  for (const wasm of ["address", "new URL(address)", "bytes", "new Uint8Array(bytes).buffer", "new WebAssembly.Module(bytes)"]) {
    const program = `
      import { readFileSync } from "node:fs";
      import { Catalog, init } from "ledger-engine";
      const address = import.meta.resolve("ledger-engine/ledger.wasm");
      const bytes = readFileSync(new URL(address));
      await init(${wasm});
      console.log(Catalog.compile("rate 30").rate);`;
    assert.equal(node("--input-type=module", "-e", program), "30\n", wasm);
  }
});

test("a typed program still compiles", () => {
  const options = ["--strict", "--noEmit", "--target", "es2022", "--lib", "es2022", "--module", "nodenext"];
  const tsc = [inCheckout("node_modules/typescript/bin/tsc"), ...options, "release.ts"];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  assert.deepEqual([status, stdout], [0, ""]);
});
