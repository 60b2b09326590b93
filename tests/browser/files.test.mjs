// Adding, renaming, removing and choosing among files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { SMALL, eventually, largeProject, link, useSite } from "./playground.mjs";
import { PHONE } from "./site.mjs";

const suite = useSite();
const FOUR = { ...SMALL, "b.ledger": "# b\n", "c.ledger": "# c\n", "d.ledger": "# d\n" };
const nameField = (it, path) => it.page.getByRole("textbox", { name: `Rename ${path}` });

async function openFiles(files) {
  const it = await suite.open(link(files));
  await it.passes();
  await it.press("Files");
  return it;
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

test("files are added, renamed with the lines that name them, removed and brought back", async () => {
  const it = await suite.open(link(SMALL));
  await it.press("Files");
  const name = it.page.getByRole("textbox", { name: "Name of a new file" });
  for (const [bad, reason] of [["A.ledger", /already/], ["notes.txt", /does not end in/], ["../b.ledger", /cannot be/]]) {
    await name.fill(bad);
    await name.press("Enter");
    await it.says(".dialog [role=alert]", reason);
  }
  await name.fill("common.ledger");
  await name.press("Enter");
  await it.editor("common.ledger").fill("const Full = 100\n");
  await it.page.getByRole("tab", { name: "a.ledger" }).click();
  await it.edit("a.ledger", "MaxHealth 100", "MaxHealth Full");
  await it.status("1 error");
  await it.edit("a.ledger", "stat", 'include "common.ledger"\nstat');
  await it.passes();

  await it.press("Files");
  for (const [from, to] of [["common.ledger", "shared/base.ledger"], ["a.ledger", "my rules/a.ledger"]]) {
    await it.page.getByRole("textbox", { name: `Rename ${from}` }).fill(to);
    await it.page.keyboard.press("Enter");
  }
  await eventually(() => it.text("my rules/a.ledger"), /^include "..\/shared\/base.ledger"/);
  await eventually(() => it.text("a.play"), /^catalog "my rules\/a.ledger"/);
  await it.press("Remove shared/base.ledger");
  await it.status(/error/);
  await it.press("Undo");
  await it.passes();
});

test("the trash button removes its own file, though a rename lands as it is pressed", async () => {
  const it = await openFiles(FOUR);
  const trash = await centreOf(it.page.getByRole("button", { name: "Remove c.ledger" }));
  await nameField(it, "b.ledger").fill("z.ledger");
  await it.page.mouse.click(...trash, { delay: 50 });
  await eventually(() => it.paths(), ["a.ledger", "a.play", "d.ledger", "z.ledger"]);
});

test("a double click on the trash button removes one file, which its row can restore", async () => {
  const files = largeProject();
  const it = await openFiles(files);
  const trash = it.page.getByRole("button", { name: "Remove units/undead/unit-8.ledger" });
  await trash.scrollIntoViewIfNeeded();
  await it.page.mouse.dblclick(...(await centreOf(trash)), { delay: 50 });
  await eventually(() => it.paths(), Object.keys(files).filter((path) => path !== "units/undead/unit-8.ledger").sort());
  await it.press("Remove a.play");
  await it.press("Restore units/undead/unit-8.ledger");
  await eventually(() => it.paths(), Object.keys(files).filter((path) => path !== "a.play").sort());
});

test("Escape cancels a rename, and only then closes the dialog", async () => {
  const it = await openFiles(FOUR);
  await nameField(it, "b.ledger").fill("z.ledger");
  await it.page.keyboard.press("Escape");
  assert.equal(await nameField(it, "b.ledger").inputValue(), "b.ledger");
  await it.page.keyboard.press("Escape");
  await it.page.locator("dialog").waitFor({ state: "hidden" });
  assert.deepEqual(await it.paths(), Object.keys(FOUR).sort());
});

test("removals and a file's rename are one undo each, after the dialog has closed", async () => {
  const it = await openFiles(FOUR);
  await it.press("Remove b.ledger");
  await it.press("Remove c.ledger");
  await nameField(it, "a.ledger").fill("rules/main.ledger");
  await it.page.keyboard.press("Enter");
  await it.page.keyboard.press("Escape");
  await it.says(".workspace .undo-offer p", "Renamed a.ledger to rules/main.ledger.");
  await it.press("Undo");
  await eventually(() => it.paths(), ["a.ledger", "a.play", "d.ledger"]);
  assert.equal(await it.text("a.play"), SMALL["a.play"]);

  await it.page.keyboard.press("ControlOrMeta+z");
  await eventually(() => it.paths(), ["a.ledger", "a.play", "c.ledger", "d.ledger"]);
  // An editor's own later edits are undone first.
  await it.select("a.play", "= 90", 0);
  await it.page.keyboard.insertText("1");
  await it.page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual([await it.text("a.play"), (await it.paths()).length], [SMALL["a.play"], 4]);
  await it.page.keyboard.press("ControlOrMeta+z");
  await eventually(async () => (await it.drafts())[0].files, FOUR);
});

test("F2 selects the old name, and the rename is undone and redone in every file at once", async () => {
  const it = await suite.open(link(SMALL));
  await it.passes();
  const texts = async () => ({ "a.ledger": await it.text("a.ledger"), "a.play": await it.text("a.play") });
  await it.edit("a.play", "one", "mine");
  const before = await texts();
  const after = Object.fromEntries(Object.entries(before).map(([path, text]) => [path, text.replace(/\bHealth/g, "Life")]));
  for (const key of ["Escape", "Enter"]) {
    assert.deepEqual(await texts(), before);
    await it.select("a.play", "h.Hea", 0);
    await it.page.keyboard.press("F2");
    await it.page.locator("dialog input:focus").waitFor();
    await it.page.keyboard.type("Life");
    await it.page.keyboard.press(key);
    await it.page.locator("dialog").waitFor({ state: "hidden" });
  }
  await eventually(texts, after);
  for (const [path, key, expected] of [["a.play", "z", before], ["a.ledger", "Shift+Z", after], ["a.ledger", "z", before]]) {
    await it.editor(path).press(`ControlOrMeta+${key}`);
    await eventually(texts, expected);
  }
  await it.editor("a.play").press("ControlOrMeta+z");
  await eventually(texts, SMALL);
});

function assertInside(it, item, list) {
  return eventually(async () => {
    const [inner, outer] = await Promise.all([item, list].map((selector) => it.page.locator(selector).boundingBox()));
    const within = (start, size) => inner[start] >= outer[start] - 1 && inner[start] + inner[size] <= outer[start] + outer[size] + 1;
    return within("x", "width") && within("y", "height");
  }, true);
}

test("many files get a tree, which folds, takes keys, shows errors and keeps the open file in view", async () => {
  const files = largeProject();
  const it = await suite.open(link({ ...files, "a.ledger": files["a.ledger"].replace("100", "100 + 0 * Power29") }));
  await it.passes();
  const [tree, open] = [".pane-rules [role=tree]", ".pane-rules [role=treeitem][aria-selected=true]"];
  await it.page.locator(tree).getByRole("treeitem", { name: "beasts" }).click();
  await it.page.keyboard.press("ArrowDown");
  await it.page.keyboard.press("ArrowLeft");
  await it.says(`${tree} .truncate`, "a.ledger\nunits\nbeasts\nundead");

  await it.select("a.ledger", "Power2", 0);
  await it.page.keyboard.press("F12");
  await it.says(".pane-rules [role=tab] .truncate", "units/undead/bosses/unit-9.ledger");
  await assertInside(it, open, tree);
  await it.edit("units/undead/bosses/unit-9.ledger", "= 9", "= Nine");
  await it.says(`${open} .chip`, /^1/);
  assert.deepEqual((await new AxeBuilder({ page: it.page }).analyze()).violations, []);

  await it.press("Tree of rules files");
  await assertInside(it, ".pane-rules [role=tab][aria-selected=true]", ".pane-rules [role=tablist]");
  await it.page.locator(".pane-rules [role=tablist]").hover();
  await it.page.mouse.wheel(0, -10_000);
  await assertInside(it, ".pane-rules [role=tab]:first-child", ".pane-rules [role=tablist]");
});

test("on a phone the tree covers the editor only until a file is chosen", async () => {
  const it = await suite.open(link(largeProject()), await suite.profile({ viewport: PHONE, isMobile: true, hasTouch: true }));
  await it.page.getByRole("button", { name: "Tree of rules files" }).tap();
  await it.page.locator('[role=treeitem][title="units/undead/unit-3.ledger"]').tap();
  await it.editor("units/undead/unit-3.ledger").waitFor();
  await assertInside(it, ".pane-rules [role=tab][aria-selected=true]", ".pane-rules [role=tablist]");
});
