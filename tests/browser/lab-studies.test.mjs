// The Lab's searches, weights, changes and untested numbers, and the marks that they leave in the editor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, cells, ledger, numbers, useLab } from "./lab.mjs";
import { eventually } from "./playground.mjs";
import { DESKTOP, PHONE } from "./site.mjs";

const { suite, openFiles, openRecipe } = useLab();
const RULES = `pool Health max 100
damage Health
ability Jab
  target 1 others
  deal 10 + roll(1, 6) to target
ability Rest
  heal 7 to holder
archetype Hero
  full Health
  grants Jab Rest
`;
const SETUP = "catalog a.ledger\nsetup\n  make h Hero\n  make foe Hero\n";
const PLAY = 'play "a jab"\n  rolls 0\n  act h Jab at foe\n  expect foe.Health = 89\n';
const trial = (title, jabs) => `trial "${title}" runs 50\n  repeat ${jabs}\n    act h Jab at foe\n  measure left = foe.Health\n`;
const texts = (it, selector) => () => it.page.locator(selector).allTextContents();

test("the lines that no test runs are dimmed, until one does", async () => {
  const it = await openFiles({ "a.ledger": RULES, "a.play": SETUP + PLAY });
  await eventually(texts(it, ".code-unrun"), ["heal 7 to holder"]);
  await it.edit("a.play", "  rolls 0\n", "  act h Rest\n  rolls 0\n");
  await eventually(texts(it, ".code-unrun"), []);
});

test("a search lists the moves that break it, and opens them as a play that can be undone", async () => {
  const text = `${SETUP}search "nobody is hurt much"\n  moves up to 5\n    act h Rest\n    act h Jab at foe\n  expect foe.Health > 83\n`;
  const it = await openFiles({ "a.ledger": RULES, "a.play": text });
  await it.says(".lab-status", /^Failing/);
  await eventually(texts(it, ".lab-moves li"), ["act h Jab at foe", "act h Jab at foe"]);
  await it.press("Open as a play");
  await it.says(".play-chooser option:checked", /found: nobody is hurt much/);
  await it.says(".line-current", /expect foe.Health > 83/);
  await it.status(/1 play, .*1 search, 2 failing/);

  await it.page.getByRole("tab", { name: "Lab" }).click();
  await it.says(".lab-status", /^Failing/);
  await it.press("Open as a play");
  await it.says(".line-current", /expect foe.Health > 83/);
  assert.equal((await it.text("a.play")).match(/^play "found/gm).length, 1);
  await it.press("Undo");
  await eventually(() => it.text("a.play"), text);
});

test("a recipe's search has the report of ledger search", async () => {
  const it = await openRecipe("infinite-combo");
  const { moves, tried } = JSON.parse(ledger("search", "infinite-combo", "--format", "json")).searches[0];
  await eventually(texts(it, ".lab-moves li"), moves);
  await it.says(".lab-status", new RegExp(`${tried} moves tried`));
});

test("a long search shows its progress, and is cancelled by its button", async () => {
  const moves = "  moves up to 10000\n    act h Jab at foe\n    act foe Rest\n    advance 1t\n";
  const it = await openFiles({ "a.ledger": RULES, "a.play": `${SETUP}search "s" tries 10000000\n${moves}  expect now >= 0s\n` });
  await it.says(".lab-progress", /^[1-9][\d,]* of 10,000,000 moves/);
  await it.press("Cancel");
  await it.says(".lab-status", /^Cancelled/);
  await it.edit("a.play", "tries 10000000", "tries 20");
  await it.says(".lab-verdict", /tries ran out/);
});

test("the weights are those of ledger sim --weigh-all, and shade their numbers", async () => {
  const it = await openRecipe("time-to-kill");
  await it.press("Weights");
  const [first, second] = JSON.parse(ledger("sim", "time-to-kill", "--weigh-all", "--format", "json")).trials[0].combinations;
  for (const [index, { measures }] of [first, second].entries()) {
    await it.page.locator("#lab-combination").selectOption({ index });
    const moving = measures[0].weights.filter(({ interval }) => interval?.some((end) => end !== 0));
    await eventually(() => numbers(it, ".lab-weights"), moving.flatMap(({ change, interval }) => [change, ...interval]));
  }
  const heaviest = second.measures[0].weights[0];
  await it.page.locator(".lab-weights tbody button").first().click();
  assert.ok((await texts(it, ".code-weight.heavy")()).includes(heaviest.before));
  await it.press("Results");
  await eventually(texts(it, ".code-weight"), []);
});

test("the numbers that no play would miss are boxed, until a play does", async () => {
  const it = await openFiles({ "a.ledger": RULES, "a.play": SETUP + PLAY });
  await it.press("Untested");
  await eventually(texts(it, ".code-untested"), ["6", "7"]);
  await it.says(".lab-list", /7 moved to 8 in heal 7 to holder \(never reached\)/);
  await it.edit("a.play", "= 89\n", "= 89\n  act foe Rest\n  expect foe.Health = 96\n");
  await eventually(texts(it, ".code-untested"), ["6"]);
  await it.edit("a.play", "= 96", "= 97");
  await it.says(".lab-troubles", /fails with nothing changed/);
});

test("a pin compares the trials of every file on paired seeds, and names the plays that now fail", async () => {
  const it = await openFiles({ "a.ledger": RULES, "a.play": SETUP + PLAY + trial("one", 1), "b.play": SETUP + trial("three", 3) });
  await it.says(".lab-status", /^Passing/);
  await it.press("Pin");
  await it.press("Changes");
  await it.says(".lab-results", /Now make an edit/);
  await it.edit("a.ledger", "deal 10", "deal 12");
  await it.says(".lab-status", /1 change to the rules, 1 test now failing, 2 of 2 measures clearly moved/);
  const rows = (await cells(it, ".lab-changes tbody tr")).map((row) => [row[0], ...row.slice(4)]);
  assert.deepEqual(rows, [["left three", "-6", "-6 to -6", "50"], ["left one", "-2", "-2 to -2", "50"]]);
  await it.says(".lab-troubles p", /^Now failing: a jab: /);
  await it.says(".lab-list p", /deal 12 \+ roll/);
  await it.press("Pin");
  await it.says(".lab-results", /^Press Pin/);
});

for (const [colorScheme, viewport] of [["light", DESKTOP], ["dark", PHONE]]) {
  test(`axe finds nothing in any view: ${colorScheme}, ${viewport.width} wide`, async () => {
    const search = 'search "s"\n  moves up to 2\n    act h Jab at foe\n  seek lowest foe.Health\n';
    const profile = await suite.profile({ colorScheme, viewport, reducedMotion: "reduce" });
    const it = await openFiles({ "a.ledger": RULES, "a.play": SETUP + PLAY + trial("t", 1) + search }, profile);
    for (const [view, drawn] of [["Weights", ".lab-weights"], ["Untested", ".lab-list"], ["Changes", ".empty"]]) {
      await it.press(view);
      await it.page.locator(`.lab-results ${drawn}`).waitFor();
      await assertAccessible(it);
    }
    await it.press("Results");
    await it.page.locator("#lab-trial").selectOption("s");
    await it.page.locator(".lab-moves").waitFor();
    await assertAccessible(it);
  });
}
