import assert from "node:assert/strict";
import { test } from "node:test";
import { Catalog, World } from "ledger-engine";
import { RULES, kit } from "./kit.mjs";

/** Drains what was done, without the updates, and without the ticks and causes that screen.test.mjs checks. */
const drain = (world) =>
  world.drainEvents().flatMap(({ tick: _tick, cause: _cause, ...event }) => (isUpdate(event) ? [] : [event]));
const isUpdate = ({ type }) => type !== "PoolChanged" && /^(Reset|Moved)$|(Changed|Started|Ended)$/.test(type);
const BY_HOST = { ability: null, effect: null };
const ofType = (world, type) => drain(world).filter((event) => event.type === type);

test("a unit is made with its place, links, bases and pools, and each can be set", () => {
  const { world, hero, a, b, team, armour, health, big, fire } = kit();
  const at = { x: 1.5, y: -2, z: 3 };
  const c = world.make(hero, { at, links: [[team, a]], bases: [[armour, 0.1 + 0.2]], pools: [[health, 40]] });
  const read = () => [world.position(c), world.link(c, team), world.stat(c, armour), world.pool(c, health)];
  assert.deepEqual(ofType(world, "Made"), [{ type: "Made", unit: "#3", archetype: hero }]);
  assert.deepEqual(read(), [at, a, 0.3, 40]);
  assert.deepEqual([world.poolMax(c, health), world.hasTag(c, big), world.hasTag(c, fire)], [100, true, false]);
  assert.equal(world.archetype(c), hero);

  world.place(c, { x: 7, y: 8 });
  world.setLink(c, team, b);
  world.setBase(c, armour, 9);
  world.setPool(c, health, 500);
  assert.deepEqual(read(), [{ x: 7, y: 8, z: 0 }, b, 9, 100]);
  world.setLink(c, team, null);
  assert.equal(world.link(c, team), null);

  assert.equal(world.despawn(b), "Done");
  assert.deepEqual(ofType(world, "Despawned"), [{ type: "Despawned", unit: b }]);
  assert.deepEqual([world.units(), world.contains(b), world.contains(c)], [[a, c], false, true]);
});

test("damage, death, revival and healing come out in order, with the catalog's own handles", () => {
  const { world, a, b, health, shield, fire, element } = kit();
  world.setPool(a, shield, 10);
  world.drainEvents();
  assert.equal(world.deal(a, 130, { source: b, tags: [fire] }), "Done");
  assert.equal(world.isDead(a), true);
  assert.equal(world.heal(a, 5), "Dead");
  world.revive(a, 90);
  world.heal(a, 25, { source: b });
  const events = drain(world);
  assert.deepEqual(events, [
    { type: "Damaged", unit: a, source: b, tags: [fire, element], amount: 120, absorbed: 10, applied: 100, original: 130, parts: [], ...BY_HOST },
    { type: "PoolChanged", unit: a, pool: shield, delta: -10, value: 0 },
    { type: "PoolChanged", unit: a, pool: health, delta: -100, value: 0 },
    { type: "Died", unit: a, source: b, tags: [fire, element], ...BY_HOST },
    { type: "Refused", unit: a, source: null, attempt: { type: "Heal" }, reason: "Dead" },
    { type: "Revived", unit: a },
    { type: "PoolChanged", unit: a, pool: health, delta: 90, value: 90 },
    { type: "Healed", unit: a, source: b, tags: [], amount: 25, applied: 10, original: 25, ...BY_HOST },
    { type: "PoolChanged", unit: a, pool: health, delta: 10, value: 100 },
  ]);
  assert.equal(events[1].pool, shield);
  assert.deepEqual(drain(world), []);
});

test("an effect takes stacks, a source, a length and values", () => {
  const { world, a, b, health, soaking, burning } = kit();
  world.apply(a, burning, { stacks: 3, source: b, ticks: 100, values: { hurt: 2.5 } });
  assert.deepEqual(drain(world), [{ type: "Applied", unit: a, source: b, effect: burning }]);
  world.advance(60);
  assert.deepEqual([world.now, world.pool(a, health), world.stacks(a, burning)], [60, 92.5, 3]);
  assert.deepEqual(world.effects(a), [
    { effect: soaking, stacks: 1, ticksLeft: null, ticksGone: 60, source: a, innate: true },
    { effect: burning, stacks: 3, ticksLeft: 40, ticksGone: 60, source: b, innate: false },
  ]);
  assert.deepEqual([world.remove(a, burning), world.remove(a, burning)], ["Done", "Already"]);
  assert.deepEqual(ofType(world, "Removed"), [{ type: "Removed", unit: a, source: b, effect: burning }]);
});

test("an ability says why not, waits, and is interrupted", () => {
  const { world, a, b, cast, armour, silenced } = kit();
  assert.equal(world.whyNot(a, cast, b), null);
  assert.deepEqual(world.whyNot(a, cast), { reason: "NoTarget", text: null, blockedBy: null });
  world.setBase(b, armour, 1);
  assert.deepEqual(world.whyNot(b, cast, a), { reason: "Requirement", text: "too heavy", blockedBy: null });
  world.apply(b, silenced);
  assert.deepEqual(world.whyNot(b, cast, a), { reason: "Blocked", text: null, blockedBy: silenced });
  world.drainEvents();

  assert.deepEqual([world.act(a, cast, b), world.act(a, cast, b)], ["Done", "Busy"]);
  world.advance(20);
  assert.equal(world.runningAbility(a), cast);
  assert.deepEqual(world.cooldown(a, cast), { charges: 1, maxCharges: 2, ticksLeft: 100, ticksGone: 20 });
  assert.deepEqual([world.abilities(a).length, world.abilities(a)[0], world.radius(a)], [4, cast, 0.5]);
  assert.deepEqual([world.interrupt(a), world.runningAbility(a)], ["Done", null]);
  assert.deepEqual(drain(world), [
    { type: "Activated", unit: a, ability: cast, target: b },
    { type: "Refused", unit: a, source: a, attempt: { type: "Activate", ability: cast }, reason: "Busy" },
    { type: "Interrupted", unit: a, ability: cast },
  ]);
});

