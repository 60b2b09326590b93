// What a visitor does and sees, for the tests and the benchmark.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { PATIENCE_MS, startSite } from "./site.mjs";

export const RULES = `stat MaxHealth
pool Health max MaxHealth
damage Health

archetype Hero
  base MaxHealth 100
  full Health
`;

/** A play file for `RULES` whose one play makes `h` and then takes these steps. */
export function play(...steps) {
  return `catalog a.ledger\n\nplay "one"\n  make h Hero\n${steps.map((step) => `  ${step}\n`).join("")}`;
}

export const SMALL = { "a.ledger": RULES, "a.play": play("deal 10 to h", "expect h.Health = 90") };

/** Written from docs/playground.md and not with the engine's codec, so it also checks that page. */
export function link(files, { playFile = "a.play", index = 0, step = 0, inside = undefined } = {}) {
  const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
  const text = (string) => Buffer.concat([Buffer.from(varint(Buffer.byteLength(string))), Buffer.from(string)]);
  const entries = Object.entries(files);
  const numbers = [index, step, ...(inside ? [inside.ticks, inside.combination, inside.run] : [])];
  const [count, place] = [Buffer.from(varint(entries.length)), Buffer.from(numbers.flatMap(varint))];
  return `#v${inside ? 2 : 1}.${deflateSync(Buffer.concat([count, ...entries.flat().map(text), text(playFile), place])).toString("base64url")}`;
}

/** Reads a file of the repository. */
export function source(path) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

/** A link to a recipe of the cookbook. */
export function recipe(name) {
  const files = [`${name}.ledger`, `${name}.play`].map((file) => [file, source(`content/cookbook/mechanics/${file}`)]);
  return link(Object.fromEntries(files), { playFile: `${name}.play` });
}

/** A project of 42 files: `SMALL`, with 30 more rules files in folders and 10 more play files. */
export function largeProject() {
  const units = ["beasts", "undead", "undead/bosses"].flatMap((folder, at) =>
    Array.from({ length: 10 }, (_, index) => [`units/${folder}/unit-${index}.ledger`, `const Power${at}${index} = ${index}\n`]),
  );
  const plays = Array.from({ length: 10 }, (_, index) => [`tests/fight-${index}.play`, SMALL["a.play"].replace("a.ledger", "../a.ledger")]);
  const includes = units.map(([path]) => `include "${path}"\n`).join("");
  return { ...SMALL, "a.ledger": `${RULES}\n${includes}`, ...Object.fromEntries([...units, ...plays]) };
}

/** Waits until `read()` gives the value, or matches the pattern. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const actual = await read();
    try {
      return expected instanceof RegExp ? assert.match(actual ?? "", expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(50);
  }
}

export class Playground {
  constructor(page) {
    this.page = page;
  }

  says(selector, expected) {
    const read = () => this.page.locator(selector).allTextContents();
    return eventually(async () => (await read()).join("\n"), expected);
  }

  status(expected) {
    return this.says(".status-text", expected);
  }

  passes() {
    return this.status(/all passing/);
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  editor(path) {
    return this.page.locator(`.cm-content[aria-label="${path}"]`);
  }

  text(path) {
    return this.editor(path).evaluate((content) => globalThis.CM.EditorView.findFromDOM(content).state.doc.toString());
  }

  selection(path) {
    return this.editor(path).evaluate((content) => {
      const { state } = globalThis.CM.EditorView.findFromDOM(content);
      const { from, to } = state.selection.main;
      return { line: state.doc.lineAt(from).text.trim(), text: state.sliceDoc(from, to) };
    });
  }

  /** Selects the first `text` in a file, or the last `length` units of it. */
  select(path, text, length = text.length) {
    return this.editor(path).evaluate(
      (content, wanted) => {
        const view = globalThis.CM.EditorView.findFromDOM(content);
        const at = view.state.doc.toString().indexOf(wanted.text);
        if (at < 0) throw new Error(`no ${wanted.text} in the editor`);
        const head = at + wanted.text.length;
        view.focus();
        view.dispatch({ selection: { anchor: head - wanted.length, head }, scrollIntoView: true });
      },
      { text, length },
    );
  }

  async edit(path, from, to) {
    await this.select(path, from);
    await (to === "" ? this.page.keyboard.press("Delete") : this.page.keyboard.insertText(to));
  }

  /** The paths that the page has an editor for. */
  paths() {
    return this.page.locator(".cm-content").evaluateAll((all) => all.map((content) => content.ariaLabel).sort());
  }

  async shareLink() {
    await this.press("Share");
    const address = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return address;
  }

  async openRecipe(name) {
    await this.page.locator(".project").click();
    await this.page.locator(`[data-recipe="${name}"]`).click();
  }

  drafts() {
    return this.page.evaluate(() =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith("ledger.draft."))
        .sort()
        .map((key) => JSON.parse(localStorage.getItem(key))),
    );
  }
}

/** Starts the site for one file of tests. An error on any page, or a request to another host, fails its test. */
export function useSite() {
  let profiles = [];
  let complaints = [];
  const suite = {
    async profile(options) {
      profiles.push(await suite.site.profile(options));
      return profiles.at(-1);
    },
    /** `address` is relative to the site. With no profile given, it opens in a fresh one. */
    async open(address = "", profile = undefined) {
      const page = await (profile ?? (await suite.profile())).newPage();
      page.on("pageerror", (error) => complaints.push(error.stack ?? String(error)));
      page.on("request", (request) => {
        if (!request.url().replace("blob:", "").startsWith(new URL(suite.site.url).origin)) complaints.push(request.url());
      });
      await page.goto(new URL(address, suite.site.url).href);
      return new Playground(page);
    },
  };
  before(async () => (suite.site = await startSite()));
  after(() => suite.site?.close());
  afterEach(async () => {
    await Promise.all(profiles.map((profile) => profile.close()));
    Object.assign(suite.site, { rewrite: (_path, body) => body, offline: false });
    const found = complaints;
    [profiles, complaints] = [[], []];
    assert.deepEqual(found, []);
  });
  return suite;
}
