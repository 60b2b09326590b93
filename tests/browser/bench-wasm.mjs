// `cargo xtask bench wasm`: each workload in Chromium and natively, by turns. The argument is the native program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { startSite } from "./site.mjs";

const ROUNDS = 3;

const site = await startSite();
const page = await (await site.profile()).newPage();
await page.goto(site.url);
await page.evaluate(async () => {
  globalThis.bench = await import("./ledger_bench.js");
  await globalThis.bench.default();
});

const ms = (seconds) => `${(seconds * 1e3).toFixed(1)} ms`;
console.log("| Workload | Native | wasm in Chromium | Ratio |\n|---|--:|--:|--:|");
for (const name of await page.evaluate(() => globalThis.bench.names())) {
  let [native, wasm] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const [seconds, state] = execFileSync(process.argv[2], ["once", name, "1"], { encoding: "utf8" }).split(" ");
    const inPage = await page.evaluate((workload) => [...globalThis.bench.run(workload)], name);
    assert.equal(inPage[1], Number(state), `${name} ends differently in wasm`);
    [native, wasm] = [Math.min(native, Number(seconds)), Math.min(wasm, inPage[0])];
  }
  console.log(`| ${name} | ${ms(native)} | ${ms(wasm)} | ${(wasm / native).toFixed(2)} |`);
}
await site.close();
