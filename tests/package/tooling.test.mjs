// The package as a compiler, a bundler and a reader of the docs meet it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import * as ledger from "ledger-engine";
import { inCheckout, node } from "./kit.mjs";

const INSTALLED = "node_modules/ledger-engine";
const esbuild = createRequire(inCheckout("package.json"))("esbuild");
const guide = readFileSync(inCheckout("docs/javascript.md"), "utf8").replaceAll("\r\n", "\n");

const examples = (fence) => [...guide.matchAll(new RegExp(`^\`\`\`${fence}\n(.*?)^\`\`\`$`, "gms"))].map((it) => it[1]);

/** What the comments after an example's `console.log` lines say that they print. */
const promised = (code) => [...code.matchAll(/console\.log.* \/\/ (.*)$/gm)].map((it) => `${it[1]}\n`).join("");

test("the package exports only what it means to keep, and carries its licences", () => {
  assert.deepEqual(Object.keys(ledger), ["Catalog", "LedgerError", "Snapshot", "World", "init"]);
  const files = readdirSync(INSTALLED).filter((file) => !file.endsWith(".d.ts"));
  assert.deepEqual(files, ["LICENSE-APACHE", "LICENSE-MIT", "README.md", "index.js", "ledger.wasm", "package.json"]);
});

test("the types hold under strict settings, without the DOM's or Node's, and never say any", () => {
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noEmit", "--target", "es2022", "--lib", "es2022"];
  for (const modules of [["nodenext"], ["esnext", "--moduleResolution", "bundler"]]) {
    const tsc = [inCheckout("node_modules/typescript/bin/tsc"), ...strict, "--module", ...modules, "types.ts"];
    const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
    assert.deepEqual([status, stdout], [0, ""]);
  }
  for (const file of readdirSync(INSTALLED).filter((name) => name.endsWith(".d.ts"))) {
    const code = readFileSync(join(INSTALLED, file), "utf8").replaceAll(/\/\*.*?\*\//gs, "");
    assert.doesNotMatch(code, /\bany\b/, file);
  }
});

test("the examples in the docs print what they say", () => {
  const code = examples("js").join("\n");
  cpSync(inCheckout("content/slices/shooter"), "shooter", { recursive: true });
  writeFileSync("guide.mjs", code);
  assert.ok(promised(code).includes("Prevented"));
  assert.equal(node("guide.mjs"), promised(code));
});

test("esbuild bundles it for browsers without a warning, and the bundle runs", async () => {
  const [fight] = examples("js");
  writeFileSync("start.js", examples("js esbuild")[0]);
  const { warnings } = await esbuild.build({
    stdin: { contents: `import "./start.js";\n${fight}`, resolveDir: process.cwd() },
    loader: { ".wasm": "binary" },
    outfile: "bundled/game.mjs",
    platform: "browser",
    format: "esm",
    target: "es2022",
    bundle: true,
    minify: true,
  });
  assert.deepEqual([warnings, readdirSync("bundled")], [[], ["game.mjs"]]);
  assert.equal(node("bundled/game.mjs"), promised(fight));
});
