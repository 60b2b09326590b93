// This module reads and writes the wasm's memory. Every address in it is a byte offset into that memory.
import type { Exports } from "./abi.js";

/** This is room for the largest result of a call, and for a second one after it. */
const RESULT_BYTES = 128;
/** Arguments that fit in this much room need no allocation of their own. */
const ARGUMENT_BYTES = 16 << 10;
/** The memory is grown ahead of need by half its size, up to this much. */
const MAX_RESERVE_BYTES = 128 << 20;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

let core: Exports;
let bytes = new Uint8Array();
let argumentsStart = 0;
let argumentsUsed = 0;
const allocations: [address: number, size: number][] = [];

/** This is the whole memory. It is replaced whenever the memory grows. */
let view = new DataView(bytes.buffer);
/** This is where a call puts its result. */
export let result = 0;
/** This is where a call puts a count, or a report. */
export let secondResult = 0;

/** Starts to use a module's memory. */
export function attach(exports: Exports): void {
  core = exports;
  result = core.ledger_allocate(2 * RESULT_BYTES + ARGUMENT_BYTES) >>> 0;
  [secondResult, argumentsStart] = [result + RESULT_BYTES, result + 2 * RESULT_BYTES];
  renewViews();
}

/** Takes back the room of a call's arguments, and makes its results readable. */
export function endCall(): void {
  argumentsUsed = 0;
  while (allocations.length > 0) core.ledger_release(...allocations.pop()!);
  if (bytes.length > 0) return;
  // Growing empties the views. Each growth costs Node a garbage collection, so the next ones are made in one step.
  const reserve = Math.min(core.memory.buffer.byteLength / 2, MAX_RESERVE_BYTES);
  core.ledger_release(core.ledger_allocate(reserve), reserve);
  renewViews();
}

function renewViews(): void {
  [bytes, view] = [new Uint8Array(core.memory.buffer), new DataView(core.memory.buffer)];
}

/** Gives room for an argument until the call ends. It holds whatever it held before. */
export function allocate(size: number): number {
  if (size <= ARGUMENT_BYTES - argumentsUsed) {
    const address = argumentsStart + argumentsUsed;
    argumentsUsed += (size + 7) & ~7;
    return address;
  }
  const address = size < 2 ** 31 ? core.ledger_allocate(size) >>> 0 : 0;
  if (address === 0) throw new RangeError("out of memory");
  allocations.push([address, size]);
  renewViews();
  return address;
}

/** Writes an array of structs, each of which starts as zeros, and gives its address. */
export function putAll<Item>(
  items: readonly Item[],
  size: number,
  write: (address: number, item: Item) => void,
): number {
  if (items.length === 0) return 0;
  const first = allocate(items.length * size);
  bytes.fill(0, first, first + items.length * size);
  for (let index = 0; index < items.length; index++) write(first + index * size, items[index]!);
  return first;
}

/** Runs a call that fills an array of numbers at an address, and copies them into `values`. */
export function filling(values: Float64Array, run: (address: number) => number): number {
  const address = allocate(values.byteLength);
  const status = run(address);
  values.set(new Float64Array(core.memory.buffer, address, values.length));
  return status;
}

export function putBytes(content: Uint8Array): number {
  const address = allocate(content.length + 1);
  bytes.set(content, address);
  bytes[address + content.length] = 0;
  return address;
}

/** Writes a text for C, where a zero would end it early. */
export function putText(text: string): number {
  return putBytes(encoder.encode(text.replaceAll("\0", "\ufffd")));
}

export const setU32 = (address: number, value: number): void => view.setUint32(address, value, true);
export const setU64 = (address: number, value: bigint): void => view.setBigUint64(address, value, true);
export const setF64 = (address: number, value: number): void => view.setFloat64(address, value, true);

export const truthAt = (address: number): boolean => view.getUint8(address) !== 0;
export const u32At = (address: number): number => view.getUint32(address, true);
export const u64At = (address: number): bigint => view.getBigUint64(address, true);
export const f64At = (address: number): number => view.getFloat64(address, true);

/** Reads a 64-bit whole number that a JavaScript number can hold. */
export function countAt(address: number): number {
  const high = view.getInt32(address + 4, true);
  return high === 0 ? u32At(address) : high * 2 ** 32 + u32At(address);
}

/** Reads a 64-bit hash as 16 hex digits. */
export const hashAt = (address: number): string => u64At(address).toString(16).padStart(16, "0");

export function textFrom(start: number): string {
  return start === 0 ? "" : decoder.decode(bytes.subarray(start, bytes.indexOf(0, start)));
}

/** Reads the text that a pointer at this address leads to. */
export const textAt = (address: number): string => textFrom(u32At(address));

/** Reads an array whose pointer is at this address. Unless it is said otherwise, its count is right after that. */
export function allAt<Item>(
  address: number,
  size: number,
  read: (address: number) => Item,
  count = u32At(address + 4),
): Item[] {
  const [first, items] = [u32At(address), [] as Item[]];
  for (let index = 0; index < count; index++) items.push(read(first + index * size));
  return items;
}

/** Reads the array that a call gave as its two results. */
export function resultArray<Item>(size: number, read: (address: number) => Item): Item[] {
  return allAt(result, size, read, u32At(secondResult));
}

/** Copies the bytes that a call gave as its two results. */
export function resultBytes(): Uint8Array<ArrayBuffer> {
  return bytes.slice(u32At(result), u32At(result) + u32At(secondResult));
}
