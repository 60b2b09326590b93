import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { Editor, program } from "./editor.mjs";

const FILES = {
  "rules/core.ledger": "\uFEFF# What *keeps* you <b>alive</b>: see `damage`.\r\npool Health max Most\r\ndamage Health\r\n",
  "game.ledger": 'include "rules/core.ledger"\nconst Most = 100\n\narchetype Hero\n  full Health\n',
  "plays/game.play":
    'catalog ../game.ledger\n\nplay "🔥"\n  make 勇者 Hero\n  cue "🔥🔥" on 勇者 with left = 勇者.Health\n',
  "other.ledger": "stat Health = Broken\n",
};
const PLAY = "plays/game.play";

test("diagnostics follow unsaved text across files, and are cleared", async (t) => {
  const editor = await Editor.start(t, FILES);
  await editor.open("rules/core.ledger");
  assert.deepEqual(await editor.diagnostics(), {});

  await editor.change("rules/core.ledger", "pool Helth max Most\ndamage Helth\n");
  const found = await editor.diagnostics();
  assert.deepEqual(Object.keys(found).toSorted(), ["game.ledger", PLAY]);
  assert.equal(found[PLAY][0].message, "unknown stat, pool, link or field `Health`\nhelp: did you mean `Helth`?");
  assert.equal(editor.document(PLAY).getText(found[PLAY][0].range), "Health");

  await editor.close("rules/core.ledger");
  assert.deepEqual(await editor.diagnostics(), {});
});

test("the last of a burst of changes is published unasked", { timeout: 60_000 }, async (t) => {
  const editor = await Editor.start(t, {});
  const published = new Promise((resolve) => {
    editor.connection.onNotification("textDocument/publishDiagnostics", (file) => file.version === 21 && resolve(file));
  });
  await editor.open("a.ledger", "");
  await Promise.all(Array.from({ length: 20 }, (_, index) => editor.change("a.ledger", `stat S = Name${index}`)));
  assert.equal((await published).diagnostics[0].message, "unknown name `Name19`");
});

test("a change on disk is seen once the editor tells of it", async (t) => {
  const editor = await Editor.start(t, FILES);
  await editor.open("new.play", "catalog new.ledger\n");
  assert.match((await editor.diagnostics())["new.play"][0].message, /no such file/);
  editor.write("new.ledger", "rate 1\n");
  await editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("new.ledger"), type: 1 }] });
  assert.deepEqual(await editor.diagnostics(), {});
});

test("a file that was joined to the catalog on disk unannounced is in reach", async (t) => {
  const editor = await Editor.start(t, { "a.ledger": "stat Power = holder.Might\n", "b.ledger": "stat Might = 7\n" });
  await editor.open("a.ledger");
  await editor.diagnostics();
  editor.write("b.ledger", "include a.ledger\nstat Might = 7\n");
  assert.match(JSON.stringify(await editor.ask("hover", "a.ledger", "holder.Mi|ght")), /stat Might = 7/);
});

test("an error keeps its file when an edit elsewhere changes the order of the files", async (t) => {
  const files = { "a.ledger": "include c.ledger\n", "b.ledger": "stat Power\n", "c.ledger": "\nstat\n" };
  const editor = await Editor.start(t, files);
  await editor.open("a.ledger");
  const before = await editor.diagnostics();
  assert.deepEqual(Object.keys(before), ["c.ledger"]);
  await editor.change("a.ledger", "include b.ledger\ninclude c.ledger\n");
  assert.deepEqual(await editor.diagnostics(), before);
});

test("completion replaces the word at the cursor, after emoji and CJK", async (t) => {
  const editor = await Editor.start(t, FILES);
  await editor.open(PLAY, FILES[PLAY].replace(".Health", ".He"));
  const [first] = await editor.ask("completion", PLAY, "勇者.H|e");
  assert.equal(editor.edited(PLAY, [first.textEdit]), FILES[PLAY]);

  await editor.open("other.play", "catalog ");
  const paths = await editor.ask("completion", "other.play", "catalog |");
  assert.deepEqual(paths.map(({ label }) => label), ["game.ledger", "other.ledger", "rules/core.ledger"]);
});

test("hover shows a declaration, with its comment as text", async (t) => {
  const editor = await Editor.start(t, FILES, { textDocument: { hover: { contentFormat: ["markdown", "plaintext"] } } });
  await editor.open(PLAY);
  const { contents, range } = await editor.ask("hover", PLAY, ".Hea|lth");
  assert.equal(editor.document(PLAY).getText(range), "Health");
  assert.equal(
    contents.value,
    "```ledger\npool Health max Most\n```\n\nWhat \\*keeps\\* you \\<b\\>alive\\</b\\>: see `damage`.",
  );
  assert.match((await editor.ask("hover", PLAY, "ma|ke")).contents.value, /make NAME ARCHETYPE/);
});

