/**
 * This is a unit in a world, such as `"#12"`. It is plain data that survives JSON, a save, a restore and a reload.
 *
 * Units are numbered as they are made, and no number is used twice on one timeline, so roll yours back with the world.
 */
export type Unit = `#${number}`;

declare const fromCatalog: unique symbol;

/**
 * A handle stands for something that a catalog declares. It is good only with that catalog, which always gives the same
 * object for it.
 */
export interface Handle<Kind extends string = string> {
  readonly kind: Kind;
  readonly name: string;
  readonly [fromCatalog]: true;
}

export type Stat = Handle<"stat">;
export type Pool = Handle<"pool">;
export type Link = Handle<"link">;
export type Tag = Handle<"tag">;
export type Effect = Handle<"effect">;
export type Ability = Handle<"ability">;
export type Archetype = Handle<"archetype">;
/** An `event` of the game's own. */
export type GameEvent = Handle<"event">;

/** A point is a place in space. `z` is height, and may be left out of a point that you pass in. */
export interface Point {
  x: number;
  y: number;
  z: number;
}

/** This is any object with these parts, such as your own vector. */
export interface PointLike {
  readonly x: number;
  readonly y: number;
  readonly z?: number | undefined;
}

/** An aim is what an ability is used at. For one with `target point`, a unit means where it stands now. */
export type Aim = Unit | readonly Unit[] | PointLike | null;

/** A refusal is why the rules turned an action away, in a play's words. */
export type Refusal =
  | "Dead"
  | "NotGranted"
  | "Busy"
  | "Blocked"
  | "OnCooldown"
  | "NoTarget"
  | "BadTarget"
  | "OutOfRange"
  | "Requirement"
  | "CannotAfford"
  | "Prevented";

/**
 * An outcome is how an action ended. `"Already"` means that there was nothing to do, as in removing an effect that is
 * not there.
 */
export type Outcome = "Done" | "Already" | Refusal;

/** These are the options of `world.make`. */
export interface MakeOptions {
  /** Where it stands, which is also its home. The origin by default. */
  readonly at?: PointLike | undefined;
  readonly links?: readonly (readonly [Link, Unit])[] | undefined;
  /** Replaces the bases of stats. */
  readonly bases?: readonly (readonly [Stat, number])[] | undefined;
  /** Gives pools their opening balances. */
  readonly pools?: readonly (readonly [Pool, number])[] | undefined;
}

/** These are the options of `world.deal`, `world.heal` and `world.raise`. */
export interface AmountOptions {
  /** Who is credited with it. */
  readonly source?: Unit | null | undefined;
  readonly tags?: readonly Tag[] | undefined;
}

/** These are the options of `world.apply`. */
export interface ApplyOptions {
  /** Who applies it. */
  readonly source?: Unit | null | undefined;
  /** 1 by default. An effect that is neither `stack add` nor `stack separate` only ever holds one. */
  readonly stacks?: number | undefined;
  /** Replaces `lasts`. */
  readonly ticks?: number | undefined;
  /** Replaces those of the effect's `let` values that are numbers. */
  readonly values?: Readonly<Record<string, number>> | undefined;
}

/** This is an instance of an effect on a unit. */
export interface HeldEffect {
  effect: Effect;
  stacks: number;
  /** `null` if it is untimed. */
  ticksLeft: number | null;
  /** Since its time last began. With `ticksLeft`, the whole of a bar. */
  ticksGone: number;
  /** Who applied it last, unless they have despawned. */
  source: Unit | null;
}

/** A cooldown is the state of an ability's charges. */
export interface Cooldown {
  charges: number;
  maxCharges: number;
  /** Until the next charge returns; 0 when full. */
  ticksLeft: number;
  /** Since that charge began to return; 0 when full. With `ticksLeft`, the whole of a sweep. */
  ticksGone: number;
}

/** A denial is why an ability cannot be used now. */
export interface Denial {
  /** The first reason that applies. */
  reason: Refusal;
  /** For `"Requirement"`, the text after `else`. */
  text: string | null;
  /** For `"Blocked"`, the effect that blocks it. */
  blockedBy: Effect | null;
}

/** This lists what a load could not keep, because the catalog has been edited. */
export interface LoadReport {
  /** A sentence for each thing dropped or interrupted. The wording is for people, and may change. */
  losses: string[];
}

/** This is a place in a catalog's files. Lines and columns count from 1, and columns count code points. */
export interface SourceLocation {
  path: string;
  line: number;
  column: number;
}

/** A diagnostic is an error or a warning in a catalog. The wording is for people, and may change. */
export interface Diagnostic {
  location: SourceLocation;
  message: string;
  /** How it might be mended. */
  hints: string[];
}
