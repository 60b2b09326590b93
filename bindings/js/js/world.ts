/// <reference lib="esnext.disposable" preserve="true" />
// This module is a world's calls. Each checks its arguments, calls the wasm, and reads its result.
import * as abi from "./abi.js";
import * as check from "./arguments.js";
import { type Catalog, namesOf } from "./catalog.js";
import { eventAt } from "./drain.js";
import type { WorldEvent } from "./events.js";
import { countAt, f64At, filling, hashAt, putBytes, putText, textAt, truthAt, u32At, u64At } from "./memory.js";
import { result, resultArray, resultBytes, secondResult } from "./memory.js";
import { Resource, call } from "./module.js";
import type { Names } from "./names.js";
import * as request from "./requests.js";
import * as read from "./results.js";
import { type Snapshot, handleOfSnapshot, snapshotAround } from "./snapshot.js";
import type * as T from "./types.js";
import { type Labelled, checkRecord, checkValue, putNames, putPoints, putUnits, putValues } from "./values.js";
import { pointAt, recordAt, unitAt, unitOrNullAt, valueAt } from "./values.js";

/** As many as the engine itself keeps for a host that never drains. */
const MAX_KEPT_EVENTS = 2 ** 18;

/** This is a call into the wasm about the unit with the number `id`. */
type UnitCall = (core: abi.Exports, world: bigint, id: number) => number;

/**
 * A world holds units, effects and time, under one catalog.
 *
 * The same catalog, seed and commands give the same world on every platform. Reading never changes it.
 */
export class World {
  #resource: Resource;
  #catalog: Catalog;
  #names: Names;
  /** Not yet drained when the rules were reloaded. */
  #earlierEvents: WorldEvent[] = [];

