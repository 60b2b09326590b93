// Checked by tsc and never run. `Same` fails to compile unless two types are identical, which rules out `any`.
import { Catalog, World, init } from "ledger-engine";
import type { Ability, Aim, MakeOptions, Outcome, Point, Pool, Stat, Unit, WorldEvent } from "ledger-engine";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type Fits<A, B> = [A] extends [B] ? true : false;
type Yes<_ extends true> = void;
type No<_ extends false> = void;

await init(new Uint8Array());
const catalog = await Catalog.compileFiles("game.ledger", async (path) => path);
using world = new World(catalog, 1n);
using snapshot = world.snapshot();
world.restore(snapshot);
const hero = world.make(catalog.archetype("Hero"), { at: { x: 0, y: 0 }, bases: [[catalog.stat("Speed"), 3]] });
const outcome = world.act(hero, catalog.ability("Dash"), world.position(hero));

export function describe(event: WorldEvent): string {
  switch (event.type) {
    case "Damaged":
      return event.applied.toFixed();
    case "Refused":
      return event.attempt.type === "Activate" ? event.attempt.ability.name : event.reason;
    case "Fault":
      return event.location?.path ?? event.fault;
    default:
      return event.unit;
  }
}

export type Checks = [
  Yes<Same<typeof hero, Unit>>,
  Yes<Same<typeof outcome, Outcome>>,
  Yes<Same<ReturnType<World["checksum"]>, string>>,
  Yes<Same<ReturnType<World["position"]>, Point>>,
  Yes<Same<ReturnType<World["runningAbility"]>, Ability | null>>,
  Yes<Same<Parameters<World["pool"]>, [Unit, Pool]>>,
  Yes<Same<Extract<WorldEvent, { type: "PoolChanged" }>["pool"], Pool>>,
  No<Fits<"applied", keyof Extract<WorldEvent, { type: "Died" }>>>,
  No<Fits<Stat, Pool>>,
  No<Fits<{ kind: "pool"; name: "Health" }, Pool>>,
  No<Fits<number, Unit>>,
  No<Fits<"hero", Unit>>,
  No<Fits<[number, number], Aim>>,
  No<Fits<{ bases: [[Pool, number]] }, MakeOptions>>,
  No<Fits<"done", Outcome>>,
  No<Fits<typeof Catalog, new (...values: never[]) => unknown>>,
];
