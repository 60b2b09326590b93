// An editor as `ledger lsp` sees one, built on the client library that VS Code uses.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

export const program = process.env.LEDGER_BIN ?? fileURLToPath(new URL("../../target/debug/ledger", import.meta.url));

export class Editor {
  #documents = new Map();
  #diagnostics = new Map();

  /** Writes the files into a new folder, and starts a server on it for the length of a test. */
  static async start(context, files, capabilities = {}) {
    const editor = new Editor();
    editor.folder = mkdtempSync(join(tmpdir(), "ledger lsp é#"));
    Object.entries(files).forEach(([name, content]) => editor.write(name, content));
    editor.server = spawn(program, ["lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
    editor.exited = once(editor.server, "exit");
    editor.connection = createProtocolConnection(editor.server.stdout, editor.server.stdin);
    editor.connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      editor.#diagnostics.set(editor.name(uri), diagnostics);
    });
    editor.connection.listen();
    context.after(() => {
      editor.connection.dispose();
      editor.server.kill();
      rmSync(editor.folder, { recursive: true, force: true });
    });
    const workspaceFolders = [{ name: "game", uri: pathToFileURL(editor.folder).href }];
    const started = await editor.request("initialize", { processId: null, capabilities, workspaceFolders });
    editor.capabilities = started.capabilities;
    await editor.notify("initialized", {});
    return editor;
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  uri(name) {
    return /^\w+:/.test(name) ? name : pathToFileURL(join(this.folder, name)).href;
  }

  name(uri) {
    return uri.startsWith("file:") ? fileURLToPath(uri).slice(this.folder.length + 1).replaceAll("\\", "/") : uri;
  }

  write(name, content) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), content);
  }

  document(name) {
    const read = () => readFileSync(join(this.folder, name), "utf8").replace(/^\uFEFF/, "");
    return this.#documents.get(name) ?? TextDocument.create(this.uri(name), "ledger", 0, read());
  }

  open(name, text = this.document(name).getText()) {
    this.#documents.set(name, TextDocument.create(this.uri(name), "ledger", 1, text));
    const textDocument = { uri: this.uri(name), languageId: "ledger", version: 1, text };
    return this.notify("textDocument/didOpen", { textDocument });
  }

  change(name, text) {
    const { uri, version } = TextDocument.update(this.document(name), [{ text }], this.document(name).version + 1);
    return this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
  }

  close(name) {
    this.#documents.delete(name);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  /** Asks about a file, or about the `|` in a piece of it. */
  ask(method, name, piece, more) {
    const document = this.document(name);
    const position = piece && document.positionAt(document.getText().indexOf(piece.replace("|", "")) + piece.indexOf("|"));
    return this.request(`textDocument/${method}`, { textDocument: { uri: document.uri }, position, ...more });
  }

  edited(name, edits) {
    return TextDocument.applyEdits(this.document(name), edits);
  }

  show({ uri, range }) {
    return `${this.name(uri)}:${range.start.line + 1} ${this.document(this.name(uri)).getText(range)}`;
  }

  /** By file. The server publishes when it has nothing left to read, so that is done by its second answer. */
  async diagnostics() {
    await this.request("ping", {}).catch(() => {});
    await this.request("ping", {}).catch(() => {});
    return Object.fromEntries([...this.#diagnostics].filter(([, list]) => list.length > 0));
  }
}
