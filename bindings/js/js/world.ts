/// <reference lib="esnext.disposable" preserve="true" />
import { RawSnapshot, RawWorld } from "../glue/ledger.js";
import * as check from "./arguments.js";
import { type Catalog, type Names, namesOf } from "./catalog.js";
import { LedgerError } from "./error.js";
import type { WorldEvent } from "./events.js";
import { enter, free } from "./module.js";
import type * as T from "./types.js";

/** As many as the engine itself keeps for a host that never drains. */
const MAX_KEPT_EVENTS = 2 ** 18;

/** This is the name of a method of the wasm's world. */
type Method = Exclude<keyof RawWorld, symbol>;

let rawOf: (snapshot: unknown) => RawSnapshot;
let snapshotAround: (raw: RawSnapshot) => Snapshot;

/**
 * A snapshot is a world's state at one moment, for rollback. To keep one beyond this page or process, use
 * `world.save()`.
 */
export class Snapshot {
  #raw: RawSnapshot | undefined;

  static {
    snapshotAround = (raw) => new Snapshot(raw);
    rawOf = (snapshot) => {
      if (typeof snapshot === "object" && snapshot !== null && #raw in snapshot) {
        return snapshot.#raw ?? disposed("snapshot");
      }
      throw check.wrongType("the snapshot", "from world.snapshot()", snapshot);
    };
  }

  private constructor(raw: RawSnapshot) {
    if (!(raw instanceof RawSnapshot)) throw new TypeError("use world.snapshot()");
    this.#raw = raw;
  }

