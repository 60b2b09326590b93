// Writes a project as a zip, and reads one back.
import { Unzip, UnzipInflate, strToU8, unzipSync, zipSync } from "fflate";

/** A piece this long inflates to about 16 MiB at most, which bounds how far a zip can overrun its limit. */
const PIECE_BYTES = 16 << 10;

export function zip(texts: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, strToU8(text)])));
}

/**
 * Inflates the entries that are wanted, by name. The sizes that a zip declares may be false, so `spend` is told of
 * each piece as it is really inflated, and stops the work by throwing.
 */
export function unzip(data: Uint8Array, isWanted: (name: string) => boolean, spend: (bytes: number) => void): Map<string, Blob> {
  // The index comes last, so reading it first shows whether the zip has been cut off.
  const unread = new Set<string>();
  unzipSync(data, { filter: ({ name }) => (isWanted(name) && unread.add(name), false) });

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
