// Edits one cell, in a text field that lies over it.
import type { Place } from "./cells";
import { element } from "./dom";
import { write } from "./edits";
import type { Grid } from "./grid";
import type { Model } from "./model";

export class Field {
  readonly input = element("textarea", "sheet-field", { rows: 1, wrap: "off", spellcheck: "false", autocapitalize: "off", hidden: "" });
  /** This says that typing opened the field. Then, as in a spreadsheet, an arrow leaves the cell. */
  isQuick = false;
  readonly #model: Model;
  readonly #grid: Grid;
  #place: Place | null = null;

  constructor(model: Model, grid: Grid) {
    [this.#model, this.#grid] = [model, grid];
    grid.scroller.append(this.input);
    this.input.addEventListener("input", () => this.#fit());
    this.input.addEventListener("blur", () => this.commit());
  }

  /** Opens on the active cell: empty if `isQuick`, and otherwise with the cell's value. */
  open(isQuick: boolean): void {
    const { active, cells } = this.#model;
    this.#model.select(active);
    [this.#place, this.isQuick] = [active, isQuick];
    this.input.value = isQuick ? "" : cells.value(active.row, active.column);
    this.input.ariaLabel = `${cells.value(cells.header, active.column) || `Column ${active.column + 1}`}, row ${active.row + 1}`;
    this.input.hidden = false;
    this.#fit();
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(this.input.value.length, this.input.value.length);
  }

  breakLine(): void {
    this.input.setRangeText("\n", this.input.selectionStart, this.input.selectionEnd, "end");
    this.#fit();
  }

  commit(): void {
    const place = this.#place;
    this.close();
    if (place) this.#model.apply(write(this.#model.cells, place, [[this.input.value]]));
  }

  close(): void {
    if (!this.#place) return;
    this.#place = null;
    if (this.input.matches(":focus")) this.#grid.table.focus({ preventScroll: true });
    this.input.hidden = true;
  }

  #fit(): void {
    if (!this.#place) return;
    const { input } = this;
    const { left, top, width, height } = this.#grid.box(this.#place);
    Object.assign(input.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    const { scrollLeft, clientWidth, clientHeight } = this.#grid.scroller;
    input.style.width = `${Math.max(width, Math.min(input.scrollWidth + 8, scrollLeft + clientWidth - left))}px`;
    input.style.height = `${Math.max(height, Math.min(input.scrollHeight, clientHeight / 2))}px`;
  }
}
