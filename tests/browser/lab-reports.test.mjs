import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, cells, numbers, simulate, useLab } from "./lab.mjs";
import { eventually, RULES, source } from "./playground.mjs";
import { DESKTOP, PHONE } from "./site.mjs";

const { suite, openFiles, openRecipe, openTrial } = useLab();

/** Gives the middle of an element, in pixels. */
async function centre(locator) {
  const { x, y, width, height } = await locator.evaluate((element) => element.getBoundingClientRect().toJSON());
  return { x: x + width / 2, y: y + height / 2 };
}

test("a solve shows the steps and the crossing of ledger sim", async () => {
  const it = await openRecipe("even-fight");
  const { taken, steps, plausible, crossing } = simulate("even-fight")[0].solve;
  await it.says(".lab-solve figcaption strong", "OgreHealth for mean(won) = 50%");
  await it.says(".lab-answer strong", taken.text);
  await it.says(".lab-solve p.muted", new RegExp(`From ${plausible[0]} to ${plausible[1]}, the 95% interval holds 50%`));
  await it.page.getByText(`${steps.length} steps tried`).press("Enter");
  await it.page.locator("#lab-measure-1").click();
  assert.ok(await it.page.locator(".lab-solve table").isVisible());
  assert.deepEqual(await numbers(it, ".lab-solve table"), steps.flatMap((step) => [step.statistic, ...step.interval]));

  const dot = (step) => centre(it.page.locator(".lab-crossing circle", { hasText: `= ${step.text}:` }));
  const [first, last, mark] = [await dot(steps[0]), await dot(steps.at(-1)), await centre(it.page.locator("line.goal").first())];
  const drawn = steps[0].value + ((mark.x - first.x) / (last.x - first.x)) * (steps.at(-1).value - steps[0].value);
  assert.ok(Math.abs(drawn - crossing) < 1, `drawn at ${drawn}, not ${crossing}`);
});

test("a solved constant is written into the rules by one click, and taken out by one undo", async () => {
  const it = await openRecipe("even-fight");
  const { text } = simulate("even-fight")[0].solve.taken;
  const rules = source("content/cookbook/mechanics/even-fight.ledger");
  await it.press(`Write ${text} there`);
  await eventually(() => it.text("even-fight.ledger"), rules.replace("OgreHealth = 120", `OgreHealth = ${text}`));
  await it.says(".undo-offer p", `Set OgreHealth to ${text}.`);
  await it.says(".lab-answer button", `even-fight.ledger:11 has ${text}`);
  await it.page.keyboard.press("Control+z");
  await eventually(() => it.text("even-fight.ledger"), rules);
});

test("each combination is solved, and its cell is written into a sheet", async () => {
  const it = await openFiles({
    "a.ledger": 'table Arms(Name: key, Harm) from "arms.csv"\n',
    "arms.csv": "Name;Harm\nAxe;7\n",
    "a.play": `catalog a.ledger
trial "t" runs 1
  vary aim over 3, 5, 99
  solve Arms.Axe.Harm from 0 to 8 by 0.5 for mean(twice) = aim
  measure twice = 2 * Arms.Axe.Harm
`,
  });
  const rows = [["3 passes", "1.5"], ["5 passes", "2.5"], ["99 fails", "–"]];
  await eventually(async () => (await cells(it, ".lab-table tbody tr")).map((row) => row.slice(0, 2)), rows);
  await it.page.locator("#lab-row-2").click();
  await it.says(".lab-troubles p", /^aim = 99: the ends of the grid do not enclose 99/);
  await it.says(".lab-crossing circle", "Arms.Axe.Harm = 0: 0\nArms.Axe.Harm = 8: 16");
  await it.says(".lab-answer", "");
  await it.page.keyboard.press("ArrowUp");
  await it.page.getByRole("button", { name: "Write 2.5 there" }).press("Enter");
  await eventually(() => it.text("arms.csv"), "Name;Harm\nAxe;2,5\n");
  await it.press("Undo");
  await eventually(() => it.text("arms.csv"), "Name;Harm\nAxe;7\n");
});

test("weights are ranked as bars, with the intervals of ledger sim", async () => {
  const it = await openRecipe("stat-weights");
  const { weights } = simulate("stat-weights")[0].measures[0];
  await it.says(".lab-weights tbody th", weights.map(({ name, base, step }) => `${name} from ${base} by ${step}`).join("\n"));
  assert.deepEqual(await numbers(it, ".lab-weights"), weights.flatMap(({ change, interval }) => [change, ...interval]));
  const widths = await it.page.locator(".lab-difference rect").evaluateAll((all) => all.map((bar) => bar.getBBox().width));
  for (const [index, { change }] of weights.entries()) {
    assert.ok(Math.abs(widths[index] / widths[0] - change / weights[0].change) < 0.01);
  }
});

test("a weight that luck could explain is marked, and one that lowers the measure points left", async () => {
  const it = await openTrial('"t" runs 40', "weigh cost = 5 by 2", "weigh extra = 0 by 1", "repeat extra",
    "  let skipped = roll(1, 6)", "measure m = roll(1, 6) - cost");
  await it.says(".lab-weights td .lab-key", /^-2\n[-+.\d]+unclear$/);
  const [bar, zero] = ["rect", ".zero"].map((part) => centre(it.page.locator(`.lab-difference ${part}`).first()));
  assert.ok((await bar).x < (await zero).x);
});

