// This module loads the wasm, and wraps every call into it.
import { type Exports, Status } from "./abi.js";
import { type ErrorCode, LedgerError } from "./error.js";
import { attach, endCall, textFrom } from "./memory.js";
import type { Diagnostic } from "./types.js";

// `import("node:fs")` would trouble a bundler that builds for browsers.
declare const process: { getBuiltinModule?(name: "fs"): { readFileSync(file: URL): Uint8Array } } | undefined;

let core: Exports;
let loading: Promise<void> | undefined;
let unusable: (() => LedgerError) | undefined = () => new LedgerError("NotLoaded", "call `await init()` first");

/**
 * Loads the engine. Await it before anything else; once it has succeeded, further calls do nothing.
 *
 * @param wasm Where `ledger-engine/ledger.wasm` is, its bytes, or a `WebAssembly.Module`. By default it is read from
 *   beside this script.
 */
export function init(wasm?: string | ArrayBuffer | Uint8Array | object): Promise<void> {
  loading ??= load(wasm).catch((cause: unknown) => {
    loading = undefined;
    const advice = "if a bundler has moved it, pass its address or its bytes to init()";
    throw new LedgerError("NotLoaded", `cannot load ledger.wasm (${String(cause)}); ${advice}`, { cause });
  });
  return loading;
}

async function load(wasm: string | object = new URL("./ledger.wasm", import.meta.url)): Promise<void> {
  const source = await contentOf(await wasm);
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source as BufferSource);
  core = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  attach(core);
  unusable = undefined;
}

/** Reads or fetches the wasm, if it was given by its address. */
async function contentOf(wasm: string | object): Promise<object> {
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  if (isAddress && String(wasm).startsWith("file:") && typeof process === "object" && process.getBuiltinModule) {
    return process.getBuiltinModule("fs").readFileSync(new URL(wasm));
  }
  const given = isAddress || wasm instanceof Request ? await fetch(wasm) : wasm;
  if (!(given instanceof Response)) return given;
  if (!given.ok) throw new Error(`${given.url} answered ${given.status}`);
  return given.arrayBuffer();
}

/**
 * Runs a call into the wasm, and gives its status. The call must hold nothing else that can throw, so every argument is
 * checked before it.
 * @internal
 */
export function attempt(run: (core: Exports) => number): number {
  if (unusable) throw unusable();
  try {
    const status = run(core);
    endCall();
    return status;
  } catch (thrown) {
    // A trap unwinds nothing, so the memory that all worlds share can no longer be trusted.
    const message = `the engine stopped part-way through a call, and cannot go on (${String(thrown)})`;
    unusable = () => new LedgerError("Crashed", message, { cause: thrown });
    throw unusable();
  }
}

/**
 * Runs a call in the same way, and throws if it fails.
 * @internal
 */
export function call(run: (core: Exports) => number): void {
  const status = attempt(run);
  if (status !== 0) throw failure(status);
}

/**
 * Gives the error for the call that has just failed.
 * @internal
 */
export function failure(status: number, diagnostics: Diagnostic[] = []): Error {
  const [code, message] = [Status[status], textFrom(core.ledger_last_error() >>> 0)];
  if (code === "WrongType" || code === "BadArgument") return new TypeError(message);
  return new LedgerError(code as ErrorCode, message, { diagnostics });
}

/** This is a kind of thing that lives in the wasm's memory. */
type Owned = "catalog" | "world" | "snapshot";

const collector = new FinalizationRegistry<() => void>((free) => free());

/**
 * A resource holds the handle of something in the wasm. That is freed when the resource is disposed of or collected.
 * @internal
 */
export class Resource {
  readonly #kind: Owned;
  readonly #free: () => void;
  #handle: bigint | undefined;

  constructor(kind: Owned, handle: bigint) {
    [this.#kind, this.#handle, this.#free] = [kind, handle, freer(kind, handle)];
    collector.register(this, this.#free, this);
  }

  get handle(): bigint {
    if (this.#handle === undefined) throw new LedgerError("Disposed", `the ${this.#kind} has been disposed`);
    return this.#handle;
  }

  dispose(): void {
    if (collector.unregister(this)) this.#free();
    this.#handle = undefined;
  }
}

/** Gives a function that frees a thing. After a crash there is nothing safe to do, and no reason to throw again. */
function freer(kind: Owned, handle: bigint): () => void {
  return () => unusable ?? call((core) => core[`ledger_${kind}_free`](handle));
}
