// The life of the module, which starts unloaded: these tests run in order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Catalog, World, init } from "ledger-engine";

const MEGABYTE = 2 ** 20;
let memory;
let trapping = false;

const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const instance = await instantiate(...args);
  // Node has wasm of its own.
  if (!instance.exports?.ledger_advance) return instance;
  memory = instance.exports.memory;
  const advance = (...values) => {
    if (trapping) throw new WebAssembly.RuntimeError("unreachable");
    return instance.exports.ledger_advance(...values);
  };
  return { exports: { ...instance.exports, ledger_advance: advance } };
};

function crowd() {
  const catalog = Catalog.compile("pool Health max 100\narchetype Ant\n  full Health");
  const world = new World(catalog, 0);
  for (let count = 0; count < 1000; count++) world.make(catalog.archetype("Ant"));
  return world;
}

/** The megabytes that wasm's memory grows by in 20 rounds, once it has had some to settle. */
async function growth(round) {
  let start;
  for (let count = -4; count < 20; count++) {
    if (count === 0) start = memory.buffer.byteLength;
    await round();
  }
  return (memory.buffer.byteLength - start) / MEGABYTE;
}

test("before init, and after one that failed, a call says what to do; a later init still works", async () => {
  const notLoaded = { code: "NotLoaded", message: "call `await init()` first" };
  assert.throws(() => Catalog.compile(""), notLoaded);
  await assert.rejects(init(new URL("missing.wasm", import.meta.url)), { code: "NotLoaded", message: /missing.wasm/ });
  await assert.rejects(init(Buffer.from("<!doctype html>")), { code: "NotLoaded", message: /cannot load ledger.wasm/ });
  assert.throws(() => Catalog.compile(""), notLoaded);

  await Promise.all([init(), init()]);
  const [world, first] = [crowd(), memory];
  await init();
  assert.equal(memory, first);
  assert.equal(world.units().length, 1000);
});

test("memory is reused after dispose, and after garbage collection with no dispose", async () => {
  const world = crowd();
  const several = () => [crowd(), ...Array.from({ length: 20 }, () => world.snapshot())];
  const disposed = await growth(() => several().forEach((thing) => thing.dispose()));
  const collected = await growth(async () => {
    several();
    await sleep(1);
    globalThis.gc();
    await sleep(10);
  });
  const held = [];
  const kept = await growth(() => held.push(several()));
  assert.ok(kept > 20 && disposed < kept / 10 && collected < kept / 4, JSON.stringify({ disposed, collected, kept }));
});

test("after a trap, every call says so instead of reading memory that may be torn", () => {
  const [world, other] = [crowd(), crowd()];
  trapping = true;
  assert.throws(() => world.advance(1), { code: "Crashed", message: /unreachable/ });
  assert.throws(() => other.units(), { code: "Crashed" });
  world.dispose();
});
