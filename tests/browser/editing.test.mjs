import assert from "node:assert/strict";
import { test } from "node:test";
import { RULES, SMALL, eventually, link, play, useSite } from "./playground.mjs";

const suite = useSite();

test("edit a number, see the play fail, scrub, share, and open the link elsewhere at the same step", async () => {
  const mine = await suite.open();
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
  const it = await suite.open();
  await it.passes();
  await it.page.getByRole("tab", { name: "Pipeline" }).click();
  await it.says(".listing-stage", "before, at Ward\nbefore, at Soak");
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

test("files are added, renamed with the lines that name them, removed and brought back", async () => {
  const it = await suite.open(link(SMALL));
  await it.press("Files");
  const name = it.page.getByRole("textbox", { name: "Name of a new file" });
  for (const [bad, reason] of [["A.ledger", /already/], ["notes.txt", /does not end in/], ["../b.ledger", /cannot be/]]) {
    await name.fill(bad);
    await name.press("Enter");
    await it.says(".dialog [role=alert]", reason);
  }
  await name.fill("common.ledger");
  await name.press("Enter");
  await it.editor("common.ledger").fill("const Full = 100\n");
  await it.page.getByRole("tab", { name: "a.ledger" }).click();
  await it.edit("a.ledger", "MaxHealth 100", "MaxHealth Full");
  await it.status("1 error");
  await it.edit("a.ledger", "stat", 'include "common.ledger"\nstat');
  await it.passes();

  await it.press("Files");
  for (const [from, to] of [["common.ledger", "shared/base.ledger"], ["a.ledger", "my rules/a.ledger"]]) {
    await it.page.getByRole("textbox", { name: `Rename ${from}` }).fill(to);
    await it.page.keyboard.press("Enter");
  }
  await eventually(() => it.text("my rules/a.ledger"), /^include "..\/shared\/base.ledger"/);
  await eventually(() => it.text("a.play"), /^catalog "my rules\/a.ledger"/);
  await it.press("Remove shared/base.ledger");
  await it.status(/error/);
  await it.press("Undo");
  await it.passes();
});

test("files open from disk as people save them, and what cannot be opened is named", async () => {
  const it = await suite.open();
  await it.press("Files");
  const file = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer });
  await it.page.locator("input[type=file]").setInputFiles([
    file("a.ledger", Buffer.from(`\ufeff${RULES.replaceAll("\n", "\r\n")}`, "utf16le")),
    file("a.play.txt", Buffer.from(SMALL["a.play"])),
    file("b.ledger", Buffer.from("{\\rtf1 stat}")),
    file("photo.png", Buffer.from([0x89])),
  ]);
  await it.status(/^1 play, 3 steps, all passing/);
  assert.equal(await it.text("a.ledger"), RULES);
  await it.says(".banner.warn", /b.ledger.*RTF.*photo.png/);
});

test("a file that is not Unicode is opened, with a warning that names its encoding", async () => {
  const it = await suite.open();
  await it.press("Files");
  const buffer = Buffer.from("# \x83\x56\x81\x5b\x83\x8b\x83\x68\n", "latin1");
  await it.page.locator("input[type=file]").first().setInputFiles({ name: "shield.ledger", mimeType: "text/plain", buffer });
  await it.says(".banner.warn", /shield.ledger.*read as Shift_JIS.*save it as UTF-8/);
  assert.equal(await it.text("shield.ledger"), "# シールド\n");
});

test("a file dropped on an editor is opened, and the draft that it replaces is kept", async () => {
  const it = await suite.open(link(SMALL));
  await it.edit("a.play", "= 90", "= 90 # mine");
  const dataTransfer = await it.page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "a.play"));
    return data;
  }, play("expect h.Health = 100"));
  await it.editor("a.play").dispatchEvent("drop", { dataTransfer });
  await it.status(/^1 play, 2 steps/);
  // The editor that was replaced still has a timer for its completions, which must not touch the new one.
  await it.page.waitForTimeout(300);
  const plays = (await it.drafts()).map((draft) => draft.files["a.play"]);
  assert.deepEqual(plays, [play("deal 10 to h", "expect h.Health = 90 # mine"), play("expect h.Health = 100")]);
});
