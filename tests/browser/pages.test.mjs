// The static pages beside the playground: the cookbook and the docs.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import { useSite } from "./playground.mjs";
import { DESKTOP, DIST, PHONE } from "./site.mjs";

const suite = useSite();

test("every link and image on a static page leads somewhere", () => {
  const pages = ["cookbook", "docs"].flatMap((folder) => readdirSync(join(DIST, folder)).map((name) => `${folder}/${name}`));
  const broken = [];
  for (const page of pages.filter((path) => path.endsWith(".html"))) {
    for (const [, address] of readFileSync(join(DIST, page), "utf8").matchAll(/<[^>]* (?:href|src)="([^"]*)"/g)) {
      const { protocol, pathname, hash } = new URL(address, `file:///${page}`);
      if (protocol !== "file:") continue;
      const target = join(DIST, decodeURIComponent(pathname));
      const hasAnchor = () => readFileSync(target, "utf8").includes(`id="${decodeURIComponent(hash.slice(1))}"`);
      if (!existsSync(target) || (hash && target.endsWith(".html") && !hasAnchor())) broken.push(`${page}: ${address}`);
    }
  }
  assert.deepEqual(broken, []);
  assert.ok(pages.includes("docs/tutorial.html") && pages.includes("cookbook/dodge.html"));
});

test("a recipe's page opens it in the playground, with the same status", async () => {
  const it = await suite.open("cookbook/index.html");
  await it.page.getByRole("link", { name: /^Arena shooter/ }).click();
  const status = await it.page.locator(".status").textContent();
  await it.page.getByRole("link", { name: "Open in the playground" }).click();
  await it.status(new RegExp(status.replace("✓ ", "")));
});

for (const [colorScheme, viewport] of Object.entries({ light: DESKTOP, dark: PHONE })) {
  test(`axe finds nothing on the static pages, ${colorScheme} and ${viewport.width} wide`, async () => {
    const profile = await suite.profile({ colorScheme, viewport });
    for (const address of ["cookbook/index.html", "cookbook/dodge.html", "docs/cli.html"]) {
      const { page } = await suite.open(address, profile);
      const { violations } = await new AxeBuilder({ page }).analyze();
      assert.deepEqual(violations.map(({ id, nodes }) => `${address}: ${id} ${nodes[0].html}`), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${address} is too wide`);
    }
  });
}