test("a series is a band over time, with the figures of ledger sim", async () => {
  const it = await openRecipe("even-fight");
  const { series } = simulate("even-fight")[0].measures[0];
  assert.equal(await it.page.locator(".lab-band .time").count(), series.length);
  await it.page.locator(".lab-band .time rect").nth(5).hover();
  await it.says(".lab-band .time:hover title", new RegExp(`^5s: \\S+ \\(${series[5].band.join(" to ")}\\)$`));
  await it.page.getByText("Figures").click();
  const listed = await numbers(it, ".lab-series tbody");
  const times = new Set(await numbers(it, ".lab-series tbody th"));
  assert.ok(times.size > 10 && times.has(series.at(-1).seconds));
  const points = series.filter(({ seconds }) => times.has(seconds));
  assert.deepEqual(listed, points.flatMap(({ seconds, mean, interval, band }) => [seconds, mean, ...interval, ...band]));
});

test("two names make a heat map, whose cells choose a combination", async () => {
  const it = await openTrial('"t" runs 1', "vary a over 1, 2", "vary only over 0", "vary b over 10, 20, 30",
    "vary c over 0, 100", "measure m = a + b + c");
  await eventually(() => cells(it, ".lab-heat tr"), [["", "10", "20", "30"], ["1", "11", "21", "31"], ["2", "12", "22", "32"]]);
  const heats = await it.page.locator(".lab-heat tbody td").evaluateAll((all) => all.map((cell) => getComputedStyle(cell).backgroundColor));
  assert.equal(new Set(heats).size, 6);
  await it.page.locator(".lab-heat td", { hasText: "22" }).click();
  await it.says(".lab-table tr:has(:checked) th", "2, 0, 20, 0");
  await it.page.locator(".lab-table input:checked").press("ArrowDown");
  await it.says(".lab-heat .chosen", "122");
  await it.says(".lab-map figcaption .muted", "a down, b across; c = 100");
});

test("one run has no interval", async () => {
  const it = await openTrial('"t" runs 1', "vary a over 1, 2", "measure won = a = 1");
  await eventually(() => cells(it, ".lab-table tr"), [["a", "Mean"], ["1", "100%"], ["2", "0%"]]);
  await it.says(".lab-headline", "100%");
  assert.equal(await it.page.locator(".lab-curve .whisker").first().evaluate((line) => line.getBBox().height), 0);
});

test("runs that were cut off, runs that recorded nothing and rules that do not compile are all told", async () => {
  const it = await openFiles({
    "a.ledger": `${RULES}const Parts = 1\nconst Blow = 100 / Parts\n`,
    "a.play": `catalog a.ledger
trial "t" runs 40
  vary Parts over 1, 2, 0
  make h Hero
  deal Blow * roll(1, 2) to h
  advance 1s until h is dead
  if h is dead
    measure harm = taken(h)
`,
  });
  await it.says(".lab-troubles p", /^Parts = 0: the rules do not compile with this value/);
  const [head, whole, part, none] = (await cells(it, ".lab-table tr")).map((row) => row.slice(-2));
  assert.deepEqual([head, whole, none], [["Recorded", "Cut off"], ["40", "0"], ["0", "0"]]);
  const [recorded, cutOff] = part.map(Number);
  assert.ok(recorded > 0 && cutOff > 0 && recorded + cutOff === 40);
  await it.says(".lab-unmet p", `Parts = 2: ${cutOff} of 40 runs reached the end of advance 1s until h is dead with its condition still false`);
  await it.page.locator("#lab-row-1").click();
  await it.says(".lab-headline", new RegExp(`recorded in ${recorded} of 40 runs$`));
  await it.page.keyboard.press("ArrowDown");
  await it.says(".lab-detail figure:not([hidden])", "No run was made Parts = 0");
  await it.page.locator(".lab-unmet button").click();
  await eventually(async () => (await it.selection("a.play")).line, "advance 1s until h is dead");
});

test("damage is listed by side, and then by unit and ability", async () => {
  const it = await openFiles({
    "a.ledger": `${RULES}  grants Jab Ignite
link team
allegiance team
ability Jab
  target 1 others
  deal 6 to target
ability Ignite
  target 1 others
  apply Burning to target
effect Burning
  lasts 1s
  every 1s
    deal 2 to holder from source
`,
    "a.play": `catalog a.ledger
trial "t" runs 2
  make blue Hero
  make red Hero
  make ann Hero with team = blue
  make bob Hero with team = red
  act ann Jab at bob
  act ann Ignite at bob
  act bob Jab at ann
  advance 1s
`,
  });
  await it.says(".lab-side, .lab-bars li", "blue8\nann: Jab675%\nann: Ignite (Burning)225%\nred6\nbob: Jab6100%");
});

for (const name of ["solving", "weighing", "series", "varying"]) {
  test(`every trial of the contract's ${name}.play is drawn, and passes`, async () => {
    const text = source(`tests/contract/${name}.play`);
    const it = await openFiles({ "balancing.ledger": source("tests/contract/balancing.ledger"), "a.play": text });
    for (const [, title] of text.matchAll(/^trial "(.*)"/gm)) {
      await it.says("#lab-trial option:checked", title);
      await it.says(".lab-status", /^Passing/);
      assert.doesNotMatch(await it.page.locator(".lab-results").innerHTML(), /NaN|2147483647/);
      await it.page.locator("#lab-trial").press("ArrowDown");
    }
  });
}

for (const [colorScheme, viewport] of [["light", DESKTOP], ["dark", DESKTOP], ["light", PHONE]]) {
  test(`axe finds nothing in a solve, a series or weights: ${colorScheme}, ${viewport.width} wide`, async () => {
    for (const recipe of ["even-fight", "stat-weights"]) {
      const it = await openRecipe(recipe, await suite.profile({ colorScheme, viewport, reducedMotion: "reduce" }));
      for (const summary of await it.page.locator(".lab summary").all()) await summary.click();
      await assertAccessible(it);
    }
  });
}
