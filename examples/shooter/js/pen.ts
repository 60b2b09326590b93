// This module draws simple shapes.
import type { Vector } from "./vector.ts";

/** A pen draws shapes on the canvas, in the arena's units. */
export class Pen {
  constructor(readonly context: CanvasRenderingContext2D) {}

  disc(at: Vector, radius: number, fill: string | CanvasGradient): void {
    this.context.beginPath();
    this.context.arc(at.x, at.y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = fill;
    this.context.fill();
  }

  /** `share` of the way round, clockwise from the top. */
  ring(at: Vector, radius: number, colour: string, width: number, share = 1): void {
    this.context.beginPath();
    this.context.arc(at.x, at.y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    this.#stroke(colour, width);
  }

  line(from: Vector, to: Vector, colour: string, width: number): void {
    this.context.beginPath();
    this.context.moveTo(from.x, from.y);
    this.context.lineTo(to.x, to.y);
    this.#stroke(colour, width);
  }

  polygon(corners: Vector[], fill: string, edge: string): void {
    this.context.beginPath();
    for (const { x, y } of corners) this.context.lineTo(x, y);
    this.context.closePath();
    this.context.fillStyle = fill;
    this.context.fill();
    this.#stroke(edge, 0.09);
  }

  /** `colour` is `#rrggbb`, and `strength` two more hex digits. */
  glow(at: Vector, radius: number, colour: string, strength: string): void {
    const gradient = this.context.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
    gradient.addColorStop(0, colour + strength);
    gradient.addColorStop(1, `${colour}00`);
    this.disc(at, radius, gradient);
  }

  #stroke(colour: string, width: number): void {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    this.context.stroke();
  }
}
