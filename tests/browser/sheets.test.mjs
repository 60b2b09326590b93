// A sheet as a grid: its keys, pointer and clipboard, and the text that they leave.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SMALL, eventually, link, useSite } from "./playground.mjs";
import { PHONE } from "./site.mjs";
import { openSheet } from "./sheet.mjs";

const suite = useSite();
const ITEMS = 'Loot, spring;;\nName;Cost;Notes\n"Axe"; 1,5 ;"two\nlines"\nBow;2;"a ""long"" one"\n\nCap;3';
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

async function open(text, { path = "items.csv", ...options } = {}) {
  return openSheet(await suite.open(link({ ...SMALL, [path]: text }), await suite.profile({ ...CLIPBOARD, ...options })), path);
}

test("the grid is fetched when a sheet is first shown, and a sheet is not checked as rules", async () => {
  const it = await suite.open(link({ ...SMALL, "items.csv": ITEMS }));
  await it.passes();
  assert.equal(await it.page.locator("script[src^=sheet]").count(), 0);
  const sheet = await openSheet(it, "items.csv");
  const rows = [["Loot, spring"], ["Name", "Cost", "Notes"], ["Axe", " 1,5 ", "two ↵ lines"], ["Bow", "2", 'a "long" one'], [], ["Cap", "3"], []];
  assert.deepEqual(await sheet.rows(), rows);
  assert.deepEqual(await it.page.getByRole("columnheader").allTextContents(), ["Name", "Cost", "Notes"]);
  assert.deepEqual(await it.drafts(), []);
});

test("the separator is found past titles and decimal commas", async () => {
  for (const [path, text, first] of [
    ["a.csv", "Xp\n1,5\n", [["Xp"], ["1,5"]]],
    ["b.csv", 'Name,Tags\nAxe,"a;b;c"\n', [["Name", "Tags"], ["Axe", "a;b;c"]]],
    ["c.csv", "a, b, c\n\tIce\tFire\nIce\t0,5\t1,5\n", [["a, b, c"], ["", "Ice", "Fire"]]],
    ["d.csv", 'Name,Size\n"Big axe,3\nBow,"1,5"\n', [["Name", "Size"], ['"Big axe', "3"]]],
  ]) {
    assert.deepEqual((await (await open(text, { path })).rows()).slice(0, 2), first);
  }
});

test("the header is the first row that is nearly full", async () => {
  for (const [text, names] of [["Name,Cost\nAxe,1,080\n", ["Name", "Cost"]], ["Types\n,Ice,Fire\nIce,1,2\n", ["Ice", "Fire"]]]) {
    assert.deepEqual(await (await open(text)).grid.getByRole("columnheader").allTextContents(), names);
  }
});

test("an edit changes only its own cell, and is one undo", async () => {
  const sheet = await open(ITEMS);
  await sheet.cell(3, 1).click();
  await sheet.type("Pick", "Enter", "ArrowRight", "a;b", "ArrowRight", "Enter", "Alt+Enter", "x", "Enter");
  const edited = ITEMS.replace('"Axe"', '"Pick"').replace(";2;", ';"a;b";').replace(' one"', ' one\nx"');
  await sheet.holds(edited);
  await sheet.type("lost", "Escape", "F2", "Enter");
  await sheet.holds(edited);
  await sheet.type("ControlOrMeta+z", "ControlOrMeta+z", "ControlOrMeta+z");
  await sheet.holds(ITEMS);
  assert.equal(await sheet.active(), "3 1");
  await sheet.it.press("Redo");
  await sheet.holds(ITEMS.replace("Axe", "Pick"));
  await eventually(async () => (await sheet.it.drafts())[0]?.files["items.csv"], ITEMS.replace("Axe", "Pick"));
});

test("keys move and select as in a spreadsheet, and Tab leaves at the end of a row", async () => {
  const sheet = await open("A,B,C\n1,2,3\n4,5,6\n");
  await sheet.cell(1, 1).click();
  for (const [key, place] of [["ArrowDown", "2 1"], ["End", "2 3"], ["Shift+Tab", "2 2"], ["Control+End", "3 3"], ["PageUp", "1 3"], ["Home", "1 1"]]) {
    await sheet.type(key);
    assert.equal(await sheet.active(), place, key);
  }
  await sheet.type("ArrowDown", "Shift+ArrowRight", "Shift+ArrowDown", "Delete");
  await sheet.holds("A,B,C\n,,3\n,,6\n");
  await sheet.type("End", "Tab", "Tab");
  assert.equal(await sheet.grid.evaluate((grid) => grid === document.activeElement), false);
});

test("a new sheet is typed row by row", async () => {
  const it = await suite.open(link(SMALL));
  await it.press("Files");
  await it.page.getByRole("textbox", { name: "Name of a new file" }).fill("new.csv");
  await it.page.keyboard.press("Enter");
  const sheet = await openSheet(it, "new.csv");
  await sheet.cell(1, 1).click();
  await sheet.type("Name", "Tab", "Cost", "Enter", "Axe", "Tab", "1,5", "Enter");
  await sheet.holds('Name,Cost\nAxe,"1,5"\n');
});

