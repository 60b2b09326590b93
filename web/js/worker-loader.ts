// Starts a worker's wasm, but only if it is of the same build as the page, whose hash is this script's query.
declare const wasm_bindgen: (options: { module_or_path: Request }) => Promise<unknown>;
/** finish.ts writes this at the top of each worker's script. `integrity` is the hash of the wasm that the script was made for. */
declare const WORKER: { build: string; integrity: string };

// A worker with no name is the engine.
const program = self.name || "worker";
importScripts(`${program}.js${location.search}`);
// web/src/client looks for the last two words.
if (location.search !== `?${WORKER.build}`) throw new Error("this worker is of another release");
const wasm = new Request(`${program}_bg.wasm${location.search}`, { integrity: WORKER.integrity });
wasm_bindgen({ module_or_path: wasm }).catch(reportError);
