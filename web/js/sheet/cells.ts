// Finds the cells in a sheet's text, as engine/core/src/syntax/sheet does, and keeps the place of each.
// A library would give only their values, and an edit must leave every other byte as it is.

export type Separator = "," | ";" | "\t";

export interface Place {
  row: number;
  column: number;
}

/** A block is a rectangle of cells. Its last row and column are part of it. */
export interface Block {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** The separator and the header are judged from this much of a sheet. */
const SAMPLE_UNITS = 1 << 16;
const SAMPLE_ROWS = 20;

export class Cells {
  /** Each row lists where its cells start, and then where one more would. */
  readonly #rows: number[][] = [];
  readonly text: string;
  readonly separator: Separator;
  readonly width: number = 0;
  /** This is the first row that is nearly as full as any near the top, which is the likeliest to name the columns. */
  readonly header: number = 0;

  constructor(text: string, separator: Separator) {
    [this.text, this.separator] = [text, separator];
    for (let at = 0; at < text.length; ) {
      const starts = [at];
      do starts.push((at = this.#endOfCell(at) + 1));
      while (text[at - 1] === separator);
      this.#rows.push(starts);
      this.width = Math.max(this.width, starts.length - 1);
    }
    const filled = this.#rows.slice(0, SAMPLE_ROWS).map((_, row) => this.values(row).filter((value) => value.trim()).length);
    // A matrix leaves its corner blank, and a stray separator makes a row too long, so nearly full will do.
    const fullest = Math.max(0, ...filled);
    const enough = Math.min(fullest, Math.max(2, fullest * 0.6));
    this.header = Math.max(0, filled.findIndex((count) => count >= enough));
  }

  get height(): number {
    return this.#rows.length;
  }

  widthOf(row: number): number {
    return (this.#rows[row]?.length ?? 1) - 1;
  }

  /** Gives the offset at which a cell starts. One that is not there starts at the end of its row, or of the text. */
  start(row: number, column: number): number {
    return column < this.widthOf(row) ? this.#rows[row][column] : this.end(row, column);
  }

  end(row: number, column = Infinity): number {
    return row < this.height ? this.#rows[row][Math.min(column + 1, this.widthOf(row))] - 1 : this.text.length;
  }

  /** Gives a cell as it is written, with any quotes. */
  written(row: number, column: number): string {
    return this.text.slice(this.start(row, column), this.end(row, column));
  }

  isQuoted(row: number, column: number): boolean {
    const written = this.written(row, column).trimEnd();
    return written.startsWith('"') && closingQuote(written, 0) === written.length - 1;
  }

  value(row: number, column: number): string {
    const written = this.written(row, column);
    return this.isQuoted(row, column) ? written.trimEnd().slice(1, -1).replaceAll('""', '"') : written;
  }

  values(row: number): string[] {
    return Array.from({ length: this.widthOf(row) }, (_, column) => this.value(row, column));
  }

  placeAt(offset: number): Place {
    const row = lastAtOrBefore(this.height, offset, (index) => this.#rows[index][0]);
    return { row, column: lastAtOrBefore(this.widthOf(row), offset, (index) => this.#rows[row][index]) };
  }

  #endOfCell(start: number): number {
    const { text, separator } = this;
    const nextBreak = (from: number): number => {
      let at = from;
      while (at < text.length && text[at] !== separator && text[at] !== "\n") at += 1;
      return at;
    };
    const quote = text[start] === '"' ? closingQuote(text, start) : -1;
    if (quote < 0) return nextBreak(start);
    // The checker refuses a quote that never closes. Here it is plain text, so that its cell can be mended.
    const end = nextBreak(quote);
    return text.slice(quote + 1, end).trim() && text.slice(start, quote).includes("\n") ? nextBreak(start) : end;
  }
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** Gives the last of `count` rising positions that is not past `wanted`, or 0. */
export function lastAtOrBefore(count: number, wanted: number, position: (index: number) => number): number {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    [low, high] = position(middle) <= wanted ? [middle, high] : [low, middle - 1];
  }
  return low;
}

export function quoted(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}

export function quotedIfNeeded(value: string, separator: Separator): string {
  return value.includes(separator) || /["\n]/.test(value) ? quoted(value) : value;
}

/** Gives the separator that leaves another in the fewest rows. A comma between digits may be a decimal mark. */
export function separatorOf(text: string, path: string): Separator {
  const sample = text.slice(0, SAMPLE_UNITS);
  const holdsSeparator = /[;\t]|(?<!\d),|,(?!\d)/;
  const unsplitRows = (cells: Cells): number =>
    Array.from({ length: cells.height }).filter((_, row) =>
      cells.values(row).some((value, column) => !cells.isQuoted(row, column) && holdsSeparator.test(value)),
    ).length;
  const readings = (["\t", ";", ","] as const).map((separator) => new Cells(sample, separator));
  const hasDecimalCommas = readings[2].width > 1 && !holdsSeparator.test(sample);
  const splitting = hasDecimalCommas ? [] : readings.filter((cells) => cells.width > 1);
  const [best] = splitting.sort((a, b) => unsplitRows(a) - unsplitRows(b));
  return best?.separator ?? (/\.tsv$/i.test(path) ? "\t" : hasDecimalCommas ? ";" : ",");
}

/** Says whether a value looks like a number or a duration. Only its alignment and its quoting depend on that. */
export function looksNumeric(value: string): boolean {
  return /^[-+−]?[.,]?\d[\d.,\s]*(e[-+]?\d+)?(%|m?s|t)?$/i.test(value.trim());
}