test("a paste from a spreadsheet grows the sheet, and a copy pastes back the same", async () => {
  const sheet = await open("Name,Cost\nAxe,1\nBow,2");
  await sheet.cell(3, 2).click();
  await sheet.paste('5\t"x\ny"\r\n1,5\t<img src=x onerror=alert(1)>\r\n\t\r\n');
  await sheet.holds('Name,Cost,\nAxe,1,\nBow,5,"x\ny"\n,"1,5",<img src=x onerror=alert(1)>');
  assert.equal(await sheet.grid.locator("img").count(), 0);
  await sheet.drag([3, 2], [4, 3]);
  await sheet.type("ControlOrMeta+x");
  assert.equal(await sheet.it.page.evaluate(() => navigator.clipboard.readText()), '5\t"x\ny"\n1,5\t<img src=x onerror=alert(1)>');
  await sheet.holds("Name,Cost,\nAxe,1,\nBow,,\n,,");
  await sheet.drag([2, 2], [3, 2]);
  await sheet.paste("7\r\n");
  await sheet.holds("Name,Cost,\nAxe,7,\nBow,7,\n,,");
});

test("a sheet that quotes every text goes on doing so", async () => {
  const sheet = await open('"Name","Cost"\n"Axe",1\n');
  await sheet.cell(3, 1).click();
  await sheet.paste("Bow\t2");
  await sheet.holds('"Name","Cost"\n"Axe",1\n"Bow",2\n');
});

test("rows and columns are inserted and removed", async () => {
  const sheet = await open('A\tB\tC\n1\t"2"\t3\n4\n7\t8\t9', { path: "grid.tsv" });
  await sheet.cell(2, 2).click();
  for (const [label, text] of [
    ["Insert a column to the left", 'A\t\tB\tC\n1\t\t"2"\t3\n4\n7\t\t8\t9'],
    ["Insert a row above", 'A\t\tB\tC\n\t\t\t\n1\t\t"2"\t3\n4\n7\t\t8\t9'],
    ["Remove the selected columns", 'A\tB\tC\n\t\t\n1\t"2"\t3\n4\n7\t8\t9'],
  ]) {
    await sheet.it.press(label);
    await sheet.holds(text);
  }
  await sheet.grid.getByRole("rowheader", { name: "4" }).click();
  await sheet.grid.getByRole("rowheader", { name: "5" }).click({ modifiers: ["Shift"] });
  await sheet.it.press("Remove the selected rows");
  await sheet.holds('A\tB\tC\n\t\t\n1\t"2"\t3');
  await sheet.drag([1, 1], [1, 2]);
  await sheet.it.press("Remove the selected columns");
  await sheet.holds("C\n\n3");
});

test("of 10,000 rows only those in view are drawn, under their header", async () => {
  const text = `Name,Cost\n${Array.from({ length: 10_000 }, (_, index) => `Item ${index},${index}\n`).join("")}`;
  const sheet = await open(text);
  await sheet.cell(2, 1).click();
  await sheet.it.page.mouse.wheel(0, 24 * 5000);
  await sheet.cell(5003, 2).dblclick();
  await sheet.type("x", "Enter");
  await sheet.holds(text.replace(",5001\n", ",5001x\n"));
  assert.ok((await sheet.rows()).length < 60);
  await sheet.cell(1, 2).click();
  assert.equal(await sheet.active(), "1 2");
  await sheet.type("Control+End");
  await sheet.cell(10_001, 2).click();
});

test("the text is one press away, and stands in for a grid that cannot be fetched", async () => {
  const sheet = await open("A,B\n1,2\n");
  await sheet.it.press("Show as text");
  await sheet.it.edit("items.csv", "A,B\n1,2", "A;B\n1,5;2");
  await sheet.it.press("Show as text");
  assert.deepEqual((await sheet.rows()).slice(0, 2), [["A", "B"], ["1,5", "2"]]);

  suite.site.rewrite = (path, body) => (path === "sheet.js" ? null : body);
  const it = await suite.open(link({ ...SMALL, "items.csv": "A,B\n" }));
  await it.page.getByRole("tab", { name: "items.csv" }).click();
  await it.says(".toast", /shown as text/);
  await it.editor("items.csv").click();
});

test("on a phone a tap selects a cell, and a second edits it", async () => {
  const it = await suite.open(link({ ...SMALL, "items.csv": "A,B\n1,2\n" }), await suite.profile({ viewport: PHONE, hasTouch: true, isMobile: true }));
  const sheet = await openSheet(it, "items.csv");
  await sheet.cell(2, 2).tap();
  assert.equal(await sheet.active(), "2 2");
  await sheet.cell(2, 2).tap();
  await sheet.type("5", "Enter");
  await sheet.holds("A,B\n1,25\n");
});
