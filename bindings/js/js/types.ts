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
export type Field = Handle<"field">;
export type Table = Handle<"table">;
/** An `action` that needs no `holder`. */
export type Action = Handle<"action">;
/** A subject is a declaration that has tags, and may have a `says` line. */
export type Subject = Ability | Effect | Archetype;
/** This is a kind of thing that a catalog declares. */
export type Kind = (Stat | Pool | Link | Tag | Subject | GameEvent | Field | Table | Action)["kind"];

/** A value is what a cue, a field, a `let` or a cell holds. A duration is in ticks, a name is a string, and `none` is `null`. */
export type Value = number | boolean | string | Unit | Unit[] | Point | null | Value[];

/** This is a value that you pass in. A handle stands for its name, and one member may stand for a list. */
export type ValueLike = MemberLike | readonly MemberLike[];
type MemberLike = number | boolean | string | Handle | PointLike | null;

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
  /** Gives fields their opening values. */
  readonly fields?: readonly (readonly [Field, ValueLike])[] | undefined;
  /** Which way it faces, in degrees. */
  readonly facing?: number | undefined;
}

/** These are the options of `world.deal` and `world.heal`. */
export interface AmountOptions {
  /** Who is credited with it. */
  readonly source?: Unit | null | undefined;
  readonly tags?: readonly Tag[] | undefined;
}

/** These are the options of `world.raise`. */
export interface RaiseOptions extends AmountOptions {
  /** Gives some of the values that the event declares. */
  readonly values?: Readonly<Record<string, ValueLike>> | undefined;
}

/** This is one part of a hit that you deal. */
export interface PartLike {
  readonly amount: number;
  readonly tags?: readonly Tag[] | undefined;
}

/** These are the options of `world.select`. */
export interface SelectOptions {
  /** Picks none that is further off than this. */
  readonly within?: number | undefined;
  /** Picks no more than this many. */
  readonly nearest?: number | undefined;
  /** Picks the dead instead of the living. */
  readonly dead?: boolean | undefined;
  /** Measures from this point instead of from the unit. */
  readonly around?: PointLike | undefined;
}

/** A side is whom a selector or a `target` line picks among. */
export type Side = "Enemies" | "Allies" | "Others" | "Anyone" | "Anything";

/** A reading is one number that every unit has. An effect gives its stacks, and `"dead"` gives 1 or 0. */
export type Reading = Stat | Pool | { readonly max: Pool } | Effect | "x" | "y" | "z" | "facing" | "dead";

/** These are the options of `world.apply`. */
export interface ApplyOptions {
  /** Who applies it. */
  readonly source?: Unit | null | undefined;
  /** 1 by default. An effect that is neither `stack add` nor `stack separate` only ever holds one. */
  readonly stacks?: number | undefined;
  /** Replaces `lasts`. */
  readonly ticks?: number | undefined;
  /** Replaces some of the effect's `let` values. */
  readonly values?: Readonly<Record<string, ValueLike>> | undefined;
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
  /** Whether it came from its archetype's `has` line. A buff bar usually leaves these out. */
  innate: boolean;
}

/** A cast is an ability that a unit is in the middle of, at one of its `wait` lines. */
export interface Cast {
  ability: Ability;
  /** Until this `wait` ends, or `null` if it has no time. It stands still while the unit is paused. */
  ticksLeft: number | null;
  /** Since this `wait` began, less any pause. With `ticksLeft`, the whole of a bar. */
  ticksGone: number;
}

/** A motion is a `move` that is under way. */
export interface Motion {
  from: Point;
  to: Point;
  /** The top of its arc; 0 for a straight line. */
  height: number;
  ticksLeft: number;
  ticksGone: number;
}

/** This is what an ability would take of one unit now, after that unit's modifiers. */
export interface AbilityInfo {
  costs: [Pool, number][];
  /** Whether the unit's pools hold enough for the costs. */
  affordable: boolean;
  /** How long a charge that was spent now would take to return. */
  cooldownTicks: number;
  targeting: Targeting;
  /** How far off its target may be, or `null` if there is no limit. */
  range: number | null;
}

/** This is an ability's `target` line. With `upTo`, fewer than `count` units will do. */
export type Targeting =
  { type: "Nothing" | "Point" } | { type: "Units"; count: number; upTo: boolean; side: Side; dead: boolean };

/** This is a stat's value with all that it is made of, for a character sheet. */
export interface StatParts {
  value: number;
  base: number;
  modifiers: Modifier[];
  min: number | null;
  max: number | null;
}

/** A modifier is one line of one instance that changes a stat. */
export interface Modifier {
  effect: Effect;
  kind: "Add" | "Increase" | "Multiply" | "Override";
  /** Negative for `-` and `reduced`. An `increased 20%` is 0.2. */
  value: number;
  /** False if its `when` does not hold, or another has taken its place. */
  counts: boolean;
}

/** A description is a `says` line with its values worked out. */
export interface Description {
  text: string;
  /** The same with each value's place in braces, such as `Deals {0}.`, as a key for a translation. */
  template: string;
  /** Each value, and how the text shows it. */
  values: { value: Value; text: string }[];
}

/** This is one row of a table. */
export interface Row {
  /** Its name in the rules, such as `IceFang`. */
  name: string;
  /** Its key as it was typed, such as `Ice Fang`. */
  key: string;
  cells: Record<string, Value>;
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
  /** The same losses as data, in the same order. */
  details: Loss[];
}

/** A loss is one thing that a load dropped or changed. */
export interface Loss {
  reason: LossReason;
  /** The word for what `name` names, such as `effect`. */
  kind: string;
  name: string;
  /** How many units, instances, stacks or charges it touched. */
  count: number;
}

/** This is a way in which saved state did not fit. Later releases may add reasons. */
export type LossReason =
  | "Gone"
  | "Rhythms"
  | "Stacks"
  | "Merged"
  | "OnTheDead"
  | "Untimed"
  | "SpentCharges"
  | "PoolOfTheDead"
  | "BelowMinimum"
  | "Interrupted"
  | "CarriedAway"
  | "LeftBehind";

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
