// Holds a sheet's cells, selection and problems. The text and its undo history stay in the file's CodeMirror view.
import type { EditorView, ViewUpdate } from "@codemirror/view";
import type * as CodeMirror from "../codemirror";
import { type Block, Cells, type Place, separatorOf } from "./cells";
import { type Edit, range } from "./edits";

declare const CM: typeof CodeMirror;

export interface Problem {
  from: number;
  to: number;
  isError: boolean;
  /** This is the page's own element, with the message, the hints and any fix. */
  remark: HTMLElement;
}

/** A change says what the grid must draw again. `jump` is a selection made from outside, such as by Why. */
export type Change = "cells" | "selection" | "jump" | "problems";

const OWN_EVENT = "grid";
/** An empty sheet shows this many rows and columns. */
const SMALLEST = 4;

export class Model {
  cells: Cells;
  /** Typing goes to the active cell, and the selection reaches from it to the far one. */
  active: Place;
  far: Place;
  problems: Problem[] = [];
  onChange: (change: Change) => void = () => {};
  readonly path: string;
  readonly #view: EditorView;
  #marks = new Map<string, Problem[]>();

  constructor(view: EditorView, path: string) {
    [this.#view, this.path] = [view, path];
    const text = view.state.doc.toString();
    this.cells = new Cells(text, separatorOf(text, path));
    this.active = this.far = this.placeOf(view.state.selection.main);
    view.dispatch({ effects: CM.StateEffect.appendConfig.of(CM.EditorView.updateListener.of((update) => this.#follow(update))) });
  }

  /** There is always a blank row and a blank column to type into. */
  get last(): Place {
    return { row: Math.max(this.cells.height, SMALLEST - 1), column: Math.max(this.cells.width, SMALLEST - 1) };
  }

  get block(): Block {
    const { active, far } = this;
    const [top, bottom] = [Math.min(active.row, far.row), Math.max(active.row, far.row)];
    return { top, bottom, left: Math.min(active.column, far.column), right: Math.max(active.column, far.column) };
  }

  select(active: Place, far: Place = active): void {
    [this.active, this.far] = [this.#within(active), this.#within(far)];
    // The text's cursor follows, so that an undo returns here and the keys for problems start from here.
    this.#view.dispatch({ selection: { anchor: this.cells.start(this.active.row, this.active.column) }, userEvent: OWN_EVENT });
    this.onChange("selection");
  }

  /** Makes edits as one undo step. The separator stays as it is, unless `isNewText` says to look for it again. */
  apply(changes: Edit[], isNewText = false): void {
    if (changes.length === 0) return;
    this.#view.dispatch({ changes, annotations: CM.isolateHistory.of("full"), userEvent: isNewText ? undefined : OWN_EVENT });
  }

  stepHistory(direction: "undo" | "redo"): void {
    CM[direction](this.#view);
  }

  openSearch(): void {
    CM.searchKeymap.find(({ key }) => key === "Mod-f")?.run?.(this.#view);
  }

  setProblems(problems: Problem[]): void {
    this.problems = problems;
    this.#placeProblems();
    this.onChange("problems");
  }

  problemsAt({ row, column }: Place): Problem[] {
    return this.#marks.get(`${row} ${column}`) ?? [];
  }

  /** Gives the cell in which a range starts. An empty one after a short row's last text stands for the cells that it lacks. */
  placeOf({ from, to }: { from: number; to: number }): Place {
    const { cells } = this;
    const { row, column } = cells.placeAt(from);
    const isMissing = from === to && from === cells.end(row) && column < cells.width - 1 && cells.value(row, column).trim() !== "";
    return { row, column: column + Number(isMissing) };
  }

  #within({ row, column }: Place): Place {
    const { last } = this;
    return { row: Math.max(0, Math.min(row, last.row)), column: Math.max(0, Math.min(column, last.column)) };
  }

  #placeProblems(): void {
    this.#marks = new Map();
    for (const problem of this.problems) {
      const [first, last] = [this.placeOf(problem), this.cells.placeAt(problem.to)];
      const isMissing = first.column >= this.cells.widthOf(first.row);
      const lastColumn = isMissing ? this.cells.width - 1 : last.row === first.row ? last.column : first.column;
      for (const column of range(first.column, Math.max(first.column, lastColumn))) {
        this.#marks.set(`${first.row} ${column}`, [...this.problemsAt({ row: first.row, column }), problem]);
      }
    }
  }

  #follow(update: ViewUpdate): void {
    const is = (event: string): boolean => update.transactions.some((transaction) => transaction.isUserEvent(event));
    const isHistory = is("undo") || is("redo");
    if (update.docChanged) {
      const text = update.state.doc.toString();
      const keepsSeparator = is(OWN_EVENT) || (isHistory && this.cells.width > 1 && text.includes(this.cells.separator));
      this.cells = new Cells(text, keepsSeparator ? this.cells.separator : separatorOf(text, this.path));
      [this.active, this.far] = [this.#within(this.active), this.#within(this.far)];
      // A mark stays with its text until the next check, unless that text is what changed.
      const { changes } = update;
      const kept = this.problems.filter(({ from, to }) => !changes.touchesRange(from, to));
      this.problems = kept.map((problem) => ({ ...problem, from: changes.mapPos(problem.from), to: changes.mapPos(problem.to) }));
      this.#placeProblems();
      this.onChange("cells");
    }
    if (update.selectionSet && !is(OWN_EVENT)) {
      this.active = this.far = this.placeOf(update.state.selection.main);
      this.onChange(isHistory ? "selection" : "jump");
    }
  }
}
