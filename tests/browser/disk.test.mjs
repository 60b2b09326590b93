// Files on their way to and from the disk: loose, in a zip, and in a folder.
import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync, zipSync } from "fflate";
import { RULES, SMALL, eventually, largeProject, link, play, useSite } from "./playground.mjs";
import { openSheet } from "./sheet.mjs";

const suite = useSite();
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const newestFiles = (it) => async () => (await it.drafts()).sort((a, b) => a.saved - b.saved).at(-1)?.files;
const CLUTTER = { "README.md": "hello", ".git/old.ledger": "?", "node_modules/x/y.play": "?", "__MACOSX/._a.ledger": "?" };

async function pickZip(it, bytes) {
  await it.press("Files");
  const [chooser] = await Promise.all([it.page.waitForEvent("filechooser"), it.press("Open files")]);
  await chooser.setFiles({ name: "game.zip", mimeType: "application/zip", buffer: Buffer.from(bytes) });
}

async function temporaryFolder(context, files) {
  const folder = await mkdtemp(join(tmpdir(), "ledger-"));
  context.after(() => rm(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  return folder;
}

test("files open from disk as people save them, and what cannot be opened is named", async () => {
  const it = await suite.open();
  await it.press("Files");
  const file = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer });
  await it.page.locator("input[type=file][multiple]").setInputFiles([
    file("a.ledger", Buffer.from(`\ufeff${RULES.replaceAll("\n", "\r\n")}`, "utf16le")),
    file("a.play.txt", Buffer.from(SMALL["a.play"])),
    file("b.ledger", Buffer.from("{\\rtf1 stat}")),
    file("photo.png", Buffer.from([0x89])),
  ]);
  await it.status(/^1 play, 3 steps, all passing/);
  assert.equal(await it.text("a.ledger"), RULES);
  await it.says(".banner.warn", /b.ledger.*RTF.*photo.png/);
});

test("a file that is not Unicode is opened, with a warning that names its encoding", async () => {
  const it = await suite.open();
  await it.press("Files");
  const buffer = Buffer.from("# \x83\x56\x81\x5b\x83\x8b\x83\x68\n", "latin1");
  await it.page.locator("input[type=file][multiple]").first().setInputFiles({ name: "shield.ledger", mimeType: "text/plain", buffer });
  await it.says(".banner.warn", /shield.ledger.*read as Shift_JIS.*save it as UTF-8/);
  assert.equal(await it.text("shield.ledger"), "# シールド\n");
});

test("a file dropped on an editor is opened, and the draft that it replaces is kept", async () => {
  const it = await suite.open(link(SMALL));
  await it.edit("a.play", "= 90", "= 90 # mine");
  const dataTransfer = await it.page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "a.play"));
    return data;
  }, play("expect h.Health = 100"));
  await it.editor("a.play").dispatchEvent("drop", { dataTransfer });
  await it.status(/^1 play, 2 steps/);
  // The editor that was replaced still has a timer for its completions, which must not touch the new one.
  await it.page.waitForTimeout(300);
  const plays = (await it.drafts()).map((draft) => draft.files["a.play"]);
  assert.deepEqual(plays, [play("deal 10 to h", "expect h.Health = 90 # mine"), play("expect h.Health = 100")]);
});

test("Download all is one zip of every file in its folder, which opens as the same project", async () => {
  const files = { ...largeProject(), "盾 and more/é.ledger": "# 🛡\n" };
  const it = await suite.open(link(files));
  await it.passes();
  assert.equal(await it.page.locator("script[src^=disk]").count(), 0);
  await it.press("Files");
  const [download] = await Promise.all([it.page.waitForEvent("download"), it.press("Download all")]);
  assert.equal(download.suggestedFilename(), "a.zip");
  const zip = await readFile(await download.path());
  assert.deepEqual(mapValues(unzipSync(zip), strFromU8), files);

  const other = await suite.open();
  await pickZip(other, zip);
  await eventually(newestFiles(other), files);
  await other.passes();
});

