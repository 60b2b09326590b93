// This is Trunk's last step. It minifies the page's bindings, puts the opening run in the page, stamps the site with a hash of its
// content, and writes the service worker that caches it.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { transformSync } from "esbuild";
import { recordPreview } from "./preview";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("this script is run by `trunk build`, which sets TRUNK_STAGING_DIR");

const files = readdirSync(site, { recursive: true, encoding: "utf8" })
  .filter((file) => statSync(join(site, file)).isFile())
  .map((file) => file.replaceAll(sep, "/"))
  .sort();

for (const glue of files.filter((file) => /^page-.*\.js$/.test(file)).map((file) => join(site, file))) {
  writeFileSync(glue, transformSync(readFileSync(glue, "utf8"), { minify: true }).code);
}

const hash = createHash("sha256");
for (const file of files) hash.update(file).update(readFileSync(join(site, file)));
const build = hash.digest("hex").slice(0, 16);

const page = join(site, "index.html");
const preview = recordPreview(site);
writeFileSync(page, readFileSync(page, "utf8").replaceAll("BUILD_HASH", build).replace("PREVIEW", () => preview));

// These are fetched long after the page, perhaps from a newer release, so each says which build it is of.
const rewrite = (file: string, change: (text: string) => string): void =>
  writeFileSync(join(site, file), change(readFileSync(join(site, file), "utf8")));
for (const worker of ["worker", "decoder"]) {
  const integrity = `sha256-${createHash("sha256").update(readFileSync(join(site, `${worker}_bg.wasm`))).digest("base64")}`;
  rewrite(`${worker}.js`, (glue) => `const WORKER = ${JSON.stringify({ build, integrity })};\n${glue}`);
}
for (const file of ["disk.js", "sheet.js"]) rewrite(file, (script) => script.replace("BUILD_HASH", build));

// Trunk puts no hash in the names of these, so the page asks for them with the build's.
const stamped = /^(worker|decoder|codemirror|disk\.js|sheet\.js)/;
const addresses = files.map((file) => (file === "index.html" ? "./" : stamped.test(file) ? `${file}?${build}` : file));
const constants = `const BUILD = ${JSON.stringify(build)}, FILES = ${JSON.stringify(addresses)};\n`;
writeFileSync(join(site, "sw.js"), constants + readFileSync(new URL("service-worker.js", import.meta.url), "utf8"));

// The worker's message channel would keep Node running.
process.exit(0);
