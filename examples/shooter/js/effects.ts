// This module turns events into sparks, rings and numbers on the screen. None of it reaches the rules.
import type { Unit, WorldEvent } from "ledger-engine";
import type { Actor, Match } from "./match.ts";
import { type Vector, along } from "./vector.ts";

export const COLOURS = {
  hero: "#8fa6ff",
  shield: "#5cc4f2",
  hurt: "#ff6b7a",
  shot: "#ffd98a",
  fire: "#ffa24d",
  score: "#5fd394",
  plain: "#ffffff",
};

const MONSTER_COLOURS: Record<string, string> = { Runner: "#ff6b7a", Gunner: "#d08cff", Bomber: "#ffa24d" };

export function colourOf(actor: Actor): string {
  return actor.isMonster ? (MONSTER_COLOURS[actor.kind] ?? COLOURS.hurt) : COLOURS.hero;
}

/** A look is the shape that a visual effect is drawn as. */
type Look =
  | { shape: "spark"; angle: number; reach: number }
  | { shape: "ring" | "flash" | "scorch"; radius: number }
  | { shape: "ghost" }
  | { shape: "word"; text: string; size: number; drift: number };

/** This is one visual effect, which is drawn until its age reaches its seconds. */
export type Effect = Look & { at: Vector; colour: string; seconds: number; age: number };

/** This holds the visual effects that are on the screen now. */
export class Effects {
  list: Effect[] = [];
  /** From 0 to 1. */
  shake = 0;
  /** From 0 to 1: the red at the screen's edge. */
  pain = 0;
  /** Seconds for which each is still drawn white. */
  readonly flinches = new Map<Unit, number>();
  #side = 1;

  age(seconds: number): void {
    this.list = this.list.filter((effect) => (effect.age += seconds) < effect.seconds);
    this.shake = Math.max(0, this.shake - 3 * seconds);
    this.pain = Math.max(0, this.pain - 2 * seconds);
    for (const [unit, left] of this.flinches) {
      if (left > seconds) this.flinches.set(unit, left - seconds);
      else this.flinches.delete(unit);
    }
  }

  trail(actor: Actor): void {
    this.#add(actor.previous, COLOURS.hero, 0.25, { shape: "ghost" });
  }

  show(event: WorldEvent, actor: Actor, match: Match): void {
    const at = actor.position;
    switch (event.type) {
      case "Made":
        if (actor.isMonster) this.#add(at, colourOf(actor), 0.6, { shape: "ring", radius: 1.8 });
        break;
      case "Activated":
        if (event.ability.name !== "Shoot") break;
        this.#add(along(at, actor.facing, 1), COLOURS.shot, 0.07, { shape: "flash", radius: 0.9 });
        break;
      case "Applied":
        if (event.effect.name !== "Reloading") break;
        this.#caption(at, "Reloading", COLOURS.shot);
        break;
      case "Damaged":
        this.#hit(actor, event.amount, event.absorbed);
        break;
      case "Refused":
        if (event.attempt.type === "Damage" && event.reason === "Prevented") this.#say(at, "Dodged", COLOURS.hero, 15);
        break;
      case "Died":
        this.#burst(at, colourOf(actor), 18, 2.4);
        this.#add(at, colourOf(actor), 0.3, { shape: "flash", radius: 1.8 });
        this.#add(at, colourOf(actor), 8, { shape: "scorch", radius: 1 });
        this.shake = Math.max(this.shake, actor.isMonster ? 0.3 : 1);
        if (event.source !== match.hero.unit || !actor.isMonster) break;
        this.#caption(at, `+${match.world.stat(actor.unit, match.world.catalog.stat("Bounty"))}`, COLOURS.score);
        break;
      case "Cue":
        if (event.text === "Boom") this.#explode(event.position, Number(event.values.radius));
        break;
    }
  }

  #hit(actor: Actor, amount: number, absorbed: number): void {
    const at = actor.position;
    if (absorbed > 0) {
      this.#say(at, String(absorbed), COLOURS.shield, 18);
      this.#add(at, COLOURS.shield, 0.3, { shape: "ring", radius: 1.4 });
    }
    if (amount > 0) {
      this.#say(at, String(amount), actor.isMonster ? COLOURS.plain : COLOURS.hurt, Math.min(26, 14 + amount / 4));
      this.#burst(at, colourOf(actor), 5, 1.3);
      this.flinches.set(actor.unit, 0.07);
    }
    if (actor.isMonster) return;
    this.shake = Math.max(this.shake, 0.6);
    if (amount > 0) this.pain = 1;
  }

  #explode(at: Vector, radius: number): void {
    this.#add(at, COLOURS.fire, 0.4, { shape: "flash", radius: radius * 1.3 });
    this.#add(at, COLOURS.shot, 0.4, { shape: "ring", radius });
    this.#add(at, COLOURS.fire, 10, { shape: "scorch", radius: radius * 0.8 });
    this.#burst(at, COLOURS.fire, 36, radius * 1.4);
    this.shake = 1;
  }

  #burst(at: Vector, colour: string, count: number, reach: number): void {
    for (let made = 0; made < count; made++) {
      const look = { angle: Math.random() * 2 * Math.PI, reach: reach * (0.4 + 0.6 * Math.random()) };
      this.#add(at, colour, 0.3 + 0.3 * Math.random(), { shape: "spark", ...look });
    }
  }

  /** Words drift to alternate sides, so that two at once can both be read. */
  #say(at: Vector, text: string, colour: string, size: number): void {
    this.#add(at, colour, 0.9, { shape: "word", text, size, drift: (this.#side *= -1) });
  }

  /** Starts below, clear of the numbers. */
  #caption(at: Vector, text: string, colour: string): void {
    this.#add({ x: at.x, y: at.y + 3.5 }, colour, 1.1, { shape: "word", text, size: 14, drift: 0 });
  }

  #add(at: Vector, colour: string, seconds: number, look: Look): void {
    this.list.push({ ...look, at, colour, seconds, age: 0 });
  }
}
