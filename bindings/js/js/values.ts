// This module carries units, points and values of any type into the wasm's memory, and out of it.
import * as abi from "./abi.js";
import * as check from "./arguments.js";
import { allAt, f64At, putAll, putText, setF64, setU32, setU64, textAt, u32At } from "./memory.js";
import { isHandle } from "./names.js";
import type { Point, Unit, Value } from "./types.js";

/** This is a value that has been checked, with its label if it has one. */
export type Labelled = readonly [label: string | null, value: Value];

/** This holds the latest units' texts by the low bits of their numbers, since building one costs more than an event. */
const unitTexts = Array.from({ length: 4096 }, () => ({ number: 0, text: "#0" as Unit }));

export function unitAt(address: number): Unit {
  const number = u32At(address);
  const kept = unitTexts[number & (unitTexts.length - 1)]!;
  if (kept.number !== number) [kept.number, kept.text] = [number, `#${number}`];
  return kept.text;
}

export function unitOrNullAt(address: number): Unit | null {
  return u32At(address) === 0 ? null : unitAt(address);
}

export function pointAt(address: number): Point {
  return { x: f64At(address + abi.Point.x), y: f64At(address + abi.Point.y), z: f64At(address + abi.Point.z) };
}

export function valueAt(address: number): Value {
  switch (abi.ValueType[u32At(address + abi.Value.value_type)]) {
    case "Number":
    case "Ticks":
      return f64At(address + abi.Value.number);
    case "Truth":
      return f64At(address + abi.Value.number) !== 0;
    case "Text":
    case "Name":
      return textAt(address + abi.Value.text);
    case "Unit":
      return unitAt(address + abi.Value.unit);
    case "Point":
      return pointAt(address + abi.Value.point);
    case "List":
      return allAt(address + abi.Value.members, abi.Value.SIZE, valueAt);
    default:
      return null;
  }
}

/** Reads an array of labelled values as an object. */
export function recordAt(address: number): Record<string, Value> {
  return Object.fromEntries(allAt(address, abi.Value.SIZE, (at) => [textAt(at + abi.Value.label), valueAt(at)]));
}

/** Checks a value that a caller passed, and gives it as plain data. */
export function checkValue(value: unknown, what: string): Value {
  const member = (given: unknown): Value => {
    if (given === null || typeof given === "string" || typeof given === "boolean") return given;
    if (typeof given === "number") return check.number(given, what);
    if (isHandle(given)) return given.name;
    if (typeof given === "object" && "x" in given) return check.point(given, what);
    throw check.wrongType(
      what,
      "a number, a truth, a text, a unit, a handle, a point, null or an array of them",
      given,
    );
  };
  return Array.isArray(value) ? check.list(value, what).map(member) : member(value);
}

export function checkRecord(values: unknown): Labelled[] {
  return Object.entries(check.record(values, "`values`")).map(([name, value]) => [
    name,
    checkValue(value, `\`${name}\``),
  ]);
}

export const putUnits = (units: readonly number[]): number => putAll(units, 4, setU32);
export const putNames = (names: readonly bigint[]): number => putAll(names, 8, setU64);
export const putPoints = (points: readonly Point[]): number => putAll(points, abi.Point.SIZE, setPoint);

export function putValues(values: readonly Labelled[]): number {
  return putAll(values, abi.Value.SIZE, (address, [label, value]) => {
    setValue(address, value);
    if (label !== null) setU32(address + abi.Value.label, putText(label));
  });
}

export function setPoint(address: number, { x, y, z }: Point): void {
  setF64(address + abi.Point.x, x);
  setF64(address + abi.Point.y, y);
  setF64(address + abi.Point.z, z);
}

/** Writes an array's pointer, and its count after that. */
export function setArray(address: number, first: number, count: number): void {
  setU32(address, first);
  setU32(address + 4, count);
}

export function setUnitValue(address: number, unit: number): void {
  setU32(address + abi.Value.value_type, abi.ValueType.indexOf("Unit"));
  setU32(address + abi.Value.unit, unit);
}

/** Writes a value over zeros. A unit goes as its text, which the engine reads as a unit where the rules want one. */
export function setValue(address: number, value: Value): void {
  let type: (typeof abi.ValueType)[number] = "None";
  if (typeof value === "number" || typeof value === "boolean") {
    type = typeof value === "number" ? "Number" : "Truth";
    setF64(address + abi.Value.number, Number(value));
  } else if (typeof value === "string") {
    type = "Text";
    setU32(address + abi.Value.text, putText(value));
  } else if (Array.isArray(value)) {
    type = "List";
    setArray(address + abi.Value.members, putAll(value, abi.Value.SIZE, setValue), value.length);
  } else if (value) {
    type = "Point";
    setPoint(address + abi.Value.point, value);
  }
  setU32(address + abi.Value.value_type, abi.ValueType.indexOf(type));
}
