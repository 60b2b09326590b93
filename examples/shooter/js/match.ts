// This module runs one match. The rules do the fighting: it gives them the player's orders, and keeps what there is to
// draw.
import { type Catalog, type Point, type Unit, World, type WorldEvent } from "ledger-engine";
import { ORIGIN, type Vector, along, bearing, distance } from "./vector.ts";

/** Monsters enter at 14. */
export const ARENA_RADIUS = 14.6;
const WALKABLE_RADIUS = ARENA_RADIUS - 0.6;
/** Just short of where a gunner stands, so that it does not win the game by itself. */
const AUTO_FIRE_RANGE = 7.5;

/** "Why did I die?" opens at least this much of the match. */
const CAPTURE_SECONDS = 5;

/** Orders are what the player asks of the soldier in one tick. */
export interface Orders {
  /** The way to walk, as an angle. */
  heading: number | null;
  /** With no aim, the nearest enemy is the aim. */
  aim: Vector | null;
  /** `"in range"` holds fire until there is someone to hit. */
  trigger: "off" | "on" | "in range";
  presses: readonly ("Dash" | "Throw" | "Reload")[];
}

/** An actor is a unit, with what is needed to draw it. */
export interface Actor {
  readonly unit: Unit;
  /** Its archetype's name. */
  readonly kind: string;
  readonly isMonster: boolean;
  position: Point;
  /** A tick ago, for screens that draw between ticks. */
  previous: Point;
  facing: number;
}

/** A match is one world, from the first wave until the soldier dies. */
export class Match {
  readonly world: World;
  readonly actors = new Map<Unit, Actor>();
  readonly hero: Actor;
  readonly #spawner: Unit;
  /** This is a link that opens the soldier's last seconds in the playground, once it has died. */
  deathLink = "";

  /** A `Bot` plays by itself. */
  constructor(catalog: Catalog, seed: number, soldier: "Player" | "Bot") {
    const world = (this.world = new World(catalog, seed));
    const onNewTeam = (name: string): Unit =>
      world.make(catalog.archetype(name), { links: [[catalog.link("team"), world.make(catalog.archetype("Team"))]] });
    this.hero = this.#addActor(onNewTeam(soldier));
    this.#spawner = onNewTeam("Spawner");
    if (soldier === "Player") world.setCapture(CAPTURE_SECONDS * catalog.rate);
    world.drainEvents();
  }

  get wave(): number {
    return this.world.stat(this.#spawner, this.world.catalog.stat("Wave"));
  }

  get score(): number {
    return this.world.stat(this.hero.unit, this.world.catalog.stat("Score"));
  }

  get isLost(): boolean {
    return this.world.isDead(this.hero.unit);
  }

  has(actor: Actor, effect: string): boolean {
    return this.world.stacks(actor.unit, this.world.catalog.effect(effect)) > 0;
  }

  /** How full a pool is, from 0 to 1. */
  share(actor: Actor, name: string): number {
    const pool = this.world.catalog.pool(name);
    return this.world.pool(actor.unit, pool) / this.world.poolMax(actor.unit, pool) || 0;
  }

  /** Runs one tick. `show` is given each event while a unit that has just gone is still an actor. */
  tick(orders: Orders | null, show: (event: WorldEvent, actor: Actor) => void): void {
    const { world, hero } = this;
    if (orders) this.#obey(orders);
    world.advance(1);
    const place = world.position(hero.unit);
    if (distance(place, ORIGIN) > WALKABLE_RADIUS + 0.001) {
      world.place(hero.unit, along(ORIGIN, bearing(ORIGIN, place), WALKABLE_RADIUS));
    }

    for (const actor of this.actors.values()) {
      if (!world.contains(actor.unit)) continue;
      [actor.previous, actor.position] = [actor.position, world.position(actor.unit)];
      if (actor.isMonster) actor.facing = bearing(actor.position, hero.position);
      else if (actor !== hero) actor.facing = bearing(actor.previous, actor.position);
    }
    const quarry = orders?.aim ?? this.#nearestMonster();
    if (quarry) hero.facing = bearing(hero.position, quarry);
    else hero.facing = orders?.heading ?? hero.facing;

    for (const event of world.drainEvents()) {
      if (event.type === "Fault") {
        console.warn("A fault in the rules:", event.message, event.location);
        continue;
      }
      if (event.type === "Made" && world.contains(event.unit)) this.#addActor(event.unit);
      show(event, this.actors.get(event.unit) ?? hero);
      if (event.type === "Died" && event.unit === hero.unit)
        this.deathLink = world.captureLink(new URL("../", location.href).href);
      if (event.type === "Despawned") this.actors.delete(event.unit);
    }
  }

  #obey({ heading, aim, trigger, presses }: Orders): void {
    const { world, hero } = this;
    const act = (name: string, at?: Vector) => world.act(hero.unit, world.catalog.ability(name), at);
    const nearest = this.#nearestMonster();
    const target = aim ?? nearest ?? along(hero.position, hero.facing, 6);
    const inRange = nearest !== null && distance(nearest, hero.position) < AUTO_FIRE_RANGE;

    for (const name of presses) {
      if (name === "Dash") act(name, along(hero.position, heading ?? hero.facing, 1));
      else act(name, name === "Throw" ? target : undefined);
    }
    if (heading !== null) act("Walk", along(hero.position, heading, 1));
    if (trigger === "on" || (trigger === "in range" && inRange)) act("Shoot", target);
    if (this.share(hero, "Ammo") === 0 && !this.has(hero, "Reloading")) act("Reload");
  }

  #nearestMonster(): Vector | null {
    const living = [...this.actors.values()].filter((actor) => actor.isMonster && this.#isAlive(actor));
    const away = (actor: Actor): number => distance(actor.position, this.hero.position);
    return living.sort((a, b) => away(a) - away(b))[0]?.position ?? null;
  }

  #isAlive({ unit }: Actor): boolean {
    return this.world.contains(unit) && !this.world.isDead(unit);
  }

  #addActor(unit: Unit): Actor {
    const { world } = this;
    const position = world.position(unit);
    const isMonster = world.stacks(unit, world.catalog.effect("Wanted")) > 0;
    const actor = { unit, kind: world.archetype(unit).name, isMonster, position, previous: position, facing: 0 };
    actor.facing = isMonster ? bearing(position, ORIGIN) : (this.hero?.facing ?? 0);
    this.actors.set(unit, actor);
    return actor;
  }
}
