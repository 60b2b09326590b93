import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DIST } from "./site.mjs";

test("the page's download holds a keyword's form, and only the worker's holds its help", () => {
  const binaries = readdirSync(DIST).filter((name) => /^(worker|page).*\.wasm$/.test(name));
  const holders = (text) =>
    binaries.filter((name) => readFileSync(join(DIST, name)).includes(text)).map((name) => name.split(/[-_.]/)[0]);
  assert.deepEqual(holders("despawn WHO").toSorted(), ["page", "worker"]);
  assert.deepEqual(holders("Takes a unit out of the world."), ["worker"]);
});
