// Draws the cells that are in view, and converts between cells and places on the screen.
import { type Place, lastAtOrBefore, looksNumeric } from "./cells";
import { element } from "./dom";
import { range } from "./edits";
import type { Model } from "./model";

/** These sizes are in pixels. A character is one of the code font's. */
const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 32 : 24;
const CHARACTER_WIDTH = 7.25;
const CELL_PADDING = 18;
const [NARROWEST_CHARACTERS, WIDEST_CHARACTERS, LONGEST_SHOWN] = [5, 28, 300];
/** Columns are fitted to this many cells from the top. */
const MEASURED_CELLS = 20_000;
/** Rows are drawn in runs of this many, with a run to spare on each side, so that most scrolling draws nothing. */
const RUN = 8;

let grids = 0;

export class Grid {
  readonly scroller = element("div", "sheet-scroller");
  readonly table: HTMLElement;
  readonly #model: Model;
  readonly #id = `sheet-${(grids += 1)}`;
  /** These are the left edges of the columns, and then the right edge of the last. The row numbers come before them. */
  #edges: number[] = [];
  #drawn = new Map<HTMLElement, Place>();
  #drawnRange = "";

  constructor(model: Model) {
    this.#model = model;
    this.table = element("div", "sheet-grid", { role: "grid", tabindex: 0, "aria-label": model.path, "aria-multiselectable": "true" });
    this.table.style.setProperty("--row", `${ROW_HEIGHT}px`);
    this.scroller.append(this.table);
    this.scroller.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.scroller);
    this.layOut();
  }

  /** Fits the columns to the cells, and draws them afresh. */
  layOut(): void {
    const { cells, last } = this.#model;
    const rows = range(0, Math.min(cells.height, Math.ceil(MEASURED_CELLS / (last.column + 1))) - 1).slice(cells.header);
    const width = (characters: number): number => Math.ceil(characters * CHARACTER_WIDTH + CELL_PADDING);
    this.#edges = [width(Math.max(2, String(last.row + 1).length))];
    for (const column of range(0, last.column)) {
      const longest = rows.reduce((most, row) => Math.max(most, characterCount(cells.value(row, column))), NARROWEST_CHARACTERS);
      this.#edges.push(this.#edges[column] + width(Math.min(longest, WIDEST_CHARACTERS)));
    }
    Object.assign(this.table.style, { width: `${this.#edges.at(-1)}px`, height: `${(last.row + 1) * ROW_HEIGHT}px` });
    this.table.setAttribute("aria-rowcount", String(last.row + 1));
    this.table.setAttribute("aria-colcount", String(last.column + 2));
    this.draw(true);
  }

  draw(isStale = false): void {
    const { active, block, cells, last } = this.#model;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.scroller;
    const run = (y: number): number => Math.floor(y / ROW_HEIGHT / RUN) * RUN;
    const inView = range(Math.max(0, run(scrollTop) - RUN), Math.min(last.row, run(scrollTop + clientHeight) + 2 * RUN));
    const across = range(Math.max(0, this.#columnAt(scrollLeft) - 1), Math.min(last.column, this.#columnAt(scrollLeft + clientWidth) + 1));
    // A screen reader needs the active cell and its header, wherever the grid has scrolled to.
    const [rows, columns] = [[cells.header, active.row, ...inView], [active.column, ...across]].map((all) => [...new Set(all)].sort((a, b) => a - b));
    if (isStale || this.#drawnRange !== `${rows} ${columns}`) {
      [this.#drawn, this.#drawnRange] = [new Map(), `${rows} ${columns}`];
      this.table.replaceChildren(...rows.map((row) => this.#row(row, columns)));
    }
    for (const [cell, { row, column }] of this.#drawn) {
      const isSelected = row >= block.top && row <= block.bottom && column >= block.left && column <= block.right;
      cell.setAttribute("aria-selected", String(isSelected));
      cell.classList.toggle("active", row === active.row && column === active.column);
    }
    this.table.setAttribute("aria-activedescendant", `${this.#id}-${active.row}-${active.column}`);
  }

  /** Gives a cell's box within the scroller's content. The header's is where it has stuck. */
  box({ row, column }: Place): { left: number; top: number; width: number; height: number } {
    const top = Math.max(row * ROW_HEIGHT, row === this.#model.cells.header ? this.scroller.scrollTop : 0);
    return { left: this.#edges[column], top, width: this.#edges[column + 1] - this.#edges[column], height: ROW_HEIGHT };
  }

  /** Scrolls only the grid, and by as little as shows the cell, or else so that the cell is in the middle. */
  reveal(place: Place, centres = false): void {
    const { scroller } = this;
    const { left, width } = this.box(place);
    const top = place.row * ROW_HEIGHT;
    const covered = place.row > this.#model.cells.header ? ROW_HEIGHT : 0;
    const nearest = Math.min(top - covered, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
    scroller.scrollTop = centres && nearest !== scroller.scrollTop ? top - scroller.clientHeight / 2 : nearest;
    scroller.scrollLeft = Math.min(left - this.#edges[0], Math.max(scroller.scrollLeft, left + width - scroller.clientWidth));
    this.draw();
  }

  get rowsInView(): number {
    return Math.max(1, Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 1);
  }

  /** Gives the cell under a pointer. A drag passes under the header, and so scrolls the grid. */
  placeUnder({ clientX, clientY }: MouseEvent, isDrag = false): Place {
    const { left, top } = this.table.getBoundingClientRect();
    const { header } = this.#model.cells;
    const belowHeader = clientY - top - this.box({ row: header, column: 0 }).top;
    const isOnHeader = !isDrag && belowHeader >= 0 && belowHeader < ROW_HEIGHT;
    return { row: isOnHeader ? header : Math.floor((clientY - top) / ROW_HEIGHT), column: this.#columnAt(clientX - left) };
  }

  #columnAt(x: number): number {
    return lastAtOrBefore(this.#edges.length - 1, x, (column) => this.#edges[column]);
  }

  #row(row: number, columns: number[]): HTMLElement {
    const isHeader = row === this.#model.cells.header;
    const number = element("div", "sheet-number", { role: "rowheader", "aria-colindex": 1 }, String(row + 1));
    number.style.width = `${this.#edges[0]}px`;
    const made = element("div", isHeader ? "sheet-row sheet-header" : "sheet-row", { role: "row", "aria-rowindex": row + 1 }, number);
    made.style[isHeader ? "marginTop" : "top"] = `${row * ROW_HEIGHT}px`;
    made.append(...columns.map((column) => this.#cell({ row, column })));
    return made;
  }

  #cell(place: Place): HTMLElement {
    const { row, column } = place;
    const { cells } = this.#model;
    const value = cells.value(row, column).slice(0, LONGEST_SHOWN);
    const role = row === cells.header && value.trim() ? "columnheader" : "gridcell";
    const cell = element("div", "sheet-cell", { role, id: `${this.#id}-${row}-${column}`, "aria-colindex": column + 2 }, value.replaceAll("\n", " ↵ "));
    const { left, width } = this.box(place);
    Object.assign(cell.style, { left: `${left}px`, width: `${width}px` });
    cell.classList.toggle("numeric", looksNumeric(value));
    cell.classList.toggle("spare", row >= cells.height || column >= cells.width);
    if (characterCount(value) * CHARACTER_WIDTH + CELL_PADDING > width) cell.title = value;
    const problems = this.#model.problemsAt(place);
    if (problems.length > 0) {
      const isError = problems.some((problem) => problem.isError);
      cell.classList.add(isError ? "error" : "warning");
      cell.setAttribute("aria-invalid", String(isError));
      cell.title = problems.map(({ remark }) => remark.firstElementChild?.textContent).join("\n");
    }
    this.#drawn.set(cell, place);
    return cell;
  }
}

/** Counts the scripts of East Asia, and emoji, as two characters wide. */
function characterCount(value: string): number {
  return value.length + (value.match(/[\u2e80-\ud7a3\uff01-\uff60]/g)?.length ?? 0);
}
