// This module lists all that the package exports.
export { Catalog } from "./catalog.js";
export { LedgerError } from "./error.js";
export { init } from "./module.js";
export { Snapshot } from "./snapshot.js";
export { World } from "./world.js";
export type { ErrorCode } from "./error.js";
export type * from "./events.js";
export type * from "./types.js";
