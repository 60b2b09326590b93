// This module declares the events that `world.drainEvents()` gives.
import type {
  Ability,
  Archetype,
  Effect,
  GameEvent,
  Point,
  Pool,
  Refusal,
  SourceLocation,
  Tag,
  Unit,
} from "./types.js";

/**
 * An event is something that happened. It comes before all that follows from it, and may name a unit that has gone.
 *
 * `unit` is whom it happened to, `source` is who is credited with it, and `tags` holds every tag above those given.
 * Later releases may add types and fields.
 */
export type WorldEvent =
  | { type: "Made"; unit: Unit; archetype: Archetype }
  | { type: "Despawned"; unit: Unit }
  | {
      type: "Damaged";
      unit: Unit;
      source: Unit | null;
      tags: Tag[];
      /** After every `before` rule, so less what was absorbed. */
      amount: number;
      absorbed: number;
      /** How far the pool moved, so without overkill. */
      applied: number;
    }
  | {
      type: "Healed";
      unit: Unit;
      source: Unit | null;
      tags: Tag[];
      /** After every `before` rule. */
      amount: number;
      /** How far the pool moved, so without overheal. */
      applied: number;
    }
  | {
      type: "PoolChanged";
      unit: Unit;
      pool: Pool;
      delta: number;
      /** After the change. */
      value: number;
    }
  | {
      type: "Activated";
      unit: Unit;
      ability: Ability;
      /** The first unit that it was aimed at. */
      target: Unit | null;
    }
  | { type: "Interrupted"; unit: Unit; ability: Ability }
  | { type: "Applied"; unit: Unit; source: Unit | null; effect: Effect }
  | { type: "Removed"; unit: Unit; source: Unit | null; effect: Effect }
  | { type: "Died"; unit: Unit; source: Unit | null; tags: Tag[] }
  | { type: "Revived"; unit: Unit }
  | {
      type: "Collided";
      /** The one that moved. */
      unit: Unit;
      other: Unit;
      /** Per second. */
      speed: number;
    }
  | { type: "Raised"; unit: Unit; source: Unit | null; event: GameEvent; tags: Tag[]; amount: number }
  | {
      type: "Cue";
      unit: Unit;
      /** Where the unit stood, since it may have moved or gone by now. */
      position: Point;
      text: string;
      /** What follows `with`, by name. */
      values: Record<string, CueValue>;
    }
  | {
      type: "Refused";
      /** For an ability, who tried it. */
      unit: Unit;
      source: Unit | null;
      attempt: Attempt;
      reason: Refusal;
    }
  | { type: "Fault"; fault: Fault; message: string; location: SourceLocation | null };

/** An attempt is the action that the rules refused. */
export type Attempt =
  | { type: "Damage" }
  | { type: "Heal" }
  | { type: "Activate"; ability: Ability }
  | { type: "Apply"; effect: Effect }
  | { type: "Death" }
  | { type: "Raise"; event: GameEvent };

/** This is a value that a cue carries. A duration is a number of ticks, a name is a string, and `none` is `null`. */
export type CueValue = number | boolean | string | Unit | Unit[] | Point | null | CueValue[];

/** A fault is something that the engine could not do. The world stays whole and goes on. */
export type Fault =
  | "DivisionByZero"
  | "RootOfNegative"
  | "Overflow"
  | "StatCycle"
  | "StatsTooDeep"
  | "TooDeep"
  | "TooMuchWork"
  | "TooManyUnits"
  | "TooManyInstances"
  | "OutsideDomain"
  | "OutsideList"
  | "ListTooLong"
  | "TooManyParts"
  /** Some events since the last drain were not kept. It comes first. Read afresh whatever you follow by events. */
  | "EventsLost";
