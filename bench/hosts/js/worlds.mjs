// This program times new worlds while the wasm's memory grows, and then in the memory that those have left.
import { readFile } from "node:fs/promises";
import { Catalog, World, init } from "ledger-engine";

const WORLDS = 800;

await init();
const catalog = await Catalog.compileFiles("arpg.ledger", (path) => readFile(path));

/** Makes a world of 200 units. */
function newWorld() {
  const world = new World(catalog, 1);
  for (let count = 0; count < 200; count++) world.make(catalog.archetype("Skeleton"));
  return world;
}

/** Gives the mean milliseconds of making many worlds that are all alive at once. */
function timeWorlds() {
  const start = performance.now();
  const worlds = Array.from({ length: WORLDS }, newWorld);
  const each = (performance.now() - start) / WORLDS;
  worlds.forEach((world) => world.dispose());
  return each;
}

for (let count = 0; count < WORLDS; count++) newWorld().dispose();
console.log(timeWorlds(), timeWorlds());
