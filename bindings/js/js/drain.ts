// This module reads the wasm's plain events as the objects that `world.drainEvents()` gives.
import * as abi from "./abi.js";
import { Event } from "./abi.js";
import type { Attempt, Cause, WorldEvent } from "./events.js";
import { allAt, countAt, f64At, textAt, truthAt, u32At } from "./memory.js";
import type { Names } from "./names.js";
import * as read from "./results.js";
import type { Refusal, Tag } from "./types.js";
import { pointAt, recordAt, unitAt, unitOrNullAt, valueAt } from "./values.js";

const BY_COMMAND: Cause = Object.freeze({ type: "Command" });

const tagsAt = (at: number, names: Names): Tag[] => allAt(at, 8, names.at<"tag">);

export function eventAt(at: number, names: Names): WorldEvent {
  const type = abi.EventType[u32At(at + Event.event_type)]!;
  const tick = countAt(at + Event.tick);
  const cause = causeOf(at, names);
  const unit = unitAt(at + Event.unit);
  const other = unitOrNullAt(at + Event.other);
  const name = at + Event.name;
  switch (type) {
    case "Made":
      return { type, tick, cause, unit, archetype: names.at(name) };
    case "Despawned":
    case "Revived":
      return { type, tick, cause, unit };
    case "Damaged":
      return {
        type,
        tick,
        cause,
        unit,
        source: other,
        tags: tagsAt(at + Event.tags, names),
        amount: f64At(at + Event.amount),
        absorbed: f64At(at + Event.absorbed),
        applied: f64At(at + Event.applied),
        original: f64At(at + Event.original),
        ability: names.ifAt(at + Event.origin, "ability"),
        effect: names.ifAt(at + Event.origin, "effect"),
        parts: allAt(at + Event.parts, abi.Part.SIZE, (part) => ({
          amount: f64At(part + abi.Part.amount),
          tags: tagsAt(part + abi.Part.tags, names),
        })),
      };
    case "Healed":
      return {
        type,
        tick,
        cause,
        unit,
        source: other,
        tags: tagsAt(at + Event.tags, names),
        amount: f64At(at + Event.amount),
        applied: f64At(at + Event.applied),
        original: f64At(at + Event.original),
        ability: names.ifAt(at + Event.origin, "ability"),
        effect: names.ifAt(at + Event.origin, "effect"),
      };
    case "PoolChanged":
      return {
        type,
        tick,
        cause,
        unit,
        pool: names.at(name),
        delta: f64At(at + Event.amount),
        value: f64At(at + Event.value),
      };
    case "Activated":
      return { type, tick, cause, unit, ability: names.at(name), target: other };
    case "Interrupted":
      return { type, tick, cause, unit, ability: names.at(name) };
    case "Applied":
    case "Removed":
      return { type, tick, cause, unit, source: other, effect: names.at(name) };
    case "Died":
      return {
        type,
        tick,
        cause,
        unit,
        source: other,
        tags: tagsAt(at + Event.tags, names),
        ability: names.ifAt(at + Event.origin, "ability"),
        effect: names.ifAt(at + Event.origin, "effect"),
      };
    case "Collided":
      return { type, tick, cause, unit, other: other!, speed: f64At(at + Event.amount) };
    case "Raised":
      return {
        type,
        tick,
        cause,
        unit,
        source: other,
        event: names.at(name),
        tags: tagsAt(at + Event.tags, names),
        amount: f64At(at + Event.amount),
        values: recordAt(at + Event.values),
      };
    case "Cue":
      return {
        type,
        tick,
        cause,
        unit,
        position: pointAt(at + Event.position),
        text: textAt(at + Event.text),
        values: recordAt(at + Event.values),
      };
    case "Refused": {
      const reason = abi.Outcome[u32At(at + Event.reason)] as Refusal;
      return { type, tick, cause, unit, source: other, attempt: attemptOf(at, names), reason };
    }
    case "Fault": {
      const [fault, place] = [abi.Fault[u32At(at + Event.fault)]!, u32At(at + Event.location)];
      return {
        type,
        tick,
        cause,
        fault,
        message: textAt(at + Event.text),
        location: place ? read.location(place) : null,
      };
    }
    case "Lost":
      // This is a fault here, since every other type of event has a `unit` that programs rely on.
      return {
        type: "Fault",
        tick,
        cause,
        fault: "EventsLost",
        message: "more events piled up than are kept",
        location: null,
      };
    case "Reset":
      return { type, tick, cause, unit, archetype: names.at(name), dead: truthAt(at + Event.flag) };
    case "PoolMaxChanged":
      return {
        type,
        tick,
        cause,
        unit,
        pool: names.at(name),
        max: f64At(at + Event.max),
        value: f64At(at + Event.value),
      };
    case "LinkChanged":
      return { type, tick, cause, unit, link: names.at(name), to: other };
    case "FieldChanged":
      return { type, tick, cause, unit, field: names.at(name), value: valueAt(u32At(at + Event.values)) };
    case "EffectChanged":
      return {
        type,
        tick,
        cause,
        unit,
        instance: countAt(at + Event.instance),
        held: read.heldEffect(u32At(at + Event.held), names),
      };
    case "EffectEnded":
      return { type, tick, cause, unit, instance: countAt(at + Event.instance), effect: names.at(name) };
    case "CastStarted":
      return { type, tick, cause, unit, ability: names.at(name), triggered: truthAt(at + Event.flag) };
    case "CastChanged":
      return { type, tick, cause, unit, cast: read.cast(u32At(at + Event.cast), names)! };
    case "CastEnded":
      return { type, tick, cause, unit, ability: names.at(name), interrupted: truthAt(at + Event.flag) };
    case "CooldownChanged":
      return { type, tick, cause, unit, ability: names.at(name), cooldown: read.cooldown(u32At(at + Event.cooldown)) };
    case "PauseChanged":
      return { type, tick, cause, unit, paused: truthAt(at + Event.flag) };
    case "MotionChanged":
      return {
        type,
        tick,
        cause,
        unit,
        motion: u32At(at + Event.motion) ? read.motion(u32At(at + Event.motion)) : null,
      };
    case "Moved":
      return {
        type,
        tick,
        cause,
        unit,
        position: pointAt(at + Event.position),
        facing: f64At(at + Event.facing),
        jumped: truthAt(at + Event.flag),
      };
  }
}

function causeOf(at: number, names: Names): Cause {
  const type = abi.Cause[u32At(at + Event.cause)]!;
  switch (type) {
    case "Command":
      return BY_COMMAND;
    case "Load":
      return { type };
    case "Cast":
    case "Recharge":
      return { type, unit: unitAt(at + Event.cause_unit), ability: names.at(at + Event.cause_name) };
    case "Beat":
    case "Expiry":
      return { type, unit: unitAt(at + Event.cause_unit), effect: names.at(at + Event.cause_name) };
    default:
      return { type, unit: unitAt(at + Event.cause_unit) };
  }
}

function attemptOf(at: number, names: Names): Attempt {
  const type = abi.Attempt[u32At(at + Event.attempt)]!;
  if (type === "Activate") return { type, ability: names.at(at + Event.name) };
  if (type === "Apply") return { type, effect: names.at(at + Event.name) };
  return type === "Raise" ? { type, event: names.at(at + Event.name) } : { type };
}
