import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { RULES, SMALL, eventually, link, play, useSite } from "./playground.mjs";

const suite = useSite();
const RUNAWAY = "repeat 1000000000\n    repeat 1000000000\n      heal 1 to h";

/** Makes the site's worker do this on being told to, by `mishap(it)`. */
function rigWorker(mishap) {
  const rig = `new BroadcastChannel("mishap").onmessage = () => { ${mishap} };`;
  suite.site.rewrite = (path, body) => (path === "worker-loader.js" ? `${body}\n${rig}` : body);
}

/** Makes the site a new release, in place of the one with this hash. */
function release(old) {
  suite.site.rewrite = (path, body) => (/^(index.html|(sw|worker|disk).js)$/.test(path) ? String(body).replaceAll(old, "next") : body);
}

const buildOf = (it) => it.page.locator("meta[name=build]").getAttribute("content");
const mishap = (it) => it.page.evaluate(() => new BroadcastChannel("mishap").postMessage(null));

test("a first visit shows the firefight before the engine arrives, as the engine then shows it", async () => {
  const letEngineIn = suite.site.holdEngine();
  const it = await suite.open();
  await it.passes();
  await it.says("#panel-Why", /Dodging prevents it/);
  const shown = () => it.page.locator(".status, .line-current, .line-fired, .pane-units, #panel-Why").allTextContents();
  const recorded = await shown();
  await it.page.getByRole("slider").press("ArrowRight");
  letEngineIn();
  await it.says(".line-current", /expect hero.Shield = 40/);
  await it.page.getByRole("slider").press("ArrowLeft");
  await eventually(shown, recorded);
});

test("an edit cancels a runaway play", async () => {
  const it = await suite.open(link({ ...SMALL, "a.play": play(RUNAWAY) }));
  await it.page.waitForFunction(() => performance.getEntriesByName("ledger:job").length > 0);
  await it.edit("a.play", RUNAWAY, "expect h.Health = 100");
  await it.status(/^1 play, 2 steps, all passing/);
});

test("a runaway play that is left alone stops at its limit, and says so", async () => {
  const it = await suite.open(link({ ...SMALL, "a.play": play(RUNAWAY) }));
  await it.status(/1 failing/);
  await it.says(".remark.failure", /limit|more than/);
});

test("a stuck worker is replaced", async () => {
  rigWorker("for (;;);");
  const it = await suite.open(link(SMALL));
  await it.passes();
  await mishap(it);
  await it.edit("a.play", "= 90", "= 91");
  await it.status(/1 failing/);
});

test("a crashed worker is replaced, and the stale run can still be scrubbed", async () => {
  rigWorker("throw new Error('crash');");
  const it = await suite.open(link(SMALL));
  await it.passes();
  await it.edit("a.ledger", "full Health", "full Helth");
  await it.status("1 error");
  const replaced = it.page.waitForEvent("worker");
  await mishap(it);
  await replaced;
  await eventually(async () => {
    await it.page.locator(".cm-line", { hasText: "make h" }).click();
    return it.page.locator(".line-current").textContent();
  }, /make h/);
});

test("with no worker, editing, drafts and download still work, and an edit tries again", async () => {
  suite.site.rewrite = (path, body) => (path === "worker_bg.wasm" ? null : body);
  const it = await suite.open(link(SMALL));
  await it.says(".banner.bad", /engine is not answering/);
  await it.edit("a.ledger", "100", "111");
  await it.press("Files");
  const [download] = await Promise.all([it.page.waitForEvent("download"), it.press("Download a.ledger")]);
  assert.equal(download.suggestedFilename(), "a.ledger");
  assert.equal(await readFile(await download.path(), "utf8"), RULES.replace("100", "111"));
  await eventually(async () => (await it.drafts()).length, 1);

  await it.page.keyboard.press("Escape");
  suite.site.rewrite = (_path, body) => body;
  await it.edit("a.ledger", "111", "100");
  await it.passes();
  await it.says(".banner.bad", "");
});

