import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, numbers, showLab, simulate, useLab } from "./lab.mjs";
import { eventually, link, play, RULES, SMALL } from "./playground.mjs";
import { DESKTOP, PHONE } from "./site.mjs";

const { suite, openRecipe, openTrial } = useLab();

for (const recipe of ["time-to-kill", "armour-duel", "crit-tradeoff"]) {
  test(`every number of ${recipe} is that of ledger sim`, async () => {
    const it = await openRecipe(recipe);
    const combinations = simulate(recipe);
    assert.equal(await it.page.locator(".lab-table tbody tr").count(), combinations.length);
    for (const [row, { measures, damage }] of combinations.entries()) {
      await it.page.locator(`#lab-row-${row}`).click();
      assert.deepEqual(await numbers(it, ".lab-bars"), damage.map((share) => share.mean));
      for (const [index, measure] of measures.entries()) {
        if (measures.length > 1) await it.page.locator(`#lab-measure-${index}`).click();
        const { mean, interval, percentiles, histogram, lowest, highest } = measure;
        assert.deepEqual(await numbers(it, ".lab-headline"), [mean, ...interval]);
        const isShare = measure.unit === "share";
        const inTable = isShare ? [] : [percentiles[5], percentiles[50], percentiles[95]];
        assert.deepEqual(await numbers(it, "tr:has(:checked)"), [mean, ...interval, ...inTable]);
        const runs = await it.page.locator(".lab-runs > button").evaluateAll((all) => all.map(({ title }) => title));
        const samples = [measure.lowest_run, measure.median_run, measure.highest_run];
        assert.deepEqual(runs, samples.map((run) => `Open run ${run} in the timeline`));
        if (isShare) continue;
        assert.deepEqual(await numbers(it, ".lab-percentiles"), Object.values(percentiles));
        assert.deepEqual(await numbers(it, ".lab-runs"), [lowest, percentiles[50], highest]);
        const bars = await it.page.locator(".lab-histogram rect").allTextContents();
        const filled = histogram.filter(({ count }) => count > 0).map(({ from, below, count }) => [from, below, count]);
        assert.deepEqual(bars.map((bar) => bar.match(/[\d.]+/g).map(Number)), filled);
      }
    }
  });
}

test("the highest run, and any other, opens in the timeline", async () => {
  const it = await openRecipe("crit-tradeoff");
  const { highest, highest_run: run } = simulate("crit-tradeoff")[1].measures[0];
  await it.page.locator("#lab-row-0").press("ArrowDown");
  await eventually(() => it.page.evaluate(() => document.activeElement.id), "lab-row-1");
  await it.page.getByRole("button", { name: /^Highest run/ }).press("Enter");
  await it.says(".lab-sample", `run ${run}, odds = 10%, multiplier = 200%`);
  await it.says(".pane-units", new RegExp(`dummy.*Health\\D*${500 - highest}\\b`, "s"));
  assert.equal(await it.page.evaluate(() => document.activeElement.role), "slider");

  await it.page.locator(".lab-sample").click();
  await it.page.getByLabel("Or any run").fill("199");
  await it.page.keyboard.press("Enter");
  await it.says(".lab-sample", "run 199, odds = 10%, multiplier = 200%");
});

test("a pin shows what an edit did, and a broken expectation shows everywhere", async () => {
  const it = await openTrial('"t" runs 20', "vary blow over 10, 20", "make h Hero", "deal blow to h",
    "measure left = h.Health", "overall", "  expect mean(left) >= 80");
  await it.says(".lab-status", /^Passing/);
  await it.press("Pin");
  await it.edit("a.ledger", "MaxHealth 100", "MaxHealth 95");
  await it.says(".lab-table td .chip", "−5\n−5");
  await it.says(".lab-troubles p", /^blow = 20: .*75/);
  await it.status("1 trial, 1 failing");
  await it.says(".line-failed", /expect mean\(left\)/);
});

test("the run that failed opens at its failure, from the Lab and from the status", async () => {
  const it = await openTrial('"t" runs 200', "make h Hero", "deal random(0, 100) to h", "expect h.Health > 5", "advance 1s");
  await it.status("1 trial, 1 failing");
  const open = it.page.getByRole("button", { name: /^Open run \d+$/ });
  const run = (await open.textContent()).replace("Open ", "");
  assert.notEqual(run, "run 0");
  await open.click();
  await it.says(".lab-sample", run);
  await it.says(".line-current", /expect h.Health > 5/);

  await it.page.locator(".lab-sample").click();
  await it.page.getByLabel("Or any run").fill("0");
  await it.page.keyboard.press("Enter");
  await it.says(".lab-sample", "run 0");
  await it.page.locator(".status").click();
  await it.says(".lab-sample", run);
});

