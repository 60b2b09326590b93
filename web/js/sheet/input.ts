// Says what keys, the pointer and the clipboard do in a grid.
import type { Place } from "./cells";
import { copy, fill, pastedValues, write } from "./edits";
import type { Field } from "./field";
import type { Grid } from "./grid";
import type { Model } from "./model";

const MIN_DRAG_PIXELS = 4;

export interface Parts {
  model: Model;
  grid: Grid;
  field: Field;
}

const ARROWS: Record<string, [rows: number, columns: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function shifted({ row, column }: Place, rows: number, columns: number): Place {
  return { row: row + rows, column: column + columns };
}

/** Gives the last row and column that hold anything. */
function corner({ cells }: Model): Place {
  return { row: Math.max(0, cells.height - 1), column: Math.max(0, cells.width - 1) };
}

/** Gives the cell to which a key moves from another, if it is a key that moves. */
function destination({ model, grid }: Parts, from: Place, key: string, isFar: boolean): Place | undefined {
  const end = corner(model);
  const arrow = ARROWS[key];
  if (arrow && !isFar) return shifted(from, ...arrow);
  const places: Record<string, Place | undefined> = {
    ArrowUp: { ...from, row: 0 },
    ArrowDown: { ...from, row: end.row },
    ArrowLeft: { ...from, column: 0 },
    ArrowRight: { ...from, column: end.column },
    Home: { row: isFar ? 0 : from.row, column: 0 },
    End: { row: isFar ? end.row : from.row, column: end.column },
    PageUp: shifted(from, -grid.rowsInView, 0),
    PageDown: shifted(from, grid.rowsInView, 0),
  };
  return places[key];
}

/** `shortcut` is offered each key first, and says whether it took it. */
export function listenToKeys(parts: Parts, shortcut: (event: KeyboardEvent) => boolean): void {
  const { model, grid, field } = parts;
  // Enter returns to the column in which a run of Tabs began, so that rows can be typed one after another.
  let run: { start: number; reached: Place } | null = null;
  const runStart = (): number => (run?.reached.row === model.active.row && run.reached.column === model.active.column ? run.start : model.active.column);
  const tab = (step: number): void => {
    run = { start: runStart(), reached: shifted(model.active, 0, step) };
    model.select(run.reached);
  };

  function onGridKey(event: KeyboardEvent): boolean {
    const { key, shiftKey } = event;
    const { active } = model;
    const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const end = corner(model);
    const to = event.altKey ? undefined : destination(parts, shiftKey ? model.far : active, key, isCommand);
    if (to) model.select(shiftKey ? active : to, to);
    // At either end of a row, Tab leaves the grid.
    else if (key === "Tab" && (shiftKey ? active.column > 0 : active.column < model.last.column)) tab(shiftKey ? -1 : 1);
    else if (key === "Enter" || key === "F2") field.open(false);
    else if (key === "Delete" || key === "Backspace") model.apply(fill(model.cells, model.block, ""));
    else if (key === "Escape") model.select(active);
    else if (isCommand && key.toLowerCase() === "a") model.select(end, { row: 0, column: 0 });
    else if (key === " " && shiftKey) model.select({ ...active, column: end.column }, { ...model.far, column: 0 });
    else if (key === " " && isCommand) model.select({ ...active, row: end.row }, { ...model.far, row: 0 });
    else {
      // The field takes the focus before the key is typed, and so receives it.
      if (!isCommand && ([...key].length === 1 || key === "Process" || key === "Dead")) field.open(true);
      return false;
    }
    return true;
  }

  function onFieldKey(event: KeyboardEvent): boolean {
    const { key, shiftKey } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const arrow = field.isQuick && !shiftKey && !isCommand ? ARROWS[key] : undefined;
    if (key === "Escape") field.close();
    else if (key === "Enter" && (event.altKey || isCommand)) field.breakLine();
    else if (key === "Enter" || key === "Tab" || arrow) {
      field.commit();
      if (key === "Tab") tab(shiftKey ? -1 : 1);
      else model.select(arrow ? shifted(model.active, ...arrow) : { row: model.active.row + (shiftKey ? -1 : 1), column: runStart() });
    } else {
      // The page is about to save.
      if (isCommand && key.toLowerCase() === "s") field.commit();
      return false;
    }
    return true;
  }

  grid.table.addEventListener("keydown", (event) => (shortcut(event) || onGridKey(event)) && event.preventDefault());
  field.input.addEventListener("keydown", (event) => !event.isComposing && onFieldKey(event) && event.preventDefault());
}

export function listenToPointer({ model, grid, field }: Parts): void {
  const { table } = grid;
  let [isTouch, isByRow] = [false, false];
  const select = (event: MouseEvent, extend: boolean, isDrag = false): void => {
    const place = grid.placeUnder(event, isDrag);
    const from = extend ? model.active : place;
    if (isByRow) model.select({ ...from, column: corner(model).column }, { ...place, column: 0 });
    else model.select(from, place);
  };
  let pressed: Place | null = null;
  let pressedAt: PointerEvent | null = null;
  table.addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType === "touch";
    isByRow = event.target instanceof Element && event.target.matches(".sheet-number");
    if (isTouch || event.button !== 0) return;
    field.commit();
    pressed = grid.placeUnder(event);
    pressedAt = event;
    table.setPointerCapture(event.pointerId);
    select(event, event.shiftKey);
  });
  table.addEventListener("pointermove", (event) => {
    if (isTouch || !table.hasPointerCapture(event.pointerId)) return;
    const { row, column } = grid.placeUnder(event);
    // A press can open the strip of messages, which moves the cells under a pointer that has hardly moved.
    const isStill = pressedAt && Math.hypot(event.x - pressedAt.x, event.y - pressedAt.y) < MIN_DRAG_PIXELS;
    if (pressed && (isStill || (pressed.row === row && pressed.column === column))) return;
    pressed = null;
    select(event, true, true);
  });
  table.addEventListener("dblclick", () => !isTouch && !isByRow && field.open(false));
  // A finger that moves scrolls, so a tap selects, and a second tap edits.
  table.addEventListener("click", (event) => {
    if (!isTouch) return;
    const { row, column } = grid.placeUnder(event);
    if (!isByRow && row === model.active.row && column === model.active.column) field.open(false);
    else select(event, false);
  });
}

