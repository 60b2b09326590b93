// Writes the shooter to a folder. It takes the built package as it is, through an import map, and its rules as files.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const [outdir] = process.argv.slice(2);
if (!outdir) throw new Error("usage: node build.mjs FOLDER");

execFileSync(process.execPath, ["../../node_modules/typescript/bin/tsc", "-p", "."], { stdio: "inherit" });
await build({
  entryPoints: { main: "js/main.ts", style: "style.css" },
  external: ["ledger-engine"],
  loader: { ".woff2": "file" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});

const copies = {
  "index.html": "index.html",
  "icon.svg": "../../web/assets/icon.svg",
  "inter-license.txt": "../../node_modules/@fontsource-variable/inter/LICENSE",
  "ledger-engine/index.js": "../../bindings/js/out/index.js",
  "ledger-engine/ledger.wasm": "../../bindings/js/out/ledger.wasm",
  rules: "../../content/slices/shooter",
};
for (const [to, from] of Object.entries(copies)) cpSync(from, join(outdir, to), { recursive: true });
