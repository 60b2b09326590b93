import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { eventually, useSite } from "./playground.mjs";
import { announces, boxes, keys, middleOf, openDuel, readout, scrollTop, showTab } from "./views.mjs";

const suite = useSite();
const STEPS = ["deal 60 to h from d", "deal 30 to h from d", "heal 5 to h", "act h Dash", "deal 9 to h from d"];

test("one click on a pool says why it is what it is, and each row leads to its line", async () => {
  const it = await openDuel(suite, STEPS);
  await showTab(it, "Log");
  await it.page.locator(`${readout("h", "Health")} > button:first-child`).click();
  await it.says(".why-title p", "Why h.Health is 65");
  await it.says(".history .balance", "100\n90\n60\n65");
  await it.page.locator(".history button").nth(1).click();
  await it.says(".cause.skipped .reason", "false: holder.Shield > 0\nh.Shield is 0");
  await it.page.locator(".history button").first().click();
  await it.says(".cause .amounts", "60 → 10");
  await it.page.locator(".cause.rule").click();
  assert.match((await it.selection("a.ledger")).line, /^before Damage of holder at Soak/);
});

test("a number in the arena opens its cause, and a stat opens to its parts", async () => {
  const it = await openDuel(suite, STEPS);
  await it.page.locator(".overhead.avoided").click();
  await it.says(".cause.asked .what", /refused Prevented/);
  await it.says(".cause.skipped .words", /Soak does not run.*earlier rule prevented/);
  await it.page.locator(`${readout("h", "Speed")} > button:first-child`).click();
  await it.says(".parts .value", "6\n× 3.5\n= 21");
  await it.page.locator("button.part", { hasText: "Dashing" }).click();
  assert.equal((await it.selection("a.ledger")).line, "Speed x 3.5");
});

test("the log filters by unit, kind and text, and an account adds up", async () => {
  const it = await openDuel(suite, [...STEPS, "deal 1 to d"]);
  await showTab(it, "Log");
  await it.page.getByLabel("Kind", { exact: true }).selectOption("damage");
  await it.says(".account", "3 lines");
  await it.page.getByLabel("Unit", { exact: true }).selectOption("h");
  await it.says(".account", "2 lines");
  await it.page.getByLabel("Search the log").fill("ABSORBED");
  await it.says(".log .sentence", /^h takes 10 damage from d .*$/);
  await it.page.getByLabel("Account").selectOption("h.Health");
  await it.says(".log .change", "−10\n−30\n+5\n + 5\n − 40");
  await it.says(".account", "Opening 100 + 5 − 40 = closing 65");
});

test("the log copies as text, and downloads as CSV and JSON", async () => {
  const profile = await suite.profile({ permissions: ["clipboard-read", "clipboard-write"] });
  const it = await openDuel(suite, STEPS, { profile });
  await showTab(it, "Log");
  await it.page.getByLabel("Account").selectOption("h.Shield");
  await it.press("Copy as text");
  await eventually(() => it.page.evaluate(() => navigator.clipboard.readText()), /^Opening balance 50\n.*-50 = 0\nClosing balance 0\n$/);
  const download = async (format) => {
    const [file] = await Promise.all([it.page.waitForEvent("download"), it.press(format)]);
    return readFile(await file.path(), "utf8");
  };
  assert.match(await download("CSV"), /^\uFEFFstep,.*\r\n3,0,0,"pool","h","d","Shield",-50,0,"h loses 50 Shield"\r\n$/);
  assert.deepEqual(JSON.parse(await download("JSON")).lines.map((line) => line.change), [-50]);
});

