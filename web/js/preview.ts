// Runs the site's own worker on the opening recipe, and keeps what it says for web/src/client/preview.rs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";

const RECIPE = "firefight";

/** These are the exports of web/worker/src/main.rs, as wasm-bindgen wraps them. */
interface Glue {
  initSync(options: { module: Uint8Array }): void;
  recordPreview(name: string, rules: string, plays: string): Uint8Array;
}

/** Gives the worker's replies, in base64. */
export function recordPreview(site: string): string {
  // The worker says that it has loaded as soon as it starts.
  Object.assign(globalThis, { postMessage: (): void => {} });
  const glue: Glue = runInThisContext(`${readFileSync(join(site, "worker.js"), "utf8")}; wasm_bindgen`);
  glue.initSync({ module: readFileSync(join(site, "worker_bg.wasm")) });
  const text = (extension: string): string =>
    readFileSync(`content/cookbook/mechanics/${RECIPE}.${extension}`, "utf8").replaceAll("\r\n", "\n");
  return Buffer.from(glue.recordPreview(RECIPE, text("ledger"), text("play"))).toString("base64");
}
