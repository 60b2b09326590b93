// This program times the language server on the large project, whose folder it is given.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Editor } from "./editor.mjs";

const [FILE, ROUNDS] = ["rules/spells100.ledger", 15];

const folder = process.argv[2];
const names = readdirSync(folder, { recursive: true }).filter((name) => name.includes("."));
const cleanUps = [];
const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
const editor = await Editor.start({ after: (cleanUp) => cleanUps.push(cleanUp) }, files);
await editor.open(FILE);

/** Prints the median time of a question, each asked of a server with nothing else to do. */
async function time(title, ask) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await editor.diagnostics();
    await editor.diagnostics();
    const start = performance.now();
    const answer = await ask(round);
    times.push(performance.now() - start);
    if (!JSON.stringify(answer).includes("Hex2510")) throw new Error(`${title} got a wrong answer`);
  }
  console.log(`| ${title} | ${times.toSorted((a, b) => a - b)[ROUNDS >> 1].toFixed(0)} ms |`);
}

console.log("| The language server | Median |\n|---|--:|");
await time("A hover, with no edit", () => editor.ask("hover", FILE, "apply He|x2510"));
await time("An edit, and a completion among 5,000 effects", async (round) => {
  await editor.change(FILE, `${files[FILE]}# This is edit ${round}.\n`);
  return editor.ask("completion", FILE, "apply He|x2510");
});
cleanUps.forEach((cleanUp) => cleanUp());
