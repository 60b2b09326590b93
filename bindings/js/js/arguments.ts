// This module checks what a caller passes. wasm would quietly turn "3" into 3, 1.5 into 1, -1 into 4294967295 and null
// into 0.
import { LedgerError } from "./error.js";
import type { Point } from "./types.js";

export const MAX_U32 = 2 ** 32 - 1;

export function wrongType(what: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`${what} must be ${wanted}, not ${describe(value)}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return "an array";
  if (value instanceof Promise) return "a promise (is an `await` missing?)";
  return "kind" in value && "name" in value ? `the ${String(value.kind)} \`${String(value.name)}\`` : "an object";
}

export function text(value: unknown, what: string): string {
  if (typeof value !== "string") throw wrongType(what, "a string", value);
  return value;
}

export function truth(value: unknown, what: string): boolean {
  if (typeof value !== "boolean") throw wrongType(what, "true or false", value);
  return value;
}

export function number(value: unknown, what: string): number {
  if (typeof value !== "number") throw wrongType(what, "a number", value);
  if (!Number.isFinite(value)) throw new LedgerError("BadNumber", `${what} must be finite, not ${value}`);
  return value;
}

export function whole(value: unknown, what: string, most = Number.MAX_SAFE_INTEGER): number {
  const count = number(value, what);
  if (Number.isInteger(count) && count >= 0 && count <= most) return count;
  const range = count > most ? `up to ${most}` : "of 0 or more";
  throw new LedgerError("BadNumber", `${what} must be a whole number ${range}, not ${count}`);
}

/** Checks a whole number of ticks that may be negative. */
export function signedTicks(value: unknown): bigint {
  const ticks = number(value, "the ticks");
  return BigInt(Math.sign(ticks) * whole(Math.abs(ticks), "the ticks"));
}

/** Gives -1 for ticks that were left out. */
export function ticksIfAny(value: unknown, what: string): bigint {
  return value === undefined ? -1n : BigInt(whole(value, what));
}

/** Gives the place of a word among those that are allowed. */
export function oneOf(value: unknown, what: string, words: readonly string[]): number {
  const index = words.indexOf(value as string);
  if (index < 0) throw wrongType(what, `one of ${words.map((word) => `"${word}"`).join(", ")}`, value);
  return index;
}

export function stacks(value: unknown): number {
  return whole(value, "`stacks`", MAX_U32);
}

export function seed(value: unknown): bigint {
  if (typeof value !== "bigint") return BigInt(whole(value, "the seed"));
  if (value === BigInt.asUintN(64, value)) return value;
  throw new LedgerError("BadNumber", `the seed must be from 0 to 2^64 - 1, not ${value}`);
}

export function unit(value: unknown, what = "the unit"): number {
  // This is read by hand, since a regular expression would take longer than the call that it is for.
  let digits = 0;
  if (typeof value === "string" && value[0] === "#" && value[1] !== "0") {
    for (let index = 1; index < value.length; index++) {
      const digit = value.charCodeAt(index) - 48;
      digits = digit >= 0 && digit <= 9 ? digits * 10 + digit : Infinity;
    }
  }
  if (digits === 0 || digits > MAX_U32) throw wrongType(what, 'a unit such as "#1"', value);
  return digits;
}

/** 0 for no one. */
export function unitOrNone(value: unknown, what: string): number {
  return value === null ? 0 : unit(value, what);
}

export function point(value: unknown, what: string): Point {
  if (typeof value !== "object" || value === null || !("x" in value)) throw wrongType(what, "{ x, y }", value);
  const { x, y, z = 0 } = value as Record<string, unknown>;
  return { x: number(x, "`x`"), y: number(y, "`y`"), z: number(z, "`z`") };
}

export function units(value: unknown, what: string): number[] {
  if (!Array.isArray(value)) throw wrongType("the units", "an array", value);
  const numbers: number[] = [];
  for (const one of value) numbers.push(unit(one, what));
  return numbers;
}

export function aim(value: unknown): [targets: number[], at: Point[]] {
  if (value === undefined || value === null) return [[], []];
  if (Array.isArray(value)) return [units(value, "each target"), []];
  if (typeof value === "string") return [[unit(value, "the aim")], []];
  if (typeof value === "object" && "x" in value) return [[], [point(value, "the aim")]];
  throw wrongType("the aim", "a unit, an array of units or { x, y }", value);
}

export function list(value: unknown, what: string): unknown[] {
  if (value === undefined) return [];
  if (!Array.isArray(value)) throw wrongType(what, "an array", value);
  // A copy has `undefined` for a hole, which `map` would skip.
  return [...value];
}

export function pairs(value: unknown, what: string): [unknown, unknown][] {
  return list(value, what).map((pair) => {
    if (!Array.isArray(pair) || pair.length !== 2) throw wrongType(`each of ${what}`, "a [handle, value] pair", pair);
    return [pair[0], pair[1]];
  });
}

/** The tag, unlike `instanceof`, holds for a value from another frame or a test runner's sandbox. */
function isA(type: string, value: unknown): boolean {
  return Object.prototype.toString.call(value) === `[object ${type}]`;
}

export function record(value: unknown, what: string): Record<string, unknown> {
  if (value === undefined) return {};
  if (!isA("Object", value)) throw wrongType(what, "a plain object", value);
  return value as Record<string, unknown>;
}

/** A misspelt option would otherwise be left out without a word. */
export function options<Key extends string>(value: unknown, known: readonly Key[]): Partial<Record<Key, unknown>> {
  const given = record(value, "the options");
  const unknown = Object.keys(given).find((key) => !known.includes(key as Key));
  if (unknown !== undefined) throw new TypeError(`\`${unknown}\` is not one of the options: ${known.join(", ")}`);
  return given as Partial<Record<Key, unknown>>;
}

export function bytes(value: unknown, what: string, wanted = "a Uint8Array or an ArrayBuffer"): Uint8Array {
  if (!isA("Uint8Array", value) && !isA("ArrayBuffer", value)) throw wrongType(what, wanted, value);
  // This throws for a buffer that has been transferred, here rather than half-way into the wasm.
  return new Uint8Array(value as ArrayBuffer);
}
