// This module turns the numbers by which the wasm knows a catalog's names into handles, and back.
import * as abi from "./abi.js";
import * as check from "./arguments.js";
import { LedgerError } from "./error.js";
import { putText, result, resultArray, secondResult, textAt, u32At, u64At } from "./memory.js";
import { type Resource, call } from "./module.js";
import type { Handle, Kind } from "./types.js";

const KINDS = abi.Kind.map((kind) => kind.toLowerCase() as Kind);
/** A name's low bits are its place among those of its kind. The rest of its low half is that kind. */
const INDEX_BITS = 28;

/** This holds each handle's catalog, and its number there. */
const origins = new WeakMap<object, { names: Names; number: bigint }>();

/** This is the side of a catalog that only worlds see: its place in the wasm, and the handles that it has given out. */
export class Names {
  /** These are the handles by kind, and then by place. */
  readonly #byPlace: Handle[][] = KINDS.map(() => []);
  readonly #byText = KINDS.map(() => new Map<string, Handle>());

  constructor(readonly resource: Resource) {}

  /** Looks up a name, and gives the one handle that stands for it. */
  find<K extends Kind>(kind: K, name: unknown): Handle<K> {
    const [text, catalog, kindNumber] = [check.text(name, "the name"), this.resource.handle, KINDS.indexOf(kind)];
    const known = this.#byText[kindNumber]!.get(text);
    if (known) return known as Handle<K>;
    call((core) => core.ledger_catalog_find(catalog, kindNumber, putText(text), result));
    return this.at(result);
  }

  all<K extends Kind>(kind: K): Handle<K>[] {
    const [catalog, kindNumber] = [this.resource.handle, check.oneOf(kind, "the kind", KINDS)];
    call((core) => core.ledger_catalog_names(catalog, kindNumber, result, secondResult));
    return resultArray(8, this.at<K>);
  }

  /** Gives the handle for the name at an address. */
  readonly at = <K extends Kind>(address: number): Handle<K> => {
    const low = u32At(address);
    const [kind, index] = [low >>> INDEX_BITS, low & ((1 << INDEX_BITS) - 1)];
    return (this.#byPlace[kind]![index] ??= this.#newHandle(kind, u64At(address))) as Handle<K>;
  };

  /** Does the same, but gives `null` where there is no name, or one of another kind. */
  ifAt<K extends Kind>(address: number, kind: K): Handle<K> | null {
    return u32At(address + 4) !== 0 && KINDS[u32At(address) >>> INDEX_BITS] === kind ? this.at(address) : null;
  }

  /** Gives a handle's number, or throws unless it is this catalog's, and of this kind or one of the others. */
  numberOf(value: unknown, kind: Kind, otherKinds?: readonly Kind[]): bigint {
    const [handle, origin] = [value as Handle<Kind>, origins.get(value as object)];
    if (!origin || (handle.kind !== kind && !otherKinds?.includes(handle.kind))) {
      throw check.wrongType(`the ${kind}`, `from catalog.${kind}(name)`, value);
    }
    if (origin.names === this) return origin.number;
    const message = `the ${handle.kind} \`${handle.name}\` belongs to another catalog; look it up in \`world.catalog\``;
    throw new LedgerError("OtherCatalog", message);
  }

  subject(value: unknown): bigint {
    return this.numberOf(value, "ability", ["effect", "archetype"]);
  }

  tags(value: unknown): bigint[] {
    return check.list(value, "`tags`").map((tag) => this.numberOf(tag, "tag"));
  }

  #newHandle(kind: number, number: bigint): Handle {
    // The results of the call that gave this name may still be being read, so its text is put after them.
    const address = secondResult + abi.LoadReport.SIZE;
    call((core) => core.ledger_name_text(number, address));
    const handle = Object.freeze({ kind: KINDS[kind], name: textAt(address) } as Handle);
    this.#byText[kind]!.set(handle.name, handle);
    origins.set(handle, { names: this, number });
    return handle;
  }
}

export function isHandle(value: unknown): value is Handle {
  return origins.has(value as object);
}
