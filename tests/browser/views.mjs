// What the tests of the run's views share.
import { readFileSync, readdirSync } from "node:fs";
import { eventually, link } from "./playground.mjs";

export const COMBAT = `stat MaxHealth = 100
stat MaxShield
stat Speed = 6
pool Health max MaxHealth
pool Shield max MaxShield
damage Health
stages Ward Soak

effect Soak
  before Damage of holder at Soak when holder.Shield > 0
    absorb into Shield

effect Dashing
  lasts 0.25s
  Speed x 3.5
  before Damage of holder at Ward
    prevent

effect Evasive
  before Damage of holder at Ward
    cue "Miss"
    prevent

effect Burning
  stack add
  lasts 2s
  every 0.5s
    deal 2 to holder from source

ability Dash
  cooldown 1s
  apply Dashing to holder

ability Strike
  target 1 others within 12
  deal 7 to target

archetype Dummy
  full Health

archetype Hero
  base MaxShield 50
  full Health Shield
  has Soak
  grants Dash Strike
`;

/** A play whose first two steps make `h` and `d`. */
export function duel(steps, place = " at 10") {
  const lines = ["make h Hero", `make d Dummy${place}`, ...steps];
  return `catalog a.ledger\n\nplay "one"\n${lines.map((line) => `  ${line}\n`).join("")}`;
}

/** Opens a duel with the playhead at a step, or else at its end. */
export async function openDuel(suite, steps, { step = 1e9, place, profile } = {}) {
  const it = await suite.open(link({ "a.ledger": COMBAT, "a.play": duel(steps, place) }, { step }), profile);
  await it.says(".whereabouts .count", step === 1e9 ? /^Step ([1-9]\d*) of \1$/ : new RegExp(`^Step ${step} of`));
  return it;
}

/** Reads a folder of the repository, as the files of a link. */
export function filesOf(folder) {
  const url = new URL(`../../${folder}/`, import.meta.url);
  return Object.fromEntries(readdirSync(url).map((name) => [name, readFileSync(new URL(name, url), "utf8")]));
}

/** Opens the fight of forty, at its end. */
export async function openBattle(suite, profile) {
  const it = await suite.open(link(filesOf("tests/fights"), { playFile: "battle.play", step: 1e9 }), profile);
  await announces(it, /advance 50s$/);
  return it;
}

/** Gives the middle of the first element that a selector finds, once there is one. */
export async function middleOf(it, selector) {
  await eventually(async () => (await boxes(it, selector)).length > 0, true);
  const [box] = await boxes(it, selector);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Drags with the mouse from a point, by so many pixels. */
export async function drag(it, { x, y }, across, down) {
  await it.page.mouse.move(x, y);
  await it.page.mouse.down();
  await it.page.mouse.move(x + across, y + down, { steps: 3 });
  await it.page.mouse.up();
}

export function scrollTop(it, selector) {
  return it.page.locator(selector).evaluate((list) => Math.round(list.scrollTop));
}

export async function keys(it, ...presses) {
  await it.page.getByRole("slider").focus();
  for (const key of presses) await it.page.keyboard.press(key);
}

export function announces(it, expected) {
  return eventually(() => it.page.getByRole("slider").getAttribute("aria-valuetext"), expected);
}

export function showTab(it, name) {
  return it.page.getByRole("tab", { name, exact: true }).click();
}

export function readout(unit, name) {
  return `.unit-card[aria-label="${unit}"] .readout[data-name="${name}"]`;
}

export function boxes(it, selector) {
  return it.page.locator(selector).evaluateAll((all) => all.map((one) => ({ text: one.textContent, ...one.getBoundingClientRect().toJSON() })));
}

/** The pairs of boxes that cover each other by more than a pixel. */
export function overlaps(all) {
  const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  return all.flatMap((a, index) => all.slice(0, index).filter((b) => meet(a, b)).map((b) => `${a.text} and ${b.text}`));
}
