// This module checks the arguments that are structs. Each function gives another, which writes the struct during a call.
import * as abi from "./abi.js";
import * as check from "./arguments.js";
import { putAll, setF64, setU32, setU64 } from "./memory.js";
import { type Names, isHandle } from "./names.js";
import type { Kind } from "./types.js";
import { checkValue, putNames, putPoints, putUnits, setArray, setPoint, setUnitValue, setValue } from "./values.js";

/** This writes an argument, and gives its address. */
export type Put = () => number;
/** This writes an array that is an argument. */
export type PutMany = { put: Put; count: number };

const putStruct =
  (size: number, write: (address: number) => void): Put =>
  () =>
    putAll([null], size, write);

export function newUnit(names: Names, archetype: unknown, options: unknown): Put {
  const name = names.numberOf(archetype, "archetype");
  const given = check.options(options, ["at", "facing", "links", "bases", "pools", "fields"]);
  const { at = { x: 0, y: 0 }, facing = 0 } = given;
  const [position, degrees] = [check.point(at, "`at`"), check.number(facing, "`facing`")];
  const settingsOf = <V>(
    kind: Kind,
    key: keyof typeof given,
    read: (value: unknown, what: string) => V,
    write: (address: number, value: V) => void,
  ) =>
    check.pairs(given[key], `\`${key}\``).map(([handle, value]) => {
      const [number, checked] = [names.numberOf(handle, kind), read(value, `a ${kind}'s value`)];
      return (address: number): void => {
        setU64(address + abi.Setting.name, number);
        write(address + abi.Setting.value, checked);
      };
    });
  const settings = [
    ...settingsOf("link", "links", check.unit, setUnitValue),
    ...settingsOf("stat", "bases", check.number, setValue),
    ...settingsOf("pool", "pools", check.number, setValue),
    ...settingsOf("field", "fields", checkValue, setValue),
  ];
  return putStruct(abi.NewUnit.SIZE, (address) => {
    setU64(address + abi.NewUnit.archetype, name);
    setPoint(address + abi.NewUnit.position, position);
    setF64(address + abi.NewUnit.facing, degrees);
    setArray(
      address + abi.NewUnit.settings,
      putAll(settings, abi.Setting.SIZE, (at, write) => write(at)),
      settings.length,
    );
  });
}

export function aim(value: unknown): Put {
  const [units, points] = check.aim(value);
  return putStruct(abi.Aim.SIZE, (address) => {
    setArray(address + abi.Aim.units, putUnits(units), units.length);
    setU32(address + abi.Aim.point, putPoints(points));
  });
}

export function parts(names: Names, value: unknown): PutMany {
  const checked = check.list(value, "the parts").map((part) => {
    const { amount, tags } = check.options(part, ["amount", "tags"]);
    return { amount: check.number(amount, "a part's amount"), tags: names.tags(tags) };
  });
  const put = (): number =>
    putAll(checked, abi.Part.SIZE, (address, { amount, tags }) => {
      setF64(address + abi.Part.amount, amount);
      setArray(address + abi.Part.tags, putNames(tags), tags.length);
    });
  return { put, count: checked.length };
}

export function selector(side: unknown, options: unknown): Put {
  const { within, nearest, dead = false, around } = check.options(options, ["within", "nearest", "dead", "around"]);
  const [sideNumber, picksDead] = [check.oneOf(side, "the side", abi.Side), check.truth(dead, "`dead`")];
  const range = within === undefined ? Infinity : check.number(within, "`within`");
  const most = nearest === undefined ? check.MAX_U32 : check.whole(nearest, "`nearest`", check.MAX_U32);
  const centre = around === undefined ? [] : [check.point(around, "`around`")];
  return putStruct(abi.Selector.SIZE, (address) => {
    setF64(address + abi.Selector.within, range);
    setU32(address + abi.Selector.side, sideNumber);
    setU32(address + abi.Selector.nearest, most);
    setU32(address + abi.Selector.dead, Number(picksDead));
    setU32(address + abi.Selector.centre, putPoints(centre));
  });
}

export function readings(names: Names, value: unknown): PutMany {
  const [words, kinds] = [["x", "y", "z", "facing", "dead"], ["X", "Y", "Z", "Facing", "Dead"] as const];
  const checked = check.list(value, "the readings").map((reading): [(typeof abi.ReadingKind)[number], bigint] => {
    if (isHandle(reading)) {
      const kind = reading.kind === "pool" ? "Pool" : reading.kind === "effect" ? "Stacks" : "Stat";
      return [kind, names.numberOf(reading, "stat", ["pool", "effect"])];
    }
    if (typeof reading === "object" && reading && "max" in reading)
      return ["PoolMax", names.numberOf(reading.max, "pool")];
    return [kinds[check.oneOf(reading, "a reading that is no handle", words)]!, 0n];
  });
  const put = (): number =>
    putAll(checked, abi.Reading.SIZE, (address, [kind, name]) => {
      setU64(address + abi.Reading.name, name);
      setU32(address + abi.Reading.kind, abi.ReadingKind.indexOf(kind));
    });
  return { put, count: checked.length };
}
