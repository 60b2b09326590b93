// These helpers open the Lab and read it, and ask `ledger` for the numbers that it should show.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { link, RULES, useSite } from "./playground.mjs";
import { DESKTOP } from "./site.mjs";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const LEDGER = process.env.LEDGER_BIN ?? inRepository("target/debug/ledger");

/** Gives what a command of `ledger` prints for a recipe. */
export function ledger(command, recipe, ...flags) {
  const file = inRepository(`content/cookbook/mechanics/${recipe}.play`);
  return execFileSync(LEDGER, [command, file, ...flags], { encoding: "utf8" });
}

/** Gives the combinations of a recipe's first trial, as `ledger sim` reports them. */
export function simulate(recipe) {
  return JSON.parse(ledger("sim", recipe, "--format", "json")).trials[0].combinations;
}

export async function showLab(it) {
  if (it.page.viewportSize().width < DESKTOP.width) await it.page.locator("[data-pane=inspect]").click();
  await it.page.getByRole("tab", { name: "Lab" }).click();
  return it;
}

/** Gives the unrounded numbers in a part of the Lab. */
export function numbers(it, selector) {
  return it.page.locator(`${selector} data`).evaluateAll((found) => found.map((data) => Number(data.value)));
}

/** Gives the text of each cell of some rows. */
export function cells(it, rows) {
  return it.page.locator(rows).evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** Asserts that axe finds nothing, and that the Lab is no wider than its pane. */
export async function assertAccessible(it) {
  const { violations } = await new AxeBuilder({ page: it.page }).analyze();
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}`)), []);
  assert.equal(await it.page.locator(".lab-body").evaluate((body) => body.scrollWidth - body.clientWidth), 0);
}

/** Starts the site for one file of tests, and gives ways to open the Lab on it. */
export function useLab() {
  const suite = useSite();
  const openFiles = async (files, profile) => showLab(await suite.open(link(files), profile));
  return {
    suite,
    openFiles,
    async openRecipe(name, profile) {
      const it = await suite.open("", profile);
      await it.openRecipe(name);
      await it.says(".lab-status", /^Passing/);
      return showLab(it);
    },
    openTrial(head, ...lines) {
      const text = `catalog a.ledger\n\ntrial ${head}\n${lines.map((line) => `  ${line}\n`).join("")}`;
      return openFiles({ "a.ledger": RULES, "a.play": text });
    },
  };
}
