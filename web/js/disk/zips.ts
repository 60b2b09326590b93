// Writes a project as a zip, and reads one back.
import { Unzip, UnzipInflate, strToU8, unzipSync, zipSync } from "fflate";
import { inForm } from "./forms";

/** A piece this long inflates to about 16 MiB at most, which bounds how far a zip can overrun its limit. */
const PIECE_BYTES = 16 << 10;

export function zip(texts: Record<string, string>, forms: Record<string, string | undefined>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, strToU8(inForm(text, path, forms[path]))])));
}

/** Gives the size that a zip declares for each entry that is wanted, by name. */
export function listZip(data: Uint8Array, isWanted: (name: string) => boolean): Map<string, number> {
  const sizes = new Map<string, number>();
  unzipSync(data, { filter: ({ name, originalSize }) => (isWanted(name) && sizes.set(name, originalSize), false) });
  return sizes;
}

/**
 * Inflates the entries that are wanted, by name. The sizes that a zip declares may be false, so `spend` is told of
 * each piece as it is really inflated, and stops the work by throwing.
 */
export function unzip(data: Uint8Array, isWanted: (name: string) => boolean, spend: (bytes: number) => void): Map<string, Blob> {
  // The index comes last, so reading it first shows whether the zip has been cut off.
  const unread = new Set(listZip(data, isWanted).keys());

  const entries = new Map<string, Blob>();
  const reader = new Unzip((entry) => {
    if (!unread.has(entry.name)) return;
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    entry.ondata = (error, piece, isLast) => {
      if (error) throw error;
      spend(piece.length);
      pieces.push(piece.slice());
      if (isLast && unread.delete(entry.name)) entries.set(entry.name, new Blob(pieces));
    };
    entry.start();
  });
  reader.register(UnzipInflate);
  for (let at = 0; at < data.length && unread.size > 0; at += PIECE_BYTES) {
    reader.push(data.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= data.length);
  }
  if (unread.size > 0) throw new Error("an entry is missing");
  return entries;
}
