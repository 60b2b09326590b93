// The addresses that release 0.1 published. People have linked to them, so each must go on leading somewhere.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DIST } from "./site.mjs";

const DOCS = `
  architecture cli editors effects-and-abilities events-and-actions grammar javascript language limits performance
  playground plays-and-trials reading-a-run rust saves testing time-and-space tutorial`;
const RECIPES = `
  armour armour-duel arpg aura auto-life block-and-poison bodyguard burn chain-lightning channel charge-and-attack
  charges cleanse crit-tradeoff diminishing-stuns dodge elements execute fireball global-cooldown item kiting-archer
  last-stand lifesteal mana-shield minimum-damage miss-and-crit order-of-operations overheat parry projectile
  recharging-shield reload shell-reload shooter shove strongest-slow summon thorns time-to-kill`;

const pages = (folder, names) => ["index", ...names.trim().split(/\s+/)].map((name) => `${folder}/${name}.html`);

test("every page of release 0.1 is where it was", () => {
  const addresses = ["index.html", "shooter/index.html", ...pages("docs", DOCS), ...pages("cookbook", RECIPES)];
  assert.deepEqual(addresses.filter((address) => !existsSync(join(DIST, address))), []);
});

test("the npm package is at the site's root, under its version", () => {
  const [, version] = readFileSync(new URL("../../Cargo.toml", import.meta.url), "utf8").match(/^version = "(.*)"/m);
  assert.ok(existsSync(join(DIST, `ledger-engine-${version}.tgz`)));
});