test("another program's zip opens without its clutter, and one that is cut off or too large opens nothing", async () => {
  const it = await suite.open();
  const zip = (files) => zipSync(mapValues(files, (text) => Buffer.from(text)));
  const large = Buffer.from(zip({ "a.ledger": " ".repeat(40 << 20) }));
  const understated = Buffer.from(large);
  understated.writeUInt32LE(10, 22);
  understated.writeUInt32LE(10, understated.lastIndexOf("PK\x01\x02") + 24);
  for (const [bytes, reason] of [
    [large, /limit is 32 MiB/],
    [zip(SMALL).subarray(0, -30), /game.zip.*cut off/],
    [understated, /limit is 32 MiB/],
    [zip(CLUTTER), /no .ledger or .play file/],
    [zip(Object.fromEntries(Array.from({ length: 257 }, (_, index) => [`${index}.play`, ""]))), /limit is 256 files/],
  ]) {
    await pickZip(it, bytes);
    await it.says(".banner.warn", reason);
  }
  assert.deepEqual(await it.drafts(), []);

  await pickZip(it, zip({ ...CLUTTER, "game\\a.ledger": RULES, "game/a.play": SMALL["a.play"], "../up.ledger": "" }));
  await eventually(newestFiles(it), { "game/a.ledger": RULES, "game/a.play": SMALL["a.play"] });
  await it.says(".banner.warn p", /^“..\/up.ledger” cannot be a file’s name[^“]*$/);
});

test("a dropped folder opens with its subfolders, however many files each holds", async (context) => {
  const many = Object.fromEntries(Array.from({ length: 110 }, (_, index) => [`many/${index}.ledger`, ""]));
  const files = { ...largeProject(), ...many };
  const folder = await temporaryFolder(context, { ...files, ...CLUTTER, "target/CACHEDIR.TAG": "", "target/a.play": "?" });
  const it = await suite.open();
  await it.passes();
  const session = await it.page.context().newCDPSession(it.page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data: { items: [], files: [folder], dragOperationsMask: 1 } });
  }
  await eventually(newestFiles(it), files);
  await it.passes();
});

test("a browser with no folder picker still opens a folder", async (context) => {
  const profile = await suite.profile();
  await profile.addInitScript(() => delete globalThis.showDirectoryPicker);
  const it = await suite.open("", profile);
  await it.press("Files");
  const [chooser] = await Promise.all([it.page.waitForEvent("filechooser"), it.press("Open folder")]);
  await chooser.setFiles(await temporaryFolder(context, { ...largeProject(), ...CLUTTER }));
  await eventually(newestFiles(it), largeProject());
  assert.equal(await it.page.locator(".header .save").count(), 0);
});

/** No test can press the system's picker, so this one gives a real folder of the browser's private file system. */
async function openFolder(files) {
  const profile = await suite.profile();
  await profile.addInitScript(() => {
    globalThis.showDirectoryPicker = async () => (await navigator.storage.getDirectory()).getDirectoryHandle("game", { create: true });
  });
  const it = await suite.open("", profile);
  it.writeOutside = (texts) =>
    it.page.evaluate(async (entries) => {
      for (const [name, text] of entries) {
        const stream = await (await (await globalThis.showDirectoryPicker()).getFileHandle(name, { create: true })).createWritable();
        await stream.write(text);
        await stream.close();
      }
    }, Object.entries(texts));
  it.onDisk = () =>
    it.page.evaluate(async () => {
      const texts = {};
      const walk = async (folder, prefix) => {
        for await (const [name, child] of folder) {
          if (child.kind === "file") texts[prefix + name] = await (await child.getFile()).text();
          else await walk(child, `${prefix}${name}/`);
        }
      };
      await walk(await globalThis.showDirectoryPicker(), "");
      return texts;
    });
  await it.writeOutside(files);
  await it.press("Files");
  await it.press("Open folder");
  await it.says(".header .save", "Saved");
  return it;
}

async function rename(it, from, to) {
  await it.press("Files");
  await it.page.getByRole("textbox", { name: `Rename ${from}` }).fill(to);
  await it.page.keyboard.press("Enter");
  await it.page.keyboard.press("Escape");
}

test("a folder is saved back to, with its line ends and its other files, even after a reload", async () => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const it = await openFolder({ "a.ledger": RULES, "a.play": crlf(SMALL["a.play"]), "notes.txt": "mine" });
  await rename(it, "a.ledger", "rules/b.ledger");
  await it.says(".header .save", "Save to folder");
  await it.page.reload();
  await it.press("Save to folder");
  await it.says(".header .save", "Saved");
  const renamed = crlf(SMALL["a.play"].replace("a.ledger", "rules/b.ledger"));
  assert.deepEqual(await it.onDisk(), { "rules/b.ledger": RULES, "a.play": renamed, "notes.txt": "mine" });
});