test("a long log holds only the rows in view, follows the playhead, exports whole, and works from the keyboard", async () => {
  const it = await openDuel(suite, ["repeat 10000", "  deal 1 to d", "  heal 1 to d"]);
  await showTab(it, "Log");
  const current = () => it.page.locator(".log [aria-selected=true]").evaluateAll((rows) => rows.map((row) => row.ariaPosInSet));
  await eventually(current, ["20002"]);
  assert.ok((await it.page.locator(".log .entry").count()) < 60);
  await keys(it, "Home", "PageUp");
  await eventually(current, ["10"]);
  const [file] = await Promise.all([it.page.waitForEvent("download"), it.press("JSON")]);
  const steps = JSON.parse(await readFile(await file.path(), "utf8")).lines.map((line) => line.step);
  assert.deepEqual(steps, Array.from({ length: 20002 }, (_, index) => index + 1));
  await it.page.getByRole("listbox", { name: "Battle log" }).focus();
  await it.page.keyboard.press("End");
  await it.page.keyboard.press("ArrowUp");
  await eventually(current, ["20001"]);
  await it.page.keyboard.press("Enter");
  await announces(it, /^Step 20001 of 20002: deal 1 to d/);
  await it.says(".cause.asked .what", "d takes 1 damage");
});

test("Why, the account and an open stat stay on their unit when a unit and a pool are added above", async () => {
  const it = await openDuel(suite, STEPS);
  await showTab(it, "Log");
  await it.page.getByLabel("Account").selectOption("h.Health");
  await it.page.locator(`${readout("h", "Speed")} > button:first-child`).click();
  await it.page.locator(`${readout("h", "Health")} > button:first-child`).click();
  await it.edit("a.ledger", "pool Health", "pool Mana max 7\npool Health");
  await it.edit("a.play", "  make h Hero", "  make first Hero\n  make h Hero");
  await it.says(".unit-card-head .unit-name", "first\nh\nd");
  await it.says(`${readout("h", "Mana")} .aside`, "/ 7");
  await it.says(".why-title p", "Why h.Health is 65");
  await it.says(".unit-card:has(.parts) .unit-card-head .unit-name", "h");
  await showTab(it, "Log");
  await it.says(".account", "Opening 100 + 5 − 40 = closing 65");
});

test("the log keeps its place after Why, and forgets its search with the recipe", async () => {
  const it = await openDuel(suite, ["repeat 200", "  deal 0.25 to d", "  add Speed 0 on d"]);
  await showTab(it, "Log");
  await it.says(".account", "202 lines");
  await eventually(async () => (await scrollTop(it, ".log-list")) > 5000, true);
  const [end, middle] = [await scrollTop(it, ".log-list"), await middleOf(it, ".log-list")];
  await it.page.mouse.move(middle.x, middle.y);
  await it.page.mouse.wheel(0, -3000);
  await eventually(() => scrollTop(it, ".log-list"), end - 3000);
  const row = `#log-row-${Math.ceil((end - 3000) / 30) + 3}`;
  await it.page.locator(row).hover();
  await it.page.locator(`${row} .ask`).click();
  await it.says(".cause.asked .what", "d takes 0.25 damage");
  await showTab(it, "Log");
  await it.says(`${row}[aria-selected=true] .sentence`, "d takes 0.25 damage");
  await eventually(() => scrollTop(it, ".log-list"), end - 3000);

  await it.page.getByLabel("Search the log").pressSequentially("zebra");
  await it.says(".account", "Nothing matches.");
  await it.openRecipe("shove");
  await it.says(".account", /^\d+ lines$/);
  assert.equal(await it.page.getByLabel("Search the log").inputValue(), "");
});

test("a card shows two decimals with the exact value on hover, and a stat's parts open in view", async () => {
  const crowd = ["a", "b", "c"].map((name) => `make ${name} Hero`);
  const it = await openDuel(suite, [...crowd, "deal 1 / 3 to d", "act c Dash"]);
  await it.says(`${readout("d", "Health")} .value`, "99.67");
  assert.equal(await it.page.locator(`${readout("d", "Health")} .value`).getAttribute("title"), "99.666667");
  await it.page.locator(`${readout("c", "Speed")} > button:first-child`).evaluate((stat) => stat.scrollIntoView({ block: "end" }));
  await it.page.locator(`${readout("c", "Speed")} > button:first-child`).click();
  await eventually(async () => {
    const [[list], [parts]] = [await boxes(it, ".readouts"), await boxes(it, ".parts")];
    return parts?.top >= list.top && parts.bottom <= list.bottom + 1;
  }, true);
});