test("after one visit it works offline, and a new release replaces the cached one", async () => {
  const it = await suite.open("", await suite.profile({ serviceWorkers: "allow" }));
  const caches = () => it.page.evaluate(() => globalThis.caches.keys());
  await it.page.waitForFunction(() => navigator.serviceWorker.controller);
  suite.site.offline = true;
  await it.page.reload();
  await it.openRecipe("burn");
  await it.passes();
  const docs = await suite.open("docs/", it.page.context());
  await docs.page.getByRole("link", { name: /^Tutorial/ }).first().click();
  await docs.says("h1", /a dodge in ten minutes/);
  await docs.page.goto(`${suite.site.url}docs/playground.html`);
  assert.ok(await docs.page.locator("main img").evaluate((picture) => picture.naturalWidth > 0));
  await docs.page.close();

  const old = await buildOf(it);
  suite.site.offline = false;
  release(old);
  await it.page.reload();
  assert.equal(await buildOf(it), "next");
  await eventually(caches, [`ledger ${suite.site.url} next`]);
  suite.site.offline = true;
  await it.page.reload();
  await it.passes();
  assert.equal(await buildOf(it), "next");
});

test("an old tab is refused a newer release's worker, and says to reload", async () => {
  rigWorker("throw new Error('crash');");
  const it = await suite.open(link(SMALL));
  await it.passes();
  release(await buildOf(it));
  await mishap(it);
  await it.says(".banner.bad", /has been updated.*Reload/);
  await it.edit("a.ledger", "100", "111");
  await it.press("Files");
  await it.press("Download all");
  await it.says(".toast", /has been updated/);
  await it.page.reload();
  await it.says(".remark.failure", /got 101/);
});

test("a worker's script never starts another build's wasm", async () => {
  const emptySection = Buffer.from([0, 2, 1, 120]);
  suite.site.rewrite = (path, body) => (path === "worker_bg.wasm" ? Buffer.concat([body, emptySection]) : body);
  await (await suite.open(link(SMALL))).says(".banner.bad", /engine is not answering/);
});

test("an old tab that has the site cached keeps its own engine when a new release arrives", async () => {
  const profile = await suite.profile({ serviceWorkers: "allow" });
  const old = await suite.open("", profile);
  await old.page.waitForFunction(() => navigator.serviceWorker.controller);
  await old.page.evaluate(() => navigator.serviceWorker.addEventListener("controllerchange", () => (globalThis.isReplaced = true)));
  release(await buildOf(old));
  await (await suite.open("", profile)).passes();
  await old.page.waitForFunction(() => globalThis.isReplaced);
  // The Lab starts new workers.
  await old.openRecipe("armour-duel");
  await old.says(".lab-status", /^Passing/);
});

/** More lines for `Hero`, and what follows them; the play's steps; and what the page must then say. */
const EXCESSES = {
  "100,000 nested brackets": [`const A = ${"(".repeat(100_000)}1${")".repeat(100_000)}`, [], /128 deep/],
  "years of a one-tick beat": [
    "  has Drip\neffect Drip\n  every 1t\n    heal 1 to holder",
    ["advance 100000000s"],
    /stopped/,
  ],
  "summons that summon": [
    "  has Brood\neffect Brood\n  every 1t\n    make a Hero\n    make b Hero",
    ["advance 60s"],
    /too many units/,
  ],
  "area thorns among 50 units": [
    "  has Thorns\neffect Thorns\n  after Damage of holder\n    deal 0.000001 to others within 5",
    ["repeat 49", "  make other Hero", "deal 1 to h"],
    /64 deep|too much work/,
  ],
};

for (const [name, [rules, steps, reason]] of Object.entries(EXCESSES)) {
  test(`${name}: refused with the reason, and the next edit runs`, async () => {
    const it = await suite.open(link({ "a.ledger": `${RULES}${rules}\n`, "a.play": play(...steps) }));
    await it.says(".remark", reason);
    await it.editor("a.ledger").press("ControlOrMeta+a");
    await it.page.keyboard.insertText(RULES);
    await it.passes();
  });
}