test("a file that was changed or made outside is never written over, or removed", async () => {
  const it = await openFolder({ ...SMALL, "b.ledger": "# b\n", "c.ledger": "# c\n" });
  await it.edit("a.ledger", "100", "111");
  await it.edit("a.play", "= 90", "= 101");
  await rename(it, "b.ledger", "new.ledger");
  const outside = { "a.ledger": RULES.replace("100", "222"), "new.ledger": "# theirs\n" };
  await it.writeOutside(outside);
  await it.page.keyboard.press("ControlOrMeta+s");
  await it.says(".banner.warn", /changed on disk: a.ledger, new.ledger\./);
  const saved = { ...outside, "a.play": SMALL["a.play"].replace("90", "101"), "b.ledger": "# b\n", "c.ledger": "# c\n" };
  assert.deepEqual(await it.onDisk(), saved);

  await it.press("Files");
  await it.press("Reopen");
  await eventually(newestFiles(it), saved);
  assert.ok((await it.drafts()).some((draft) => draft.files["a.ledger"].includes("111")));
  await it.writeOutside({ "c.ledger": "# changed\n" });
  await it.press("Files");
  await it.press("Remove c.ledger");
  await it.press("Save");
  await it.says(".banner.warn", /changed on disk: c.ledger\./);
  assert.equal((await it.onDisk())["c.ledger"], "# changed\n");
});

/** Excel ends a row with CRLF, and a line inside a cell with LF. */
const FROM_EXCEL = '\ufeffName;Notes\r\nÉpée;"two\nlines"\r\nBow; 1,5\r\n';

async function changeBow(it, path) {
  const sheet = await openSheet(it, path);
  await sheet.cell(3, 1).click();
  await sheet.type("Sling", "Enter");
}

test("a sheet leaves in a zip, or alone, with every untouched byte as it came, even after a rename and a reload", async () => {
  const it = await suite.open();
  const others = { "old.tsv": Buffer.from("Name\tCost\rÉpée\t1\r", "latin1") };
  await pickZip(it, zipSync({ ...mapValues({ ...SMALL, "items.csv": FROM_EXCEL }, (text) => Buffer.from(text)), ...others }));
  await changeBow(it, "items.csv");
  await rename(it, "items.csv", "loot.csv");
  await it.page.reload();
  await it.press("Files");
  const download = async (label) => readFile(await (await Promise.all([it.page.waitForEvent("download"), it.press(label)]))[0].path());
  const zipped = mapValues(unzipSync(await download("Download all")), (bytes) => Buffer.from(bytes).toString());
  const edited = FROM_EXCEL.replace("Bow", "Sling");
  assert.deepEqual(zipped, { ...SMALL, "loot.csv": edited, "old.tsv": "\ufeffName\tCost\rÉpée\t1\r" });
  assert.equal(String(await download("Download loot.csv")), edited);
});

test("a sheet is saved to its folder in the form that it had", async () => {
  const it = await openFolder({ ...SMALL, "items.csv": FROM_EXCEL });
  await changeBow(it, "items.csv");
  await it.press("Save to folder");
  await it.says(".header .save", "Saved");
  const bytes = await it.page.evaluate(async () => {
    const file = await (await (await globalThis.showDirectoryPicker()).getFileHandle("items.csv")).getFile();
    return [...new Uint8Array(await file.arrayBuffer())];
  });
  assert.equal(Buffer.from(bytes).toString(), FROM_EXCEL.replace("Bow", "Sling"));
});

test("a project's other data does not keep it from opening", async (context) => {
  const wanted = { ...SMALL, "b.ledger": 'table Items(Cost) from "data/items.csv"\n', "data/items.csv": "Cost\n1\n" };
  const logs = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`logs/${index}.csv`, "a,b\n"]));
  const it = await suite.open();
  await pickZip(it, zipSync(mapValues({ ...wanted, "huge.csv": " ".repeat(40 << 20) }, (text) => Buffer.from(text))));
  await it.says(".banner.warn", /1 sheet that no table reads/);
  await eventually(newestFiles(it), wanted);

  await it.press("Files");
  await it.page.locator("input[type=file]:not([multiple])").setInputFiles(await temporaryFolder(context, { ...wanted, ...logs }));
  await it.says(".banner.warn", /300 sheets that no table reads/);
  await eventually(newestFiles(it), wanted);
});

test("a loose sheet joins the open files, and a workbook is refused with what to do", async () => {
  const it = await suite.open(link(SMALL));
  await it.press("Files");
  const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });
  await it.page.locator("input[type=file][multiple]").setInputFiles([file("items.csv", "Cost\n1\n"), file("items.xlsx", "PK")]);
  await it.says(".banner.warn", /items.xlsx” is a workbook. Save the sheet that you need as CSV/);
  await it.page.getByRole("grid", { name: "items.csv" }).waitFor();
  await eventually(newestFiles(it), { ...SMALL, "items.csv": "Cost\n1\n" });
});
