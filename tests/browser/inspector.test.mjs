import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { eventually, useSite } from "./playground.mjs";
import { announces, keys, openDuel, readout, showTab } from "./views.mjs";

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
