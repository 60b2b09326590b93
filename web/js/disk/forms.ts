// Notes how a file marked its encoding and ended its lines, so that it can be written back in that form.
// In the page, every text has no byte order mark and ends its lines with a line feed.
import { Cells, separatorOf } from "../sheet/cells";

export const isSheet = (path: string): boolean => /\.(csv|tsv)$/i.test(path);

const LINE_ENDS: Record<string, string> = { lf: "\n", crlf: "\r\n", cr: "\r" };

/** Gives the bytes as text that is right about ASCII, in any encoding. */
export function roughText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.filter((byte) => byte !== 0));
}

/** Says of each line end in a text whether it is inside a cell. */
function areInCells(text: string, path: string): boolean[] {
  const cells = new Cells(text, separatorOf(text, path));
  return Array.from(text.matchAll(/\n/g), ({ index }) => index < cells.end(cells.placeAt(index).row));
}

/**
 * Gives a sheet's form as three words, which a draft stores: `bom` or `plain`, the end of a row, and the end of a line
 * inside a cell. Excel ends the two differently.
 */
export function formOf(bytes: Uint8Array, path: string): string {
  const text = roughText(bytes);
  // Another encoding is written back as UTF-8, which Excel recognises only by its mark.
  const needsMark = bytes.includes(0) || text.includes("\ufffd") || (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf);
  const ends = text.match(/\r\n?|\n/g) ?? [];
  const inCells = areInCells(text.replace(/\r\n?/g, "\n"), path);
  const first = (isInCell: boolean): string => Object.keys(LINE_ENDS).find((name) => LINE_ENDS[name] === ends[inCells.indexOf(isInCell)]) ?? "lf";
  return `${needsMark ? "bom" : "plain"} ${first(false)} ${first(true)}`;
}

/** Gives a text as it is written to disk. With no form, that is the text itself. */
export function inForm(text: string, path: string, form?: string): string {
  if (!form) return text;
  const [mark, rowEnd, cellEnd] = form.split(" ");
  const inCells = areInCells(text, path).values();
  return (mark === "bom" ? "\ufeff" : "") + text.replaceAll("\n", () => LINE_ENDS[inCells.next().value ? cellEnd : rowEnd] ?? "\n");
}
