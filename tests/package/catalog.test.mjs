import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { Catalog, World } from "ledger-engine";
import { inCheckout } from "./kit.mjs";

const fromCheckout = (path) => Catalog.compileFiles(path, (file) => readFile(inCheckout(file)));

test("the cookbook's dodge slips one shot and soaks the next", async () => {
  const catalog = await fromCheckout("content/cookbook/mechanics/dodge.ledger");
  const world = new World(catalog, 0);
  const player = world.make(catalog.archetype("Player"));
  assert.deepEqual([world.act(player, catalog.ability("Dash")), world.deal(player, 50)], ["Done", "Prevented"]);
  world.advance(catalog.rate / 4);
  world.deal(player, 65);
  assert.deepEqual([world.pool(player, catalog.pool("Shield")), world.pool(player, catalog.pool("Health"))], [0, 85]);
});

test("the fight of the Rust example ends with the same log and checksum as it does natively", async () => {
  const catalog = await fromCheckout("engine/examples/duel.ledger");
  const world = new World(catalog, 7);
  const enter = (name, at) => {
    const links = [[catalog.link("team"), world.make(catalog.archetype("Team"))]];
    return world.make(catalog.archetype(name), { at, links });
  };
  const [mage, wolf] = [enter("Mage"), enter("Wolf", { x: 9, y: 4.5 })];
  const [fireball, dodge] = [catalog.ability("Fireball"), catalog.ability("Dodge")];
  while (!world.isDead(mage) && !world.isDead(wolf)) {
    if (!world.whyNot(mage, fireball, wolf)) world.act(mage, fireball, wolf);
    else if (world.position(wolf).x < 2) world.act(mage, dodge);
    world.advance(1);
  }
  const log = world.drainEvents().flatMap(({ type, unit, text, applied }) => {
    const shown = { Cue: `play the sound ${text}`, Damaged: `show -${applied}`, Died: "fall over" }[type];
    return shown ? `${unit === mage ? "mage" : "wolf"}: ${shown}\n` : [];
  });
  const left = world.pool(mage, catalog.pool("Health"));
  log.push(`after ${world.now} ticks the mage has ${left} health; checksum ${world.checksum()}\n`);

  const example = ["run", "--quiet", "--locked", "--example", "game_loop"];
  assert.equal(log.join(""), execFileSync("cargo", example, { cwd: inCheckout("."), encoding: "utf8" }));
});

test("each included file is read once, as text or as bytes in any usual encoding", async () => {
  const files = {
    "rules/game.ledger": '\uFEFFinclude "parts/a.ledger"\r\ninclude "b.ledger"\r\nrate 30',
    "rules/parts/a.ledger": Buffer.from('\uFEFFinclude "../b.ledger"\ninclude "c.ledger"\nstat Größe', "utf16le"),
    "rules/b.ledger": new TextEncoder().encode("stat B").buffer,
    "rules/parts/c.ledger": Promise.resolve("stat C"),
  };
  const asked = [];
  const catalog = await Catalog.compileFiles("rules/game.ledger", (path) => asked.push(path) && files[path]);
  assert.deepEqual(asked.sort(), Object.keys(files).sort());
  assert.deepEqual([catalog.rate, catalog.stat("Größe")], [30, { kind: "stat", name: "Größe" }]);
  assert.equal(catalog.stat("C"), catalog.stat("C"));
});

test("sheets are read through the same function, and an error names its cell", async () => {
  const rules = 'table Items(Name: key, Cost) from "data/items.csv"\nstat Price = Items.Épée.Cost\narchetype Shop\n';
  const compile = (sheet) => Catalog.compileFiles("rules/a.ledger", (path) => ({ "rules/a.ledger": rules, "rules/data/items.csv": sheet })[path]);
  const text = "\ufeffName;Cost\r\nÉpée;1,5\r\n";
  for (const sheet of [text, Buffer.from(text, "utf16le")]) {
    const catalog = await compile(sheet);
    const world = new World(catalog, 1);
    assert.equal(world.stat(world.make(catalog.archetype("Shop")), catalog.stat("Price")), 1.5);
  }
  await assert.rejects(compile(text.replace("1,5", "#N/A")), { code: "BadRules", message: /^rules\/data\/items.csv:2:6: .*Cost.*#N\/A/ });
});

test("a file that cannot be read is an error at its include", async () => {
  const read = (path) => (path === "a.ledger" ? '\ninclude "gone.ledger"' : readFileSync(path));
  await assert.rejects(Catalog.compileFiles("a.ledger", read), { code: "BadRules", message: /^a.ledger:2:.*ENOENT/ });
  await assert.rejects(Catalog.compileFiles("gone.ledger", read), { code: "BadRules", message: /ENOENT/ });
  await assert.rejects(Catalog.compileFiles("a.ledger", () => undefined), /for a.ledger must be text or bytes/);
  await assert.rejects(Catalog.compileFiles("a.ledger", {}), /`read` must be a function/);
});

test("a file that is not Unicode gets a warning that names its encoding", async () => {
  const bytes = Buffer.from("rate 30\nstat \x83\x56\x81\x5b\x83\x8b\x83\x68\n", "latin1");
  const catalog = await Catalog.compileFiles("a.ledger", () => bytes);
  const [{ location, message }] = catalog.warnings;
  assert.deepEqual([catalog.stat("シールド").name, location], ["シールド", { path: "a.ledger", line: 2, column: 6 }]);
  assert.match(message, /read as Shift_JIS.*save it as UTF-8/);
});

test("errors and warnings give their place and their hints", () => {
  assert.throws(
    () => Catalog.compile("pool Health max 100\ndamage Helth\nstat A = B"),
    ({ diagnostics }) => {
      assert.deepEqual(diagnostics[0].location, { path: "catalog.ledger", line: 2, column: 8 });
      assert.match(diagnostics[0].hints.join(), /`Health`/);
      return diagnostics.length === 2;
    },
  );
  const { warnings } = Catalog.compile("effect Blink\n  lasts 0.01s");
  assert.deepEqual([warnings.length, warnings[0].location.line], [1, 2]);
  assert.match(warnings[0].message, /tick/);
});
