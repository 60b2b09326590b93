// The run follows the text as it is dragged and typed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SMALL, eventually, link, play, source, useSite } from "./playground.mjs";
import { readout } from "./views.mjs";

const suite = useSite();
const PIXELS_PER_STEP = 6;
const health = readout("h", "Health");

async function open() {
  const it = await suite.open(link(SMALL, { step: 3 }));
  await it.says(health, /90\/ 100/);
  return it;
}

/** Presses on a number, and gives a function that moves the pointer so many steps from there. */
async function grab(it, path, number) {
  const { x, y, width, height } = await it.editor(path).locator(".code-number", { hasText: number }).first().boundingBox();
  await it.page.mouse.move(x + width / 2, y + height / 2);
  await it.page.mouse.down();
  return (steps) => it.page.mouse.move(x + width / 2 + (steps + Math.sign(steps) / 2) * PIXELS_PER_STEP, y + height / 2, { steps: 7 });
}

test("the run follows a number while it is dragged, in either editor, and the drag is one undo", async () => {
  const it = await open();
  for (const [path, number, first, second] of [["a.ledger", "100", /110\/ 120/, /85\/ 95/], ["a.play", "10", /70\/ 100/, /95\/ 100/]]) {
    const moveBy = await grab(it, path, number);
    await moveBy(20);
    await it.says(health, first);
    await moveBy(-5);
    await it.says(health, second);
    await it.page.mouse.up();
    await it.says(".line-current", /expect/);
    await it.page.keyboard.press("ControlOrMeta+z");
    assert.equal(await it.text(path), SMALL[path]);
    await it.passes();
  }
});

test("a drag that never pauses is still run, and Escape puts the number back", async () => {
  const it = await open();
  // This keeps the timer that waits for a pause in the typing from ever firing.
  await it.page.evaluate(() => {
    const { setTimeout } = globalThis;
    globalThis.setTimeout = (work, ms) => setTimeout(work, ms === 150 ? 1e9 : ms);
  });
  await (await grab(it, "a.ledger", "100"))(30);
  await it.says(health, /120\/ 130/);
  await it.page.keyboard.press("Escape");
  await it.page.mouse.up();
  await it.says(health, /90\/ 100/);
  assert.equal(await it.text("a.ledger"), SMALL["a.ledger"]);
});

test("a click on a number is still a click, and Alt with an arrow steps it", async () => {
  const it = await open();
  const number = it.editor("a.play").locator(".code-number").first();
  await number.click();
  await it.says(".line-current", /deal 10/);
  for (const key of ["Alt+ArrowUp", "Shift+Alt+ArrowUp", "Alt+ArrowUp", "Alt+ArrowDown"]) await it.page.keyboard.press(key);
  await it.says(health, /79\/ 100/);
  await number.dblclick();
  assert.deepEqual(await it.selection("a.play"), { line: "deal 21 to h", text: "21" });
});

async function retype(it, path, text) {
  await it.editor(path).press("ControlOrMeta+a");
  await it.page.keyboard.press("Delete");
  await it.page.keyboard.type(text);
}

test("the tutorial typed as printed comes out as printed, and the playhead follows the line being typed", async () => {
  const blocks = (kind) => Array.from(source("docs/tutorial.md").matchAll(new RegExp(`^\`\`\`${kind}.*\n([^\`]*)`, "gm")), ([, text]) => text);
  const [rules, plays] = [blocks("ledger"), blocks("play")];
  const it = await suite.open(link({ "dodge.ledger": "", "dodge.play": "" }, { playFile: "dodge.play" }));
  await retype(it, "dodge.ledger", rules[0]);
  await retype(it, "dodge.play", plays[0]);
  await it.status(/^1 play, 3 steps, all passing/);
  await it.says(".line-current", /expect hero.Health = 70/);
  await it.says(readout("hero", "Health"), /70\/ 100/);
  await it.page.keyboard.type('\nplay "another"\n  make ogre Player\n  deal 5 to ogre');
  await it.says(readout("ogre", "Health"), /95\/ 100/);

  const rest = `${rules.slice(1).join("\n")}\ntags Fire\n\neffect Hot\n  tags Fire`;
  await retype(it, "dodge.ledger", rest);
  assert.equal(await it.text("dodge.ledger"), rest);
});

test("typing in a loop keeps the playhead on its turn", async () => {
  const it = await suite.open(link({ ...SMALL, "a.play": play("repeat 3", "  deal 1 to h") }, { step: 3 }));
  await it.says(health, /98\/ 100/);
  await it.select("a.play", "deal 1", 0);
  await it.page.keyboard.type("0");
  await eventually(() => it.page.locator(health).textContent(), /80\/ 100/);
});