export function listenToClipboard({ model, grid }: Parts): void {
  function paste(text: string): void {
    const { cells, block } = model;
    const values = pastedValues(text);
    const width = values.reduce((most, row) => Math.max(most, row.length), 0);
    if (width === 0) return;
    // With no tab, lines that are pasted into an empty sheet are a sheet's own text.
    if (cells.text === "" && width === 1 && values.length > 1) return model.apply([{ from: 0, insert: text }], true);
    if (width === 1 && values.length === 1) return model.apply(fill(cells, block, values[0][0]));
    const start = { row: block.top, column: block.left };
    model.apply(write(cells, start, values));
    model.select(start, shifted(start, values.length - 1, width - 1));
    grid.reveal(start);
  }

  function handle(event: ClipboardEvent): void {
    if (!event.clipboardData || document.activeElement !== grid.table) return;
    event.preventDefault();
    if (event.type === "paste") return paste(event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n"));
    event.clipboardData.setData("text/plain", copy(model.cells, model.block));
    if (event.type === "cut") model.apply(fill(model.cells, model.block, ""));
  }

  // Where nothing editable has the focus, a browser may send these to any element.
  for (const type of ["copy", "cut", "paste"] as const) {
    grid.table.addEventListener("focus", () => document.addEventListener(type, handle));
    grid.table.addEventListener("blur", () => document.removeEventListener(type, handle));
  }
}
