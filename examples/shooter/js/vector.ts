// This module has the geometry that input and drawing need.
/** A vector is a point or an offset on the ground or on the screen. */
export interface Vector {
  x: number;
  y: number;
}

export const ORIGIN: Readonly<Vector> = { x: 0, y: 0 };

export function distance(a: Vector, b: Vector): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function bearing(from: Vector, to: Vector): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

export function along(from: Vector, angle: number, length: number): Vector {
  return { x: from.x + Math.cos(angle) * length, y: from.y + Math.sin(angle) * length };
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
