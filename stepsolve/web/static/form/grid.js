// A matrix as a grid of cells, or as text in any form that the server reads. It shows an item, and keeps nothing.
import { button, hold, make, markScrolling, say, toast } from "../common.js";
import { asTable, asTyped, blank, copiedCells, fitsGrid, isBlank, isCells, tableCells, typedCells } from "../model/cells.js";

const MOST = 30;

export class Grid {
  /** `onChange(item, {replaces})` hears of each change. `isExample()` says whether the cells are an example's. */
  constructor(label, kind, onChange, isExample) {
    Object.assign(this, { kind, onChange, isExample });
    this.table = make("div", { className: "cells", onkeydown: (event) => this.move(event), oninput: (event) => this.typed(event.target) });
    this.table.addEventListener("focusin", (event) => event.target.select());
    this.frame = make("div", { className: "scroll" }, make("div", { className: "frame" }, this.table));
    this.area = make("textarea", { spellcheck: false, placeholder: say("text-example"), "aria-label": label });
    this.area.oninput = () => onChange(this.area.value);
    this.steppers = { rows: this.stepper("rows"), columns: this.stepper("columns") };
    this.sizes = make("span", { className: "row" }, ...Object.values(this.steppers));
    this.toggle = button("", () => this.switchView(), { className: "quiet" });
    const controls = make("div", { className: "row controls" }, this.sizes, this.toggle);
    this.element = make("div", { className: "grid", role: "group", "aria-label": label }, this.frame, this.area, controls);
    this.element.addEventListener("paste", (event) => this.paste(event));
  }

  set(item) {
    this.item = item;
    this.frame.hidden = this.sizes.hidden = !isCells(item);
    this.area.hidden = isCells(item);
    this.toggle.textContent = say(isCells(item) ? "as-text" : "as-grid");
    this.showCells(isCells(item) ? item : []);
    if (!isCells(item)) {
      hold(this.area, item);
      this.area.rows = Math.min(item.trim().split("\n").length + 1, 10);
    }
  }

  /** The control of a cell, or else the first. */
  control([row, column] = [0, 0]) {
    return this.table.children[row]?.children[column] ?? this.area;
  }

  showCells(rows) {
    const size = { rows: rows.length, columns: rows[0]?.length ?? 0 };
    if (this.table.children.length !== size.rows || (this.table.firstChild?.children.length ?? 0) !== size.columns) {
      const cell = (i, j) => make("input", { spellcheck: false, autocapitalize: "off", "aria-label": say("cell", { row: i + 1, column: j + 1 }) });
      this.table.replaceChildren(...rows.map((row, i) => make("div", {}, ...row.map((_, j) => cell(i, j)))));
    }
    rows.forEach((row, i) => row.forEach((value, j) => hold(this.control([i, j]), value)));
    for (const [axis, stepper] of Object.entries(this.steppers)) {
      stepper.hidden = this.kind === "vector" && axis === (size.rows > 1 ? "columns" : "rows") && size[axis] === 1;
      stepper.children[1].textContent = say(this.kind === "vector" ? "entries" : axis, { count: size[axis] });
    }
    this.table.style.setProperty("--longest", Math.min(Math.max(0, ...rows.flat().map((entry) => entry.length)), 12));
    requestAnimationFrame(() => markScrolling(this.element));
  }

  placeOf(cell) {
    return [[...this.table.children].indexOf(cell.parentElement), [...cell.parentElement.children].indexOf(cell)];
  }

  typed(cell) {
    const [i, j] = this.placeOf(cell);
    this.onChange(this.item.with(i, this.item[i].with(j, cell.value)));
  }

  switchView() {
    if (isBlank(this.item)) return this.onChange(isCells(this.item) ? "" : null);
    if (isCells(this.item)) return this.onChange(asTyped(this.item, "\n") ?? asTable(this.item), { isSame: true });
    const cells = tableCells(this.item) ?? typedCells(this.item);
    if (cells && fitsGrid(cells, this.kind)) this.onChange(cells, { isSame: true });
    else toast(say("no-grid"));
  }

  stepper(axis) {
    const step = (sign, change, key) => button(sign, () => this.resize(axis, change), { "aria-label": say(key) });
    return make("span", { className: "stepper" }, step("−", -1, `fewer-${axis}`), make("span"), step("+", 1, `more-${axis}`));
  }

  resize(axis, change) {
    const size = { rows: this.item.length, columns: this.item[0].length };
    size[axis] += change;
    if (size[axis] < 1 || (change > 0 && size[axis] > MOST)) return;
    const cells = blank(size.rows, size.columns).map((row, i) => row.map((_, j) => this.item[i]?.[j] ?? ""));
    this.onChange(cells, { replaces: change < 0, isSame: true });
  }

  /** One row as wide as her own matrix goes into the row of the caret. Any other block replaces the whole. */
  paste(event) {
    const text = event.clipboardData.getData("text/plain");
    const copied = copiedCells(event.clipboardData);
    const isInText = event.target === this.area;
    const replacesText = this.area.selectionEnd - this.area.selectionStart >= this.area.value.trim().length;
    const isSeveral = copied || /[\s;，；]|,(?!\d{3}\b)|\\begin/.test(text.trim().replace(/ +([-+*/^]) +/g, "$1"));
    if (isInText ? !(copied && replacesText) : !isSeveral) return;
    event.preventDefault();
    const cells = copied ?? typedCells(text);
    const isRow = !isInText && cells?.length === 1 && this.item.length > 1 && cells[0].length === this.item[0].length;
    if (isRow && !isBlank(this.item) && !this.isExample()) return this.onChange(this.item.with(this.placeOf(event.target)[0], cells[0]), { replaces: true });
    this.onChange(cells && fitsGrid(cells, this.kind) ? cells : copied ? asTable(copied) : text, { replaces: true });
    this.control().focus();
  }

  /** Arrows move between cells, sideways once the caret is at the edge. */
  move(event) {
    const cell = event.target;
    const [row, column] = this.placeOf(cell);
    const target = {
      ArrowUp: this.table.children[row - 1]?.children[column],
      ArrowDown: this.table.children[row + 1]?.children[column],
      ArrowLeft: cell.selectionStart === 0 && cell.previousElementSibling,
      ArrowRight: cell.selectionEnd === cell.value.length && cell.nextElementSibling,
    }[event.key];
    if (!target || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    target.focus();
  }
}
