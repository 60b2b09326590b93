// This module compiles rules, and looks up the names in them.
import { RawCatalog, RawFiles } from "../glue/ledger.js";
import * as check from "./arguments.js";
import { LedgerError } from "./error.js";
import { enter, free } from "./module.js";
import type { Ability, Archetype, Diagnostic, Effect, GameEvent, Handle, Link, Pool, Stat, Tag } from "./types.js";

/** A file is given as its text or its bytes. */
type FileContent = string | Uint8Array | ArrayBuffer;
/** This is a host's function for reading a file. */
type ReadFile = (path: string) => FileContent | Promise<FileContent>;

/** Each handle's catalog, and its index in that catalog's table. */
const origins = new WeakMap<object, { names: Names; index: number }>();

/**
 * This is the side of a catalog that only worlds see: its wasm object, and the handles that it has given out.
 * @internal
 */
export class Names {
  readonly #handles = new Map<string, Map<string, Handle>>();

  constructor(readonly raw: RawCatalog) {}

  /** Looks up a name, and gives the one handle that stands for it. */
  handle<Kind extends string>(kind: Kind, name: unknown): Handle<Kind> {
    const key = check.text(name, "the name");
    let ofKind = this.#handles.get(kind);
    if (!ofKind) this.#handles.set(kind, (ofKind = new Map()));
    let handle = ofKind.get(key);
    if (!handle) {
      const index = enter(() => this.raw.look_up(kind, key));
      handle = Object.freeze({ kind, name: key } as Handle<Kind>);
      ofKind.set(key, handle);
      origins.set(handle, { names: this, index });
    }
    return handle as Handle<Kind>;
  }

  /** Gives the index by which the wasm knows a handle, or throws if it is not this catalog's handle of that kind. */
  indexOf(kind: string, value: unknown): number {
    const [handle, origin] = [value as Handle, origins.get(value as object)];
    if (!origin || handle.kind !== kind) throw check.wrongType(`the ${kind}`, `from catalog.${kind}(name)`, value);
    if (origin.names === this) return origin.index;
    const message = `the ${kind} \`${handle.name}\` belongs to another catalog; look it up in \`world.catalog\``;
    throw new LedgerError("OtherCatalog", message);
  }
}

/** @internal */
export let namesOf: (catalog: unknown) => Names;

/** A catalog is compiled rules, which any number of worlds can share. The garbage collector frees it. */
export class Catalog {
  /** Ticks a second. */
  readonly rate: number;
  /** What compiles, but is likely a mistake. */
  readonly warnings: readonly Diagnostic[];
  readonly #names: Names;

  static {
    namesOf = (catalog) => {
      if (typeof catalog === "object" && catalog !== null && #names in catalog) return catalog.#names;
      throw check.wrongType("the catalog", "a Catalog", catalog);
    };
  }

  private constructor(raw: RawCatalog) {
    if (!(raw instanceof RawCatalog)) throw new TypeError("use Catalog.compile or Catalog.compileFiles");
    this.#names = new Names(raw);
    this.rate = enter(() => raw.rate());
    this.warnings = JSON.parse(enter(() => raw.warnings()));
  }

  /** Compiles the text of a `.ledger` file that includes no other. */
  static compile(source: string): Catalog {
    check.text(source, "the source");
    return new Catalog(enter(() => RawCatalog.compile(source)));
  }

  /**
   * Compiles the file at `path` with the files that it includes and the sheets that it names.
   *
   * @param read Gives a file's text or bytes, and is called once for each. What it throws is reported at the line
   * that names the file.
   */
  static async compileFiles(path: string, read: ReadFile): Promise<Catalog> {
    check.text(path, "the path");
    if (typeof read !== "function") throw check.wrongType("`read`", "a function", read);
    const files = enter(() => new RawFiles());
    try {
      for (;;) {
        const compiled = enter(() => files.compile(path));
        if (compiled) return new Catalog(compiled);
        const wanted = new Set(enter(() => files.take_wanted()));
        const results = await Promise.allSettled([...wanted].map(async (file) => read(file)));
        [...wanted].forEach((file, index) => addFile(files, file, results[index]!));
      }
    } finally {
      free(files);
    }
  }

  stat(name: string): Stat {
    return this.#names.handle("stat", name);
  }

  pool(name: string): Pool {
    return this.#names.handle("pool", name);
  }

  link(name: string): Link {
    return this.#names.handle("link", name);
  }

  /** Takes a tag's full name, such as `Element.Fire`. */
  tag(name: string): Tag {
    return this.#names.handle("tag", name);
  }

  effect(name: string): Effect {
    return this.#names.handle("effect", name);
  }

  ability(name: string): Ability {
    return this.#names.handle("ability", name);
  }

  archetype(name: string): Archetype {
    return this.#names.handle("archetype", name);
  }

  /** Looks up an `event` of the game's own. */
  event(name: string): GameEvent {
    return this.#names.handle("event", name);
  }
}

function addFile(files: RawFiles, path: string, result: PromiseSettledResult<unknown>): void {
  if (result.status === "rejected") {
    const cause = String(result.reason?.message ?? result.reason);
    return enter(() => files.add_unreadable(path, cause));
  }
  const content = typeof result.value === "string" ? new TextEncoder().encode(result.value) : result.value;
  const bytes = check.bytes(content, `what \`read\` gives for ${path}`, "text or bytes");
  enter(() => files.add(path, bytes));
}
