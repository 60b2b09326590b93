/// <reference lib="esnext.disposable" preserve="true" />
// This module wraps the snapshots that a world takes.
import * as check from "./arguments.js";
import { Resource } from "./module.js";

/** @internal */
export let handleOfSnapshot: (snapshot: unknown) => bigint;
/** @internal */
export let snapshotAround: (resource: Resource) => Snapshot;

/**
 * A snapshot is a world's state at one moment, for rollback. To keep one beyond this page or process, use
 * `world.save()`.
 */
export class Snapshot {
  readonly #resource: Resource;

  static {
    snapshotAround = (resource) => new Snapshot(resource);
    handleOfSnapshot = (snapshot) => {
      if (typeof snapshot === "object" && snapshot !== null && #resource in snapshot) return snapshot.#resource.handle;
      throw check.wrongType("the snapshot", "from world.snapshot()", snapshot);
    };
  }

  private constructor(resource: Resource) {
    if (!(resource instanceof Resource)) throw new TypeError("use world.snapshot()");
    this.#resource = resource;
  }

  /** Frees it now, rather than when it is garbage-collected. Worth doing if you take one every frame. */
  dispose(): void {
    this.#resource.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
