/// <reference lib="esnext.disposable" preserve="true" />
// This module compiles rules, and looks up the names in them.
import * as abi from "./abi.js";
import * as check from "./arguments.js";
import {
  allAt,
  hashAt,
  putAll,
  putBytes,
  putText,
  result,
  resultArray,
  secondResult,
  setU32,
  textAt,
  u32At,
  u64At,
} from "./memory.js";
import { Resource, attempt, call, failure } from "./module.js";
import { Names } from "./names.js";
import * as read from "./results.js";
import type * as T from "./types.js";
import { setArray } from "./values.js";

/** A file is given as its text or its bytes. */
type FileContent = string | Uint8Array | ArrayBuffer;
/** This is a host's function for reading a file. */
type ReadFile = (path: string) => FileContent | Promise<FileContent>;

/** This is a file's bytes, or why it cannot be read. */
type Fetched = Uint8Array | string;

/** @internal */
export let namesOf: (catalog: unknown) => Names;

/** A catalog is compiled rules, which any number of worlds can share. The garbage collector frees it. */
export class Catalog {
  /** Ticks a second. */
  readonly rate: number;
  /** What compiles, but is likely a mistake. */
  readonly warnings: readonly T.Diagnostic[];
  readonly #names: Names;

  static {
    namesOf = (catalog) => {
      if (typeof catalog === "object" && catalog !== null && #names in catalog) return catalog.#names;
      throw check.wrongType("the catalog", "a Catalog", catalog);
    };
  }

  private constructor(resource: Resource, warnings: T.Diagnostic[]) {
    if (!(resource instanceof Resource)) throw new TypeError("use Catalog.compile or Catalog.compileFiles");
    this.#names = new Names(resource);
    call((core) => core.ledger_catalog_rate(resource.handle, result));
    this.rate = u32At(result);
    this.warnings = warnings;
  }

  /** Makes the catalog that a call has just compiled, or throws its errors. */
  static #compiled(status: number): Catalog {
    const diagnostics = allAt(secondResult + abi.CompileReport.diagnostics, abi.Diagnostic.SIZE, read.diagnostic);
    if (status !== 0) throw failure(status, diagnostics);
    return new Catalog(new Resource("catalog", u64At(result)), diagnostics);
  }

  /** Compiles the text of a `.ledger` file that includes no other. */
  static compile(source: string): Catalog {
    check.text(source, "the source");
    return Catalog.#compiled(attempt((core) => core.ledger_catalog_compile(putText(source), result, secondResult)));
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
    const files: [path: string, content: Fetched][] = [];
    for (;;) {
      const status = attempt((core) =>
        core.ledger_catalog_compile_files(
          putText(path),
          putAll(files, abi.File.SIZE, setFile),
          files.length,
          result,
          secondResult,
        ),
      );
      if (abi.Status[status] !== "NeedsFiles") return Catalog.#compiled(status);
      const wanted = allAt(secondResult + abi.CompileReport.wanted, 4, textAt);
      const answers = await Promise.allSettled(wanted.map(async (file) => read(file)));
      wanted.forEach((file, index) => files.push([file, contentOf(file, answers[index]!)]));
    }
  }

  stat(name: string): T.Stat {
    return this.#names.find("stat", name);
  }

  pool(name: string): T.Pool {
    return this.#names.find("pool", name);
  }

  link(name: string): T.Link {
    return this.#names.find("link", name);
  }

  /** Takes a tag's full name, such as `Element.Fire`. */
  tag(name: string): T.Tag {
    return this.#names.find("tag", name);
  }

  effect(name: string): T.Effect {
    return this.#names.find("effect", name);
  }

  ability(name: string): T.Ability {
    return this.#names.find("ability", name);
  }

  archetype(name: string): T.Archetype {
    return this.#names.find("archetype", name);
  }

  /** Looks up an `event` of the game's own. */
  event(name: string): T.GameEvent {
    return this.#names.find("event", name);
  }

  field(name: string): T.Field {
    return this.#names.find("field", name);
  }

  table(name: string): T.Table {
    return this.#names.find("table", name);
  }

  /** Looks up an `action` that needs no `holder`. */
  action(name: string): T.Action {
    return this.#names.find("action", name);
  }

  /** Gives every handle of one kind, such as `"ability"`, in catalog order. */
  all<Kind extends T.Kind>(kind: Kind): T.Handle<Kind>[] {
    return this.#names.all(kind);
  }

  /** Gives the name to show a player: the key of the row that it was declared from, or else its name. */
  title(subject: T.Subject): string {
    this.#ask(this.#names.subject(subject), (core, name) => core.ledger_name_title(name, result));
    return textAt(result);
  }

  /** Gives the tags of an ability, an effect or an archetype, with every tag above them. */
  tags(subject: T.Subject): T.Tag[] {
    this.#ask(this.#names.subject(subject), (core, name) => core.ledger_name_tags(name, result, secondResult));
    return resultArray(8, this.#names.at<"tag">);
  }

  /** Gives a table's rows, in order. */
  rows(table: T.Table): T.Row[] {
    this.#ask(this.#names.numberOf(table, "table"), (core, name) => core.ledger_table_rows(name, result, secondResult));
    return resultArray(abi.Row.SIZE, read.row);
  }

  /** Gives a hash of the rules in 16 hex digits, for peers to compare within one release. Comments do not count. */
  fingerprint(): string {
    this.#ask(this.#names.resource.handle, (core, catalog) => core.ledger_catalog_fingerprint(catalog, result));
    return hashAt(result);
  }

  /** Frees it now, rather than when it is garbage-collected. Its worlds go on, with the handles already looked up. */
  dispose(): void {
    this.#names.resource.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Makes a call about something of this catalog, unless the catalog has been disposed. */
  #ask(subject: bigint, run: (core: abi.Exports, subject: bigint) => number): void {
    if (this.#names.resource.handle) call((core) => run(core, subject));
  }
}

function contentOf(path: string, answer: PromiseSettledResult<unknown>): Fetched {
  if (answer.status === "rejected") return String(answer.reason?.message ?? answer.reason);
  const content = typeof answer.value === "string" ? new TextEncoder().encode(answer.value) : answer.value;
  // This is a copy, since the caller's buffer may change before the last file has been read.
  return check.bytes(content, `what \`read\` gives for ${path}`, "text or bytes").slice();
}

function setFile(address: number, [path, content]: [string, Fetched]): void {
  setU32(address + abi.File.path, putText(path));
  if (typeof content === "string") setU32(address + abi.File.problem, putText(content));
  else setArray(address + abi.File.bytes, putBytes(content), content.length);
}
