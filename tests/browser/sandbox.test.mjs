import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, useSite } from "./playground.mjs";
import { announces, boxes, duel, keys, openDuel, readout, showTab } from "./views.mjs";

const suite = useSite();

async function takeOver(steps, options) {
  const it = await openDuel(suite, steps, options);
  await showTab(it, "Sandbox");
  return it;
}

const reads = (it, steps) => eventually(() => it.text("a.play"), duel(steps));
const press = (it, name) => it.page.locator(".sandbox").getByRole("button", { name }).click();

test("playing by pointer writes a passing test, and one undo takes it back", async () => {
  const it = await takeOver([]);
  await press(it, "Strike");
  await it.page.locator(".figure").last().click({ force: true });
  await it.says(`${readout("d", "Health")} .value`, "93");
  await it.press("Add expect d.Health = 93");
  await press(it, "Dash");
  await press(it, "+0.25s");
  await press(it, "+0.25s");
  await it.press("Add expect h cooldown Dash = 0.5s");
  await reads(it, ["act h Strike at d", "expect d.Health = 93", "act h Dash", "advance 0.5s", "expect h cooldown Dash = 0.5s"]);
  await it.status(/7 steps, all passing/);
  await it.editor("a.play").focus();
  await it.page.keyboard.press("ControlOrMeta+z");
  await reads(it, []);
});

test("keys pressed faster than the play can run are all written, in order", async () => {
  const it = await takeOver([]);
  await it.page.getByRole("group", { name: "Sandbox" }).focus();
  for (const key of ["1", "1", ".", ".", "ArrowRight", "ArrowRight", "ArrowUp", "2", "Escape", "2", "2"]) await it.page.keyboard.press(key);
  await reads(it, ["act h Dash", "act h Dash", "advance 2t", "place h at point(2, 1)", "act h Strike at d"]);
});

test("taking over inside an advance splits it there", async () => {
  const it = await takeOver(["apply Burning to d", "advance 2s", "expect now = 2s"], { step: 3 });
  await keys(it, "e");
  await announces(it, /tick 30$/);
  await press(it, "Dash");
  await reads(it, ["apply Burning to d", "advance 0.5s", "act h Dash", "advance 1.5s", "expect now = 2s"]);
  await announces(it, "Step 5 of 7: act h Dash");
});

test("a unit walks to a point of the arena, and time runs until it is stopped", async () => {
  const it = await takeOver([]);
  await press(it, "Walk…");
  const [from, to] = await boxes(it, ".shadow");
  await it.page.mouse.click((from.x + to.right) / 2, from.y + 12);
  await reads(it, ["move h to point(5, 0) over 1s", "advance 1s"]);
  await press(it, "Run");
  await eventually(() => it.text("a.play"), /advance 1s\n {2}advance (0\.[3-9]|[1-9][.\d]*)s\n$/);
  await press(it, "Stop");
  await it.says(".sandbox .run", "Run");
});

test("every readout becomes an expect that passes", async () => {
  const it = await takeOver(["apply 3 Burning to h", "act h Dash", "deal 1 / 3 to d", "move d to 3 over 1s", "advance 7t"]);
  const pins = await it.page.locator(".pin").all();
  assert.ok(pins.length >= 10);
  for (const pin of pins) await pin.click();
  await it.status(new RegExp(`${7 + pins.length} steps, all passing`));
});

test("inside a loop no expect is written, since it would not hold after it", async () => {
  const steps = ["repeat 2", "  deal 1 to d"];
  const it = await takeOver(steps, { step: 3 });
  await it.press("Add expect d.Health = 99");
  await it.says(".toast", /inside a block/);
  await reads(it, steps);
});

test("while the text is broken nothing is written, and the page says why", async () => {
  const it = await takeOver([]);
  await it.edit("a.ledger", "deal 7", "deel 7");
  await it.status(/error/);
  await press(it, "Dash");
  await it.says(".toast", /without errors/);
  await reads(it, []);
});
