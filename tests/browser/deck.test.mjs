// The views of a run whose rules have formulas, a sheet, fields, facing and descriptions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, link, useSite } from "./playground.mjs";
import { Sheet } from "./sheet.mjs";
import { announces, boxes, filesOf, readout, showTab } from "./views.mjs";

const suite = useSite();
const FILES = filesOf("tests/deck");

async function open(step, text, files = FILES) {
  const it = await suite.open(link(files, { playFile: "deck.play", step }));
  await announces(it, text);
  return it;
}

const cause = (it, text) => it.page.locator(".cause", { hasText: text });

test("a formula opens to its arguments, and a cell leads to where it is written", async () => {
  const it = await open(4, /act who Ember at victim/);
  await showTab(it, "Why");
  await it.says('.cause[aria-expanded="false"]', "Harm is 120");
  assert.equal(await cause(it, "Moves.Ember.Power").count(), 0);
  await cause(it, "Harm is 120").last().click();
  await it.says('.cause[aria-expanded="true"]', "Harm is 120");
  await cause(it, "Matchup(Fire, Grass) is 2").click();
  assert.deepEqual(await it.selection("deck.ledger"), { line: "Fire | 2     | 0.5", text: "2" });
  await it.says('.cause:has-text("Moves.Ember.Power") .place', "moves.csv:2");
  await cause(it, "Moves.Ember.Power").click();
  await eventually(() => new Sheet(it, "moves.csv").active(), "2 3");
});

test("a card lists fields as text, and their pins write expects that pass", async () => {
  const it = await open(1e9, /expect t.Health = 143/);
  await it.says('[aria-label="Members of Deck"] .chip', "Ember\n<b>Ice</b> Fang");
  const pins = ["m.Deck = [Moves.Ember, Moves.BIceBFang]", "count(m.Friends) = 1 and m.Friends[1] = t", "t.facing = 90", "m.Favour = -20"];
  for (const claim of pins) await it.press(`Add expect ${claim}`);
  await eventually(() => it.text("deck.play"), FILES["deck.play"] + pins.map((claim) => `  expect ${claim}\n`).join(""));
  await it.status(/15 steps, all passing/);
  await it.page.locator(`${readout("m", "Friends")} > button:first-child`).click();
  await it.says(".why-title p", "Why m.Friends is t");
  assert.equal((await boxes(it, ".arena .facing")).length, 2);
});

test("says is the tooltip on a card and in the Sandbox, by pointer and by focus", async () => {
  const it = await open(1e9, /expect t.Health = 143/);
  await it.page.locator(readout("m", "Rage")).hover();
  await it.says("[role=tooltip]", "2s of rage");
  await it.page.keyboard.press("Escape");
  await it.says("[role=tooltip]", "");
  await it.page.locator('.unit-card[aria-label="m"] .unit-name').first().focus();
  await it.page.keyboard.press("Tab");
  await it.says("[role=tooltip]", "A mage with 300 health");
  await showTab(it, "Sandbox");
  const button = (name) => it.page.locator(".sandbox").getByRole("button", { name });
  await button("Ember").hover();
  await it.says("[role=tooltip]", "Deals 56 <b>fire</b> damage.");
  await button("Cleave").click();
  await button("1 m").click();
  await it.says(".sandbox-status .chip", "refused BadTarget, as m is the unit that acts");
});

test("a setup stays as it is, and a click in it or in an action keeps to the play on show", async () => {
  const text = `${FILES["deck.play"]}\naction Rest\n  advance 1s\n\nplay "another"\n  do Rest\n`;
  const it = await suite.open(link({ ...FILES, "deck.play": text }, { playFile: "deck.play", index: 1, step: 1 }));
  await announces(it, /make m Mage/);
  await showTab(it, "Sandbox");
  await it.page.locator(".sandbox").getByRole("button", { name: "+1s" }).click();
  await eventually(() => it.text("deck.play"), text.replace("  do Rest", "  advance 1s\n  do Rest"));
  await it.says(".whereabouts .count", "Step 3 of 4");
  await it.editor("deck.play").focus();
  for (const [line, step] of [["make t Tree", 2], ["action Rest", 4]]) {
    await it.select("deck.play", line, 0);
    await it.editor("deck.play").locator(".cm-line", { hasText: line }).click();
    await it.says(".whereabouts .count", `Step ${step} of 4`);
  }
});
