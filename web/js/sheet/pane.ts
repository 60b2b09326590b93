// Puts a grid, with its buttons and its problems, over a sheet's text editor.
import type { EditorView } from "@codemirror/view";
import type { Block, Cells } from "./cells";
import { element, icon } from "./dom";
import { type Edit, insertColumns, insertRows, removeColumns, removeRows } from "./edits";
import { Field } from "./field";
import { Grid } from "./grid";
import { listenToClipboard, listenToKeys, listenToPointer } from "./input";
import { type Change, Model, type Problem } from "./model";

const ICONS = {
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
};
const SEPARATOR_NAMES = { ",": "commas", ";": "semicolons", "\t": "tabs" };

const RESHAPINGS: [label: string, word: string, path: string, edits: (cells: Cells, block: Block) => Edit[]][] = [
  ["Insert a row above", "Row", ICONS.plus, insertRows],
  ["Remove the selected rows", "Row", ICONS.minus, removeRows],
  ["Insert a column to the left", "Column", ICONS.plus, insertColumns],
  ["Remove the selected columns", "Column", ICONS.minus, removeColumns],
];

function button(label: string, act: () => void, ...content: (Node | string)[]): HTMLElement {
  const made = element("button", "button quiet small", { "aria-label": label, title: label }, ...content);
  made.addEventListener("click", act);
  return made;
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** `pageKey` is offered the keys that the page handles in any editor. The result takes the sheet's problems. */
export function mount(view: EditorView, path: string, pageKey: (event: KeyboardEvent) => boolean): (problems: Problem[]) => void {
  const model = new Model(view, path);
  const grid = new Grid(model);
  const parts = { model, grid, field: new Field(model, grid) };
  const focusGrid = (): void => grid.table.focus({ preventScroll: true });

  const reshapers = RESHAPINGS.map(([label, word, drawing, edits]) => {
    const act = (): void => {
      model.apply(edits(model.cells, model.block));
      model.select({ row: model.block.top, column: model.block.left });
      focusGrid();
    };
    return button(label, act, icon(drawing), word);
  });
  const history = [button("Undo", () => model.stepHistory("undo"), icon(ICONS.undo)), button("Redo", () => model.stepHistory("redo"), icon(ICONS.redo))];
  const size = element("span", "sheet-size truncate spacer");
  const textSwitch = button("Show as text", () => showText(grid.scroller.hidden === false), "Text");
  const bar = element("div", "sheet-bar", {}, ...reshapers, ...history, size, textSwitch);
  const remarks = element("div", "sheet-remarks", { role: "status" });
  // Inside the editor's own element, the page's listeners for a fix and for undo treat the grid as they treat the text.
  const root = element("div", "sheet", {}, bar, grid.scroller, remarks);

  function showText(isText: boolean): void {
    root.classList.toggle("as-text", isText);
    textSwitch.ariaPressed = String(isText);
    for (const part of [grid.scroller, remarks, ...reshapers]) part.hidden = isText;
    if (isText) view.requestMeasure();
    else grid.reveal(model.active, true);
  }

  function explain(): void {
    const { cells, problems } = model;
    size.textContent = cells.text ? `${counted(cells.height, "row")}, ${SEPARATOR_NAMES[cells.separator]}` : "";
    const here = model.problemsAt(model.active).map(({ remark }) => remark);
    if (here.length > 0) return remarks.replaceChildren(...here);
    if (problems.length === 0) return remarks.replaceChildren(...(cells.text ? [] : [emptyHint]));
    nextProblem.textContent = problems.length === 1 ? "Go to the problem" : `Go to the next of ${problems.length} problems`;
    if (!nextProblem.isConnected) remarks.replaceChildren(nextProblem);
  }

  const emptyHint = element("p", "sheet-hint", {}, "Type the columns’ names in the first row, or paste from a spreadsheet.");
  const nextProblem = element("button", "button small");
  nextProblem.addEventListener("click", () => {
    const passed = model.cells.end(model.active.row, model.active.column);
    const inOrder = [...model.problems].sort((a, b) => a.from - b.from);
    model.select(model.placeOf(inOrder.find(({ from }) => from > passed) ?? inOrder[0]));
    focusGrid();
  });

  model.onChange = (change: Change): void => {
    if (change === "cells") grid.layOut();
    if (change === "problems") grid.draw(true);
    explain();
    if (change === "selection") grid.reveal(model.far);
    if (change !== "jump" || grid.scroller.hidden) return;
    // The pane may be coming into view, and until then it can neither scroll nor take the focus.
    requestAnimationFrame(() => {
      grid.reveal(model.active, true);
      focusGrid();
    });
  };

  listenToKeys(parts, (event) => {
    const letter = (event.ctrlKey || event.metaKey) && !event.altKey ? String.fromCharCode(event.keyCode) : "";
    if (pageKey(event)) return true;
    if (letter === "Z" || letter === "Y") model.stepHistory(letter === "Y" || event.shiftKey ? "redo" : "undo");
    else if (letter === "F") {
      showText(true);
      model.openSearch();
    } else return false;
    return true;
  });
  listenToPointer(parts);
  listenToClipboard(parts);
  // A fix takes its own button away, and the focus with it.
  remarks.addEventListener("click", (event) => event.target instanceof HTMLButtonElement && focusGrid());

  const hadFocus = view.hasFocus;
  view.dom.prepend(root);
  explain();
  showText(false);
  if (hadFocus || !view.state.selection.main.empty) focusGrid();
  return (problems) => model.setProblems(problems);
}