test("an editor that does not ask for Markdown gets plain text", async (t) => {
  const plain = { hover: { contentFormat: ["plaintext"] }, completion: { completionItem: { documentationFormat: ["plaintext"] } } };
  for (const capabilities of [{}, { textDocument: plain }]) {
    const editor = await Editor.start(t, FILES, capabilities);
    await editor.open(PLAY);
    assert.deepEqual((await editor.ask("hover", PLAY, ".Hea|lth")).contents, {
      kind: "plaintext",
      value: "pool Health max Most\n\nWhat *keeps* you <b>alive</b>: see `damage`.",
    });
    const [first] = await editor.ask("completion", PLAY, "  mak|e");
    assert.equal(first.documentation.kind, "plaintext");
  }
});

test("rename and references reach a play that appeared on disk unannounced", async (t) => {
  const editor = await Editor.start(t, FILES);
  await editor.open("game.ledger");
  await editor.diagnostics();
  editor.write("plays/new.play", FILES[PLAY]);
  const { changes } = await editor.ask("rename", "game.ledger", "archetype |Hero", { newName: "Knight" });
  assert.deepEqual(Object.keys(changes).map((uri) => editor.name(uri)), ["game.ledger", PLAY, "plays/new.play"]);
  editor.write("plays/newer.play", FILES[PLAY]);
  const uses = await editor.ask("references", "game.ledger", "archetype |Hero", { context: { includeDeclaration: false } });
  assert.equal(uses.length, 3);
});

test("a URI with unescaped brackets, as Helix sends it, is understood", async (t) => {
  const editor = await Editor.start(t, { "[old]^/a.ledger": "stat Power\n" });
  const textDocument = { uri: `${editor.uri("")}/[old]^/a.ledger`, languageId: "ledger", version: 1 };
  await editor.notify("textDocument/didOpen", { textDocument: { ...textDocument, text: "stat Might = Powr\n" } });
  assert.match((await editor.diagnostics())["[old]^/a.ledger"][0].message, /Powr/);
  const hover = await editor.request("textDocument/hover", { textDocument, position: { line: 0, character: 6 } });
  assert.match(hover.contents.value, /stat Might/);
});

test("an old version that git shows is outlined, and gets no errors", async (t) => {
  const editor = await Editor.start(t, FILES);
  const name = `${editor.uri(PLAY).replace("file://", "git:")}?%7B%22ref%22%3A%22HEAD%22%7D`;
  await editor.open(name, FILES[PLAY]);
  assert.deepEqual(await editor.diagnostics(), {});
  assert.match((await editor.ask("documentSymbol", name))[0].name, /🔥/);
});

test("a file that is not Unicode has a warning, open or not, until it is saved as UTF-8", async (t) => {
  const text = "# シールド\n";
  const shiftJis = Buffer.from("# \x83\x56\x81\x5b\x83\x8b\x83\x68\n", "latin1");
  const editor = await Editor.start(t, { "a.ledger": 'include "b.ledger"\n', "b.ledger": shiftJis });
  for (const open of [() => editor.open("a.ledger"), () => editor.open("b.ledger", text)]) {
    await open();
    const [{ severity, message }] = (await editor.diagnostics())["b.ledger"];
    assert.deepEqual([severity, /Shift_JIS.*save it as UTF-8/.test(message)], [2, true]);
  }
  editor.write("b.ledger", text);
  await editor.notify("textDocument/didSave", { textDocument: { uri: editor.uri("b.ledger") } });
  assert.deepEqual(await editor.diagnostics(), {});
});

test("definition and references reach files that are not open", async (t) => {
  const editor = await Editor.start(t, FILES);
  await editor.open(PLAY);
  assert.equal(editor.show(await editor.ask("definition", PLAY, ".Hea|lth")), "rules/core.ledger:2 Health");
  const uses = await editor.ask("references", PLAY, ".Hea|lth", { context: { includeDeclaration: false } });
  assert.deepEqual(
    uses.map((use) => editor.show(use)),
    ["game.ledger:5 Health", `${PLAY}:5 Health`, "rules/core.ledger:3 Health"],
  );
  assert.equal((await editor.ask("documentHighlight", PLAY, "make |勇者")).length, 3);
});

test("rename edits the ledger, its include and its play, and no other catalog", async (t) => {
  const editor = await Editor.start(t, FILES);
  await editor.open("rules/core.ledger");
  const rename = (newName) => editor.ask("rename", "rules/core.ledger", "pool |Health", { newName });
  const changes = Object.entries((await rename("生命")).changes).map(([uri, edits]) => [editor.name(uri), edits]);
  assert.deepEqual(changes.map(([name]) => name).toSorted(), ["game.ledger", PLAY, "rules/core.ledger"]);
  for (const [name, edits] of changes) {
    assert.equal(editor.edited(name, edits), editor.document(name).getText().replaceAll("Health", "生命"));
  }
  await assert.rejects(rename("Most"), /`Most` is already the name of a pool/);
  assert.equal(await editor.ask("prepareRename", "rules/core.ledger", "po|ol"), null);
});

test("a quick fix mends a file that was never saved", async (t) => {
  const editor = await Editor.start(t, {});
  const name = "untitled:Untitled-1";
  await editor.open(name, "effect Haste\n  lasts 3\n");
  const diagnostics = (await editor.diagnostics())[name];
  const [fix] = await editor.ask("codeAction", name, undefined, { range: diagnostics[0].range, context: { diagnostics } });
  assert.equal(editor.edited(name, fix.edit.changes[name]), "effect Haste\n  lasts 3s\n");
});

