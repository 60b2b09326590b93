// This module declares the events that `world.drainEvents()` gives.
import type {
  Ability,
  Archetype,
  Cast,
  Cooldown,
  Effect,
  Field,
  GameEvent,
  HeldEffect,
  Link,
  Motion,
  Point,
  Pool,
  Refusal,
  SourceLocation,
  Tag,
  Unit,
  Value,
} from "./types.js";

/**
 * An event is something that happened. It comes before all that follows from it, and may name a unit that has gone.
 *
 * `unit` is whom it happened to, `source` is who is credited with it, and `tags` holds every tag above those given.
 * Later releases may add types and fields.
 */
export type WorldEvent = (Occurrence | Update) & { tick: number; cause: Cause };

/** A cause is the command or the timer that an event followed from. `unit` is whose timer it was. */
export type Cause =
  | { readonly type: "Command" | "Load" }
  | { readonly type: "Cast" | "Recharge"; readonly unit: Unit; readonly ability: Ability }
  | { readonly type: "Beat" | "Expiry"; readonly unit: Unit; readonly effect: Effect }
  | { readonly type: "Motion" | "Behaviour"; readonly unit: Unit };

/** This is the ability whose body, or the effect whose rule or block, is behind a hit, a heal or a death. */
type Origin = { ability: Ability | null; effect: Effect | null };

/** An occurrence is something that was done, or refused. */
type Occurrence =
  | { type: "Made"; unit: Unit; archetype: Archetype }
  | { type: "Despawned"; unit: Unit }
  | ({
      type: "Damaged";
      unit: Unit;
      source: Unit | null;
      tags: Tag[];
      /** After every `before` rule, so less what was absorbed. */
      amount: number;
      absorbed: number;
      /** How far the pool moved, so without overkill. */
      applied: number;
      /** Before any rule. */
      original: number;
      /** Empty unless it landed in several parts. */
      parts: { amount: number; tags: Tag[] }[];
    } & Origin)
  | ({
      type: "Healed";
      unit: Unit;
      source: Unit | null;
      tags: Tag[];
      /** After every `before` rule. */
      amount: number;
      /** How far the pool moved, so without overheal. */
      applied: number;
      /** Before any rule. */
      original: number;
    } & Origin)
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
  | ({ type: "Died"; unit: Unit; source: Unit | null; tags: Tag[] } & Origin)
  | { type: "Revived"; unit: Unit }
  | {
      type: "Collided";
      /** The one that moved. */
      unit: Unit;
      other: Unit;
      /** Per second. */
      speed: number;
    }
  | {
      type: "Raised";
      unit: Unit;
      source: Unit | null;
      event: GameEvent;
      tags: Tag[];
      amount: number;
      values: Record<string, Value>;
    }
  | {
      type: "Cue";
      unit: Unit;
      /** Where the unit stood, since it may have moved or gone by now. */
      position: Point;
      text: string;
      /** What follows `with`, by name. */
      values: Record<string, Value>;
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

/** An update comes after all the other events of its cause, and says what that has left. */
type Update =
  // Forget what you know of this unit: the updates that follow give all of it.
  | { type: "Reset"; unit: Unit; archetype: Archetype; dead: boolean }
  | { type: "PoolMaxChanged"; unit: Unit; pool: Pool; max: number; value: number }
  | { type: "LinkChanged"; unit: Unit; link: Link; to: Unit | null }
  | { type: "FieldChanged"; unit: Unit; field: Field; value: Value }
  // `instance` tells one from every other until the next reset.
  | { type: "EffectChanged"; unit: Unit; instance: number; held: HeldEffect }
  | { type: "EffectEnded"; unit: Unit; instance: number; effect: Effect }
  | { type: "CastStarted"; unit: Unit; ability: Ability; triggered: boolean }
  | { type: "CastChanged"; unit: Unit; cast: Cast }
  | { type: "CastEnded"; unit: Unit; ability: Ability; interrupted: boolean }
  | { type: "CooldownChanged"; unit: Unit; ability: Ability; cooldown: Cooldown }
  | { type: "PauseChanged"; unit: Unit; paused: boolean }
  | { type: "MotionChanged"; unit: Unit; motion: Motion | null }
  // `jumped` says that it was made or placed there, so it should not be seen to slide.
  | { type: "Moved"; unit: Unit; position: Point; facing: number; jumped: boolean };

/** An attempt is the action that the rules refused. */
export type Attempt =
  | { type: "Damage" }
  | { type: "Heal" }
  | { type: "Activate"; ability: Ability }
  | { type: "Apply"; effect: Effect }
  | { type: "Death" }
  | { type: "Raise"; event: GameEvent };

/** This is another name for `Value`. */
export type CueValue = Value;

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
