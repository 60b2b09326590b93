// Reads and writes zips and folders for web/src/disk, which fetches this script on first use.
// An error's message is shown to the user after a colon.
export { gather } from "./disk/gather";
export { keepFolder, readFile, recallFolder, writeFile } from "./disk/folders";
export { inForm } from "./disk/forms";
export { zip } from "./disk/zips";

/** finish.ts fills this in, so that a page never uses another release's script. */
export const build: string = "BUILD_HASH";
