import assert from "node:assert/strict";
import { test } from "node:test";
import { RULES, eventually, link, play, useSite } from "./playground.mjs";

const suite = useSite();

// Wide characters come first, so that every offset after them differs between the engine and the editor.
const FILES = {
  "a.ledger": `# 🛡 盾\n${RULES}`,
  "a.play": play('cue "🔥" on h', "make 盾 Hero", "deal 10 to 盾", "expect 盾.Health = 90"),
};

async function open() {
  const it = await suite.open(link(FILES, { step: 4 }));
  await it.passes();
  return it;
}

test("completion offers what may come next, in broken text, and lets Enter end a whole word", async () => {
  const it = await open();
  await it.select("a.play", "= 90", 0);
  await it.page.keyboard.type("\nexpect 盾.He");
  await it.says(".cm-completionLabel", "Health");
  // CodeMirror ignores a key that comes within 75 ms of the list.
  await it.page.waitForTimeout(200);
  await it.page.keyboard.type("\n > 0\nsav");
  await it.says(".cm-completionLabel", "save");
  await it.page.keyboard.type("e\nrepeat 2\nsave");
  await eventually(() => it.text("a.play"), `${FILES["a.play"]}  expect 盾.Health > 0\n  save\n  repeat 2\n    save\n`);
});

test("a mechanic typed with no thought for indentation comes out right", async () => {
  const it = await open();
  await it.select("a.ledger", "full Health", 0);
  const rule = (head, action) => `  ${head} Damage of holder \n    ${action} \n`;
  const effect = `\nstat Fur \neffect Hide \n${rule("before", "scale 50%")}${rule("after", "heal 1 to holder")}`;
  await it.page.keyboard.type(`\nhas Hide \n${effect.replace(/^ +/gm, "")}`);
  for (const key of ["Backspace", "Backspace", "Tab"]) await it.page.keyboard.press(key);
  await it.page.keyboard.type("persists");
  assert.equal((await it.text("a.ledger")).replace(/ +$/gm, ""), `${FILES["a.ledger"]}  has Hide\n${effect}  persists\n`.replace(/ +$/gm, ""));
  await it.says(".remark.failure", /got 96/);
});

test("rows and bracketed lines indent as they are typed", async () => {
  const it = await open();
  await it.select("a.ledger", "full Health", 0);
  const typed = "\n\nconst Ranks = [ \n  1, 2 \n] \ntable Words(Said: text) \n  action stations \n\nstat Fur ";
  await it.page.keyboard.type(typed.replace(/^ +/gm, ""));
  assert.ok((await it.text("a.ledger")).replace(/ +$/gm, "").includes(typed.replace(/ +$/gm, "")));
});

test("hover gives a keyword's help, and a value at the playhead", async () => {
  const it = await open();
  await it.editor("a.play").locator(".code-keyword", { hasText: "deal" }).hover();
  await it.says(".hover", /deal .* to /);
  await it.editor("a.play").locator(".code-field", { hasText: "Health" }).hover();
  await it.says(".hover dl", "盾90 / 100");

  await it.page.mouse.move(0, 0);
  await it.page.locator(".cm-line", { hasText: "make 盾" }).click();
  await it.says(".line-current", /make 盾/);
  await it.select("a.play", "盾.Hea", 0);
  await it.page.keyboard.press("F1");
  await it.says(".toast", /盾: 100 \/ 100/);
});

test("definition and uses lead from file to file", async () => {
  const it = await open();
  await it.select("a.play", "盾.Hea", 0);
  await it.page.keyboard.press("F12");
  await eventually(() => it.selection("a.ledger"), { line: "pool Health max MaxHealth", text: "Health" });
  await it.editor("a.ledger").press("Shift+F12");
  await eventually(() => it.selection("a.ledger"), { line: "damage Health", text: "Health" });
  await it.says(".toast", "2 of 4, in a.ledger");
});

test("rename changes the ledger and the play, and refuses a name that is taken", async () => {
  const it = await open();
  await it.select("a.play", "盾.Hea", 0);
  await it.page.keyboard.press("F2");
  const name = it.page.getByRole("textbox", { name: "New name for Health" });
  await name.fill("MaxHealth");
  await name.press("Enter");
  await it.says(".dialog [role=alert]", /MaxHealth/);
  await name.fill("Life");
  await name.press("Enter");
  for (const [path, text] of Object.entries(FILES)) await eventually(() => it.text(path), text.replace(/\bHealth/g, "Life"));
  await it.passes();
});

test("Format's key works on a Mac, where it would type a letter", async () => {
  const profile = await suite.profile();
  await profile.addInitScript(() => Object.defineProperty(navigator, "platform", { value: "MacIntel" }));
  const it = await suite.open(link({ ...FILES, "a.play": FILES["a.play"].replace("deal ", "deal   ") }), profile);
  await it.passes();
  await it.select("a.play", "deal", 0);
  const session = await profile.newCDPSession(it.page);
  const altAndShift = 1 | 8;
  await session.send("Input.dispatchKeyEvent", { type: "keyDown", modifiers: altAndShift, code: "KeyF", key: "Ï", text: "Ï", windowsVirtualKeyCode: 70 });
  await eventually(() => it.text("a.play"), FILES["a.play"]);
});

test("a fix and a format each work from the keyboard, as one undo", async () => {
  const it = await open();
  await it.edit("a.play", "deal 10 to 盾", "deal   10 to  盾\n\n\n\n  advance 3");
  await it.status("1 error");
  await it.page.keyboard.press("ControlOrMeta+.");
  await it.passes();
  const untidy = await it.text("a.play");
  await it.page.keyboard.press("Shift+Alt+KeyF");
  await eventually(() => it.text("a.play"), FILES["a.play"].replace("to 盾", "to 盾\n\n  advance 3s"));
  await it.page.keyboard.press("ControlOrMeta+z");
  assert.equal(await it.text("a.play"), untidy);
});
