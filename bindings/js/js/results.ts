// This module reads the structs that the wasm gives. Each function takes the address of one.
import * as abi from "./abi.js";
import { allAt, countAt, f64At, textAt, truthAt, u32At } from "./memory.js";
import type { Names } from "./names.js";
import type * as T from "./types.js";
import { pointAt, recordAt, unitAt, unitOrNullAt, valueAt } from "./values.js";

const ticksOrNullAt = (at: number): number | null => (countAt(at) < 0 ? null : countAt(at));
const finiteOrNullAt = (at: number): number | null => (Number.isFinite(f64At(at)) ? f64At(at) : null);

export function location(at: number): T.SourceLocation {
  const { path, line, column } = abi.Location;
  return { path: textAt(at + path), line: u32At(at + line), column: u32At(at + column) };
}

export function diagnostic(at: number): T.Diagnostic {
  const { location: place, message, hints } = abi.Diagnostic;
  return { location: location(at + place), message: textAt(at + message), hints: allAt(at + hints, 4, textAt) };
}

export function row(at: number): T.Row {
  return { name: textAt(at + abi.Row.name), key: textAt(at + abi.Row.key), cells: recordAt(at + abi.Row.cells) };
}

export function heldEffect(at: number, names: Names): T.HeldEffect {
  return {
    effect: names.at(at + abi.HeldEffect.effect),
    stacks: countAt(at + abi.HeldEffect.stacks),
    ticksLeft: ticksOrNullAt(at + abi.HeldEffect.ticks_left),
    ticksGone: countAt(at + abi.HeldEffect.ticks_gone),
    source: unitOrNullAt(at + abi.HeldEffect.source),
    innate: truthAt(at + abi.HeldEffect.innate),
  };
}

export function cast(at: number, names: Names): T.Cast | null {
  const ability = names.ifAt(at + abi.Cast.ability, "ability");
  return (
    ability && {
      ability,
      ticksLeft: ticksOrNullAt(at + abi.Cast.ticks_left),
      ticksGone: countAt(at + abi.Cast.ticks_gone),
    }
  );
}

export function cooldown(at: number): T.Cooldown {
  return {
    charges: u32At(at + abi.Cooldown.charges),
    maxCharges: u32At(at + abi.Cooldown.max_charges),
    ticksLeft: countAt(at + abi.Cooldown.ticks_left),
    ticksGone: countAt(at + abi.Cooldown.ticks_gone),
  };
}

export function motion(at: number): T.Motion {
  return {
    from: pointAt(at + abi.Motion.from),
    to: pointAt(at + abi.Motion.to),
    height: f64At(at + abi.Motion.height),
    ticksLeft: countAt(at + abi.Motion.ticks_left),
    ticksGone: countAt(at + abi.Motion.ticks_gone),
  };
}

export function denial(at: number, names: Names): T.Denial | null {
  const reason = abi.Outcome[u32At(at + abi.Denial.reason)]!;
  if (reason === "Done" || reason === "Already") return null;
  return {
    reason,
    text: textAt(at + abi.Denial.text) || null,
    blockedBy: names.ifAt(at + abi.Denial.blocked_by, "effect"),
  };
}

export function abilityInfo(at: number, names: Names): T.AbilityInfo {
  const info = abi.AbilityInfo;
  const type = abi.Targeting[u32At(at + info.targeting)]!;
  const [count, side] = [u32At(at + info.target_count), abi.Side[u32At(at + info.side)]!];
  return {
    costs: allAt(at + info.costs, abi.Cost.SIZE, (cost) => [
      names.at(cost + abi.Cost.pool),
      f64At(cost + abi.Cost.amount),
    ]),
    affordable: truthAt(at + info.affordable),
    cooldownTicks: f64At(at + info.cooldown_ticks),
    targeting:
      type === "Units"
        ? { type, count, upTo: truthAt(at + info.up_to), side, dead: truthAt(at + info.dead) }
        : { type },
    range: finiteOrNullAt(at + info.range),
  };
}

export function statParts(at: number, names: Names): T.StatParts {
  return {
    value: f64At(at + abi.StatParts.value),
    base: f64At(at + abi.StatParts.base),
    modifiers: allAt(at + abi.StatParts.modifiers, abi.Modifier.SIZE, (modifier) => ({
      effect: names.at(modifier + abi.Modifier.effect),
      kind: abi.ModifierKind[u32At(modifier + abi.Modifier.kind)]!,
      value: f64At(modifier + abi.Modifier.value),
      counts: truthAt(modifier + abi.Modifier.counts),
    })),
    min: finiteOrNullAt(at + abi.StatParts.min),
    max: finiteOrNullAt(at + abi.StatParts.max),
  };
}

export function description(at: number): T.Description | null {
  const { text, text_template, values } = abi.Description;
  if (u32At(at + text) === 0) return null;
  const said = allAt(at + values, abi.Value.SIZE, (value) => ({
    value: valueAt(value),
    text: textAt(value + abi.Value.label),
  }));
  return { text: textAt(at + text), template: textAt(at + text_template), values: said };
}

export function loadReport(at: number): T.LoadReport {
  const losses = <Item>(read: (loss: number) => Item): Item[] => allAt(at + abi.LoadReport.losses, abi.Loss.SIZE, read);
  return {
    losses: losses((loss) => textAt(loss + abi.Loss.message)),
    details: losses((loss) => ({
      reason: abi.LossReason[u32At(loss + abi.Loss.reason)]!,
      kind: textAt(loss + abi.Loss.kind),
      name: textAt(loss + abi.Loss.name),
      count: countAt(loss + abi.Loss.count),
    })),
  };
}

export function carriedUnits(at: number): Map<T.Unit, T.Unit> {
  const { SIZE, before, after } = abi.Carried;
  return new Map(allAt(at + abi.LoadReport.carried, SIZE, (pair) => [unitAt(pair + before), unitAt(pair + after)]));
}
