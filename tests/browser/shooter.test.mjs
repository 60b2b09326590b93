// The canvas shooter, which is also the npm package in a browser with no bundler.
import assert from "node:assert/strict";
import { test } from "node:test";
import AxeBuilder from "@axe-core/playwright";
import { eventually, useSite } from "./playground.mjs";
import { PHONE } from "./site.mjs";

const suite = useSite();
const SMALL_SCREEN = { width: 800, height: 620 };

/** Runs in the page. Frames come only when a test asks, so a slow machine plays the same match. */
function takeOverFrames() {
  const waiting = [];
  let now = 0;
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  globalThis.runFrames = async (seconds) => {
    for (let left = Math.round(seconds * 1000); left > 0; left -= 250) {
      now += Math.min(left, 250);
      for (const callback of waiting.splice(0)) callback(now);
      await new Promise((resolve) => setTimeout(resolve));
    }
  };
  const { fillText } = CanvasRenderingContext2D.prototype;
  globalThis.drawnWords = new Map();
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    globalThis.drawnWords.set(text, x);
    fillText.call(this, text, x, y);
  };
}

async function openGame(options = { viewport: SMALL_SCREEN }) {
  const profile = await suite.profile({ reducedMotion: "reduce", ...options });
  await profile.addInitScript(takeOverFrames);
  const game = await suite.open("shooter/index.html?seed=3", profile);
  const { page } = game;
  await page.waitForFunction(() => document.body.dataset.state !== "loading", null, { polling: 50 });
  return Object.assign(game, {
    run: (seconds) => page.evaluate((time) => globalThis.runFrames(time), seconds),
    read: (...ids) => Promise.all(ids.map((id) => page.locator(`#${id} b, b#${id}`).textContent())),
    words: () => page.evaluate(() => [...globalThis.drawnWords.keys()]),
    state: () => page.locator("body").getAttribute("data-state"),
    /** Reloading writes a word at the hero, which tells where on the screen the hero is. */
    async heroX() {
      await page.keyboard.press("r");
      await game.run(0.05);
      return page.evaluate(() => globalThis.drawnWords.get("Reloading"));
    },
  });
}

async function startGame(options) {
  const game = await openGame(options);
  await game.run(0.25);
  await game.page.keyboard.press("Enter");
  return game;
}

test("the playground links to it, and fetches none of it", async () => {
  suite.site.served.length = 0;
  const playground = await suite.open();
  await playground.passes();
  await playground.page.locator(".project").click();
  const address = await playground.page.getByRole("link", { name: "Play the shooter" }).getAttribute("href");
  assert.deepEqual(suite.site.served.filter(({ path }) => /^shooter|\.tgz$/.test(path)), []);

  const game = await suite.open(address);
  await game.says("#message", /Hold out/);
  for (const link of await game.page.locator("a[href]").evaluateAll((links) => links.map(({ href }) => href))) {
    assert.equal((await fetch(link)).status, 200, link);
  }
});

test("a player who stands still loses the shield, then health, and can start again", async () => {
  const game = await startGame();
  await game.run(0.25);
  assert.deepEqual(await game.read("wave", "score", "shield", "health", "ammo"), ["1", "0", "30", "100", "20"]);
  await game.says("#banner", "Wave 1");
  await game.run(5);
  const [shield, health] = (await game.read("shield", "health")).map(Number);
  assert.ok(shield < 30 && (shield === 0 || health === 100), `${shield} and ${health}`);
  await game.run(8);
  await game.says("#title, #message", "Overrun\nYou scored 0 and reached wave 1.");
  assert.ok((await game.words()).includes("15"), "a bite's number is drawn");

  await game.run(1);
  await game.page.keyboard.press("Enter");
  await game.run(0.25);
  assert.deepEqual([await game.state(), ...(await game.read("shield", "health"))], ["playing", "30", "100"]);
});

test("the score screen opens the last seconds in the playground, at the bite that killed", async () => {
  const game = await startGame();
  for (let frames = 0; frames < 100 && (await game.state()) !== "over"; frames++) await game.run(0.25);
  const link = await game.page.getByRole("link", { name: "Why did I die?" }).getAttribute("href");
  const playground = await suite.open(link.slice(link.indexOf("#")));
  await playground.passes();
  await playground.page.getByText("Player is killed by Runner").first().waitFor();
});

test("the score outlasts a player who is still dashing", async () => {
  const game = await startGame();
  const { keyboard } = game.page;
  for (let frames = 0; frames < 100 && (await game.state()) !== "over"; frames++) await game.run(0.25);
  for (let presses = 0; presses < 8; presses++) {
    await keyboard.press("Space");
    await game.run(0.25);
    assert.equal(await game.state(), "over");
  }
  // A key that is held repeats, and then comes up.
  await keyboard.down("Space");
  await game.run(1.25);
  await keyboard.down("Space");
  await keyboard.up("Space");
  assert.equal(await game.state(), "over");
  await keyboard.press("Space");
  assert.equal(await game.state(), "playing");
});

