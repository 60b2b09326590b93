// Writes the npm package to out/, from js/ and the flat core as wasm. `cargo xtask package` runs it.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const [version, wasm] = process.argv.slice(2);
if (!wasm) throw new Error("usage: node build.mjs VERSION WASM");

rmSync("out", { recursive: true, force: true });
execFileSync(process.execPath, ["../../node_modules/typescript/bin/tsc", "-p", "."], { stdio: "inherit" });
for (const inner of ["abi", "arguments", "drain", "memory", "names", "requests", "results", "values"]) {
  rmSync(`out/${inner}.d.ts`);
}
await build({ entryPoints: ["js/index.ts"], outdir: "out", bundle: true, format: "esm", target: "es2022" });

const { name, ...rest } = JSON.parse(readFileSync("package.json", "utf8"));
writeFileSync("out/package.json", `${JSON.stringify({ name, version, ...rest }, null, 2)}\n`);
copyFileSync(wasm, "out/ledger.wasm");
// A link to another page of the docs would lead nowhere from here.
const guide = readFileSync("../../docs/javascript.md", "utf8");
writeFileSync("out/README.md", guide.replaceAll(/\[([^\]]+)\]\([^):]+\)/g, "$1"));
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `out/${licence}`);
