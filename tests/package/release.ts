// The types of release 0.1, checked by tsc and never run. A later release may add to them, and take nothing away.
import { Catalog, LedgerError, type Snapshot, World, init } from "ledger-engine";
import type * as L from "ledger-engine";

/** Compiles only if an `Actual` can be used wherever a `Released` could. */
type Fits<Actual extends Released, Released> = [Actual, Released];
type EventOf<Type extends L.WorldEvent["type"]> = Extract<L.WorldEvent, { type: Type }>;
type Credited = { unit: L.Unit; source: L.Unit | null };
type Bytes = Uint8Array | ArrayBuffer;

interface ReleasedCatalog {
  readonly rate: number;
  readonly warnings: readonly L.Diagnostic[];
  stat: (name: string) => L.Stat;
  pool: (name: string) => L.Pool;
  link: (name: string) => L.Link;
  tag: (name: string) => L.Tag;
  effect: (name: string) => L.Effect;
  ability: (name: string) => L.Ability;
  archetype: (name: string) => L.Archetype;
  event: (name: string) => L.GameEvent;
}

interface ReleasedWorld extends Disposable {
  readonly catalog: Catalog;
  readonly now: number;
  advance: (ticks: number) => void;
  drainEvents: () => L.WorldEvent[];
  setRecording: (on: boolean) => void;
  make: (archetype: L.Archetype, options?: L.MakeOptions) => L.Unit;
  despawn: (unit: L.Unit) => L.Outcome;
  act: (unit: L.Unit, ability: L.Ability, aim?: L.Aim) => L.Outcome;
  interrupt: (unit: L.Unit) => L.Outcome;
  deal: (to: L.Unit, amount: number, options?: L.AmountOptions) => L.Outcome;
  heal: (to: L.Unit, amount: number, options?: L.AmountOptions) => L.Outcome;
  raise: (on: L.Unit, event: L.GameEvent, amount?: number, options?: L.AmountOptions) => L.Outcome;
  revive: (unit: L.Unit, health: number) => L.Outcome;
  apply: (to: L.Unit, effect: L.Effect, options?: L.ApplyOptions) => L.Outcome;
  remove: (from: L.Unit, effect: L.Effect) => L.Outcome;
  place: (unit: L.Unit, at: L.PointLike) => L.Outcome;
  setPool: (unit: L.Unit, pool: L.Pool, value: number) => L.Outcome;
  setBase: (unit: L.Unit, stat: L.Stat, value: number) => L.Outcome;
  setLink: (unit: L.Unit, link: L.Link, to: L.Unit | null) => L.Outcome;
  units: () => L.Unit[];
  contains: (unit: L.Unit) => boolean;
  archetype: (unit: L.Unit) => L.Archetype;
  stat: (unit: L.Unit, stat: L.Stat) => number;
  pool: (unit: L.Unit, pool: L.Pool) => number;
  poolMax: (unit: L.Unit, pool: L.Pool) => number;
  link: (unit: L.Unit, link: L.Link) => L.Unit | null;
  position: (unit: L.Unit) => L.Point;
  radius: (unit: L.Unit) => number | null;
  isDead: (unit: L.Unit) => boolean;
  runningAbility: (unit: L.Unit) => L.Ability | null;
  hasTag: (unit: L.Unit, tag: L.Tag) => boolean;
  stacks: (unit: L.Unit, effect: L.Effect) => number;
  effects: (unit: L.Unit) => L.HeldEffect[];
  abilities: (unit: L.Unit) => L.Ability[];
  cooldown: (unit: L.Unit, ability: L.Ability) => L.Cooldown;
  whyNot: (unit: L.Unit, ability: L.Ability, aim?: L.Aim) => L.Denial | null;
  snapshot: () => Snapshot;
  restore: (snapshot: Snapshot) => void;
  checksum: () => string;
  save: () => Uint8Array<ArrayBuffer>;
  reload: (catalog: Catalog) => L.LoadReport;
  dispose: () => void;
}

export type Classes = [
  Fits<typeof init, (wasm?: string | Bytes | object) => Promise<void>>,
  Fits<Catalog, ReleasedCatalog>,
  Fits<typeof Catalog.compile, (source: string) => Catalog>,
  Fits<
    typeof Catalog.compileFiles,
    (path: string, read: (path: string) => string | Bytes | Promise<string | Bytes>) => Promise<Catalog>
  >,
  Fits<World, ReleasedWorld>,
  Fits<typeof World, new (catalog: Catalog, seed: number | bigint) => World>,
  Fits<typeof World.load, (catalog: Catalog, save: Bytes) => { world: World; losses: string[] }>,
  Fits<Snapshot, Disposable & { dispose: () => void }>,
  Fits<LedgerError, Error & { name: "LedgerError"; code: L.ErrorCode; diagnostics: readonly L.Diagnostic[] }>,
];

