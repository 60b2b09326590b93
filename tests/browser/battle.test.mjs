// A fight of forty, read with the pointer, the wheel and the keys.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { AxeBuilder } from "@axe-core/playwright";
import { eventually, useSite } from "./playground.mjs";
import { announces, boxes, drag, keys, middleOf, openBattle, openDuel, scrollTop, showTab } from "./views.mjs";

const suite = useSite();
const KILLED = /^(west|east)_\w+(#\d+)? was killed by (west|east)_\w+(#\d+)? with (Thrust|Sling \(Hurled\)|Hex \(Withering\)) at [\d.]+s$/;
const near = (a, b) => Math.abs(a - b) <= 3;

async function clickACorpse(it) {
  const { x, y } = await middleOf(it, ".figure.dead");
  await it.page.mouse.click(x, y);
  await it.says(".selection-bar .fate", KILLED);
  return it.page.locator(".selection-bar .unit-name").textContent();
}

test("one click on a unit says who killed it and with what, and every view selects it", async () => {
  const it = await openBattle(suite);
  const victim = await clickACorpse(it);
  await it.says(".why-title p", KILLED);
  await it.says(".history .entry:last-child .balance", "0");
  await it.says(".unit-card.selected .unit-card-head .unit-name", victim);
  const isWithin = async (inner, outer) => {
    const [[part], [whole]] = [await boxes(it, inner), await boxes(it, outer)];
    return part?.top >= whole.top - 1 && part.top < whole.bottom;
  };
  await eventually(() => isWithin(".unit-card.selected", ".readouts"), true);
  await eventually(() => isWithin(".lane-selected", ".lanes"), true);
  await showTab(it, "Log");
  assert.equal(await it.page.getByLabel("Unit", { exact: true }).inputValue(), victim);
  await it.page.locator(".selection-bar .fate").click();
  await announces(it, /advance 50s, [\d.]+s in/);

  await showTab(it, "Log");
  await it.page.getByLabel("Unit", { exact: true }).selectOption("west_spear");
  await it.says(".selection-bar .unit-name", "west_spear");
  await it.page.locator(".unit-card-head").getByRole("button", { name: "east_spear", exact: true }).click();
  await it.says(".selection-bar .unit-name", "east_spear");

  // The lanes reuse their shapes as they scroll, so a name is clicked by its place and not as an element.
  await it.page.getByRole("button", { name: "Maximise the timeline" }).click();
  const slinger = '.lane-unit.code:text-is("west_slinger")';
  await it.page.locator(".lanes").press("PageUp");
  await eventually(async () => [await scrollTop(it, ".lanes"), await isWithin(slinger, ".lanes")], [0, true]);
  const { x, y } = await middleOf(it, slinger);
  await it.page.mouse.click(x, y);
  await it.says(".selection-bar .unit-name", "west_slinger");
});

test("one notch of the wheel moves the lanes a little, and skips none", async () => {
  const it = await openBattle(suite);
  const { x, y } = await middleOf(it, ".lanes");
  await it.says(".lane-unit.code >> nth=0", "west_spear");
  await it.page.mouse.move(x, y);
  for (const notches of [1, 2, 3]) {
    await it.page.mouse.wheel(0, 120);
    await eventually(() => scrollTop(it, ".lanes"), 66 * notches);
  }
  await eventually(async () => (await it.page.locator(".lane-unit.code").first().textContent()) !== "west_spear", true);
  assert.equal(await scrollTop(it, ".lanes"), 198);
});

test("the arena zooms about the pointer, pans, follows a unit, and shows everything again", async () => {
  const it = await openBattle(suite);
  await keys(it, "ArrowLeft");
  await eventually(() => it.page.locator(".figure:not(.dead)").count(), 40);
  await it.page.locator(".unit-card-head").getByRole("button", { name: "west_spear", exact: true }).click();
  const [chosen, pane] = [() => middleOf(it, ".arena .chosen"), await middleOf(it, ".arena")];
  const start = await chosen();
  await drag(it, pane, 60, -30);
  await eventually(async () => near((await chosen()).x, start.x + 60) && near((await chosen()).y, start.y - 30), true);
  await it.page.mouse.move(start.x + 20, start.y - 30);
  await it.page.mouse.wheel(0, -100);
  await eventually(async () => near((await chosen()).x, start.x + 20 + (40 * 9) / 7), true);
  await it.page.keyboard.press("0");
  await eventually(chosen, start);

  await it.page.keyboard.press("f");
  await eventually(async () => near((await chosen()).x, pane.x), true);
  await keys(it, "Shift+PageUp", "Shift+PageUp", "Shift+PageUp");
  await announces(it, /tick 30$/);
  await eventually(async () => near((await chosen()).x, pane.x), true);
});

test("the cards and Why follow playback, and show the very tick at which it is paused", async () => {
  const it = await openBattle(suite);
  const [passage] = await boxes(it, ".passage");
  await it.page.mouse.click(passage.x + passage.width / 10, passage.y + 5);
  await announces(it, /advance 50s, [45][.\d]*s in/);
  const shown = (page) => Promise.all([".unit-cards", ".why-body"].map((part) => page.locator(part).textContent()));
  await it.press("Play");
  const before = await shown(it.page);
  await eventually(async () => (await shown(it.page)).filter((text, index) => text === before[index]), []);
  await it.press("Pause");
  const fresh = await suite.open(await it.shareLink());
  await fresh.passes();
  await eventually(async () => isDeepStrictEqual(await shown(it.page), await shown(fresh.page)), true);
});

test("short-lived units are folded away until they are asked for", async () => {
  const it = await openBattle(suite);
  await keys(it, "ArrowLeft", "e", "e");
  await it.says(".pager .count", "1–12 of 42");
  await showTab(it, "Log");
  await it.says(".account", /^\d+ lines, \d+ folded$/);
  const height = () => it.page.locator(".lanes").evaluate((lanes) => lanes.scrollHeight);
  const folded = await height();
  await it.page.locator(".pager .fold").click();
  await it.says(".account", /^\d+ lines$/);
  await eventually(async () => (await height()) > 2 * folded, true);
});

test("a list of units says how many it leaves out", async () => {
  const it = await openDuel(suite, ["repeat 600", "  make one Dummy", "  despawn one"]);
  await showTab(it, "Log");
  await it.says(".log [aria-label=Unit] option:last-child", /^102 more/);
});

test("the meters add up the whole play or a dragged range, and a recap leads to its death", async () => {
  const it = await openBattle(suite);
  await showTab(it, "Meters");
  await it.page.getByLabel("Meter", { exact: true }).selectOption("Damage by ability");
  await eventually(async () => (await it.page.locator(".meter tbody th").allTextContents()).sort(), ["Hex (Withering)", "Sling (Hurled)", "Thrust", "Total"]);
  const total = async () => Number(await it.page.locator(".meter .total td").first().textContent());
  const [whole, [passage], lanes] = [await total(), await boxes(it, ".passage"), await middleOf(it, ".lanes")];
  await drag(it, { x: passage.x + passage.width / 10, y: lanes.y }, passage.width / 10, 0);
  await it.says(".period .chip", /^[45][.\d]*s to (9|10)[.\d]*s$/);
  assert.ok((await total()) > 0 && (await total()) < whole);
  await it.press("Add up the whole play");
  await eventually(total, whole);
  await keys(it, "ArrowLeft", "i", "End");
  await it.says(".period .chip", /s to 50s$/);
  await it.press("Add up the whole play");

  await it.page.getByLabel("Meter", { exact: true }).selectOption("Deaths");
  await it.says(".meter .fate >> nth=0", KILLED);
  await it.says(".meter thead th >> nth=0", "Hit in its last 10s by");
  const recap = await it.page.locator(".meter .fate").first().textContent();
  await it.page.locator(".meter .fate").first().click();
  await it.says(".why-title p", recap);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing with a unit selected and the meters open, in the ${colorScheme} theme`, async () => {
    const it = await openBattle(suite, await suite.profile({ colorScheme, reducedMotion: "reduce" }));
    await clickACorpse(it);
    await showTab(it, "Meters");
    await it.says(".meter .selected th", /_/);
    const { violations } = await new AxeBuilder({ page: it.page }).exclude(".column-editors").analyze();
    assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`)), []);
  });
}
