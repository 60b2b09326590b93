// Keeps the handles of the folders that have been opened, and reads and writes single files in them.
import { createStore, get, set } from "idb-keyval";

/** The browsers that have a folder picker also have this method, which TypeScript's own types lack. */
interface PickedFolder extends FileSystemDirectoryHandle {
  requestPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
}

const handles = new Map<string, PickedFolder>();
const store = createStore("ledger.folders", "handles");

/** Where storage is off, the handle lasts as long as the tab, as the draft does. */
export async function keepFolder(id: string, folder: PickedFolder): Promise<void> {
  handles.set(id, folder);
  await set(id, folder, store).catch(() => undefined);
}

/** After a reload the browser may ask the user again, so call this straight after a click or a key. */
export async function recallFolder(id: string): Promise<PickedFolder> {
  const folder = handles.get(id) ?? (await get<PickedFolder>(id, store));
  if (!folder) throw new Error("this browser no longer knows the folder, so use Download all");
  if ((await folder.requestPermission({ mode: "readwrite" })) !== "granted") throw new Error("permission was not given");
  return folder;
}

/** Gives the folder that holds a path, and the file's name in it. */
async function locate(root: FileSystemDirectoryHandle, path: string, create: boolean): Promise<[FileSystemDirectoryHandle, string]> {
  const names = path.split("/");
  let folder = root;
  for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
  return [folder, names[names.length - 1]];
}

/** Gives the start of a file, or null if there is no such file. */
export async function readFile(root: FileSystemDirectoryHandle, path: string, maxBytes: number): Promise<Uint8Array | null> {
  try {
    const [folder, name] = await locate(root, path, false);
    const file = await (await folder.getFileHandle(name)).getFile();
    return new Uint8Array(await file.slice(0, maxBytes).arrayBuffer());
  } catch (error) {
    if (error instanceof DOMException && error.name === "NotFoundError") return null;
    throw error;
  }
}

/** Writes a file, or removes it if the text is null. The browser puts the new text in place only once it is whole. */
export async function writeFile(root: FileSystemDirectoryHandle, path: string, text: string | null): Promise<void> {
  const [folder, name] = await locate(root, path, true);
  if (text === null) return folder.removeEntry(name);
  const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
  await stream.write(text);
  await stream.close();
}
