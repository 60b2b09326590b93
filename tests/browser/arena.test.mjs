import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, link, useSite } from "./playground.mjs";
import { DESKTOP, PHONE } from "./site.mjs";
import { announces, boxes, filesOf, keys, openDuel, overlaps } from "./views.mjs";

const suite = useSite();
const picture = (it) => it.page.locator(".arena > svg").innerHTML();

for (const [name, options] of [["on a desktop", {}], ["on a phone", { viewport: PHONE }]]) {
  test(`the shove shows six numbers, none covering another, ${name}`, async () => {
    const it = await suite.open("", await suite.profile(options));
    await it.openRecipe("shove");
    await announces(it, /act brute Shove/);
    if (options.viewport) await it.page.locator("[data-pane=arena]").click();
    await keys(it, "End", "Shift+E");
    const amounts = () => boxes(it, ".overhead.amount");
    await eventually(async () => (await amounts()).map(({ text }) => text).sort(), ["0", "10", "10", "16", "33", "−22 Mana"]);
    assert.deepEqual(overlaps(await boxes(it, ".overhead, .arena .label, .arena .figure:not(.dead)")), []);
    const [pane] = await boxes(it, ".arena");
    for (const box of await amounts()) assert.ok(box.top >= pane.top && box.left >= pane.left && box.right <= pane.right, box.text);
    const style = (selector, property) => it.page.locator(selector).evaluate((one, key) => getComputedStyle(one)[key], property);
    assert.equal(await style(".overhead:has-text('Mana')", "fill"), await style(".legend li:has-text('Mana') span", "color"));
    assert.equal(await style(".overhead:has-text('Mana')", "opacity"), "1");
  });
}

test("scrubbing back shows the same picture", async () => {
  const it = await openDuel(suite, ["apply Burning to d from h", "move d to 4 over 1s height 4", "advance 2s"], { step: 4 });
  await keys(it, "e");
  await announces(it, /tick 30$/);
  const first = await picture(it);
  await keys(it, "End");
  await announces(it, "Step 5 of 5: advance 2s");
  assert.notEqual(await picture(it), first);
  await keys(it, "Shift+E", "Shift+E", "Shift+E");
  await announces(it, /tick 30$/);
  assert.equal(await picture(it), first);
  const [[, leaper], [, shadow]] = [await boxes(it, ".figure"), await boxes(it, ".shadow")];
  assert.ok(shadow.top - leaper.bottom > 20, "height shows");
});

test("units that all stand at the origin are drawn apart", async () => {
  const others = ["a", "b", "c", "e"].flatMap((name) => [`make ${name} Dummy`, `deal 5 to ${name}`]);
  const it = await openDuel(suite, others, { place: "" });
  await eventually(async () => (await boxes(it, ".arena .label")).length, 6);
  assert.deepEqual(overlaps(await boxes(it, ".figure, .arena .label, .overhead")), []);
});

test("a prevented hit shows its word, and on a miss the unit steps aside", async () => {
  const it = await openDuel(suite, ["act h Dash", "deal 5 to h from d", "apply Evasive to d", "deal 5 to d from h"], { step: 4 });
  await it.says(".overhead.avoided", "Prevented");
  const [, standing] = await boxes(it, ".figure");
  await keys(it, "End");
  await it.says(".overhead.avoided", /Miss/);
  const [, dodging] = await boxes(it, ".figure");
  assert.ok(dodging.x - standing.x >= 15);
});

test("with reduced motion a number does not float", async () => {
  const profile = await suite.profile({ reducedMotion: "reduce" });
  const it = await openDuel(suite, ["deal 5 to d", "advance 1s"], { step: 3, profile });
  await it.says(".overhead", "5");
  const before = await boxes(it, ".overhead");
  await keys(it, "End");
  await announces(it, /advance 1s$/);
  assert.deepEqual(await boxes(it, ".overhead"), before);
});

test("a cue is text, never markup", async () => {
  const it = await openDuel(suite, ['cue "<img src=x>" on d']);
  await it.says(".overhead", "<img src=x>");
});

test("each absorbed hit shows, and a heal shows only what there was room for", async () => {
  const it = await openDuel(suite, ["deal 10 to h", "deal 10 to h", "deal 10 to h", "heal 50 to d"]);
  await eventually(async () => (await boxes(it, ".overhead")).map(({ text }) => text).sort(), ["+0 · 50 overheal", ...Array(3).fill("−10 Shield")]);
});

test("the two hits that the shooter's soldier takes within two ticks are both drawn", async () => {
  const inside = { ticks: 337, combination: 0, run: 0 };
  const it = await suite.open(link(filesOf("content/slices/shooter"), { playFile: "shooter.play", index: 1, step: 5, inside }));
  await announces(it, /5\.62s in/);
  await eventually(async () => (await boxes(it, ".overhead.damage")).map(({ text }) => text).sort().join(), /^(10,15|25 \(2\))$/);
});

// The arena's own tests place every number of every event. This one holds their estimates to the real font.
test("through the ARPG's first events, at three sizes, no number covers another or leaves the pane", async () => {
  const it = await suite.open(link(filesOf("content/slices/arpg"), { playFile: "arpg.play" }));
  await it.says(".overhead:has-text('Mana')", /Mana/);
  await it.page.evaluate(() => document.fonts.ready);
  for (const viewport of [DESKTOP, { width: 1920, height: 1080 }, PHONE]) {
    await it.page.setViewportSize(viewport);
    if (viewport === PHONE) await it.page.locator("[data-pane=arena]").click();
    for (let event = 0; event < 6; event += 1) {
      const before = await it.page.getByRole("slider").getAttribute("aria-valuetext");
      await keys(it, "e");
      await eventually(async () => (await it.page.getByRole("slider").getAttribute("aria-valuetext")) !== before, true);
      await eventually(async () => {
        const [[pane], all] = [await boxes(it, ".arena"), await boxes(it, ".overhead")];
        return [...overlaps(all), ...all.filter((box) => box.left < pane.left || box.right > pane.right).map(({ text }) => text)];
      }, []);
    }
  }
});
