// This module draws one frame of the arena.
import { COLOURS, type Effect, type Effects } from "./effects.ts";
import { drawFigure } from "./figures.ts";
import type { Input } from "./input.ts";
import { ARENA_RADIUS, type Match } from "./match.ts";
import { Pen } from "./pen.ts";
import { ORIGIN, type Vector, along, bearing, distance, mix } from "./vector.ts";

const LEAST_PIXELS_A_UNIT = 20;
const STICK_PIXELS = 44;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

const isOnFloor = ({ shape }: Effect): boolean => shape === "scorch" || shape === "ghost";
const inside = (at: number, size: number, margin: number): number => Math.max(margin, Math.min(size - margin, at));

/** The scene owns the canvas, and the camera that maps the arena's units to its pixels. */
export class Scene {
  readonly #pen: Pen;
  #scale = 1;
  /** The pixel that the arena's centre is drawn at. */
  #centre: Vector = ORIGIN;
  #offset = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.#pen = new Pen(context);
  }

  toArena = ({ x, y }: Vector): Vector => ({
    x: (x - this.#centre.x) / this.#scale,
    y: (y - this.#centre.y) / this.#scale,
  });

  /** `between` is how far this frame is from the last tick to the next. `besideMenu` makes room for the menu. */
  draw(match: Match, effects: Effects, between: number, besideMenu: boolean, stick: Input["stick"]): void {
    const pen = this.#pen;
    const { context } = pen;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const density = Math.min(devicePixelRatio, 2);
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (this.canvas.width !== across || this.canvas.height !== down) {
      Object.assign(this.canvas, { width: across, height: down });
    }
    const placeOf = ({ previous, position }: Match["hero"]) => ({
      x: mix(previous.x, position.x, between),
      y: mix(previous.y, position.y, between),
      z: mix(previous.z, position.z, between),
    });
    this.#aim(placeOf(match.hero), width, height, besideMenu);
    const jolt = (): number => (stillness.matches ? 0 : (Math.random() - 0.5) * 14 * effects.shake ** 2);

    context.setTransform(density, 0, 0, density, 0, 0);
    context.fillStyle = "#07090e";
    context.fillRect(0, 0, width, height);
    context.save();
    context.transform(this.#scale, 0, 0, this.#scale, this.#centre.x + jolt(), this.#centre.y + jolt());
    this.#drawFloor();
    for (const effect of effects.list) if (isOnFloor(effect)) this.#drawEffect(effect);
    for (const actor of [...match.actors.values()].reverse()) {
      drawFigure(pen, match, actor, placeOf(actor), effects.flinches.has(actor.unit));
    }
    context.globalCompositeOperation = "lighter";
    for (const effect of effects.list) if (!isOnFloor(effect)) this.#drawEffect(effect);
    context.restore();

    for (const effect of effects.list) if (effect.shape === "word") this.#drawWord(effect);
    this.#drawStrays(match, width, height);
    if (effects.pain > 0) this.#drawPain(effects.pain, width, height);
    if (stick) {
      const pull = Math.min(STICK_PIXELS, distance(stick.from, stick.to));
      pen.ring(stick.from, STICK_PIXELS, "#ffffff30", 2);
      pen.disc(along(stick.from, bearing(stick.from, stick.to), pull), 20, "#ffffff30");
    }
  }

  /** The camera follows the hero just far enough to bring the arena's edge into view. */
  #aim(hero: Vector, width: number, height: number, besideMenu: boolean): void {
    this.#scale = Math.max(LEAST_PIXELS_A_UNIT, Math.min(width, height) / (2 * ARENA_RADIUS + 1.6));
    const follow = (pixels: number): number => Math.max(0, 1 - (pixels / 2 / this.#scale - 2) / ARENA_RADIUS);
    this.#offset = mix(this.#offset, Number(besideMenu), stillness.matches ? 1 : 0.12);
    const room = width > 640 ? { x: 220, y: 0 } : { x: 0, y: -170 };
    this.#centre = {
      x: width / 2 - hero.x * follow(width) * this.#scale + room.x * this.#offset,
      y: height / 2 - hero.y * follow(height) * this.#scale + room.y * this.#offset,
    };
  }

  #toPixel({ x, y }: Vector): Vector {
    return { x: this.#centre.x + x * this.#scale, y: this.#centre.y + y * this.#scale };
  }

  #drawFloor(): void {
    const pen = this.#pen;
    pen.disc(ORIGIN, ARENA_RADIUS, "#0f131e");
    for (let across = -14; across <= 14; across += 2) {
      const half = Math.sqrt(ARENA_RADIUS ** 2 - across ** 2);
      pen.line({ x: across, y: -half }, { x: across, y: half }, "#171c2b", 0.04);
      pen.line({ x: -half, y: across }, { x: half, y: across }, "#171c2b", 0.04);
    }
    for (const radius of [2, 8]) pen.ring(ORIGIN, radius, "#1d2438", 0.06);
    pen.ring(ORIGIN, ARENA_RADIUS, "#8fa6ff14", 0.7);
    pen.ring(ORIGIN, ARENA_RADIUS, "#5a6cb8", 0.09);
    for (let mark = 0; mark < 48; mark++) {
      const [angle, length] = [(mark * Math.PI) / 24, mark % 4 ? 0.25 : 0.7];
      pen.line(along(ORIGIN, angle, ARENA_RADIUS - length), along(ORIGIN, angle, ARENA_RADIUS), "#39446f", 0.07);
    }
  }

  #drawEffect(effect: Effect): void {
    const [pen, { at, colour }] = [this.#pen, effect];
    const left = 1 - effect.age / effect.seconds;
    const spread = 1 - left ** 3;
    pen.context.globalAlpha = left;
    if (effect.shape === "spark") {
      const head = along(at, effect.angle, effect.reach * spread);
      pen.line(along(head, effect.angle, -0.4 * left), head, colour, 0.09);
    } else if (effect.shape === "ring") pen.ring(at, effect.radius * spread, colour, 0.04 + 0.2 * left);
    else if (effect.shape === "flash") pen.glow(at, effect.radius, colour, "e0");
    else if (effect.shape === "scorch") pen.glow(at, effect.radius, colour, "28");
    else if (effect.shape === "ghost") pen.disc(at, 0.45 * left, `${colour}50`);
    pen.context.globalAlpha = 1;
  }

  #drawWord({ at, text, colour, size, drift, age, seconds }: Effect & { shape: "word" }): void {
    const { context } = this.#pen;
    const left = 1 - age / seconds;
    const spread = 1 - left ** 3;
    const pixel = this.#toPixel({ x: at.x + drift * (0.6 + 0.5 * spread), y: at.y - 1.2 - 0.9 * spread });
    const [x, y] = [inside(pixel.x, this.canvas.clientWidth, size), inside(pixel.y, this.canvas.clientHeight, size)];
    context.font = `800 ${size}px Inter, system-ui, sans-serif`;
    Object.assign(context, { textAlign: "center", fillStyle: colour, strokeStyle: "#07090e", lineWidth: 4 });
    context.globalAlpha = Math.min(1, 3 * left);
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
    context.globalAlpha = 1;
  }

  /** Marks the screen's edge where a monster is beyond it. */
  #drawStrays(match: Match, width: number, height: number): void {
    for (const actor of match.actors.values()) {
      const pixel = this.#toPixel(actor.position);
      const edge = { x: inside(pixel.x, width, 10), y: inside(pixel.y, height, 10) };
      if (!actor.isMonster || distance(pixel, edge) < 20 || match.world.isDead(actor.unit)) continue;
      const corners = [0, 2.3, -2.3].map((turn) => along(edge, bearing(edge, pixel) + turn, 8));
      this.#pen.polygon(corners, COLOURS.hurt, COLOURS.hurt);
    }
  }

  #drawPain(pain: number, width: number, height: number): void {
    const { context } = this.#pen;
    const [x, y, reach] = [width / 2, height / 2, Math.hypot(width, height) / 2];
    const gradient = context.createRadialGradient(x, y, reach * 0.55, x, y, reach);
    gradient.addColorStop(0, "rgb(255 50 70 / 0)");
    gradient.addColorStop(1, `rgb(255 50 70 / ${0.3 * pain})`);
    context.fillStyle = gradient;
    context.fillRect(0, 0, width, height);
  }
}