export type Results = [
  Fits<L.Unit, `#${number}`>,
  Fits<L.Stat, L.Handle<"stat">>,
  Fits<L.Handle, { kind: string; name: string }>,
  Fits<L.Point, { x: number; y: number; z: number }>,
  Fits<
    L.HeldEffect,
    { effect: L.Effect; stacks: number; ticksLeft: number | null; ticksGone: number; source: L.Unit | null }
  >,
  Fits<L.Cooldown, { charges: number; maxCharges: number; ticksLeft: number; ticksGone: number }>,
  Fits<L.Denial, { reason: L.Refusal; text: string | null; blockedBy: L.Effect | null }>,
  Fits<L.LoadReport, { losses: string[] }>,
  Fits<L.SourceLocation, { path: string; line: number; column: number }>,
  Fits<L.Diagnostic, { location: L.SourceLocation; message: string; hints: string[] }>,
];

export type Events = [
  Fits<EventOf<"Made">, { unit: L.Unit; archetype: L.Archetype }>,
  Fits<EventOf<"Despawned" | "Revived">, { unit: L.Unit }>,
  Fits<EventOf<"Damaged">, Credited & { tags: L.Tag[]; amount: number; absorbed: number; applied: number }>,
  Fits<EventOf<"Healed">, Credited & { tags: L.Tag[]; amount: number; applied: number }>,
  Fits<EventOf<"PoolChanged">, { unit: L.Unit; pool: L.Pool; delta: number; value: number }>,
  Fits<EventOf<"Activated">, { unit: L.Unit; ability: L.Ability; target: L.Unit | null }>,
  Fits<EventOf<"Interrupted">, { unit: L.Unit; ability: L.Ability }>,
  Fits<EventOf<"Applied" | "Removed">, Credited & { effect: L.Effect }>,
  Fits<EventOf<"Died">, Credited & { tags: L.Tag[] }>,
  Fits<EventOf<"Collided">, { unit: L.Unit; other: L.Unit; speed: number }>,
  Fits<EventOf<"Raised">, Credited & { event: L.GameEvent; tags: L.Tag[]; amount: number }>,
  Fits<EventOf<"Cue">, { unit: L.Unit; position: L.Point; text: string; values: Record<string, L.CueValue> }>,
  Fits<EventOf<"Refused">, Credited & { attempt: L.Attempt; reason: L.Refusal }>,
  Fits<EventOf<"Fault">, { fault: L.Fault; message: string; location: L.SourceLocation | null }>,
];

export function inputs(catalog: Catalog, unit: L.Unit) {
  const [at, tag]: [L.PointLike, L.Tag] = [{ x: 1, y: 2 }, catalog.tag("")];
  return {
    make: {
      at: { ...at, z: 3 },
      links: [[catalog.link(""), unit]],
      bases: [[catalog.stat(""), 1]],
      pools: [[catalog.pool(""), 1]],
    } satisfies L.MakeOptions,
    amounts: [{}, { source: null }, { source: unit, tags: [tag] }] satisfies L.AmountOptions[],
    applications: [{ source: null }, { source: unit, stacks: 1, ticks: 1, values: { a: 1 } }] satisfies L.ApplyOptions[],
    aims: [unit, [unit], at, null] satisfies L.Aim[],
    cueValues: [1, true, "", unit, [unit], { x: 1, y: 2, z: 3 }, null] satisfies L.CueValue[],
    attempts: [
      { type: "Damage" },
      { type: "Heal" },
      { type: "Activate", ability: catalog.ability("") },
      { type: "Apply", effect: catalog.effect("") },
      { type: "Death" },
      { type: "Raise", event: catalog.event("") },
    ] satisfies L.Attempt[],
    error: new LedgerError("BadRules", "", { cause: 1, diagnostics: [] }),
  };
}

export type Words = [
  Fits<"Dead" | "NotGranted" | "Busy" | "Blocked" | "OnCooldown" | "NoTarget" | "BadTarget", L.Refusal>,
  Fits<"OutOfRange" | "Requirement" | "CannotAfford" | "Prevented", L.Refusal>,
  Fits<"Done" | "Already" | L.Refusal, L.Outcome>,
  Fits<"DivisionByZero" | "RootOfNegative" | "Overflow" | "StatCycle" | "StatsTooDeep" | "TooDeep", L.Fault>,
  Fits<"TooMuchWork" | "TooManyUnits" | "TooManyInstances", L.Fault>,
  Fits<"BadRules" | "UnknownName" | "NoSuchUnit" | "OtherCatalog" | "BadNumber" | "NoDamagePool", L.ErrorCode>,
  Fits<"TooManyUnits" | "EndOfTime" | "Disposed" | "NotASave" | "CutOff" | "Damaged" | "Newer", L.ErrorCode>,
  Fits<"RateChanged" | "TooLarge" | "NotLoaded" | "Crashed", L.ErrorCode>,
];
