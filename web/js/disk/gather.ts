// Finds the rules and plays in whatever was picked or dropped: loose files, zips and folders.
import { unzip } from "./zips";

interface Limits {
  files: number;
  /** No more than this is read of one file. */
  fileBytes: number;
  totalBytes: number;
}

interface Gathered {
  /** A file that could not be read has no bytes. */
  files: { path: string; bytes: Uint8Array | null }[];
  /** This says whether there was a zip or a folder among the sources. */
  isWholeProject: boolean;
}

/** Browsers give a dropped folder as an entry, and a picked one as a handle. */
type Folder = FileSystemDirectoryEntry | FileSystemDirectoryHandle;
type Child = { name: string } & ({ folder: Folder } | { open: () => Promise<Blob> });

class LimitError extends Error {}

const isSource = (name: string): boolean => /\.(ledger|play)$/i.test(name);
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
  const gathered: Gathered = { files: [], isWholeProject: false };
  const tooLarge = new LimitError(`the limit is ${limits.totalBytes >> 20} MiB in all`);
  const budget = (): ((bytes: number) => void) => {
    let left = limits.totalBytes;
    return (bytes) => {
      left -= bytes;
      if (left < 0) throw tooLarge;
    };
  };
  const spend = budget();

  async function add(path: string, open: () => Promise<Blob>): Promise<void> {
    if (gathered.files.length >= limits.files) throw new LimitError(`the limit is ${limits.files} files`);
    const read = async (): Promise<Uint8Array> => new Uint8Array(await (await open()).slice(0, limits.fileBytes).arrayBuffer());
    const bytes = isSource(path) ? await read().catch(() => null) : null;
    spend(bytes?.length ?? 0);
    gathered.files.push({ path, bytes });
  }

  async function addFolder(folder: Folder, prefix: string): Promise<void> {
    const all: Child[] = [];
    for await (const child of children(folder)) all.push(child);
    if (prefix !== "" && all.some((child) => child.name === "CACHEDIR.TAG")) return;
    for (const child of all.filter(({ name }) => !isPassedOver(name))) {
      if ("folder" in child) await addFolder(child.folder, `${prefix}${child.name}/`);
      else if (isSource(child.name)) await add(prefix + child.name, child.open);
    }
  }

  async function addZip(file: File): Promise<void> {
    if (file.size > limits.totalBytes) throw tooLarge;
    let entries: Map<string, Blob>;
    try {
      entries = unzip(new Uint8Array(await file.arrayBuffer()), isWanted, budget());
    } catch (error) {
      throw error instanceof LimitError ? error : new Error(`“${file.name}” is damaged, cut off or locked with a password`);
    }
    // Some Windows programs write a backslash between folders, and `tar` starts each name with `./`.
    for (const [name, blob] of entries) await add(name.replaceAll("\\", "/").replace(/^\.\//, ""), async () => blob);
  }

  for (const source of sources) {
    if (!(source instanceof File)) {
      await addFolder(source, sources.length > 1 ? `${source.name}/` : "");
    } else if (source.webkitRelativePath) {
      // Where there is no folder picker, a file input lists every file of the folder, under the folder's name.
      const path = source.webkitRelativePath.replace(/^[^/]*\//, "");
      if (isWanted(path)) await add(path, async () => source);
    } else if (/\.zip$/i.test(source.name)) {
      await addZip(source);
    } else {
      // Notepad adds `.txt` unasked.
      await add(source.name.replace(/(\.ledger|\.play)\.txt$/i, "$1"), async () => source);
      continue;
    }
    gathered.isWholeProject = true;
  }
  return gathered;
}
