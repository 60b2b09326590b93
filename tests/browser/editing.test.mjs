import assert from "node:assert/strict";
import { test } from "node:test";
import { RULES, SMALL, eventually, link, play, recipe, useSite } from "./playground.mjs";

const suite = useSite();

test("edit a number, see the play fail, scrub, share, and open the link elsewhere at the same step", async () => {
  const mine = await suite.open(recipe("dodge"));
  await mine.passes();
  await mine.edit("dodge.ledger", "MoveSpeed x 3.5", "MoveSpeed x 2");
  await mine.status(/1 failing/);
  await mine.says(".line-failed", /expect hero.MoveSpeed = 21/);
  await mine.says(".remark.failure", /expected hero.MoveSpeed = 21, got 12.*6 x 3.5/);

  await mine.page.getByRole("slider").focus();
  await mine.page.keyboard.press("Home");
  await mine.says(".line-current", "");
  for (const step of [/make hero/, /make turret/, /act hero Dash/]) {
    await mine.page.keyboard.press("ArrowRight");
    await mine.says(".line-current", step);
  }
  const address = await mine.shareLink();
  assert.ok(address.length < 2000, `${address.length} characters`);

  const theirs = await suite.open(address);
  await theirs.status(/1 failing/);
  await theirs.says(".line-current", /act hero Dash/);
  assert.equal(await theirs.text("dodge.ledger"), await mine.text("dodge.ledger"));
});

test("broken text shows its error and fix, and the last good run as stale", async () => {
  const it = await suite.open(link({ ...SMALL, "a.ledger": `# 🛡 盾\n${RULES}` }));
  await it.passes();
  await it.edit("a.ledger", "full Health", "full Helth");
  await it.status("1 error");
  await it.says(".squiggle.error", "Helth");
  assert.ok(await it.page.locator(".stale-badge").isVisible());

  await it.page.locator(".cm-line", { hasText: "deal 10" }).click();
  await it.says(".line-current", /deal 10/);
  await it.says(".pane-units", /90/);

  await it.page.locator("[data-fix]").click();
  await it.passes();
  assert.equal(await it.text("a.ledger"), `# 🛡 盾\n${RULES}`);
  assert.ok(await it.page.locator(".stale-badge").isHidden());
});

test("typing beside a remark loses no line break", async () => {
  for (const after of ["", "\n", "\n\n", "\n  save\n"]) {
    const text = (value) => `${play().trimEnd()}\n  expect h.Health = ${value}${after}`;
    const it = await suite.open(link({ ...SMALL, "a.play": text(1) }));
    await it.says(".remark.failure", /got 100/);
    await it.select("a.play", "= 1", 0);
    await it.page.keyboard.type("00");
    assert.equal(await it.text("a.play"), text(100));
    await it.page.close();
  }
});

test("clicking a line lights it and the rules that fired, in whichever play it is", async () => {
  const rules = `${RULES}effect Ward\n  before Damage of holder\n    prevent\n`;
  const second = `play "two"\n  make g Hero\n  apply Ward to g\n  deal 5 to g\n  expect refused Prevented\n`;
  const it = await suite.open(link({ "a.ledger": rules, "a.play": SMALL["a.play"] + second }));
  await it.passes();
  await it.page.locator(".cm-line", { hasText: "deal 5" }).click();
  await it.says(".line-current", /deal 5 to g/);
  await it.says(".line-fired", /before Damage of holder/);
  assert.equal(await it.page.locator(".play-chooser").inputValue(), "1");
});

test("the status leads to a failure in another play", async () => {
  const second = `play "two"\n  make g Hero\n  expect g.Health = 1\n`;
  const it = await suite.open(link({ ...SMALL, "a.play": SMALL["a.play"] + second }));
  await it.status(/1 failing/);
  await it.page.locator(".status").click();
  await it.says(".line-current", /expect g.Health = 1/);
});

test("a line of the pipeline leads to its rule", async () => {
  const it = await suite.open(recipe("dodge"));
  await it.passes();
  await it.page.getByRole("tab", { name: "Pipeline" }).click();
  await it.says(".listing-stage", "before, at Ward\nbefore, at Soak");
  await it.says(".listing-check", /^No shield is left unused/);
  await it.page.locator(".listing-rule", { hasText: "ShieldSoak" }).click();
  await eventually(async () => (await it.selection("dodge.ledger")).line, /^before Damage of holder at Soak/);
});

test("the gallery finds recipes by name and by keyword, and opens one of several files", async () => {
  const it = await suite.open();
  await it.page.locator(".project").click();
  await it.page.getByRole("searchbox").fill("redirect");
  await it.says(".tile", /Bodyguard/);
  assert.equal(await it.page.locator("[data-recipe=dodge]").count(), 0);
  await it.page.getByRole("searchbox").fill("SHOOT");
  await it.page.locator("[data-recipe=shooter]").click();
  await it.passes();
  assert.ok((await it.page.locator(".pane-rules [role=tab]").count()) > 2);
});
