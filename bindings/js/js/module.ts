// This module loads the wasm, and wraps every call into it.
import instantiate from "../glue/ledger.js";
import { type ErrorCode, LedgerError } from "./error.js";
import type { Diagnostic } from "./types.js";

// `import("node:fs")` would trouble a bundler that builds for browsers.
declare const process: { getBuiltinModule?(name: "fs"): { readFileSync(file: URL): Uint8Array } } | undefined;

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
  const isFile = (typeof wasm === "string" || wasm instanceof URL) && String(wasm).startsWith("file:");
  const files = isFile && typeof process === "object" ? process.getBuiltinModule?.("fs") : undefined;
  await instantiate({ module_or_path: files?.readFileSync(new URL(String(wasm))) ?? wasm });
  unusable = undefined;
}

/**
 * Runs a call into the wasm, which must hold nothing else that can throw.
 * @internal
 */
export function enter<Result>(call: () => Result): Result {
  if (unusable) throw unusable();
  try {
    return call();
  } catch (thrown) {
    if (typeof thrown === "string") {
      const { code, message, ...rest }: { code: ErrorCode; message: string; diagnostics?: Diagnostic[] } =
        JSON.parse(thrown);
      throw new LedgerError(code, message, rest);
    }
    // A trap unwinds nothing, so the memory that all worlds share can no longer be trusted.
    const message = `the engine stopped part-way through a call, and cannot go on (${String(thrown)})`;
    unusable = () => new LedgerError("Crashed", message, { cause: thrown });
    throw unusable();
  }
}

/**
 * Frees a thing now. After a crash there is nothing safe to do, and no reason to throw again.
 * @internal
 */
export function free(raw: { free(): void } | undefined): void {
  if (!unusable) enter(() => raw?.free());
}
