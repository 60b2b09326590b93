import assert from "node:assert/strict";
import { test } from "node:test";
import { RULES, SMALL, eventually, link, useSite } from "./playground.mjs";

const suite = useSite();
const health = (it) => async () => (await it.text("a.ledger")).match(/MaxHealth (\d+)/)[1];
const draftHealths = (it) => async () =>
  (await it.drafts()).map((draft) => draft.files["a.ledger"].match(/MaxHealth (\d+)/)[1]).sort();

test("an unedited recipe has a short link, which says if the recipe has changed", async () => {
  const it = await suite.open();
  await it.passes();
  await it.press("Share");
  await it.says(".dialog .banner", /only this machine/);
  await it.page.keyboard.press("Escape");
  const address = await it.shareLink();
  assert.match(address, /#r1\.dodge\.0\.\d+\.[0-9a-f]{8}$/);

  const same = await suite.open(address);
  await same.passes();
  assert.ok(await same.page.locator(".banner.warn").isHidden());
  const older = await suite.open(`${address.slice(0, -8)}00000000`);
  await older.says(".banner.warn", /Dodge.* has changed/);
  await older.passes();
});

test("a link that cannot be opened says why, and the page still works", async () => {
  const it = await suite.open(link(SMALL).slice(0, -9));
  await it.says(".banner.warn", /cut off/);
  await it.passes();
  for (const [fragment, reason] of [
    ["#v9.abc", /newer release/],
    ["#r1.nothing.0.1.00000000", /no recipe named/],
    [link({ "a.ledger": " ".repeat(64 << 20) }), /limit of 8 MiB/],
  ]) {
    await it.page.goto(suite.site.url + fragment);
    await it.says(".banner.warn", reason);
  }
});

test("text in a link is never markup", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const it = await suite.open(
    link({
      "a.ledger": `# ${markup}\n# ${markup}\n# Theme: x\n${RULES}`,
      "a.play": `catalog a.ledger\nplay "${markup}"\n  expect 1 = 2 from x: ${markup}\nplay "b"\n  save\n`,
    }),
  );
  await it.says(".remark.failure", new RegExp(markup.replace(/[()]/g, "\\$&")));
  await it.says(".project strong", markup);
  assert.equal(await it.page.locator("img[src=x]").count(), 0);
});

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