test("the docs and the cookbook link to it", async () => {
  for (const address of ["docs/index.html", "cookbook/shooter.html"]) {
    const it = await suite.open(address);
    await it.page.getByRole("navigation", { name: "Site" }).getByRole("link", { name: "Shooter" }).click();
    await it.says("#message", /Hold out/);
  }
});

test("the mouse fires and throws, an empty rifle reloads, and cooldowns count down", async () => {
  const game = await startGame();
  const { mouse, keyboard } = game.page;
  await mouse.click(400, 100);
  await mouse.click(400, 100, { button: "right" });
  await keyboard.press("Space");
  await game.run(0.25);
  assert.deepEqual(await game.read("ammo", "throw", "dash", "reload"), ["19", "×1", "0.8s", "Ready"]);
  await mouse.down();
  await game.run(3);
  await mouse.up();
  assert.match((await game.read("ammo", "dash", "reload")).join(), /^0,Ready,\d\.\ds$/);
  await game.run(1.25);
  assert.deepEqual(await game.read("ammo", "reload"), ["20", "Full"]);
});

test("the keyboard alone kills the first runners, with numbers overhead", async () => {
  const game = await startGame();
  await game.page.keyboard.down("f");
  await game.run(5);
  assert.deepEqual(await game.read("score", "health"), ["20", "100"]);
  const words = await game.words();
  assert.ok(words.includes("12") && words.includes("+10"), words.join());
});

test("keys walk the hero as far as the arena's wall", async () => {
  const game = await startGame();
  await game.page.mouse.click(400, 100);
  await game.page.keyboard.down("d");
  await game.run(3);
  const x = await game.heroX();
  // 14 units of 620 / 30.8 pixels. Unwalled, three seconds would be 18.
  assert.equal(Math.round(x - SMALL_SCREEN.width / 2), 282);
});

test("a pause holds the match, and lets go of the keys", async () => {
  const game = await startGame();
  await game.page.keyboard.press("Space");
  await game.page.mouse.move(400, 100);
  await game.page.mouse.down();
  await game.run(0.25);
  const before = await game.read("dash", "ammo");
  await game.page.evaluate(() => dispatchEvent(new Event("blur")));
  await game.run(2);
  assert.deepEqual([await game.state(), await game.read("dash", "ammo")], ["paused", before]);
  await game.page.keyboard.press("Escape");
  await game.run(1);
  assert.deepEqual(await game.read("dash", "ammo"), ["Ready", before[1]]);
});

test("on a phone a drag walks, a tap throws, and the rifle fires by itself", async () => {
  const game = await startGame({ viewport: PHONE, hasTouch: true, isMobile: true });
  const screen = await game.page.context().newCDPSession(game.page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: 200, y: 500 });
  await touch("touchMove", { x: 140, y: 500 });
  await game.run(0.5);
  await touch("touchEnd");
  const slot = await game.page.locator("#throw").boundingBox();
  await game.page.touchscreen.tap(slot.x + 20, slot.y + 20);
  for (let tries = 0; tries < 20 && (await game.read("ammo"))[0] === "20"; tries++) await game.run(0.25);
  assert.deepEqual(await game.read("throw"), ["×1"]);
  assert.ok((await game.heroX()) < PHONE.width / 2 - 20);
});

test("the game runs whatever the rules say, and shows what is wrong with them", async () => {
  const edit = (from, to) => (path, body) => (path.endsWith("player.ledger") ? String(body).replace(from, to) : body);
  suite.site.rewrite = edit("MaxHealth 100", "MaxHealth 250");
  const game = await startGame();
  await game.run(0.25);
  assert.deepEqual(await game.read("health"), ["250"]);

  suite.site.rewrite = edit("MaxHealth 100", "MaxHelth 100");
  await (await openGame()).says("#message", /^player.ledger:\d+:\d+: .*MaxHelth/);
  suite.site.rewrite = (path, body) => (path.endsWith("waves.ledger") ? null : body);
  await (await openGame()).says("#message", /^shooter.ledger:\d+.*404/);
  suite.site.rewrite = (path, body) => (path.endsWith(".wasm") ? null : body);
  await (await openGame()).says("#message", /cannot load ledger.wasm.*404/);
});

test("axe finds nothing in the menu or the HUD", async () => {
  const game = await startGame();
  await game.run(0.25);
  await game.page.keyboard.press("Escape");
  await eventually(game.state, "paused");
  const { violations } = await new AxeBuilder({ page: game.page }).analyze();
  assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].html]), []);
});
