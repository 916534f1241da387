// The control of one item, for each kind of field. Each has an `element`, `set(item)`, and the `control()` to focus.
import { hold, make, same, say, show } from "../common.js";
import { asTable, asTyped, copiedCells } from "../model/cells.js";
import { draft } from "../model/drafts.js";
import { GRIDS } from "../model/requests.js";
import { Grid } from "./grid.js";
import { previewed } from "./preview.js";

export function makeControl(field, label, onChange) {
  if (GRIDS.includes(field.kind)) return new Grid(label, field.kind, onChange, () => Boolean(draft().example));
  if (field.kind === "flag") return tickBox(field, onChange);
  if (field.kind === "column") return menu(label, onChange, columnChoices);
  if (field.choices.length) return menu(label, onChange, () => ownChoices(field));
  return field.kind === "fact" ? fact(field, label, onChange) : line(field, label, onChange);
}

const simple = (element, set) => ({ element, set, control: () => element });

/** Ticked when the switch is not at its default, which is what its label describes. */
function tickBox(field, onChange) {
  const box = make("input", { type: "checkbox", onchange: () => onChange(box.checked ? String(field.default !== "true") : null) });
  return simple(box, (item) => (box.checked = (item ?? field.default) !== field.default));
}

function ownChoices(field) {
  const isAutomatic = !field.default && !field.required && field.kind === "choice";
  return isAutomatic ? [["", say("automatic")], ...field.choices] : field.choices;
}

function columnChoices() {
  return [["", say("automatic")], ...previewed.columns.map(([value, heading]) => [value, heading || say("column", { number: value })])];
}

/** A value that is not on offer, as a link may have, is shown as it is. */
function menu(label, onChange, offered) {
  const select = make("select", { "aria-label": label, onchange: () => onChange(select.value) });
  let listed;
  return simple(select, (item) => {
    const value = item ?? "";
    const choices = offered().some(([own]) => own === value) ? offered() : [...offered(), [value, value]];
    if (!same(choices, listed)) select.replaceChildren(...(listed = choices).map(([own, text]) => new Option(text, own)));
    hold(select, value);
  });
}

/** A text box that grows with its lines, so that a paste loses none. */
function line(field, label, onChange) {
  const properties = { rows: 1, placeholder: field.default, spellcheck: false, autocapitalize: "off", "aria-label": label };
  const box = make("textarea", { className: `line ${field.kind}`, inputMode: field.kind === "integer" ? "numeric" : "text", ...properties });
  box.oninput = () => onChange(box.value);
  box.onpaste = (event) => {
    const cells = copiedCells(event.clipboardData);
    if (!cells) return;
    event.preventDefault();
    const [before, after] = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
    onChange(before + pastedMatrix(field, cells, before) + after, { replaces: true });
  };
  return simple(box, (item) => {
    hold(box, item ?? "");
    box.rows = Math.min(box.value.split("\n").reduce((rows, text) => rows + Math.ceil((text.length || 1) / 36), 0), 8);
  });
}

/** In a fact, a matrix needs a name; in an expression, brackets. Cells that are not plain stay a table. */
function pastedMatrix(field, cells, before) {
  const typed = asTyped(cells);
  if (field.name === "expression" && typed) return `\\begin{bmatrix}${typed.replaceAll("; ", "\\\\").replaceAll(" ", "&")}\\end{bmatrix}`;
  const facts = [...(draft().values.let ?? []), ...(draft().values.given ?? [])].filter((text) => !draft().example?.[field.name]?.includes(text));
  const name = [..."ABCDFGH"].find((letter) => !facts.some((text) => text?.trim().startsWith(`${letter}=`))) ?? "M";
  return (field.kind === "fact" && !before.trim() ? `${name}=` : "") + (typed ?? asTable(cells));
}

/** A line, with how it was read under it. */
function fact(field, label, onChange) {
  const box = line(field, label, onChange);
  const reading = make("div", { className: "reading" });
  let drawn;
  return {
    element: make("div", {}, box.element, reading),
    control: box.control,
    set(item) {
      box.set(item);
      const read = previewed.facts[item];
      if (same(read, drawn)) return;
      drawn = read;
      reading.classList.toggle("unread", Boolean(read?.error));
      if (read?.html) show(reading, read.html);
      else reading.textContent = read?.error ?? "";
    },
  };
}