test("a long trial runs on several workers, and is cancelled by its button or by an edit", async () => {
  const it = await openTrial('"t" runs 5000000', "make h Hero", "repeat 300", "  deal 0.1 to h", "measure left = h.Health");
  await it.says(".lab-progress", /^[1-9][\d,]* of 5,000,000 runs/);
  assert.ok(it.page.workers().length >= 3);
  await it.press("Cancel");
  await it.says(".lab-status", /^Cancelled/);
  await eventually(() => it.page.workers().length, 1);
  await it.page.keyboard.press("Enter");
  await it.says(".lab-progress", /^[1-9][\d,]* of 5,000,000 runs/);
  await it.edit("a.play", "5000000", "7");
  await it.says(".lab-status", "Passing 7 runs");
  assert.deepEqual(await numbers(it, ".lab-headline"), [70, 70, 70]);
});

test("a trial too long for every edit gets its marks and status from the Lab", async () => {
  const it = await openTrial('"t" runs 4100000', "measure one = 1", "overall", "  expect mean(one) = 2");
  await it.status("1 trial, 1 failing");
  await it.says(".line-failed", /expect mean\(one\)/);
  await it.page.reload();
  await it.status(/1 not run/);
});

test("a trial too large, or a run that never ends, is refused and the page goes on", async () => {
  const it = await openTrial('"t" runs 1000000000', "repeat 1", "  let n = 1", "measure time = now");
  await it.says(".lab-troubles", /too large to run: .* come to 1000000000, over the limit of 10000000/);
  await it.status("1 trial, 1 failing");
  await it.edit("a.play", "runs 1000000000\n  repeat 1", "runs 1000\n  repeat 1000000000");
  await it.says(".lab-troubles p", /^Run 0 ended the trial: .*more than 2000000 steps/);
  await it.edit("a.play", "repeat 1000000000", "repeat 2");
  await it.says(".lab-status", "Passing 1,000 runs");
});

test("workers that cannot load are reported, and can be tried again", async () => {
  const it = await suite.open(link(SMALL));
  await it.passes();
  suite.site.rewrite = (path, body) => (path.startsWith("worker") ? null : body);
  await showLab(it);
  await it.press("Make this play a trial");
  await it.says(".lab-status", /workers stopped answering/);
  suite.site.rewrite = (_path, body) => body;
  await it.press("Run");
  await it.says(".lab-status", "Passing 200 runs");
  await it.says(".lab-detail figcaption strong", "h_health\nDamage by source");
  await it.status("1 play, 3 steps, 1 trial, all passing");
});

const trial = (title, value) => `trial "${title}" runs 3\n  measure m = ${value}\n`;

test("a pin stays with its trial when trials are reordered, cut and pasted, or retitled", async () => {
  const [first, second] = [trial("first", 10), trial("second", 500)];
  const it = await showLab(await suite.open(link({ "a.ledger": RULES, "a.play": `catalog a.ledger\n${first}${second}` })));
  const shows = async (title, headline) => {
    await it.says(".lab-status", /^Passing/);
    await it.says("#lab-trial option:checked", title);
    await it.says(".lab-headline", headline);
  };
  await shows("first", /^10mean/);
  await it.press("Pin");
  await it.edit("a.play", first + second, second + trial("first", 11));
  await shows("first", /^11\+1mean/);
  await it.page.locator("#lab-trial").press("ArrowUp");
  await shows("second", /^500samemean/);

  await it.edit("a.play", trial("first", 11), "");
  await it.says(".lab-bar h2", "second");
  await it.edit("a.play", second, trial("first", 12) + second);
  await shows("second", /^500samemean/);
  await it.page.locator("#lab-trial").press("ArrowUp");
  await shows("first", /^12\+2mean/);
  await it.edit("a.play", trial("first", 12), trial("opening", 13));
  await shows("opening", /^13\+3mean/);
});

