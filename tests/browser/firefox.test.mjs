// The main journey in Firefox. Playwright drives only a Firefox of its own, so this uses WebDriver BiDi.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { eventually, link } from "./playground.mjs";
import { ARMOURY } from "./sheet.mjs";
import { DESKTOP, PATIENCE_MS, findFirefox, serveSite } from "./site.mjs";

const executablePath = findFirefox();
const skip = !executablePath && "Firefox is not on PATH: install it, or set FIREFOX";

const textOf = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent).join("\n"));
const says = (page, selector, expected) => eventually(() => textOf(page, selector), expected);

test("in Firefox: drag a number, see the play fail, scrub, reload, share, type, open the link elsewhere, and edit a sheet", { skip }, async (context) => {
  const site = await serveSite();
  context.after(site.close);
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: DESKTOP, timeout: PATIENCE_MS });
  context.after(() => browser.close());
  const errors = [];
  const open = async (address) => {
    const page = await (await browser.createBrowserContext()).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(String(error)));
    await page.goto(address);
    return page;
  };

  const mine = await open(site.url);
  await says(mine, ".status-text", /all passing/);
  await says(mine, "#panel-Why", /Dodging prevents it/);
  const number = await mine.waitForSelector('::-p-xpath(//*[contains(@class, "cm-line")][contains(., "advance 0.5s")]/*[@class="code-number"])');
  const { x, y, height } = await number.boundingBox();
  await mine.mouse.move(x + 4, y + height / 2);
  await mine.mouse.down();
  await mine.mouse.move(x + 4 - 27, y + height / 2, { steps: 5 });
  await says(mine, ".pane-play .cm-content", /advance 0\.1s/);
  await mine.mouse.up();
  await says(mine, ".status-text", /1 failing/);
  await says(mine, ".remark.failure", /expected hero.Shield = 10, got 40/);

  await mine.focus(".track");
  await mine.keyboard.press("Home");
  for (const step of [/make hero/, /make turret/, /act hero Dodge/]) {
    await mine.keyboard.press("ArrowRight");
    await says(mine, ".line-current", step);
  }
  await mine.reload();
  await says(mine, ".status-text", /1 failing/);
  await says(mine, ".line-current", /act hero Dodge/);
  await mine.click(".share");
  const address = await (await mine.waitForSelector(".copyable input")).evaluate((field) => field.value);

  const theirs = await open(address);
  await says(theirs, ".status-text", /1 failing/);
  await says(theirs, ".line-current", /act hero Dodge/);
  await theirs.click(".line-current");
  await theirs.keyboard.press("End");
  await theirs.keyboard.type("\n  add Shield -15 on hero");
  await says(theirs, ".line-current", "  add Shield -15 on hero");
  await says(theirs, '.unit-card[aria-label="hero"] .readout[data-name="Shield"]', /25\/ 40/);

  const armoury = await open(site.url + link(ARMOURY));
  await armoury.locator('[role=tab][title="weapons.csv"]').click();
  await armoury.locator('[aria-rowindex="2"] > [aria-colindex="4"]').click();
  await armoury.keyboard.type("20\n");
  await says(armoury, ".remark.failure", /got 80/);
  for (const [key, then] of [["c", "ArrowUp"], ["v", "Escape"]]) {
    await armoury.keyboard.down(process.platform === "darwin" ? "Meta" : "Control");
    await armoury.keyboard.press(key);
    await armoury.keyboard.up(process.platform === "darwin" ? "Meta" : "Control");
    await armoury.keyboard.press(then);
  }
  await says(armoury, ".remark.failure", /got 91/);
  assert.deepEqual(errors, []);
});
