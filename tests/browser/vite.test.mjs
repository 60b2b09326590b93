// These tests run the npm package under Vite's dev server, started as docs/javascript.md says.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createServer } from "vite";
import { useSite } from "./playground.mjs";
import { DIST } from "./site.mjs";

const suite = useSite();

test("the docs' lines for Vite load the engine", async (t) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ledger-vite-")));
  const installed = join(root, "node_modules/ledger-engine");
  const tarball = readdirSync(DIST).find((name) => name.endsWith(".tgz"));
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", join(DIST, tarball), "--strip-components=1", "-C", installed]);

  const [, start] = readFileSync(join(installed, "README.md"), "utf8").match(/^```js vite\n(.*?)^```$/ms);
  const game = 'import { Catalog } from "ledger-engine";\ndocument.body.textContent = Catalog.compile("rate 30").rate;';
  writeFileSync(join(root, "main.js"), start + game);
  writeFileSync(join(root, "index.html"), '<body><script type="module" src="main.js"></script></body>');
  const vite = await createServer({ root, configFile: false, logLevel: "warn", server: { host: "127.0.0.1" } });
  t.after(async () => {
    await vite.close();
    rmSync(root, { recursive: true, force: true });
  });
  await vite.listen();

  const page = await (await suite.profile()).newPage();
  await page.goto(vite.resolvedUrls.local[0]);
  await page.waitForFunction(() => document.body.textContent !== "");
  assert.equal(await page.locator("body").textContent(), "30");
});
