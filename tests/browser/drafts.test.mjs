import assert from "node:assert/strict";
import { test } from "node:test";
import { RULES, SMALL, eventually, link, useSite } from "./playground.mjs";

const suite = useSite();
const health = (it) => async () => (await it.text("a.ledger")).match(/MaxHealth (\d+)/)[1];
const draftHealths = (it) => async () =>
  (await it.drafts()).map((draft) => draft.files["a.ledger"].match(/MaxHealth (\d+)/)[1]).sort();

test("edits to a link survive a reload and a crash, and one Back leaves the page", async () => {
  const profile = await suite.profile();
  const it = await suite.open(link(SMALL), profile);
  await it.edit("a.ledger", "100", "111");
  // The browser learns a page's new address a moment after the page sets it: too soon for a person, but not for a test.
  await it.page.waitForURL(suite.site.url);
  await it.page.reload();
  await eventually(health(it), "111");
  const address = it.page.url();
  await it.edit("a.ledger", "111", "222");
  await eventually(draftHealths(it), ["222"]);
  assert.equal(it.page.url(), address);

  await it.page.goBack();
  assert.equal(it.page.url(), "about:blank");
  await it.page.goForward();
  await it.edit("a.ledger", "222", "333");
  await it.says(".remark.failure", /got 323/);
  // Closed like this, a page runs no handler.
  await it.page.close({ runBeforeUnload: false });
  await eventually(health(await suite.open("", profile)), "333");
});

test("neither a second link nor a recipe overwrites a draft", async () => {
  const it = await suite.open(link(SMALL));
  await it.edit("a.ledger", "100", "111");
  await it.page.goto(suite.site.url + link({ ...SMALL, "a.ledger": RULES.replace("100", "500") }));
  await eventually(health(it), "500");
  await it.edit("a.ledger", "500", "555");
  await it.openRecipe("burn");
  await it.passes();
  await eventually(draftHealths(it), ["111", "555"]);

  await it.page.locator(".project").click();
  await it.page.locator(".draft .tile").last().click();
  await eventually(health(it), "111");
  await it.page.locator(".project").click();
  await it.page.locator(".draft .button").first().click();
  await eventually(draftHealths(it), ["111", "555"]);
  await it.page.locator(".draft .button").first().click();
  await eventually(draftHealths(it), ["111"]);
});

test("two tabs on one draft each keep their own text", async () => {
  const profile = await suite.profile();
  const first = await suite.open(link(SMALL), profile);
  await first.edit("a.ledger", "100", "111");
  await eventually(draftHealths(first), ["111"]);
  const second = await suite.open("", profile);
  await second.edit("a.ledger", "111", "222");
  await eventually(draftHealths(first), ["111", "222"]);
  await Promise.all([first.page.reload(), second.page.reload()]);
  await eventually(health(first), "111");
  await eventually(health(second), "222");
  await eventually(health(await suite.open("", profile)), "222");
});

test("a second tab that is only looking never stores its old text", async () => {
  const profile = await suite.profile();
  const first = await suite.open(link(SMALL), profile);
  await first.edit("a.ledger", "100", "111");
  await eventually(draftHealths(first), ["111"]);
  const idle = await suite.open("", profile);
  await idle.status(/failing/);
  await first.edit("a.ledger", "111", "222");
  await eventually(draftHealths(idle), ["222"]);
  await idle.page.getByRole("slider").press("Home");
  await idle.openRecipe("burn");
  await idle.passes();
  assert.deepEqual(await draftHealths(idle)(), ["222"]);
});

test("an edit in an embedded page is kept, but is not what the next visit opens", async () => {
  const profile = await suite.profile();
  const embedded = await suite.open(`?embed${link(SMALL)}`, profile);
  await embedded.edit("a.ledger", "100", "111");
  await eventually(draftHealths(embedded), ["111"]);
  const visit = await suite.open("", profile);
  await visit.says(".project strong", "Firefight");
  await visit.page.locator(".project").click();
  await visit.page.locator(".draft .tile", { hasText: "embedded page" }).click();
  await eventually(health(visit), "111");
});

test("every tab whose draft is deleted says so, until its files are kept again", async () => {
  const profile = await suite.profile();
  const first = await suite.open(link(SMALL), profile);
  await first.edit("a.ledger", "100", "111");
  await eventually(draftHealths(first), ["111"]);
  const second = await suite.open("", profile);
  await second.page.locator(".project").click();
  await second.page.locator(".draft .button").click();
  await second.page.locator(".draft .button").click();
  await second.page.keyboard.press("Escape");
  for (const it of [first, second]) await it.says(".banner.bad", /draft was deleted/);
  assert.deepEqual(await first.drafts(), []);

  await second.press("Keep them");
  await first.edit("a.ledger", "111", "222");
  await eventually(draftHealths(first), ["111", "222"]);
  for (const it of [first, second]) await it.says(".banner.bad", "");
});

test("the first draft asks the browser for persistent storage, once", async () => {
  const profile = await suite.profile();
  await profile.addInitScript(() => {
    globalThis.asked = 0;
    navigator.storage.persist = async () => ++globalThis.asked > 0;
  });
  const it = await suite.open(link(SMALL), profile);
  await it.passes();
  assert.equal(await it.page.evaluate(() => globalThis.asked), 0);
  await it.edit("a.ledger", "100", "111");
  await it.edit("a.ledger", "111", "222");
  await eventually(draftHealths(it), ["222"]);
  assert.equal(await it.page.evaluate(() => globalThis.asked), 1);
});

test("full storage is reported until there is room again", async () => {
  const it = await suite.open(link(SMALL));
  await it.passes();
  await it.page.evaluate(() => {
    for (let size = 1 << 23, count = 0; size > 0; ) {
      try {
        localStorage.setItem(`filler ${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await it.edit("a.ledger", "100", "111");
  await it.says(".banner.bad", /storage is full/);
  await it.page.evaluate(() => localStorage.clear());
  await it.edit("a.ledger", "111", "222");
  await it.says(".banner.bad", "");
  await eventually(draftHealths(it), ["222"]);
});

test("storage that is off is reported, and the tab keeps its drafts", async () => {
  const profile = await suite.profile();
  await profile.addInitScript(() =>
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    }),
  );
  const it = await suite.open(link(SMALL), profile);
  await it.edit("a.ledger", "100", "111");
  await it.says(".banner.bad", /storage is off/);
  await it.openRecipe("burn");
  await it.page.locator(".project").click();
  await it.page.locator(".draft .tile").click();
  await eventually(health(it), "111");
});