test("an aim is a unit, several, or any object with x and y", () => {
  const { world, hero, a, b, sweep, leap, health } = kit();
  const c = world.make(hero, { at: { x: 0, y: 9 } });
  world.act(a, sweep, [b, c]);
  assert.deepEqual([world.pool(b, health), world.pool(c, health)], [99, 99]);
  class Vector {
    get x() {
      return 10;
    }
    y = 0;
  }
  world.act(a, leap, new Vector());
  world.advance(10);
  assert.deepEqual(world.position(a), { x: 10, y: 0, z: 0 });
  assert.deepEqual(ofType(world, "Collided"), [{ type: "Collided", unit: a, other: b, speed: 60 }]);
});

test("cues, events of the game's own and faults carry their values", () => {
  const { world, a, b, cast, divide, shout, big } = kit();
  world.act(a, cast, b);
  world.advance(60);
  const spot = { x: 4, y: 0, z: 0 };
  const values = { n: 1.5, time: 30, yes: true, word: "hi", who: b, all: [b], spot, nobody: null };
  assert.deepEqual(ofType(world, "Cue"), [{ type: "Cue", unit: a, position: { x: 0, y: 0, z: 0 }, text: "Zap \\ 火", values }]);

  world.raise(a, shout);
  world.raise(a, shout, 3, { source: b, tags: [big] });
  assert.deepEqual(drain(world), [
    { type: "Raised", unit: a, source: null, event: shout, tags: [], amount: 0, values: {} },
    { type: "Raised", unit: a, source: b, event: shout, tags: [big], amount: 3, values: {} },
  ]);

  world.act(a, divide);
  const [{ fault, message, location }] = ofType(world, "Fault");
  const line = RULES.split("\n").findIndex((text) => text.includes("1 / holder.Armour")) + 1;
  assert.deepEqual([fault, location.path, location.line], ["DivisionByZero", "catalog.ledger", line]);
  assert.match(message, /zero/);
});

test("a drain that lacks some events begins with a fault that says so", () => {
  const flood = "ability Flood\n  repeat 300000\n    raise Shout on holder\n    raise Shout on holder\n";
  const { catalog, world } = kit(`${RULES}\n${flood}archetype Crier\n  grants Flood\n`);
  world.act(world.make(catalog.archetype("Crier")), catalog.ability("Flood"));
  const [first, ...rest] = drain(world);
  assert.deepEqual([first.type, first.fault, first.location], ["Fault", "EventsLost", null]);
  assert.ok(rest.every((event) => event.unit));
  assert.deepEqual(drain(world), []);
});

test("a world that does not record is the same world, without events", () => {
  const [loud, quiet] = [kit(), kit()];
  quiet.world.setRecording(false);
  for (const { world, a } of [loud, quiet]) world.deal(a, 5);
  assert.deepEqual([loud.world.drainEvents().length, quiet.world.drainEvents().length], [2, 0]);
  assert.equal(quiet.world.checksum(), loud.world.checksum());
});

test("a snapshot restores any number of times, and a save loads from a view or a buffer", () => {
  const { catalog, world, a, burning } = kit();
  world.apply(a, burning);
  const [snapshot, save, checksum] = [world.snapshot(), world.save(), world.checksum()];
  assert.match(checksum, /^[0-9a-f]{16}$/);
  for (const ticks of [60, 120]) {
    world.advance(ticks);
    assert.notEqual(world.checksum(), checksum);
    world.restore(snapshot);
    assert.deepEqual([world.checksum(), world.drainEvents()], [checksum, []]);
  }
  for (const bytes of [save, save.buffer, Buffer.concat([Buffer.from("pad"), save]).subarray(3)]) {
    const loaded = World.load(catalog, bytes);
    assert.deepEqual([loaded.world.checksum(), loaded.losses], [checksum, []]);
  }
});

test("all 64 bits of a seed count, and a number is the same seed as its bigint", () => {
  const { catalog } = kit();
  const checksum = (seed) => new World(catalog, seed).checksum();
  assert.equal(checksum(2 ** 40), checksum(2n ** 40n));
  assert.equal(new Set([0n, 2n ** 40n, 2n ** 60n, 2n ** 60n + 1n].map(checksum)).size, 4);
});

test("a reload keeps units and undrained events, and reports what it lost", () => {
  const { world, a, burning, health } = kit();
  const catalog = Catalog.compile(RULES.replace("= 100", "= 80").replace("Burning", "Scorched"));
  const edited = { catalog, health: catalog.pool("Health") };
  world.apply(a, burning);
  const { losses } = world.reload(edited.catalog);
  assert.match(losses.join(), /Burning/);
  assert.equal(world.catalog, edited.catalog);
  assert.equal(world.pool(a, edited.health), 80);
  assert.throws(() => world.pool(a, health), { code: "OtherCatalog" });
  world.deal(a, 1);
  const events = drain(world);
  assert.equal(events[0].effect, burning);
  assert.equal(events.at(-1).pool, edited.health);
});
