// A field of the form for each kind of parameter. Each has an element, the texts it holds, and a way to be cleared.
import { button, make, say } from "./common.js";
import { Grid } from "./grid.js";

const GRIDS = ["matrix", "vector", "data"];

export function makeField(field, texts = []) {
  const id = `field-${field.name}`;
  if (field.kind === "flag") return flag(field, id, texts[0] ?? field.default);
  const control = field.many ? list(field, texts) : single(field, field.label, texts[0] ?? "", field.required);
  const labelled = !field.many && !GRIDS.includes(field.kind);
  const label = labelled ? make("label", { htmlFor: id }, field.label) : make("p", { className: "field-name" }, field.label);
  const hint = make("p", { className: "hint", id: `${id}-hint` }, field.hint);
  control.element.id = id;
  if (field.hint) control.element.setAttribute("aria-describedby", hint.id);
  return {
    name: field.name,
    element: make("div", { className: "field" }, label, hint, control.element),
    texts: () => [control.value].flat().filter((text) => text.trim() && text !== field.default),
    clear: () => control.clear(),
  };
}

/** Ticked when the switch is not at its default, which is what its label describes. */
function flag(field, id, value) {
  const box = make("input", { type: "checkbox", id, checked: value !== field.default });
  return {
    name: field.name,
    element: make("label", { className: "field flag" }, box, field.label),
    texts: () => (box.checked ? [String(field.default !== "true")] : []),
    clear: () => (box.checked = false),
  };
}

function single(field, label, text, required) {
  if (GRIDS.includes(field.kind)) return new Grid(label, text, field.kind, required);
  const element = field.choices.length ? menu(field) : line(field, label, required);
  const first = element.value;
  if (text || field.kind !== "choice") element.value = text;
  return { element, get value() { return element.value; }, clear: () => (element.value = first) };
}

function menu(field) {
  const choices = field.default || field.required || field.kind !== "choice" ? field.choices : [["", say("automatic")], ...field.choices];
  return make("select", {}, ...choices.map(([value, text]) => new Option(text, value, false, value === field.default)));
}

function line(field, label, required) {
  const properties = { required, placeholder: field.default, spellcheck: false, autocapitalize: "off", "aria-label": label };
  return make("input", { className: field.kind, inputMode: field.kind === "integer" ? "numeric" : "text", ...properties });
}

/** Any number of inputs of one kind, such as constraints. A new grid has the shape of the one before it. */
function list(field, texts) {
  const controls = new Map();
  const items = make("div", { className: "items" });
  const more = button(say("add"), () => add("").querySelector("input, textarea:not([hidden])").focus(), { className: "quiet" });
  let count = 0;

  function add(text) {
    const label = `${field.label} ${++count}`;
    const control = single(field, label, text, false);
    if (!text && controls.size) control.imitate?.([...controls.values()].at(-1));
    const cross = button("×", () => remove(item), { className: "quiet remove", "aria-label": say("remove", { what: label }) });
    const item = make("div", { className: "item" }, control.element, cross);
    controls.set(item, control);
    return items.appendChild(item);
  }

  function remove(item) {
    controls.delete(item);
    item.remove();
    more.focus();
    more.dispatchEvent(new Event("input", { bubbles: true }));
  }

  (texts.length ? texts : [""]).forEach(add);
  return {
    element: make("div", { role: "group", "aria-label": field.label }, items, more),
    get value() { return [...controls.values()].map((each) => each.value); },
    clear: () => controls.forEach((each) => each.clear()),
  };
}