for (const viewport of [DESKTOP, PHONE]) {
  test(`every digit of an axis is in view, ${viewport.width} wide`, async () => {
    const text = `catalog a.ledger
trial "t" runs 50
  vary scale over 1000000, 1000000000000
  measure m = scale * (1 + roll(1, 3))
  measure debt = -scale
`;
    const it = await showLab(await suite.open(link({ "a.ledger": RULES, "a.play": text }), await suite.profile({ viewport })));
    const cutOff = () =>
      it.page.locator(".lab-plot text").evaluateAll((labels) => {
        const isCut = (label) => {
          const [own, room] = [label, label.closest("figure")].map((element) => element.getBoundingClientRect());
          return own.left < room.left - 1 || own.right > room.right + 1 || label.textContent.includes("…");
        };
        return labels.filter(isCut).map((label) => label.textContent);
      });
    await it.says(".lab-curve .beside", /^\d{13}$/m);
    assert.deepEqual(await cutOff(), []);
    await it.page.locator("#lab-row-1").click();
    await it.says(".lab-histogram .below", /^\d{13}$/m);
    assert.deepEqual(await cutOff(), []);
    await it.page.locator("#lab-measure-1").click();
    await it.says(".lab-curve .beside", /^-\d{13}$/m);
    assert.deepEqual(await cutOff(), []);
  });
}

test("a table of many combinations is paged", async () => {
  const values = Array.from({ length: 21 }, (_, index) => index).join(", ");
  const it = await openTrial('"t" runs 1', `vary a over ${values}`, `vary b over ${values}`, "measure m = 100 * a + b");
  await it.says(".lab-pager span", "Combinations 1 to 400 of 441");
  await it.press("Next");
  await it.says(".lab-pager span", "Combinations 401 to 441 of 441");
  await it.page.locator("#lab-row-440").click();
  await it.says(".lab-headline strong", "2020");
});

for (const [viewport, shown] of [[{ width: 800, height: 560 }, ["play", "arena", "units"]], [PHONE, ["arena"]]]) {
  test(`opening a run leaves no part of an embed blank, ${viewport.width} wide`, async () => {
    const address = `?embed${link({ "a.ledger": RULES, "a.play": `catalog a.ledger\n${trial("t", 1)}` })}`;
    const it = await showLab(await suite.open(address, await suite.profile({ viewport })));
    await it.page.getByRole("button", { name: /^Highest run/ }).click();
    await it.says(".lab-sample", "run 2");
    const panes = () => it.page.locator(".pane:visible").evaluateAll((all) => all.map((pane) => pane.classList[1]));
    await eventually(panes, [...shown, "scrubber"].map((name) => `pane-${name}`));
  });

  test(`a Balance recipe opens on the Lab, from the gallery and from its link, ${viewport.width} wide`, async () => {
    const it = await suite.open("", await suite.profile({ viewport }));
    await it.openRecipe("time-to-kill");
    await it.page.locator(".lab-headline").waitFor();
    const linked = await suite.open(it.page.url(), await suite.profile({ viewport }));
    await linked.page.locator(".lab-headline").waitFor();
    await linked.openRecipe("bodyguard");
    await linked.page.locator("#panel-Lab").waitFor({ state: "hidden" });
  });
}

test("the status covers every play file, marks those that fail, and leads to them", async () => {
  const wrong = play("deal 10 to h", "expect h.Health = 80", "expect h.Health = 70");
  const files = { ...SMALL, "b.play": wrong, "c.play": "catalog a.ledger\n" };
  const it = await suite.open(link(files));
  const marked = () => it.page.getByRole("tab", { name: /failing/ }).allTextContents();
  await it.status("2 plays, 7 steps, 1 failing");
  await it.says(".status .narrow-only", "1 failing");
  await eventually(marked, [(await it.page.getByRole("tab", { name: "b.play" }).textContent())]);

  await it.page.getByRole("tab", { name: "c.play" }).click();
  await it.page.locator(".stale-badge").waitFor();
  await it.status("2 plays, 7 steps, 1 failing");
  await it.page.locator(".status").click();
  await it.says(".editor-slot.shown .line-current", /expect h.Health = 80/);

  await it.edit("a.ledger", "MaxHealth 100", "MaxHealth 50");
  await it.status("2 plays, 7 steps, 2 failing");
  await eventually(async () => (await marked()).length, 2);
});

for (const [colorScheme, viewport] of [["light", DESKTOP], ["dark", DESKTOP], ["light", PHONE]]) {
  test(`axe finds nothing in the ${colorScheme} theme, ${viewport.width} wide, and nothing overflows`, async () => {
    const it = await openRecipe("crit-tradeoff", await suite.profile({ colorScheme, viewport, reducedMotion: "reduce" }));
    await it.press("Pin");
    if (viewport === PHONE) await it.page.locator("[data-pane=play]").click();
    await it.edit("crit-tradeoff.play", "CritChance = odds", "CritChance = odds + 20%");
    await showLab(it);
    await it.says(".lab-status", /^Failing/);
    await assertAccessible(it);
  });
}
