// This program times the frame of src/bin/frame.rs from JavaScript.
import { readFile } from "node:fs/promises";
import { Catalog, World, init } from "ledger-engine";

const [UNITS, FRAMES, BATCH] = [200, 6000, 200];

await init();
const catalog = await Catalog.compileFiles("arpg.ledger", (path) => readFile(path));
const world = new World(catalog, 1);
const teams = [0, 1].map(() => world.make(catalog.archetype("Team")));
const units = Array.from({ length: UNITS }, (_, index) =>
  world.make(catalog.archetype(["Warrior", "Skeleton"][index % 2]), {
    links: [[catalog.link("team"), teams[index % 2]]],
    bases: [[catalog.stat("Vitality"), 10_000]],
  }),
);
const stats = ["MaxHealth", "Armour", "MoveSpeed"].map((name) => catalog.stat(name));
const readings = [catalog.pool("Health"), catalog.pool("Mana"), ...stats];
const places = units.map((_, index) => ({ x: 0, y: 1.5 * Math.floor(index / 20) }));
let [start, best] = [performance.now(), Infinity];
for (let frame = 1; frame <= FRAMES; frame++) {
  places.forEach((place, index) => (place.x = 1.5 * (index % 20) + ((frame + index) % 16) / 64));
  world.placeMany(units, places);
  world.advance(1);
  world.drainEvents();
  world.readMany(units, readings);
  if (frame % BATCH === 0) [best, start] = [Math.min(best, performance.now() - start), performance.now()];
}
console.log((best * 1000) / BATCH, world.checksum());
