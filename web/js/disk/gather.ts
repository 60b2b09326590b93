// Finds the rules, plays and sheets in whatever was picked or dropped: loose files, zips and folders.
import { formOf, isSheet, roughText } from "./forms";
import { listZip, unzip } from "./zips";

interface Limits {
  files: number;
  /** No more than this is read of one file. */
  fileBytes: number;
  totalBytes: number;
}

interface Gathered {
  /** A file that could not be read has no bytes. Only a sheet has a form. */
  files: { path: string; bytes: Uint8Array | null; form?: string }[];
  /** This counts the sheets that no rules name, if they were too many or too large to open. */
  sheetsLeftOut: number;
  /** This says whether there was a zip or a folder among the sources. */
  isWholeProject: boolean;
}

/** Browsers give a dropped folder as an entry, and a picked one as a handle. */
type Folder = FileSystemDirectoryEntry | FileSystemDirectoryHandle;
type Child = { name: string } & ({ folder: Folder } | { open: () => Promise<Blob> });

/** A sheet in a zip or a folder waits until the rules have been read, since they say whether it is needed. */
interface WaitingSheet {
  path: string;
  size: number;
  open: () => Promise<Blob>;
}

/** A game's folder may hold much other data. Sheets that no rules name are opened only if they come to no more than this. */
const MAX_UNNAMED_BYTES = 1 << 20;

class LimitError extends Error {}

const isSource = (name: string): boolean => /\.(ledger|play)$/i.test(name) || isSheet(name);
/** The `ledger` program passes over the same names. The last is the folder that macOS adds to a zip. */
const isPassedOver = (name: string): boolean => /^(\.(?!\.?$)|node_modules$|__MACOSX$)/.test(name);
const isWanted = (path: string): boolean => isSource(path) && !path.split(/[/\\]/).some(isPassedOver);

async function* children(folder: Folder): AsyncGenerator<Child> {
  if ("kind" in folder) {
    for await (const child of folder.values()) {
      yield child.kind === "directory" ? { name: child.name, folder: child } : { name: child.name, open: () => child.getFile() };
    }
    return;
  }
  // A reader gives its entries a batch at a time, and then an empty one.
  const reader = folder.createReader();
  const nextBatch = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const child of batch) {
      const open = (): Promise<File> => new Promise((resolve, reject) => (child as FileSystemFileEntry).file(resolve, reject));
      yield child.isDirectory ? { name: child.name, folder: child as FileSystemDirectoryEntry } : { name: child.name, open };
    }
  }
}

/** A loose file is listed whatever it is, so that the page can say why it was not opened. */
export async function gather(sources: (File | Folder)[], limits: Limits): Promise<Gathered> {
  const gathered: Gathered = { files: [], sheetsLeftOut: 0, isWholeProject: false };
  const tooLarge = new LimitError(`the limit is ${limits.totalBytes >> 20} MiB in all`);
  const budget = (): ((bytes: number) => void) => {
    let left = limits.totalBytes;
    return (bytes) => {
      left -= bytes;
      if (left < 0) throw tooLarge;
    };
  };
  const spend = budget();
  const waiting: WaitingSheet[] = [];
  let chosen: WaitingSheet[] = [];

  async function add(path: string, open: () => Promise<Blob>): Promise<void> {
    if (gathered.files.length >= limits.files) throw new LimitError(`the limit is ${limits.files} files`);
    const read = async (): Promise<Uint8Array> => new Uint8Array(await (await open()).slice(0, limits.fileBytes).arrayBuffer());
    const bytes = isSource(path) ? await read().catch(() => null) : null;
    spend(bytes?.length ?? 0);
    gathered.files.push({ path, bytes, form: bytes && isSheet(path) ? formOf(bytes, path) : undefined });
  }

  async function addFromFolder(path: string, open: () => Promise<Blob>): Promise<void> {
    if (!isSheet(path)) return add(path, open);
    waiting.push({ path, open, size: await open().then(({ size }) => size, () => 0) });
  }

  async function addWaitingSheets(): Promise<void> {
    if (waiting.length === 0) return;
    const rules = gathered.files.map(({ path, bytes }) => (bytes && /\.ledger$/i.test(path) ? roughText(bytes) : "")).join("\n");
    const lines = rules.match(/^(table|matrix)\s.*/gm)?.join("\n") ?? "";
    const named = new Set(waiting.filter(({ path }) => lines.includes(path.replace(/.*\//, ""))));
    const unnamedBytes = waiting.reduce((sum, sheet) => sum + (named.has(sheet) ? 0 : sheet.size), 0);
    chosen = unnamedBytes <= MAX_UNNAMED_BYTES && gathered.files.length + waiting.length <= limits.files ? waiting : [...named];
    gathered.sheetsLeftOut = waiting.length - chosen.length;
    for (const { path, open } of chosen) await add(path, open);
  }

  async function addFolder(folder: Folder, prefix: string): Promise<void> {
    const all: Child[] = [];
    for await (const child of children(folder)) all.push(child);
    if (prefix !== "" && all.some((child) => child.name === "CACHEDIR.TAG")) return;
    for (const child of all.filter(({ name }) => !isPassedOver(name))) {
      if ("folder" in child) await addFolder(child.folder, `${prefix}${child.name}/`);
      else if (isSource(child.name)) await addFromFolder(prefix + child.name, child.open);
    }
  }

  async function addZip(file: File): Promise<void> {
    if (file.size > limits.totalBytes) throw tooLarge;
    let data: Uint8Array;
    let entries: Map<string, Blob>;
    const inflated = budget();
    try {
      data = new Uint8Array(await file.arrayBuffer());
      entries = unzip(data, (name) => isWanted(name) && !isSheet(name), inflated);
    } catch (error) {
      throw error instanceof LimitError ? error : new Error(`“${file.name}” is damaged, cut off or locked with a password`);
    }
    // Some Windows programs write a backslash between folders, and `tar` starts each name with `./`.
    const pathOf = (name: string): string => name.replaceAll("\\", "/").replace(/^\.\//, "");
    for (const [name, blob] of entries) await add(pathOf(name), async () => blob);

    // The chosen sheets are inflated together, when the first is opened.
    let sheets: Promise<Map<string, Blob>> | undefined;
    const inflateChosen = async (): Promise<Map<string, Blob>> => unzip(data, (name) => chosen.some(({ path }) => path === pathOf(name)), inflated);
    for (const [name, size] of listZip(data, (entry) => isWanted(entry) && isSheet(entry))) {
      waiting.push({ path: pathOf(name), size, open: async () => (await (sheets ??= inflateChosen())).get(name)! });
    }
  }

  for (const source of sources) {
    if (!(source instanceof File)) {
      await addFolder(source, sources.length > 1 ? `${source.name}/` : "");
    } else if (source.webkitRelativePath) {
      // Where there is no folder picker, a file input lists every file of the folder, under the folder's name.
      const path = source.webkitRelativePath.replace(/^[^/]*\//, "");
      if (isWanted(path)) await addFromFolder(path, async () => source);
    } else if (/\.zip$/i.test(source.name)) {
      await addZip(source);
    } else {
      // Notepad adds `.txt` unasked.
      await add(source.name.replace(/(\.ledger|\.play|\.[ct]sv)\.txt$/i, "$1"), async () => source);
      continue;
    }
    gathered.isWholeProject = true;
  }
  await addWaitingSheets();
  return gathered;
}
