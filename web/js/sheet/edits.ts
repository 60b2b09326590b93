// Turns each change to a grid into the smallest edits of its text.
import { type Block, Cells, type Place, looksNumeric, quoted, quotedIfNeeded } from "./cells";

export interface Edit {
  from: number;
  to?: number;
  insert?: string;
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** Puts rows of values at a place, and grows the sheet to hold those that are not blank. */
export function write(cells: Cells, at: Place, values: string[][]): Edit[] {
  const { separator } = cells;
  const filledWidth = (row: string[]): number => row.reduce((width, value, index) => (value ? at.column + index + 1 : width), 0);
  const widths = values.map(filledWidth);
  const width = widths.reduce((a, b) => Math.max(a, b), cells.width);
  const height = widths.reduce((rows, filled, index) => (filled ? Math.max(rows, at.row + index + 1) : rows), cells.height);
  const valueAt = (row: number, column: number): string | undefined => values[row - at.row]?.[column - at.column];

  // Some programs quote every text, and then the header shows it.
  const names = range(0, cells.widthOf(cells.header) - 1).filter((column) => cells.value(cells.header, column));
  const quotesText = names.length > 1 && names.every((column) => cells.isQuoted(cells.header, column));
  const spell = (row: number, column: number): string => {
    const value = valueAt(row, column) ?? "";
    const old = cells.value(row, column);
    const wasQuotedByChoice = cells.isQuoted(row, column) && quotedIfNeeded(old, separator) === old;
    return value && (wasQuotedByChoice || (quotesText && !looksNumeric(value))) ? quoted(value) : quotedIfNeeded(value, separator);
  };

  const edits: Edit[] = [];
  for (const row of range(0, cells.height - 1)) {
    const own = cells.widthOf(row);
    for (const column of range(at.column, Math.min(own, at.column + (values[row - at.row]?.length ?? 0)) - 1)) {
      if (valueAt(row, column) === cells.value(row, column)) continue;
      edits.push({ from: cells.start(row, column), to: cells.end(row, column), insert: spell(row, column) });
    }
    // A row that was as wide as the sheet stays so, as a spreadsheet would have it.
    const wanted = own === cells.width ? width : (widths[row - at.row] ?? 0);
    const added = range(own, wanted - 1).map((column) => separator + spell(row, column));
    if (added.length > 0) edits.push({ from: cells.end(row), insert: added.join("") });
  }
  const lines = range(cells.height, height - 1).map((row) => range(0, width - 1).map((column) => spell(row, column)).join(separator));
  return lines.length > 0 ? [...edits, appendLines(cells, lines)] : edits;
}

/** Adds lines, and ends the text with a line end only if it had one. */
function appendLines({ text }: Cells, lines: string[]): Edit {
  const isEnded = text === "" || text.endsWith("\n");
  return { from: text.length, insert: isEnded ? `${lines.join("\n")}\n` : `\n${lines.join("\n")}` };
}

export function fill(cells: Cells, { top, left, bottom, right }: Block, value: string): Edit[] {
  const row = range(left, right).map(() => value);
  return write(cells, { row: top, column: left }, range(top, bottom).map(() => row));
}

/** Adds as many blank rows as the block has, above it. */
export function insertRows(cells: Cells, { top, bottom }: Block): Edit[] {
  const lines = range(top, bottom).map(() => cells.separator.repeat(Math.max(0, cells.width - 1)));
  return [top < cells.height ? { from: cells.start(top, 0), insert: `${lines.join("\n")}\n` } : appendLines(cells, lines)];
}

export function removeRows(cells: Cells, { top, bottom }: Block): Edit[] {
  if (top >= cells.height) return [];
  const takesLastLineEnd = top > 0 && bottom >= cells.height - 1 && !cells.text.endsWith("\n");
  return [{ from: cells.start(top, 0) - Number(takesLastLineEnd), to: cells.start(bottom + 1, 0) }];
}

/** Adds as many blank columns as the block has, to its left. */
export function insertColumns(cells: Cells, { left, right }: Block): Edit[] {
  const insert = cells.separator.repeat(right - left + 1);
  const reaches = (row: number): boolean => cells.end(row) > cells.start(row, 0) && cells.widthOf(row) >= Math.min(left + 1, cells.width);
  return range(0, cells.height - 1).filter(reaches).map((row) => ({ from: cells.start(row, left), insert }));
}

export function removeColumns(cells: Cells, { left, right }: Block): Edit[] {
  const rows = range(0, cells.height - 1).filter((row) => left < cells.widthOf(row));
  return rows.map((row) =>
    left > 0 ? { from: cells.end(row, left - 1), to: cells.end(row, right) } : { from: cells.start(row, 0), to: cells.start(row, right + 1) },
  );
}

/** Gives a block as spreadsheets put it on the clipboard. */
export function copy(cells: Cells, { top, left, bottom, right }: Block): string {
  const line = (row: number): string => range(left, right).map((column) => quotedIfNeeded(cells.value(row, column), "\t")).join("\t");
  return range(top, bottom).map(line).join("\n");
}

/** Reads what a spreadsheet has put on the clipboard. */
export function pastedValues(text: string): string[][] {
  const pasted = new Cells(text, "\t");
  return range(0, pasted.height - 1).map((row) => pasted.values(row));
}
