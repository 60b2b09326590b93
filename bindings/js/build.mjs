// Writes the npm package to out/, from js/ and the glue/ that wasm-bindgen wrote. `cargo xtask package` runs it.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const [version] = process.argv.slice(2);
if (!version) throw new Error("usage: node build.mjs VERSION");

rmSync("out", { recursive: true, force: true });
execFileSync(process.execPath, ["../../node_modules/typescript/bin/tsc", "-p", "."], { stdio: "inherit" });
rmSync("out/arguments.d.ts");
await build({ entryPoints: ["js/index.ts"], outdir: "out", bundle: true, format: "esm", target: "es2022" });

const { name, ...rest } = JSON.parse(readFileSync("package.json", "utf8"));
writeFileSync("out/package.json", `${JSON.stringify({ name, version, ...rest }, null, 2)}\n`);
copyFileSync("glue/ledger.wasm", "out/ledger.wasm");
// A link to another page of the docs would lead nowhere from here.
const guide = readFileSync("../../docs/javascript.md", "utf8");
writeFileSync("out/README.md", guide.replaceAll(/\[([^\]]+)\]\([^):]+\)/g, "$1"));
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `out/${licence}`);
