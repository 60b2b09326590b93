// What a visitor does in a sheet's grid. Rows and columns are counted from 1.
import { RULES, eventually, play } from "./playground.mjs";

const NAMED_KEY = /^(Arrow\w+|Page\w+|Enter|Tab|Escape|Delete|Home|End|F\d+|\w+\+.+)$/;

/** A project whose play reads a sheet. */
export const ARMOURY = {
  "a.ledger": `${RULES}\ntags Blade Blunt\ntable Weapons(Name: key, Type: tag, Power) from "weapons.csv"\n`,
  "a.play": play("deal Weapons.Épée.Power to h", "expect h.Health = 87.5"),
  "weapons.csv": "Name;Type;Power\nÉpée;Blade;12,5\nMace;Blunt;9\n",
};

export class Sheet {
  constructor(it, path) {
    Object.assign(this, { it, path, grid: it.page.getByRole("grid", { name: path }) });
  }

  cell(row, column) {
    return this.grid.locator(`[aria-rowindex="${row}"] > [aria-colindex="${column + 1}"]`);
  }

  /** The rows that are drawn, less the blank cells at their ends. */
  rows() {
    return this.grid.getByRole("row").evaluateAll((rows) =>
      rows.map((row) => {
        const texts = Array.from(row.children, (cell) => cell.textContent).slice(1);
        return texts.slice(0, texts.findLastIndex(Boolean) + 1);
      }),
    );
  }

  /** The row and column of the cell that a screen reader is on. */
  active() {
    return this.grid.evaluate((grid) => {
      const cell = document.getElementById(grid.getAttribute("aria-activedescendant"));
      return `${cell.parentElement.ariaRowIndex} ${cell.ariaColIndex - 1}`;
    });
  }

  holds(text) {
    return eventually(() => this.it.text(this.path), text);
  }

  /** Presses each named key, and types anything else. */
  async type(...keys) {
    const { keyboard } = this.it.page;
    for (const key of keys) await (NAMED_KEY.test(key) ? keyboard.press(key) : keyboard.type(key));
  }

  async paste(text) {
    await this.it.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.type("ControlOrMeta+v");
  }

  async drag(from, to) {
    await this.cell(...from).hover();
    await this.it.page.mouse.down();
    await this.cell(...to).hover();
    await this.it.page.mouse.up();
  }
}

export async function openSheet(it, path) {
  await it.page.getByRole("tab", { name: path }).click();
  const sheet = new Sheet(it, path);
  await sheet.grid.waitFor();
  return sheet;
}