  /** An empty world at tick 0, recording events. The seed is a whole number below 2^64. */
  constructor(catalog: Catalog, seed: number | bigint) {
    const [names, wholeSeed] = [namesOf(catalog), check.seed(seed)];
    const rules = names.resource.handle;
    call((core) => core.ledger_world_new(rules, wholeSeed, result));
    [this.#resource, this.#catalog, this.#names] = [new Resource("world", u64At(result)), catalog, names];
  }

  /** A world from a save, and what it lost if the catalog has been edited since. */
  static load(catalog: Catalog, save: Uint8Array | ArrayBuffer): { world: World } & T.LoadReport {
    const [rules, bytes] = [namesOf(catalog).resource.handle, check.bytes(save, "the save")];
    call((core) => core.ledger_world_load(rules, putBytes(bytes), bytes.length, result, secondResult));
    const [loaded, report] = [new Resource("world", u64At(result)), read.loadReport(secondResult)];
    const world = new World(catalog, 0);
    world.#resource.dispose();
    world.#resource = loaded;
    return { world, ...report };
  }

  /** The rules that it runs. */
  get catalog(): Catalog {
    return this.#catalog;
  }

  /** The ticks since it began. */
  get now(): number {
    this.#call((core, world) => core.ledger_now(world, result));
    return countAt(result);
  }

  /** Runs a whole number of ticks. Those in which nothing is due cost nothing. */
  advance(ticks: number): void {
    const count = BigInt(check.whole(ticks, "the ticks"));
    this.#call((core, world) => core.ledger_advance(world, count));
  }

  /** Takes what has happened since this was last called, in order. A world that is never drained forgets the oldest. */
  drainEvents(): WorldEvent[] {
    this.#call((core, world) => core.ledger_drain_events(world, result, secondResult));
    const events = resultArray(abi.Event.SIZE, (address) => eventAt(address, this.#names));
    return this.#earlierEvents.length === 0 ? events : this.#earlierEvents.splice(0).concat(events);
  }

  /** Turns the recording of events on or off. Nothing else changes, but a world runs faster without. */
  setRecording(on: boolean): void {
    const setting = Number(check.truth(on, "the setting"));
    this.#call((core, world) => core.ledger_set_recording(world, setting));
  }

  /** Raises a `"Reset"` for each unit, with the events that give all its state: for after a load, a restore or lost events. */
  resendState(): void {
    this.#call((core, world) => core.ledger_resend_state(world));
  }

  /** Makes a unit. */
  make(archetype: T.Archetype, options?: T.MakeOptions): T.Unit {
    const put = request.newUnit(this.#names, archetype, options);
    this.#call((core, world) => core.ledger_make(world, put(), result));
    return unitAt(result);
  }

  /** Interrupts a unit's ability, removes its effects, and takes it out of the world. */
  despawn(unit: T.Unit): T.Outcome {
    return this.#command(unit, (core, world, id) => core.ledger_despawn(world, id, result));
  }

  /** Uses an ability. */
  act(unit: T.Unit, ability: T.Ability, aim?: T.Aim): T.Outcome {
    const name = this.#names.numberOf(ability, "ability");
    const put = request.aim(aim);
    return this.#command(unit, (core, world, id) => core.ledger_act(world, id, name, put(), result));
  }

  /** Runs an ability's body with nothing paid, and no test but that the unit is alive and free. */
  trigger(unit: T.Unit, ability: T.Ability, aim?: T.Aim): T.Outcome {
    const name = this.#names.numberOf(ability, "ability");
    const put = request.aim(aim);
    return this.#command(unit, (core, world, id) => core.ledger_trigger(world, id, name, put(), result));
  }

  /** Ends the ability that a unit is in the middle of. */
  interrupt(unit: T.Unit): T.Outcome {
    return this.#command(unit, (core, world, id) => core.ledger_interrupt(world, id, result));
  }

  /** Brings the charges of an ability, or of every ability with a tag, back so many ticks sooner, or else all at once. */
  recharge(unit: T.Unit, ability: T.Ability | T.Tag, ticks?: number): T.Outcome {
    const name = this.#names.numberOf(ability, "ability", ["tag"]);
    const sooner = check.ticksIfAny(ticks, "the ticks");
    return this.#command(unit, (core, world, id) => core.ledger_recharge(world, id, name, sooner, result));
  }

  /** Deals damage. */
  deal(to: T.Unit, amount: number, options?: T.AmountOptions): T.Outcome {
    return this.#send("ledger_deal", to, amount, options);
  }

  /** Deals damage in one or more parts, as one hit. Every part has the options' tags besides its own. */
  dealParts(to: T.Unit, parts: readonly T.PartLike[], options?: T.AmountOptions): T.Outcome {
    const { put, count } = request.parts(this.#names, parts);
    const [source, tags] = this.#credit(check.options(options, ["source", "tags"]));
    return this.#command(to, (core, world, id) =>
      core.ledger_deal_parts(world, id, put(), count, source, putNames(tags), tags.length, result),
    );
  }

  /** Heals. */
  heal(to: T.Unit, amount: number, options?: T.AmountOptions): T.Outcome {
    return this.#send("ledger_heal", to, amount, options);
  }

  /** Raises an event of the game's own. The amount is 0 by default. */
  raise(on: T.Unit, event: T.GameEvent, amount = 0, options?: T.RaiseOptions): T.Outcome {
    const [name, number] = [this.#names.numberOf(event, "event"), check.number(amount, "the amount")];
    const given = check.options(options, ["source", "tags", "values"]);
    const [[source, tags], values] = [this.#credit(given), checkRecord(given.values)];
    return this.#command(on, (core, world, id) =>
      core.ledger_raise(
        world,
        id,
        name,
        number,
        source,
        putNames(tags),
        tags.length,
        putValues(values),
        values.length,
        result,
      ),
    );
  }

  /** Brings a dead unit back with this much in its damage pool. */
  revive(unit: T.Unit, health: number): T.Outcome {
    const number = check.number(health, "the health");
    return this.#command(unit, (core, world, id) => core.ledger_revive(world, id, number, result));
  }

  /** Applies an effect. */
  apply(to: T.Unit, effect: T.Effect, options?: T.ApplyOptions): T.Outcome {
    const name = this.#names.numberOf(effect, "effect");
    const {
      source = null,
      stacks = 1,
      ticks,
      values,
    } = check.options(options, ["source", "stacks", "ticks", "values"]);
    const [count, from] = [check.stacks(stacks), check.unitOrNone(source, "`source`")];
    const [length, given] = [check.ticksIfAny(ticks, "`ticks`"), checkRecord(values)];
    return this.#command(to, (core, world, id) =>
      core.ledger_apply(world, id, name, count, from, length, putValues(given), given.length, result),
    );
  }

  /** Removes every instance of an effect or, given a tag, of every effect with that tag. */
  remove(from: T.Unit, effect: T.Effect | T.Tag): T.Outcome {
    const name = this.#names.numberOf(effect, "effect", ["tag"]);
    return this.#command(from, (core, world, id) => core.ledger_remove(world, id, name, result));
  }

  /** Removes so many stacks of an effect, from its oldest instance first. */
  removeStacks(from: T.Unit, effect: T.Effect, stacks: number): T.Outcome {
    const name = this.#names.numberOf(effect, "effect");
    const count = check.stacks(stacks);
    return this.#command(from, (core, world, id) => core.ledger_remove_stacks(world, id, name, count, result));
  }

  /** Adds to the time left of each timed instance of an effect. A negative takes away, leaving at least a tick. */
  extend(unit: T.Unit, effect: T.Effect, ticks: number): T.Outcome {
    const name = this.#names.numberOf(effect, "effect");
    const by = check.signedTicks(ticks);
    return this.#command(unit, (core, world, id) => core.ledger_extend(world, id, name, by, result));
  }

  /** Puts a unit somewhere at once. It ends any motion, and meets nothing. */
  place(unit: T.Unit, at: T.PointLike): T.Outcome {
    const { x, y, z } = check.point(at, "the place");
    return this.#command(unit, (core, world, id) => core.ledger_place(world, id, x, y, z, result));
  }

  /** Places each unit at its point, in order, in one call. If a unit has gone, those before it stay placed. */
  placeMany(units: readonly T.Unit[], places: readonly T.PointLike[]): void {
    const ids = check.units(units, "each unit");
    const points = check.list(places, "the places").map((place) => check.point(place, "each place"));
    if (points.length !== ids.length) throw check.wrongType("the count of places", String(ids.length), points.length);
    this.#call((core, world) => core.ledger_place_many(world, putUnits(ids), putPoints(points), ids.length));
  }

  /** Starts a `move`, in a straight line or in an arc of this height. */
  moveTo(unit: T.Unit, to: T.PointLike, ticks: number, height = 0): T.Outcome {
    const { x, y, z } = check.point(to, "the place");
    const [length, top] = [BigInt(check.whole(ticks, "the ticks")), check.number(height, "the height")];
    return this.#command(unit, (core, world, id) => core.ledger_move_to(world, id, x, y, z, length, top, result));
  }

  /** Ends a unit's motion where it stands. */
  halt(unit: T.Unit): T.Outcome {
    return this.#command(unit, (core, world, id) => core.ledger_halt(world, id, result));
  }

  /** Turns a unit toward a point. */
  face(unit: T.Unit, toward: T.PointLike): T.Outcome {
    const { x, y, z } = check.point(toward, "the point");
    return this.#command(unit, (core, world, id) => core.ledger_face(world, id, x, y, z, result));
  }

  /** Has a unit face this way, in degrees from the `x` axis toward the `y` axis. */
  setFacing(unit: T.Unit, degrees: number): T.Outcome {
    const number = check.number(degrees, "the degrees");
    return this.#command(unit, (core, world, id) => core.ledger_set_facing(world, id, number, result));
  }

  /** Turns a unit by so many degrees. */
  addFacing(unit: T.Unit, degrees: number): T.Outcome {
    const number = check.number(degrees, "the degrees");
    return this.#command(unit, (core, world, id) => core.ledger_add_facing(world, id, number, result));
  }

  /** Sets a pool, within its bounds. No `before` rule sees it. */
  setPool(unit: T.Unit, pool: T.Pool, value: number, source: T.Unit | null = null): T.Outcome {
    const name = this.#names.numberOf(pool, "pool");
    const number = check.number(value, "the value");
    const from = check.unitOrNone(source, "the source");
    return this.#command(unit, (core, world, id) => core.ledger_set_pool(world, id, name, number, from, result));
  }

  /** Adds to a pool in the same way, or takes from it with a negative. */
  addPool(unit: T.Unit, pool: T.Pool, by: number, source: T.Unit | null = null): T.Outcome {
    const name = this.#names.numberOf(pool, "pool");
    const number = check.number(by, "the amount");
    const from = check.unitOrNone(source, "the source");
    return this.#command(unit, (core, world, id) => core.ledger_add_pool(world, id, name, number, from, result));
  }

  /** Replaces a stat's base. */
  setBase(unit: T.Unit, stat: T.Stat, value: number): T.Outcome {
    const name = this.#names.numberOf(stat, "stat");
    const number = check.number(value, "the value");
    return this.#command(unit, (core, world, id) => core.ledger_set_base(world, id, name, number, result));
  }

  /** Adds to a stat's base, for good. */
  addBase(unit: T.Unit, stat: T.Stat, by: number): T.Outcome {
    const name = this.#names.numberOf(stat, "stat");
    const number = check.number(by, "the amount");
    return this.#command(unit, (core, world, id) => core.ledger_add_base(world, id, name, number, result));
  }

  /** Sets a link, or clears it with `null`. */
  setLink(unit: T.Unit, link: T.Link, to: T.Unit | null): T.Outcome {
    const name = this.#names.numberOf(link, "link");
    const other = check.unitOrNone(to, "the link's value");
    return this.#command(unit, (core, world, id) => core.ledger_set_link(world, id, name, other, result));
  }

  /** Replaces what a field holds. */
  setField(unit: T.Unit, field: T.Field, value: T.ValueLike): T.Outcome {
    return this.#writeField("ledger_set_field", unit, field, value);
  }

  /** Adds to a field that is a number or a duration, or appends to one that is a group or a list. */
  addField(unit: T.Unit, field: T.Field, value: T.ValueLike): T.Outcome {
    return this.#writeField("ledger_add_field", unit, field, value);
  }

  /** Takes members out of a field that is a group or a list. */
  takeField(unit: T.Unit, field: T.Field, value: T.ValueLike): T.Outcome {
    return this.#writeField("ledger_take_field", unit, field, value);
  }

  /** Raises a cue. It changes nothing, but marks the moment in the events and in a capture. */
  cue(on: T.Unit, text: string, values?: Readonly<Record<string, T.ValueLike>>): T.Outcome {
    const [words, given] = [check.text(text, "the text"), checkRecord(values)];
    return this.#command(on, (core, world, id) =>
      core.ledger_cue(world, id, putText(words), putValues(given), given.length, result),
    );
  }

  /** Runs an action, as `do` does. Arguments at the end that have defaults may be left out. */
  runAction(action: T.Action, ...values: T.ValueLike[]): T.Outcome {
    const name = this.#names.numberOf(action, "action");
    const given = values.map((value): Labelled => [null, checkValue(value, "each argument")]);
    this.#call((core, world) => core.ledger_run_action(world, name, putValues(given), given.length, result));
    return abi.Outcome[u32At(result)]!;
  }

  /** Starts every random stream again from this seed. */
  reseed(seed: number | bigint): void {
    const wholeSeed = check.seed(seed);
    this.#call((core, world) => core.ledger_reseed(world, wholeSeed));
  }

  /** Rigs the next random draw that is not rigged yet. It is at least 0 and below 1. */
  rigRoll(draw: number): void {
    const number = check.number(draw, "the draw");
    this.#call((core, world) => core.ledger_rig_roll(world, number));
  }

  /** Every unit, oldest first. */
  units(): T.Unit[] {
    this.#call((core, world) => core.ledger_units(world, result, secondResult));
    return resultArray(4, unitAt);
  }

  /** The units that a selector picks for this one, nearest first. */
  select(unit: T.Unit, side: T.Side, options?: T.SelectOptions): T.Unit[] {
    const put = request.selector(side, options);
    this.#callOn(unit, (core, world, id) => core.ledger_select(world, id, put(), result, secondResult));
    return resultArray(4, unitAt);
  }

  /** Whether the unit has been made and has not despawned. */
  contains(unit: T.Unit): boolean {
    this.#callOn(unit, (core, world, id) => core.ledger_contains(world, id, result));
    return truthAt(result);
  }

  /** What the unit was made from. */
  archetype(unit: T.Unit): T.Archetype {
    this.#callOn(unit, (core, world, id) => core.ledger_archetype(world, id, result));
    return this.#names.at(result);
  }

  /** A stat's value, with its modifiers. */
  stat(unit: T.Unit, stat: T.Stat): number {
    const name = this.#names.numberOf(stat, "stat");
    this.#callOn(unit, (core, world, id) => core.ledger_stat(world, id, name, result));
    return f64At(result);
  }

  /** A stat's base, modifiers and limits. */
  statParts(unit: T.Unit, stat: T.Stat): T.StatParts {
    const name = this.#names.numberOf(stat, "stat");
    this.#callOn(unit, (core, world, id) => core.ledger_stat_parts(world, id, name, result));
    return read.statParts(result, this.#names);
  }

  /** What a pool holds. */
  pool(unit: T.Unit, pool: T.Pool): number {
    const name = this.#names.numberOf(pool, "pool");
    this.#callOn(unit, (core, world, id) => core.ledger_pool(world, id, name, result));
    return f64At(result);
  }

  /** The most that a pool can hold now. */
  poolMax(unit: T.Unit, pool: T.Pool): number {
    const name = this.#names.numberOf(pool, "pool");
    this.#callOn(unit, (core, world, id) => core.ledger_pool_max(world, id, name, result));
    return f64At(result);
  }

  /** The unit that a link leads to, if any. */
  link(unit: T.Unit, link: T.Link): T.Unit | null {
    const name = this.#names.numberOf(link, "link");
    this.#callOn(unit, (core, world, id) => core.ledger_link(world, id, name, result));
    return unitOrNullAt(result);
  }

  /** What a field holds. */
  field(unit: T.Unit, field: T.Field): T.Value {
    const name = this.#names.numberOf(field, "field");
    this.#callOn(unit, (core, world, id) => core.ledger_field(world, id, name, result));
    return valueAt(result);
  }

  /** Where the unit stands. */
  position(unit: T.Unit): T.Point {
    this.#callOn(unit, (core, world, id) => core.ledger_position(world, id, result));
    return pointAt(result);
  }

  /** The radius of the unit's body, or `null` if it has none. */
  radius(unit: T.Unit): number | null {
    this.#callOn(unit, (core, world, id) => core.ledger_radius(world, id, result));
    return f64At(result) < 0 ? null : f64At(result);
  }

  /** Which way the unit faces, in degrees from the `x` axis toward the `y` axis. */
  facing(unit: T.Unit): number {
    this.#callOn(unit, (core, world, id) => core.ledger_facing(world, id, result));
    return f64At(result);
  }

  /** The `move` that the unit is making, if any. */
  motion(unit: T.Unit): T.Motion | null {
    this.#callOn(unit, (core, world, id) => core.ledger_motion(world, id, result));
    return countAt(result + abi.Motion.ticks_left) === 0 ? null : read.motion(result);
  }

  /** Whether the unit is dead. */
  isDead(unit: T.Unit): boolean {
    this.#callOn(unit, (core, world, id) => core.ledger_is_dead(world, id, result));
    return truthAt(result);
  }

  /** Whether the unit holds an effect that `pauses`. */
  isPaused(unit: T.Unit): boolean {
    this.#callOn(unit, (core, world, id) => core.ledger_is_paused(world, id, result));
    return truthAt(result);
  }

  /** The ability that the unit is in the middle of, if it is busy. */
  runningAbility(unit: T.Unit): T.Ability | null {
    return this.cast(unit)?.ability ?? null;
  }

  /** How far the unit is through its ability, if it is busy. */
  cast(unit: T.Unit): T.Cast | null {
    this.#callOn(unit, (core, world, id) => core.ledger_cast(world, id, result));
    return read.cast(result, this.#names);
  }

  /** Whether the unit's archetype or effects carry the tag, or one below it. */
  hasTag(unit: T.Unit, tag: T.Tag): boolean {
    const name = this.#names.numberOf(tag, "tag");
    this.#callOn(unit, (core, world, id) => core.ledger_has_tag(world, id, name, result));
    return truthAt(result);
  }

  /** The stacks of an effect on the unit, summed over its instances; 0 if it has none. */
  stacks(unit: T.Unit, effect: T.Effect): number {
    const name = this.#names.numberOf(effect, "effect");
    this.#callOn(unit, (core, world, id) => core.ledger_stacks(world, id, name, result));
    return countAt(result);
  }

  /** The unit's effect instances, oldest first. */
  effects(unit: T.Unit): T.HeldEffect[] {
    this.#callOn(unit, (core, world, id) => core.ledger_effects(world, id, result, secondResult));
    return resultArray(abi.HeldEffect.SIZE, (address) => read.heldEffect(address, this.#names));
  }

  /** The `let` values of each of the unit's instances of an effect, oldest first. */
  effectValues(unit: T.Unit, effect: T.Effect): Record<string, T.Value>[] {
    const name = this.#names.numberOf(effect, "effect");
    this.#callOn(unit, (core, world, id) => core.ledger_effect_values(world, id, name, result, secondResult));
    return resultArray(abi.Value.SIZE, (address) => recordAt(address + abi.Value.members));
  }

  /** The abilities that anything grants the unit, in catalog order. */
  abilities(unit: T.Unit): T.Ability[] {
    this.#callOn(unit, (core, world, id) => core.ledger_abilities(world, id, result, secondResult));
    return resultArray(8, this.#names.at<"ability">);
  }

  /** An ability's cost, cooldown, targeting and range. */
  abilityInfo(unit: T.Unit, ability: T.Ability): T.AbilityInfo {
    const name = this.#names.numberOf(ability, "ability");
    this.#callOn(unit, (core, world, id) => core.ledger_ability_info(world, id, name, result));
    return read.abilityInfo(result, this.#names);
  }

  /** An ability's charges, and the time until the next returns. */
  cooldown(unit: T.Unit, ability: T.Ability): T.Cooldown {
    const name = this.#names.numberOf(ability, "ability");
    this.#callOn(unit, (core, world, id) => core.ledger_cooldown(world, id, name, result));
    return read.cooldown(result);
  }

  /** Why `act` would be refused, or `null` if the ability can be used. A `before` rule may still prevent it. */
  whyNot(unit: T.Unit, ability: T.Ability, aim?: T.Aim): T.Denial | null {
    const name = this.#names.numberOf(ability, "ability");
    const put = request.aim(aim);
    this.#callOn(unit, (core, world, id) => core.ledger_why_not(world, id, name, put(), result));
    return read.denial(result, this.#names);
  }

  /** The `says` line of an ability, an effect or an archetype, if it has one, with this unit's numbers. */
  says(unit: T.Unit, subject: T.Subject, target: T.Unit | null = null): T.Description | null {
    const [name, other] = [this.#names.subject(subject), check.unitOrNone(target, "the target")];
    this.#callOn(unit, (core, world, id) => core.ledger_says(world, id, name, other, result));
    return read.description(result);
  }

  /** Every reading of the first unit, then every reading of the second, and so on, in one call. */
  readMany(units: readonly T.Unit[], readings: readonly T.Reading[]): Float64Array<ArrayBuffer> {
    const [ids, { put, count }] = [check.units(units, "each unit"), request.readings(this.#names, readings)];
    const values = new Float64Array(ids.length * count);
    this.#call((core, world) =>
      filling(values, (address) => core.ledger_read_many(world, putUnits(ids), ids.length, put(), count, address)),
    );
    return values;
  }

  /** The state as it is now. */
  snapshot(): Snapshot {
    this.#call((core, world) => core.ledger_snapshot(world, result));
    return snapshotAround(new Resource("snapshot", u64At(result)));
  }

  /** Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten. */
  restore(snapshot: Snapshot): void {
    const handle = handleOfSnapshot(snapshot);
    this.#call((core, world) => core.ledger_restore(world, handle));
    this.#earlierEvents = [];
  }

  /** A hash of the state in 16 hex digits, the same as Rust's. Compare it within one release. */
  checksum(): string {
    this.#call((core, world) => core.ledger_checksum(world, result));
    return hashAt(result);
  }

  /** The state as bytes that every later release loads, under this catalog or an edited one. */
  save(): Uint8Array<ArrayBuffer> {
    this.#call((core, world) => core.ledger_save(world, result, secondResult));
    return resultBytes();
  }

  /**
   * Goes on under edited rules, as if saved and loaded. If it throws, the world is untouched.
   *
   * Units stay as they are. Look names up again in the new catalog; events from before carry the old one's handles.
   */
  reload(catalog: Catalog): T.LoadReport {
    const names = namesOf(catalog);
    const rules = names.resource.handle;
    this.#earlierEvents = this.drainEvents().slice(-MAX_KEPT_EVENTS);
    this.#call((core, world) => core.ledger_reload(world, rules, result));
    [this.#catalog, this.#names] = [catalog, names];
    return read.loadReport(result);
  }

  /** A save that holds only these units, with their effects, values and cooldowns, for `loadUnits`. */
  saveUnits(units: readonly T.Unit[]): Uint8Array<ArrayBuffer> {
    const ids = check.units(units, "each unit");
    this.#call((core, world) => core.ledger_save_units(world, putUnits(ids), ids.length, result, secondResult));
    return resultBytes();
  }

  /** Adds every unit of a save to this world. `units` leads from each one's old name to its new one. */
  loadUnits(save: Uint8Array | ArrayBuffer): { units: Map<T.Unit, T.Unit> } & T.LoadReport {
    const bytes = check.bytes(save, "the save");
    this.#call((core, world) => core.ledger_load_units(world, putBytes(bytes), bytes.length, result));
    return { units: read.carriedUnits(result), ...read.loadReport(result) };
  }

  /** Keeps the commands of the last so many ticks, for a capture. 0 keeps none. */
  setCapture(ticks: number): void {
    const count = BigInt(check.whole(ticks, "the ticks"));
    this.#call((core, world) => core.ledger_set_capture(world, count));
  }

  /** What has been kept, as the text of a `.play` file to be saved beside the catalog's first file. */
  capturePlay(): string {
    this.#call((core, world) => core.ledger_capture_play(world, result));
    return textAt(result);
  }

  /** A link that opens the capture, with the rules, in the playground at this address. */
  captureLink(playground: string): string {
    const address = check.text(playground, "the address");
    this.#call((core, world) => core.ledger_capture_link(world, putText(address), result));
    return textAt(result);
  }

  /** Frees it now, rather than when it is garbage-collected. Worth doing if you make thousands. */
  dispose(): void {
    this.#resource.dispose();
    this.#earlierEvents = [];
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #call(run: (core: abi.Exports, world: bigint) => number): void {
    const world = this.#resource.handle;
    call((core) => run(core, world));
  }

  #callOn(unit: unknown, run: UnitCall): void {
    const id = check.unit(unit);
    const world = this.#resource.handle;
    call((core) => run(core, world, id));
  }

  #command(unit: unknown, run: UnitCall): T.Outcome {
    this.#callOn(unit, run);
    return abi.Outcome[u32At(result)]!;
  }

  #send(command: "ledger_deal" | "ledger_heal", to: unknown, amount: unknown, options: unknown): T.Outcome {
    const [id, number] = [check.unit(to), check.number(amount, "the amount")];
    const [source, tags] = this.#credit(check.options(options, ["source", "tags"]));
    this.#call((core, world) => core[command](world, id, number, source, putNames(tags), tags.length, result));
    return abi.Outcome[u32At(result)]!;
  }

  #writeField(
    command: `ledger_${"set" | "add" | "take"}_field`,
    unit: unknown,
    field: unknown,
    value: unknown,
  ): T.Outcome {
    const [name, given] = [this.#names.numberOf(field, "field"), checkValue(value, "the value")];
    return this.#command(unit, (core, world, id) => core[command](world, id, name, putValues([[null, given]]), result));
  }

  #credit({ source = null, tags }: { source?: unknown; tags?: unknown }): [source: number, tags: bigint[]] {
    return [check.unitOrNone(source, "`source`"), this.#names.tags(tags)];
  }
}
