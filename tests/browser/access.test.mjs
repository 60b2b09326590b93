import assert from "node:assert/strict";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { eventually, recipe, useSite } from "./playground.mjs";
import { PHONE } from "./site.mjs";
import { readout } from "./views.mjs";

const suite = useSite();

async function assertAccessible(it, when) {
  const { violations } = await new AxeBuilder({ page: it.page }).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
  assert.deepEqual(found, [], when);
}

async function assertInView(it, selectors) {
  const { width, height } = it.page.viewportSize();
  for (const selector of selectors) {
    const box = await it.page.locator(selector).boundingBox();
    const fits = box && box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
    assert.ok(fits && box.height >= 24, `${selector} at ${JSON.stringify(box)}`);
  }
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async () => {
    const it = await suite.open(recipe("dodge"), await suite.profile({ colorScheme, reducedMotion: "reduce" }));
    await it.passes();
    assert.equal(await it.page.locator("html").getAttribute("data-theme"), colorScheme);
    for (const tab of await it.page.locator(".pane-inspect > .pane-bar [role=tab]").all()) {
      await tab.click();
      await assertAccessible(it, await tab.textContent());
    }
    await it.edit("dodge.ledger", "holder at Ward", "holder");
    await it.status(/failing/);
    await assertAccessible(it, "failing");
    await it.edit("dodge.ledger", "MoveSpeed x", "MovSpeed x");
    await it.status(/error/);
    await assertAccessible(it, "broken");
    for (const opener of [".project", "text=Files", ".share", "[aria-label=Help]"]) {
      await it.page.locator(".header").locator(opener).click();
      await assertAccessible(it, opener);
      await it.page.keyboard.press("Escape");
    }
  });
}

test("at 1366 by 768 every pane shows without scrolling", async () => {
  const it = await suite.open();
  await it.passes();
  await assertInView(it, ["rules", "play", "arena", "units", "inspect", "scrubber"].map((name) => `.pane-${name}`));
});

test("on the first screen the hero's Health, Shield and Ammo all show, and all move", async () => {
  const it = await suite.open();
  const pools = ["Health", "Shield", "Ammo"].map((name) => readout("hero", name));
  const shown = () => Promise.all(pools.map((pool) => it.page.locator(pool).textContent()));
  const opening = await shown();
  await it.page.getByRole("slider").press("End");
  await eventually(async () => (await shown()).filter((text, index) => text === opening[index]), []);
  const pane = await it.page.locator(".pane-units").boundingBox();
  for (const pool of pools) {
    const box = await it.page.locator(pool).boundingBox();
    assert.ok(box.y >= pane.y && box.y + box.height <= pane.y + pane.height, pool);
  }
});

test("on a phone the panes are tabs, and the scrubber stays in view", async () => {
  const it = await suite.open("", await suite.profile({ viewport: PHONE, isMobile: true, hasTouch: true }));
  await it.passes();
  for (const name of ["play", "arena", "units", "inspect", "rules"]) {
    await it.page.locator(`[data-pane=${name}]`).tap();
    await assertInView(it, [`.pane-${name}`, ".pane-scrubber", ".share", ".status"]);
    assert.equal(await it.page.locator(".pane:visible").count(), 2);
  }
  await assertAccessible(it, "phone");
});

test("embedded, it is compact and leads to the whole playground", async () => {
  const it = await suite.open("?embed", await suite.profile({ viewport: { width: 720, height: 560 } }));
  await it.passes();
  await assertInView(it, [".pane-rules", ".pane-arena", ".pane-units", ".pane-scrubber"]);
  assert.ok(await it.page.locator(".welcome").isHidden());
  await assertAccessible(it, "embedded");
  const [whole] = await Promise.all([it.page.context().waitForEvent("page"), it.press("Open in the playground")]);
  await whole.waitForURL(/folder\/#r1\.firefight\./);
});

test("Tab passes through both editors to the scrubber, and changes no text", async () => {
  const it = await suite.open();
  await it.passes();
  const text = await it.text("firefight.ledger");
  const stops = [];
  while (stops.length < 200 && stops.at(-1) !== "slider") {
    await it.page.keyboard.press("Tab");
    stops.push(await it.page.evaluate(() => document.activeElement.role));
  }
  assert.deepEqual(stops.filter((role) => role === "textbox" || role === "slider"), ["textbox", "textbox", "slider"]);
  assert.equal(await it.text("firefight.ledger"), text);

  await it.page.getByRole("tab", { name: "Why" }).press("ArrowRight");
  await it.says(".pane-inspect > .pane-bar [aria-selected=true]", "Log");
  await it.select("firefight.play", "make turret", 0);
  await it.page.keyboard.press("ControlOrMeta+Enter");
  await it.says(".line-current", /make turret/);
});

test("the theme and the dismissal of the first-visit note are remembered", async () => {
  const it = await suite.open();
  await it.press("Got it");
  await it.press("Use the dark theme");
  await it.page.reload();
  await it.passes();
  await eventually(() => it.page.locator("html").getAttribute("data-theme"), "dark");
  assert.ok(await it.page.locator(".welcome").isHidden());
});