  /** Frees it now, rather than when it is garbage-collected. Worth doing if you take one every frame. */
  dispose(): void {
    free(this.#raw);
    this.#raw = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/**
 * A world holds units, effects and time, under one catalog.
 *
 * The same catalog, seed and commands give the same world on every platform. Reading never changes it.
 */
export class World {
  #raw: RawWorld | undefined;
  #catalog: Catalog;
  #names: Names;
  /** Not yet drained when the rules were reloaded. */
  #earlierEvents: WorldEvent[] = [];

  /** An empty world at tick 0, recording events. The seed is a whole number below 2^64. */
  constructor(catalog: Catalog, seed: number | bigint) {
    const [names, wholeSeed] = [namesOf(catalog), check.seed(seed)];
    this.#catalog = catalog;
    this.#names = names;
    this.#raw = enter(() => new RawWorld(names.raw, wholeSeed));
  }

  /** A world from a save, and what it lost if the catalog has been edited since. */
  static load(catalog: Catalog, save: Uint8Array | ArrayBuffer): { world: World } & T.LoadReport {
    const [names, bytes] = [namesOf(catalog), check.bytes(save, "the save")];
    const raw = enter(() => RawWorld.load(names.raw, bytes));
    const world = new World(catalog, 0);
    free(world.#raw);
    world.#raw = raw;
    return { world, losses: world.#call("take_losses") };
  }

  /** The rules that it runs. */
  get catalog(): Catalog {
    return this.#catalog;
  }

  /** The ticks since it began. */
  get now(): number {
    return this.#call("now");
  }

  /** Runs a whole number of ticks. Those in which nothing is due cost nothing. */
  advance(ticks: number): void {
    this.#call("advance", check.whole(ticks, "the ticks"));
  }

  /** Takes what has happened since this was last called, in order. A world that is never drained forgets the oldest. */
  drainEvents(): WorldEvent[] {
    const events: Record<string, unknown>[] = JSON.parse(this.#call("drain_events"));
    return this.#earlierEvents.splice(0).concat(events.map((event) => this.#withHandles(event) as WorldEvent));
  }

  /** Turns the recording of events on or off. Nothing else changes, but a world runs faster without. */
  setRecording(on: boolean): void {
    this.#call("set_recording", check.truth(on, "the setting"));
  }

  /** Makes a unit. */
  make(archetype: T.Archetype, options?: T.MakeOptions): T.Unit {
    const kind = this.#names.indexOf("archetype", archetype);
    const { at = { x: 0, y: 0 }, links, bases, pools } = check.options(options, ["at", "links", "bases", "pools"]);
    const flat = (pairs: [unknown, unknown][], of: string, read: (value: unknown, what: string) => number): number[] =>
      pairs.flatMap(([key, value]) => [this.#names.indexOf(of, key), read(value, `a ${of}'s value`)]);
    return unitOf(
      this.#call(
        "make",
        kind,
        check.point(at, "`at`"),
        Uint32Array.from(flat(check.pairs(links, "`links`"), "link", check.unit)),
        Float64Array.from(flat(check.pairs(bases, "`bases`"), "stat", check.number)),
        Float64Array.from(flat(check.pairs(pools, "`pools`"), "pool", check.number)),
      ),
    );
  }

  /** Interrupts a unit's ability, removes its effects, and takes it out of the world. */
  despawn(unit: T.Unit): T.Outcome {
    return this.#command("despawn", check.unit(unit));
  }

  /** Uses an ability. */
  act(unit: T.Unit, ability: T.Ability, aim?: T.Aim): T.Outcome {
    return this.#command("act", ...this.#pair(unit, "ability", ability), ...check.aim(aim));
  }

  /** Ends the ability that a unit is in the middle of. */
  interrupt(unit: T.Unit): T.Outcome {
    return this.#command("interrupt", check.unit(unit));
  }

  /** Deals damage. */
  deal(to: T.Unit, amount: number, options?: T.AmountOptions): T.Outcome {
    return this.#command("deal", check.unit(to), ...this.#amount(amount, options));
  }

  /** Heals. */
  heal(to: T.Unit, amount: number, options?: T.AmountOptions): T.Outcome {
    return this.#command("heal", check.unit(to), ...this.#amount(amount, options));
  }

  /** Raises an event of the game's own. The amount is 0 by default. */
  raise(on: T.Unit, event: T.GameEvent, amount = 0, options?: T.AmountOptions): T.Outcome {
    return this.#command("raise", ...this.#pair(on, "event", event), ...this.#amount(amount, options));
  }

  /** Brings a dead unit back with this much in its damage pool. */
  revive(unit: T.Unit, health: number): T.Outcome {
    return this.#command("revive", check.unit(unit), check.number(health, "the health"));
  }

  /** Applies an effect. */
  apply(to: T.Unit, effect: T.Effect, options?: T.ApplyOptions): T.Outcome {
    const known = ["source", "stacks", "ticks", "values"] as const;
    const { source = null, stacks = 1, ticks, values } = check.options(options, known);
    const given = Object.entries(check.record(values, "`values`"));
    return this.#command(
      "apply",
      ...this.#pair(to, "effect", effect),
      check.stacks(stacks),
      check.unitOrNone(source, "`source`"),
      ticks === undefined ? undefined : check.whole(ticks, "`ticks`"),
      given.map(([name]) => name),
      Float64Array.from(given, ([name, value]) => check.number(value, `\`${name}\``)),
    );
  }

  /** Removes every instance of an effect. */
  remove(from: T.Unit, effect: T.Effect): T.Outcome {
    return this.#command("remove", ...this.#pair(from, "effect", effect));
  }

  /** Puts a unit somewhere at once. It ends any motion, and meets nothing. */
  place(unit: T.Unit, at: T.PointLike): T.Outcome {
    return this.#command("place", check.unit(unit), check.point(at, "the place"));
  }

  /** Sets a pool, within its bounds. No `before` rule sees it. */
  setPool(unit: T.Unit, pool: T.Pool, value: number): T.Outcome {
    return this.#command("set_pool", ...this.#pair(unit, "pool", pool), check.number(value, "the value"));
  }

  /** Reindexes a stat's base. */
  setBase(unit: T.Unit, stat: T.Stat, value: number): T.Outcome {
    return this.#command("set_base", ...this.#pair(unit, "stat", stat), check.number(value, "the value"));
  }

  /** Sets a link, or clears it with `null`. */
  setLink(unit: T.Unit, link: T.Link, to: T.Unit | null): T.Outcome {
    return this.#command("set_link", ...this.#pair(unit, "link", link), check.unitOrNone(to, "the link's value"));
  }

  /** Every unit, oldest first. */
  units(): T.Unit[] {
    return Array.from(this.#call("units"), unitOf);
  }

  /** Whether the unit has been made and has not despawned. */
  contains(unit: T.Unit): boolean {
    return this.#call("contains", check.unit(unit));
  }

  /** What the unit was made from. */
  archetype(unit: T.Unit): T.Archetype {
    return this.#names.handle("archetype", this.#call("archetype", check.unit(unit)));
  }

  /** A stat's value, with its modifiers. */
  stat(unit: T.Unit, stat: T.Stat): number {
    return this.#call("stat", ...this.#pair(unit, "stat", stat));
  }

  /** What a pool holds. */
  pool(unit: T.Unit, pool: T.Pool): number {
    return this.#call("pool", ...this.#pair(unit, "pool", pool));
  }

  /** The most that a pool can hold now. */
  poolMax(unit: T.Unit, pool: T.Pool): number {
    return this.#call("pool_max", ...this.#pair(unit, "pool", pool));
  }

  /** The unit that a link leads to, if any. */
  link(unit: T.Unit, link: T.Link): T.Unit | null {
    const to = this.#call("link", ...this.#pair(unit, "link", link));
    return to === undefined ? null : unitOf(to);
  }

  /** Where the unit stands. */
  position(unit: T.Unit): T.Point {
    const parts = this.#call("position", check.unit(unit));
    return { x: parts[0]!, y: parts[1]!, z: parts[2]! };
  }

  /** The radius of the unit's body, or `null` if it has none. */
  radius(unit: T.Unit): number | null {
    return this.#call("radius", check.unit(unit)) ?? null;
  }

  /** Whether the unit is dead. */
  isDead(unit: T.Unit): boolean {
    return this.#call("is_dead", check.unit(unit));
  }

  /** The ability that the unit is in the middle of, if it is busy. */
  runningAbility(unit: T.Unit): T.Ability | null {
    const name = this.#call("running_ability", check.unit(unit));
    return name === undefined ? null : this.#names.handle("ability", name);
  }

  /** Whether the unit's archetype or effects carry the tag, or one below it. */
  hasTag(unit: T.Unit, tag: T.Tag): boolean {
    return this.#call("has_tag", ...this.#pair(unit, "tag", tag));
  }

  /** The stacks of an effect on the unit, summed over its instances; 0 if it has none. */
  stacks(unit: T.Unit, effect: T.Effect): number {
    return this.#call("stacks", ...this.#pair(unit, "effect", effect));
  }

  /** The unit's effect instances, oldest first. */
  effects(unit: T.Unit): T.HeldEffect[] {
    return JSON.parse(this.#call("effects", check.unit(unit))).map((held: never) => this.#withHandles(held));
  }

  /** The abilities that anything grants the unit, in catalog order. */
  abilities(unit: T.Unit): T.Ability[] {
    return this.#call("abilities", check.unit(unit)).map((name) => this.#names.handle("ability", name));
  }

  /** An ability's charges, and the time until the next returns. */
  cooldown(unit: T.Unit, ability: T.Ability): T.Cooldown {
    return JSON.parse(this.#call("cooldown", ...this.#pair(unit, "ability", ability)));
  }

  /** Why `act` would be refused, or `null` if the ability can be used. A `before` rule may still prevent it. */
  whyNot(unit: T.Unit, ability: T.Ability, aim?: T.Aim): T.Denial | null {
    const denial = JSON.parse(this.#call("why_not", ...this.#pair(unit, "ability", ability), ...check.aim(aim)));
    return denial && { ...denial, blockedBy: denial.blockedBy && this.#names.handle("effect", denial.blockedBy) };
  }

  /** The state as it is now. */
  snapshot(): Snapshot {
    return snapshotAround(this.#call("snapshot"));
  }

  /** Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten. */
  restore(snapshot: Snapshot): void {
    this.#call("restore", rawOf(snapshot));
    this.#earlierEvents = [];
  }

  /** A hash of the state in 16 hex digits, the same as Rust's. Compare it within one release. */
  checksum(): string {
    return this.#call("checksum");
  }

  /** The state as bytes that every later release loads, under this catalog or an edited one. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#call("save") as Uint8Array<ArrayBuffer>;
  }

  /**
   * Goes on under edited rules, as if saved and loaded. If it throws, the world is untouched.
   *
   * Units stay as they are. Look names up again in the new catalog; events from before carry the old one's handles.
   */
  reload(catalog: Catalog): T.LoadReport {
    const names = namesOf(catalog);
    this.#earlierEvents = this.drainEvents().slice(-MAX_KEPT_EVENTS);
    this.#call("reload", names.raw);
    this.#catalog = catalog;
    this.#names = names;
    return { losses: this.#call("take_losses") };
  }

  /** Frees it now, rather than when it is garbage-collected. Worth doing if you make thousands. */
  dispose(): void {
    free(this.#raw);
    this.#raw = undefined;
    this.#earlierEvents = [];
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Every argument has been checked by the time this runs, so a wrong one leaves the wasm untouched. */
  #call<Name extends Method>(name: Name, ...values: Parameters<RawWorld[Name]>): ReturnType<RawWorld[Name]> {
    const raw = this.#raw ?? disposed("world");
    return enter(() => Reflect.apply(raw[name], raw, values));
  }

  #command<Name extends Method>(name: Name, ...values: Parameters<RawWorld[Name]>): T.Outcome {
    return this.#call(name, ...values) as T.Outcome;
  }

  #pair(unit: unknown, kind: string, handle: unknown): [unit: number, handle: number] {
    return [check.unit(unit), this.#names.indexOf(kind, handle)];
  }

  #amount(amount: unknown, options: unknown): [value: number, source: number, tags: Uint32Array] {
    const value = check.number(amount, "the amount");
    const { source = null, tags } = check.options(options, ["source", "tags"]);
    const indexes = Uint32Array.from(check.list(tags, "`tags`"), (tag) => this.#names.indexOf("tag", tag));
    return [value, check.unitOrNone(source, "`source`"), indexes];
  }

  /** Turns the names in a record into handles. A field that holds one is called by its kind. */
  #withHandles(fields: Record<string, unknown>): unknown {
    for (const kind of ["archetype", "pool", "ability", "effect", "event"]) {
      if (kind in fields) fields[kind] = this.#names.handle(kind, fields[kind]);
    }
    if (Array.isArray(fields.tags)) fields.tags = fields.tags.map((name) => this.#names.handle("tag", name));
    if (fields.attempt) this.#withHandles(fields.attempt as Record<string, unknown>);
    return fields;
  }
}

function unitOf(number: number): T.Unit {
  return `#${number}`;
}

function disposed(what: string): never {
  throw new LedgerError("Disposed", `the ${what} has been disposed`);
}
