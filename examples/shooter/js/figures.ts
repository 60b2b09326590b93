// This module draws each archetype.
import type { Point } from "ledger-engine";
import { COLOURS, colourOf } from "./effects.ts";
import type { Actor, Match } from "./match.ts";
import type { Pen } from "./pen.ts";
import { along, distance } from "./vector.ts";

const INK = "#12151f";
/** Only to warn of a blast. The blast itself is drawn at the radius that its cue gives. */
const BLAST_RADIUS = 3;

/** Each corner as an angle from straight ahead, and a distance. */
const OUTLINES: Record<string, [number, number][]> = {
  Runner: [[0, 0.72], [2.3, 0.62], [Math.PI, 0.2], [-2.3, 0.62]],
  Gunner: [[0.7, 0.56], [2.3, 0.62], [-2.3, 0.62], [-0.7, 0.56]],
  Bomber: [0, 1, 2, 3, 4, 5].map((corner) => [(corner * Math.PI) / 3, 0.64]),
};

export function drawFigure(pen: Pen, match: Match, actor: Actor, at: Point, flinching: boolean): void {
  if (match.world.isDead(actor.unit)) return;
  if (actor === match.hero) drawHero(pen, match, at, flinching);
  else if (actor.isMonster) drawMonster(pen, match, actor, at, flinching);
  else if (actor.kind === "Grenade") drawGrenade(pen, at);
  else if (actor.kind === "Round") {
    const tail = along(at, actor.facing, -Math.min(1.1, 2 * distance(actor.previous, actor.position)));
    pen.line(tail, at, `${COLOURS.shot}40`, 0.3);
    pen.line(tail, at, "#fff3d6", 0.1);
  } else {
    pen.glow(at, 0.9, "#d08cff", "90");
    pen.disc(at, 0.22, "#f5e6ff");
  }
}

function drawHero(pen: Pen, match: Match, at: Point, flinching: boolean): void {
  const { hero } = match;
  pen.glow(at, 2.6, COLOURS.hero, "38");
  const shield = match.share(hero, "Shield");
  if (shield > 0) pen.ring(at, 0.78, `${COLOURS.shield}b0`, 0.08, shield);
  pen.line(at, along(at, hero.facing, 0.92), "#e6e9f0", 0.2);
  pen.disc(at, 0.5, flinching ? COLOURS.plain : COLOURS.hero);
  pen.disc(along(at, hero.facing, 0.14), 0.22, INK);
}

function drawMonster(pen: Pen, match: Match, actor: Actor, at: Point, flinching: boolean): void {
  const colour = colourOf(actor);
  const windUp = match.world.runningAbility(actor.unit)?.name;
  if (windUp === "Snipe") pen.line(at, along(at, actor.facing, 18), `${colour}50`, 0.06);
  if (windUp === "Detonate") {
    pen.disc(at, BLAST_RADIUS, `${colour}22`);
    pen.ring(at, BLAST_RADIUS, `${colour}a0`, 0.06);
  }
  pen.glow(at, 1.5, colour, windUp ? "80" : "30");
  if (actor.kind === "Gunner") pen.line(at, along(at, actor.facing, 0.9), colour, 0.2);
  const corners = (OUTLINES[actor.kind] ?? OUTLINES.Bomber!).map(([turn, out]) => along(at, actor.facing + turn, out));
  pen.polygon(corners, flinching ? COLOURS.plain : windUp ? colour : `${colour}50`, colour);
  if (actor.kind !== "Runner") pen.disc(at, 0.2, windUp ? COLOURS.plain : colour);

  const health = match.share(actor, "Health");
  if (health === 1) return;
  const left = { x: at.x - 0.5, y: at.y - 0.95 };
  pen.line(left, along(left, 0, 1), "#3b4253", 0.13);
  pen.line(left, along(left, 0, health), colour, 0.13);
}

function drawGrenade(pen: Pen, at: Point): void {
  if (at.z === 0) pen.ring(at, BLAST_RADIUS, `${COLOURS.fire}60`, 0.05);
  pen.disc(at, 0.22, "#00000090");
  const raised = { x: at.x, y: at.y - at.z * 0.8 };
  pen.glow(raised, 0.8, COLOURS.fire, "70");
  pen.disc(raised, 0.2 + at.z * 0.05, COLOURS.shot);
}
