// A matrix typed into a grid of cells, or as text in any form that the server reads.
import { button, make, say } from "./common.js";

const MOST = 12;
const PLAIN_ENTRY = /^(?![([{].*[)\]}]$)[^\s,;，；、[\]&|=<>$'"]+$/;

/** The rows of "1 2; 3 4", [[1, 2], [3, 4]] or a spreadsheet's cells. Null for what only the server can read. */
function rowsOf(text) {
  const nested = /^\[\s*\[(.*)\]\s*\]$/s.exec(text.trim());
  const lines = nested ? nested[1].split(/\]\s*,?\s*\[/) : text.replace(/^\s*\n|[\s;]+$/g, "").split(/\s*;\s*|\r?\n/);
  const rows = lines.map((line) => (/[\t,]/.test(line) ? line.split(line.includes("\t") ? "\t" : ",") : line.trim().split(/ +/)));
  const cells = rows.map((row) => row.map((entry) => entry.trim()));
  const fits = cells.length <= MOST && cells.every((row) => row.length === cells[0].length && row.length <= MOST);
  const whole = (entry) => PLAIN_ENTRY.test(entry) && !/^[*/^]|[-+*/^]$|\\begin|\\\\/.test(entry) && balanced(entry);
  return fits && cells.flat().filter(Boolean).every(whole) ? cells : null;
}

const balanced = (entry) => entry.split(/[({]/).length === entry.split(/[)}]/).length;
const compact = (entry) => entry.trim().replace(/\s*([-+*/^])\s*/g, "$1");
const blank = (height, width) => Array.from({ length: height }, () => Array(width).fill(""));

export class Grid {
  constructor(label, text, kind, required) {
    Object.assign(this, { kind, required, vector: kind === "vector" });
    this.table = make("div", { className: "cells", onkeydown: (event) => this.move(event) });
    this.table.addEventListener("paste", (event) => this.paste(event));
    this.table.addEventListener("input", () => this.validate());
    this.table.addEventListener("focusin", (event) => event.target.select());
    this.frame = make("div", { className: "scroll" }, make("div", { className: "frame" }, this.table));
    this.area = make("textarea", { spellcheck: false, placeholder: say("text-example"), "aria-label": label });
    this.sizes = make("span", { className: "row" });
    this.toggle = button("", () => this.switchView(), { className: "quiet" });
    const controls = make("div", { className: "row controls" }, this.sizes, this.toggle);
    this.element = make("div", { className: "grid", role: "group", "aria-label": label }, this.frame, this.area, controls);
    this.set(text);
  }

  get rows() {
    return [...this.table.children].map((row) => [...row.children].map((cell) => cell.value));
  }

  get value() {
    if (this.frame.hidden) return this.area.value;
    if (!this.rows.flat().some(compact)) return "";
    const between = this.rows.flat().every(compact) ? " " : ",";
    return this.rows.map((row) => row.map(compact).join(between)).join("; ");
  }

  /** A table with the names of its columns stays text. */
  cellsOf(text) {
    return this.kind === "data" && /\p{L}/u.test(text) ? null : rowsOf(text);
  }

  imitate(other) {
    if (other.frame.hidden) this.showText("");
    else this.showCells(blank(other.rows.length, other.rows[0].length));
  }

  set(text) {
    const rows = text.trim() ? this.cellsOf(text) : blank(this.vector ? 1 : 3, 3);
    if (rows) this.showCells(rows);
    else this.showText(text);
  }

  clear() {
    if (this.frame.hidden) this.area.value = "";
    else this.showCells(blank(this.rows.length, this.rows[0].length));
  }

  showText(text) {
    this.area.value = text;
    this.area.rows = Math.min(text.trim().split("\n").length + 1, 10);
    this.table.replaceChildren();
    this.view(true);
  }

  showCells(rows) {
    const cell = (value, i, j) =>
      make("input", { value, spellcheck: false, autocapitalize: "off", "aria-label": say("cell", { row: i + 1, column: j + 1 }) });
    this.table.replaceChildren(...rows.map((row, i) => make("div", {}, ...row.map((value, j) => cell(value, i, j)))));
    const column = this.vector && rows.length > 1;
    const axes = !this.vector ? ["rows", "columns"] : [column ? "rows" : "columns"];
    this.sizes.replaceChildren(...axes.map((axis) => this.stepper(axis, axis === "rows" ? rows.length : rows[0].length)));
    this.view(false);
    this.validate();
  }

  view(asText) {
    this.frame.hidden = this.sizes.hidden = asText;
    this.area.hidden = !asText;
    this.area.required = asText && this.required;
    this.toggle.textContent = say(asText ? "as-grid" : "as-text");
  }

  switchView() {
    const text = this.value;
    if (!this.frame.hidden) {
      this.showText(text.replaceAll("; ", "\n"));
    } else if (text.trim() && !this.cellsOf(text)) {
      this.area.setCustomValidity(say("no-grid"));
      this.area.reportValidity();
      this.area.setCustomValidity("");
    } else {
      this.set(text);
    }
  }

  stepper(axis, count) {
    const step = (sign, change, key) =>
      button(sign, () => this.resize(axis, count + change, key), { name: key, "aria-label": say(key) });
    const size = make("span", {}, say(this.vector ? "entries" : axis, { count }));
    return make("span", { className: "stepper" }, step("−", -1, `fewer-${axis}`), size, step("+", 1, `more-${axis}`));
  }

  resize(axis, count, key) {
    if (count < 1 || count > MOST) return;
    const old = this.rows;
    const fresh = axis === "rows" ? blank(count, old[0].length) : blank(old.length, count);
    this.showCells(fresh.map((row, i) => row.map((_, j) => old[i]?.[j] ?? "")));
    this.sizes.querySelector(`[name="${key}"]`)?.focus();
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** An empty cell is never taken for zero, and two numbers in a cell are never run together. */
  validate() {
    const needed = this.required || this.value !== "";
    for (const cell of this.table.querySelectorAll("input")) {
      const entry = compact(cell.value);
      cell.setCustomValidity(!entry ? (needed ? say("empty-cell") : "") : /[\s,;，；、]/.test(entry) ? say("crowded-cell") : "");
    }
    const longest = Math.max(...this.rows.flat().map((entry) => entry.length));
    this.table.style.setProperty("--longest", Math.min(longest, 12));
  }

  /** Several entries replace the whole grid. */
  paste(event) {
    const text = event.clipboardData.getData("text");
    if (!/[\s,;，；]|\\begin/.test(text.trim().replace(/ +([-+*/^]) +/g, "$1"))) return;
    event.preventDefault();
    this.set(text);
    (this.table.querySelector("input") ?? this.area).focus();
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Arrows move between cells, sideways once the caret is at the edge. */
  move(event) {
    const cell = event.target;
    const column = [...cell.parentElement.children].indexOf(cell);
    const target = {
      ArrowUp: cell.parentElement.previousElementSibling?.children[column],
      ArrowDown: cell.parentElement.nextElementSibling?.children[column],
      ArrowLeft: cell.selectionStart === 0 && cell.previousElementSibling,
      ArrowRight: cell.selectionEnd === cell.value.length && cell.nextElementSibling,
    }[event.key];
    if (!target || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    target.focus();
  }
}
