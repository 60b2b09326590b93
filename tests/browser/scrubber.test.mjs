import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useSite } from "./playground.mjs";
import { announces, boxes, keys, middleOf, openDuel, readout } from "./views.mjs";

const suite = useSite();
const STEPS = ["apply 2 Burning to d from h", "act h Dash", "act h Dash", "save", "advance 3s", "expect d.Health = 1"];

test("the slider moves by step, by tick, by event and to a failure, and announces each", async () => {
  const it = await openDuel(suite, STEPS);
  await keys(it, "Home");
  await announces(it, "Before the first of 8 steps");
  await keys(it, ...Array(5).fill("ArrowRight"));
  await announces(it, "Step 5 of 8: act h Dash, refused OnCooldown");
  await keys(it, "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight");
  await announces(it, "Step 7 of 8: advance 3s, 0.03s in, tick 2");
  await it.says(`${readout("h", "Dashing")} .value`, "0.22s");
  await keys(it, "e", "e");
  await announces(it, /tick 30$/);
  await it.says(`${readout("d", "Health")} :is(.change, .value)`, "−2\n98");
  await keys(it, "f");
  await announces(it, /^Step 8 of 8: expect d.Health = 1, failed, expected .*92$/);
});

test("dragging scrubs, playback runs to the end, and an edit keeps the place", async () => {
  const it = await openDuel(suite, STEPS);
  const [passage] = await boxes(it, ".passage");
  await it.page.mouse.move(passage.right, passage.y + 5);
  await it.page.mouse.down();
  await it.page.mouse.move(passage.x + passage.width / 2, passage.y - 200, { steps: 4 });
  await it.page.mouse.up();
  await announces(it, /^Step 7 of 8: advance 3s, 1\.5\d?s in/);
  await it.edit("a.play", "  save\n", "  save\n  seed 1\n");
  await announces(it, /^Step 8 of 9: advance 3s, 1\.5\d?s in/);
  await it.page.getByLabel("Playback speed").selectOption("4×");
  await it.press("Play");
  await announces(it, /^Step 9 of 9/);
  assert.equal(await it.page.getByRole("button", { name: "Pause" }).count(), 0);
});

test("lanes put pools, effects, beats, cooldowns, refusals and saves on the steps' axis, and zoom", async () => {
  const it = await openDuel(suite, STEPS, { step: 4 });
  await it.says(".lane-name", "Dashing\nDash\nHealth\nBurning");
  await it.says(".lane-stacks", "×2");
  const middle = async (selector) => (await boxes(it, selector)).map((box) => Math.round(box.x + box.width / 2))[0];
  assert.equal(await middle(".lanes .mark-refused"), await middle(".track .mark-refused"));
  assert.equal(await middle(".lane-save"), await middle(".mark-save"));
  const [cooldown] = await boxes(it, ".lane-cooldown");
  assert.ok(Math.abs(cooldown.left - (await middle(".needle"))) <= 2);

  const gap = async () => (await middle(".mark-save")) - (await middle(".needle"));
  const whole = await gap();
  await keys(it, "+");
  await eventually(async () => Math.abs((await gap()) - 2 * whole) <= 3, true);
  await keys(it, "End");
  await eventually(() => it.page.locator(".mark-failed").count(), 1);
  await keys(it, "0", "Home", ...Array(4).fill("ArrowRight"));
  await eventually(gap, whole);
});

test("a play of 100,000 steps draws only what fits, and can be entered anywhere", async () => {
  const it = await openDuel(suite, ["repeat 50000", "  make one Dummy with Health = 5", "  despawn one", "deal 1 to d"]);
  await it.says(".whereabouts .count", "Step 100003 of 100003");
  const [rail] = await boxes(it, ".rail");
  await it.page.mouse.click(rail.x + rail.width / 2, rail.y);
  await announces(it, /^Step (49|50)\d{3} of 100003/);
  assert.ok((await it.page.locator(".axis svg *").count()) < 500);
});

test("the arrow keys go on working after a click on a lane or on any button of the transport", async () => {
  const it = await openDuel(suite, STEPS);
  const lane = await middleOf(it, ".lane-cooldown");
  const clicks = [() => it.page.mouse.click(lane.x, lane.y), ...["Next event (E)", "Zoom in (+)", "Previous step (Left)", "Play"].map((name) => () => it.press(name))];
  for (const click of clicks) {
    await click();
    for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await it.page.keyboard.press(key);
    await announces(it, "Step 2 of 8: make d Dummy at 10");
    await keys(it, "End");
    await announces(it, /^Step 8/);
  }
});

test("the lanes keep the run from before a whole burst of typing as a ghost", async () => {
  const it = await openDuel(suite, ["deal 80 to d", "advance 1s"]);
  const drop = async (selector) => Math.round((await boxes(it, selector))[0]?.height ?? -1);
  await eventually(() => drop(".lane-line"), 13);
  await it.page.clock.setFixedTime(2e12);
  for (const [from, to] of [["80", "50"], ["50", "25"]]) {
    await it.edit("a.play", `deal ${from}`, `deal ${to}`);
    await it.says(`${readout("d", "Health")} .value`, String(100 - Number(to)));
    await eventually(() => drop(".lane-ghost"), 13);
  }
  await it.page.clock.setFixedTime(2e12 + 10_000);
  await it.edit("a.play", "deal 25", "deal 100");
  await eventually(() => drop(".lane-ghost"), 4);
  await it.press("Hide the run from before the edit");
  await eventually(() => it.page.locator(".lane-ghost").count(), 0);
});

test("the ghost is the run from before a whole drag of a number, however long that pauses", async () => {
  const it = await openDuel(suite, ["deal 80 to d", "advance 1s"]);
  const health = () => it.page.locator(`${readout("d", "Health")} .value`).textContent();
  const number = await middleOf(it, '.pane-play .cm-line span:text-is("80")');
  await it.page.mouse.move(number.x, number.y);
  await it.page.mouse.down();
  for (const across of [40, 80]) {
    const before = await health();
    await it.page.clock.setFixedTime(2e12 + across * 1000);
    await it.page.mouse.move(number.x - across, number.y, { steps: 2 });
    await eventually(async () => (await health()) !== before, true);
  }
  await it.page.mouse.up();
  await eventually(async () => Math.round((await boxes(it, ".lane-ghost"))[0]?.height), 13);
});