test("format keeps the file's line ends, and leaves a broken file alone", async (t) => {
  const editor = await Editor.start(t, {});
  const format = () => editor.ask("formatting", "a.ledger", undefined, { options: { tabSize: 4, insertSpaces: false } });
  await editor.open("a.ledger", "effect  A # 🔥\r\n\tlasts 1s+2s");
  const formatted = editor.edited("a.ledger", await format());
  assert.equal(formatted, "effect A # 🔥\r\n  lasts 1s + 2s\r\n");
  await editor.change("a.ledger", formatted);
  assert.deepEqual(await format(), []);
  await editor.change("a.ledger", "effect");
  assert.equal(await format(), null);
});

test("colours and the outline count in UTF-16", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.open("a.ledger", '\nconst 火 = "🔥" # c');
  const { data } = await editor.ask("semanticTokens/full", "a.ledger");
  const type = (name) => editor.capabilities.semanticTokensProvider.legend.tokenTypes.indexOf(name);
  const expected = [[1, 0, 5, "keyword"], [0, 8, 1, "operator"], [0, 2, 4, "string"], [0, 5, 3, "comment"]];
  assert.deepEqual(data, expected.flatMap(([line, start, length, name]) => [line, start, length, type(name), 0]));
  const [symbol] = await editor.ask("documentSymbol", "a.ledger");
  assert.equal(editor.document("a.ledger").getText(symbol.range), "火");
});

test("a file past a limit is refused with the reason", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.open("deep.ledger", `stat S = ${"(".repeat(100_000)}`);
  await editor.open("huge.ledger", "#".repeat(9 << 20));
  const found = await editor.diagnostics();
  assert.match(found["deep.ledger"][0].message, /nests more than 128 deep/);
  assert.match(found["huge.ledger"][0].message, /larger than the limit of 8 MiB/);
});

test("a bad request gets an error, and the server goes on until it is shut down", async (t) => {
  const editor = await Editor.start(t, FILES);
  await assert.rejects(editor.request("textDocument/hover", { position: 1 }), { code: -32602 });
  await assert.rejects(editor.request("textDocument/unheardOf", {}), { code: -32601 });
  const far = { textDocument: { uri: editor.uri(PLAY) }, position: { line: 999, character: 999 } };
  assert.equal(await editor.request("textDocument/hover", far), null);
  await editor.connection.sendRequest("shutdown");
  await editor.notify("$/cancelRequest", { id: 1 });
  await assert.rejects(editor.request("textDocument/hover", far), { code: -32600 });
  await editor.connection.sendNotification("exit");
  assert.deepEqual(await editor.exited, [0, null]);
});

test("the server ends when its editor goes away, or is not an editor", async (t) => {
  const editor = await Editor.start(t, {});
  editor.server.stdin.end();
  assert.deepEqual(await editor.exited, [1, null]);
  const { status, stderr } = spawnSync(program, ["lsp"], { input: "hello\n", encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /must start the session with `initialize`/);
});

test("a sheet is not taken for rules", async (t) => {
  const editor = await Editor.start(t, {});
  await editor.open("items.csv", "stat   Armor\n");
  await editor.open("other.tsv", "Name\tCost\n");
  assert.deepEqual(await editor.diagnostics(), {});
  const options = { tabSize: 2, insertSpaces: true };
  for (const method of ["formatting", "documentSymbol", "semanticTokens/full"]) {
    assert.equal(await editor.ask(method, "items.csv", undefined, { options }), null, method);
  }
  assert.deepEqual(await editor.ask("completion", "items.csv", "st|at"), []);
});

test("a sheet's errors are on its own cells, and follow its unsaved text and the disk", async (t) => {
  const rules = 'table Items(Name: key, Cost) from "data/items.csv"\nstat Price = Items.Épée.Cost\n';
  const [good, bad] = ["1,5", '"#REF!"'].map((cost) => `\uFEFFName;Cost\r\nÉpée;${cost}\r\n`);
  const editor = await Editor.start(t, { "game.ledger": rules, "data/items.csv": bad });
  const errors = async () =>
    Object.entries(await editor.diagnostics()).flatMap(([name, list]) =>
      list.filter(({ severity }) => severity === 1).map(({ range }) => editor.show({ uri: editor.uri(name), range })),
    );
  await editor.open("game.ledger");
  assert.deepEqual(await errors(), ["data/items.csv:2 #REF!"]);
  editor.write("data/items.csv", good);
  await editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("data/items.csv"), type: 2 }] });
  assert.deepEqual(await errors(), []);

  await editor.close("game.ledger");
  await editor.open("data/items.csv");
  await editor.change("data/items.csv", "Name;Cost\r\nÉpée;3-Mar\r\n");
  assert.deepEqual(await errors(), ["data/items.csv:2 3-Mar"]);
  await editor.close("data/items.csv");
  assert.deepEqual(await errors(), []);
});
