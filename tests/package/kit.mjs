import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Catalog, World, init } from "ledger-engine";

await init();

export const RULES = readFileSync("kit.ledger", "utf8");

export const inCheckout = (path) => join(process.env.LEDGER_ROOT, path);

export const node = (...args) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });

/** A world with two heroes, 4 apart, and no events waiting. */
export function kit(rules = RULES) {
  const catalog = Catalog.compile(rules);
  const world = new World(catalog, 1);
  const hero = catalog.archetype("Hero");
  const [a, b] = [world.make(hero), world.make(hero, { at: { x: 4, y: 0 } })];
  world.drainEvents();
  const handles = (kind, ...names) => names.map((name) => [name.toLowerCase(), catalog[kind](name)]);
  return {
    catalog,
    world,
    hero,
    a,
    b,
    fire: catalog.tag("Element.Fire"),
    ...Object.fromEntries([
      ...handles("stat", "Armour"),
      ...handles("pool", "Health", "Shield"),
      ...handles("link", "team"),
      ...handles("tag", "Element", "Big"),
      ...handles("event", "Shout"),
      ...handles("field", "Notes"),
      ...handles("effect", "Soaking", "Silenced", "Burning"),
      ...handles("ability", "Cast", "Sweep", "Leap", "Divide"),
    ]),
  };
}
