// Shows a sheet as a grid, for web/src/editor/sheet.rs, which fetches this script when the first sheet is opened.
import style from "../style/sheet.css";

export { mount } from "./sheet/pane";

/** finish.ts fills this in, so that a page never uses another release's script. */
export const build: string = "BUILD_HASH";

document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
