import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, link, useSite } from "./playground.mjs";
import { PHONE } from "./site.mjs";
import { COMBAT, announces, boxes, duel, keys, middleOf, openBattle, openDuel, readout, showTab } from "./views.mjs";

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

test("a pin inside an advance keeps its until, and the expects of its events", async () => {
  const it = await takeOver(["apply Burning to d", "advance 9s until d.Health < 95", "expect 3 event Damage"], { step: 3 });
  await keys(it, "e");
  await it.press("Add expect d.Health = 98");
  const halves = ["advance 0.5s until d.Health < 95", "expect 1 event Damage", "expect d.Health = 98", "advance 8.5s until d.Health < 95"];
  await reads(it, ["apply Burning to d", ...halves, "expect 2 event Damage"]);
  await it.status(/8 steps, all passing/);
});

test("a pin during Run writes the value that holds where it lands, however slow the worker is", async () => {
  const profile = await suite.profile();
  await profile.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function slowly(message) {
      setTimeout(() => post.call(this, message), 150);
    };
  });
  const it = await takeOver(["act h Dash", "move d to 90 over 600s"], { profile });
  await press(it, "Run");
  await eventually(() => it.text("a.play"), /advance/);
  await it.page.locator(`${readout("d", "x")} .pin`).click();
  await eventually(() => it.text("a.play"), /expect d\.x = [\d.]+\n {2}advance/);
  await press(it, "Stop");
  await it.status(/7 steps, all passing/);
});

test("an amount may have decimals, and one that is no number is refused", async () => {
  const it = await takeOver([]);
  await it.page.getByLabel("Amount").fill("lots");
  await press(it, "Deal…");
  await it.says(".toast", /must be a number/);
  await it.page.getByLabel("Amount").fill("2.5");
  await press(it, "Deal…");
  await it.page.locator(".aim").getByRole("button", { name: "2 d" }).click();
  await reads(it, ["deal 2.5 to d from h"]);
});

for (const [choice, later] of [["Update", ["expect d.Health = 88"]], ["Drop", []]]) {
  test(`a takeover names the later steps that it breaks, and can ${choice.toLowerCase()} them`, async () => {
    const it = await takeOver(["deal 5 to d", "expect d.Health = 95 from design: five", "expect h.Health = 100"], { step: 2 });
    await press(it, "Strike");
    await it.page.keyboard.press("2");
    await it.says(".repairs p", "This breaks 1 later step:expect d.Health = 95 from design: five");
    await press(it, choice);
    await reads(it, ["act h Strike at d", "deal 5 to d", ...later, "expect h.Health = 100"]);
    await it.passes();
    await it.says(".repairs", "");
  });
}

test("in a trial, the Sandbox says that a step goes into every run", async () => {
  const trial = duel([]).replace('play "one"', 'trial "one" runs 30\n  vary n over 1, 2');
  const it = await suite.open(link({ "a.ledger": COMBAT, "a.play": trial }));
  await showTab(it, "Sandbox");
  await it.says(".sandbox-note", /all 60 of its runs/);
});

test("where no unit can be played as, the Sandbox gives the true reason", async () => {
  const it = await openBattle(suite);
  await showTab(it, "Sandbox");
  await it.says(".sandbox .empty", /made inside a block/);
  await keys(it, "Home");
  await it.says(".sandbox .empty", /no unit to play as yet/);
});

test("on a phone the Sandbox shows the arena, and a target is picked in it", async () => {
  const it = await openDuel(suite, [], { profile: await suite.profile({ viewport: PHONE, isMobile: true, hasTouch: true }) });
  await it.page.locator("[data-pane=inspect]").tap();
  await showTab(it, "Sandbox");
  await press(it, "Strike");
  await eventually(async () => (await middleOf(it, ".figure >> nth=1")).x > PHONE.width / 2, true);
  const target = await middleOf(it, ".figure >> nth=1");
  await it.page.touchscreen.tap(target.x, target.y);
  await it.status(/3 steps/);
});
