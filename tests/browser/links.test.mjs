import assert from "node:assert/strict";
import { test } from "node:test";
import { RULES, SMALL, eventually, link, play, useSite } from "./playground.mjs";

const suite = useSite();
const place = (it) => () => it.page.getByRole("slider").getAttribute("aria-valuetext");

test("an unedited recipe has a short link, which says if the recipe has changed", async () => {
  const it = await suite.open();
  await it.passes();
  await it.press("Share");
  await it.says(".dialog .banner", /only this machine/);
  await it.page.keyboard.press("Escape");
  const address = await it.shareLink();
  assert.match(address, /#r1\.firefight\.0\.\d+\.[0-9a-f]{8}$/);

  const same = await suite.open(address);
  await same.passes();
  assert.ok(await same.page.locator(".banner.warn").isHidden());
  const older = await suite.open(`${address.slice(0, -8)}00000000`);
  await older.says(".banner.warn", /Firefight.* has changed/);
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

test("a short link made by release 0.1 still opens the dodge at its step", async () => {
  const it = await suite.open("#r1.dodge.1.3.93ef1d7c");
  await it.says(".line-current", /act hero Dash/);
  assert.equal(await it.page.locator(".play-chooser").inputValue(), "1");
  assert.ok(await it.page.locator(".banner.warn").isHidden());
});

test("a link and a reload keep the tick inside an advance, and the empty world before the first step", async () => {
  for (const address of ["", link({ ...SMALL, "a.play": play("advance 1s") })]) {
    const it = await suite.open(address);
    await it.passes();
    await it.page.locator(".cm-line", { hasText: "advance" }).first().click();
    await eventually(place(it), /advance/);
    for (const [key, expected] of [["ArrowLeft", /s in/], ["Home", /^(?!.*advance)/]]) {
      await it.page.getByRole("slider").press(key === "Home" ? key : `Shift+${key}`);
      await eventually(place(it), expected);
      const [here, shared] = [await place(it)(), await it.shareLink()];
      assert.match(shared, address ? /#v2\./ : /#r2\./);
      await eventually(place(await suite.open(shared)), here);
      await it.page.reload();
      await eventually(place(it), here);
    }
  }
});

test("a link, a reload and a draft keep the trial, its combination and its run", async () => {
  const trial = 'trial "t" runs 20\n  vary power over 1, 2\n  make h Hero\n  deal roll(power, 40) to h\n  advance 1s\n  measure left = h.Health\n';
  const profile = await suite.profile();
  const files = { ...SMALL, "a.play": SMALL["a.play"] + trial };
  const it = await suite.open(link(files, { index: 1, step: 3, inside: { ticks: 30, combination: 1, run: 17 } }), profile);
  const isThere = async (page) => {
    await page.says(".lab-sample", "run 17, power = 2");
    await eventually(place(page), /advance 1s, 0\.50?s in/);
  };
  await isThere(it);
  await isThere(await suite.open(await it.shareLink()));
  await it.edit("a.ledger", "100", "111");
  await it.page.waitForURL(suite.site.url);
  await it.page.reload();
  await isThere(it);
  await isThere(await suite.open("", profile));
});

test("a link to a Balance recipe opens on the Lab", async () => {
  const it = await suite.open("#r1.armour-duel.0.0.00000000");
  await it.says(".pane-inspect > .pane-bar [aria-selected=true]", "Lab");
});
