// A sheet that a table reads: its edits run, and its problems and numbers lead to their cells.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { eventually, link, useSite } from "./playground.mjs";
import { ARMOURY, Sheet, openSheet } from "./sheet.mjs";

const suite = useSite();
const WEAPONS = ARMOURY["weapons.csv"];
const withSheet = (text) => link({ ...ARMOURY, "weapons.csv": text });
const filler = (count) => Array.from({ length: count }, (_, index) => `Club ${index};Blunt;${index}\n`).join("");
const badCells = (sheet) => () => sheet.grid.locator("[aria-invalid=true]").allTextContents();

test("an edit to a cell runs the plays, and travels in the link", async () => {
  const it = await suite.open(link(ARMOURY));
  await it.passes();
  const sheet = await openSheet(it, "weapons.csv");
  await sheet.cell(2, 3).click();
  await sheet.type("20", "Enter");
  await it.says(".remark.failure", /got 80/);
  await (await suite.open(await it.shareLink())).says(".remark.failure", /got 80/);
});

test("bad cells are marked and explained, F8 goes to each, and a fix mends one", async () => {
  const it = await suite.open(withSheet(`${WEAPONS}Flail;Blutn;3\n${filler(500)}Pike;Blade;3-Mar\nSling;Blunt\n`));
  await it.status(/3 errors/);
  await it.page.locator(".status").click();
  const sheet = new Sheet(it, "weapons.csv");
  await eventually(badCells(sheet), ["Blutn"]);
  assert.equal(await sheet.active(), "4 2");
  await sheet.type("F8");
  await it.says(".sheet-remarks", /Power.*3-Mar is a date, not a number/);
  await sheet.cell(505, 3).click();
  await sheet.type("7", "Enter");
  await it.status(/2 errors/);
  assert.equal(await sheet.active(), "506 3");
  await it.says(".sheet-remarks", /Power.*blank/);
  await sheet.type("1", "Enter");
  await it.status(/1 error/);
  await it.press("Go to the problem");
  await it.press("Change to Blunt");
  await it.passes();
  await eventually(badCells(sheet), []);
  await sheet.type("ControlOrMeta+z");
  await eventually(badCells(sheet), ["Blutn"]);
});

test("renaming a sheet changes the line that names it", async () => {
  const it = await suite.open(link(ARMOURY));
  await it.press("Files");
  await it.page.getByRole("textbox", { name: "Rename weapons.csv" }).fill("data/arms.csv");
  await it.page.keyboard.press("Enter");
  await eventually(() => it.text("a.ledger"), ARMOURY["a.ledger"].replace("weapons.csv", "data/arms.csv"));
  await it.passes();
});

test("a row's name leads to its cell, however far down", async () => {
  const it = await suite.open(withSheet(WEAPONS.replace("\n", `\n${filler(5000)}`)));
  await it.passes();
  await it.select("a.play", "Weapons.Ép", 0);
  await it.page.keyboard.press("F12");
  const sheet = new Sheet(it, "weapons.csv");
  await eventually(() => sheet.active(), "5002 1");
  const [cell, frame] = await Promise.all([sheet.cell(5002, 1), it.page.locator(".sheet-scroller")].map((part) => part.boundingBox()));
  assert.ok(cell.y > frame.y && cell.y + cell.height <= frame.y + frame.height);
  await sheet.type("ArrowDown");
  assert.equal(await sheet.active(), "5003 1");
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in a grid in the ${colorScheme} theme`, async () => {
    const it = await suite.open(withSheet(`${WEAPONS}Flail;Blutn;3;4\n${filler(40)}`), await suite.profile({ colorScheme, reducedMotion: "reduce" }));
    const sheet = await openSheet(it, "weapons.csv");
    await eventually(badCells(sheet), ["Blutn"]);
    for (const act of [() => sheet.drag([4, 2], [2, 3]), () => sheet.type("Enter"), () => it.press("Show as text")]) {
      await act();
      const { violations } = await new AxeBuilder({ page: it.page }).analyze();
      assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`)), []);
    }
  });
}
