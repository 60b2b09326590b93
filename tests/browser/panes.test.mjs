// Resizing and maximising the panes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useSite } from "./playground.mjs";
import { boxes, drag, middleOf, openDuel, readout } from "./views.mjs";

const suite = useSite();
const size = async (it, selector, side) => Math.round((await boxes(it, selector))[0][side]);
const stored = (it) => it.page.evaluate(() => localStorage.getItem("ledger.layout"));
const shown = (it) => it.page.locator(".pane:visible").evaluateAll((panes) => panes.map((pane) => pane.ariaLabel));

async function openWith(layout) {
  const profile = await suite.profile();
  await profile.addInitScript((text) => localStorage.setItem("ledger.layout", text), layout);
  return openDuel(suite, [], { profile });
}

test("each divider follows the pointer and the keys, and is remembered", async () => {
  const it = await openDuel(suite, ["deal 5 to d"]);
  const dividers = [
    ["lanes", ".lanes", "height", 0, -40],
    ["editors", ".pane-rules", "width", 40, 0],
    ["rules", ".pane-rules", "height", 0, 40],
    ["arena", ".pane-arena", "height", 0, 40],
    ["units", ".pane-units", "width", 40, 0],
  ];
  for (const [name, pane, side, across, down] of dividers) {
    const before = await size(it, pane, side);
    await drag(it, await middleOf(it, `.divider-${name}`), across, down);
    await eventually(async () => Math.abs((await size(it, pane, side)) - before - 40) <= 2, true);
  }
  const dragged = await size(it, ".pane-units", "width");
  await it.page.keyboard.press("ArrowLeft");
  await eventually(async () => (await size(it, ".pane-units", "width")) < dragged, true);
  const sizes = () => Promise.all(dividers.map(([, pane, side]) => size(it, pane, side)));
  const chosen = await sizes();
  await it.page.reload();
  await it.passes();
  await eventually(sizes, chosen);
  await it.page.getByRole("separator", { name: "Width of the units" }).press("Enter");
  await eventually(() => stored(it), /^1 \d+ \d+ \d+ 430 \d+ none$/);
});

test("a pane is maximised from the keyboard, stays so, and gives way when another is asked for", async () => {
  const it = await openDuel(suite, ["deal 5 to d"]);
  for (const name of ["Rules", "Plays", "Arena", "Inspector", "Timeline", "Units"]) {
    await it.page.getByRole("button", { name: `Maximise the ${name.toLowerCase()}` }).press("Enter");
    await eventually(() => shown(it), [...new Set([name, "Timeline"])]);
    assert.ok((await size(it, ".maximised", "width")) > 1300 && (await size(it, ".maximised", "height")) > 400, name);
    if (name !== "Units") await it.page.keyboard.press("Enter");
  }
  await it.page.reload();
  await it.passes();
  assert.deepEqual(await shown(it), ["Units", "Timeline"]);
  await it.page.locator(`${readout("d", "Health")} > button:first-child`).click();
  await eventually(async () => (await shown(it)).length, 6);
});

test("a layout of version 1 opens, and a later one is neither read nor overwritten", async () => {
  const first = await openWith("1 300 500 400 430 250 arena");
  assert.deepEqual([await shown(first), await size(first, ".lanes", "height")], [["Arena", "Timeline"], 192]);

  const later = await openWith("2 300 500 400 430 250 arena");
  await later.page.getByRole("separator", { name: "Height of the lanes" }).press("ArrowUp");
  await eventually(() => size(later, ".lanes", "height"), 111);
  assert.deepEqual([(await shown(later)).length, await stored(later)], [6, "2 300 500 400 430 250 arena"]);
});
