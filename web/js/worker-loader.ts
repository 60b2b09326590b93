// Starts the worker's wasm. The query is the build's hash, passed on so that all three files are of one build.
declare const wasm_bindgen: (options: { module_or_path: string }) => Promise<unknown>;

importScripts(`worker.js${location.search}`);
wasm_bindgen({ module_or_path: `worker_bg.wasm${location.search}` }).catch(reportError);
