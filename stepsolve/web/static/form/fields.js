// A field of the form: its label, its hint, and a control for each of its items.
import { button, make, say } from "../common.js";
import { blank, isBlank, isCells } from "../model/cells.js";
import { amendDraft, draft, edit, reshape, values } from "../model/drafts.js";
import { GRIDS, itemsOf } from "../model/requests.js";
import { makeControl } from "./controls.js";

export class Field {
  constructor(field) {
    Object.assign(this, { field, controls: [] });
    this.items = make("div", { className: "items" });
    if (field.kind === "flag") {
      this.element = make("div", { className: "field" }, make("label", { className: "flag" }, this.items, field.label));
      return;
    }
    const name = make("p", { className: "field-name", onclick: () => this.control(0).focus() }, field.label);
    this.hint = make("p", { className: "hint", id: `hint-${field.name}` }, field.hint);
    this.more = field.many ? button(say(field.name === "given" ? "add-fact" : "add"), () => this.add(), { className: "quiet" }) : "";
    this.element = make("div", { className: "field", id: `field-${field.name}` }, name, this.hint, this.items, this.more);
    if (field.name === "given") this.items.onkeydown = (event) => this.addOnEnter(event);
  }

  get held() {
    const items = itemsOf(this.field, values());
    return this.field.many && items.length ? items : [items[0] ?? null];
  }

  control(index, cell) {
    return (this.controls[index] ?? this.controls[0]).control(cell ?? undefined);
  }

  draw() {
    const held = this.held;
    while (this.controls.length < held.length) this.appendControl(this.controls.length);
    for (const spare of this.controls.splice(held.length)) spare.element.parentElement.remove();
    held.forEach((item, index) => this.controls[index].set(item ?? this.untouched(held[index - 1])));
  }

  /** An untouched b is as tall as A, and a further vector is as long as the one before it. */
  untouched(before) {
    const { name, kind } = this.field;
    if (!GRIDS.includes(kind)) return null;
    if (isCells(before)) return blank(before.length, before[0].length);
    const [matrix] = values().A ?? [];
    if (name === "b") return blank(isCells(matrix) ? matrix.length : 3, 1);
    const isTable = kind === "data" && this.field.required;
    return kind === "matrix" ? blank(3, 3) : isTable ? blank(3, 2) : blank(1, 3);
  }

  appendControl(index) {
    const { field } = this;
    const label = field.many ? `${field.label} ${index + 1}` : field.label;
    const control = makeControl(field, label, (item, how) => this.changed(index, item, how));
    if (field.hint && this.hint) control.element.setAttribute("aria-describedby", this.hint.id);
    const cross = button("×", () => this.remove(index), { className: "quiet remove", "aria-label": say("remove", { what: label }) });
    this.items.append(make("div", { className: "item" }, control.element, field.many ? cross : ""));
    this.controls.push(control);
  }

  /** Another view or size of an example is still that example. */
  changed(index, item, { replaces = false, isSame = false } = {}) {
    const { example } = draft();
    if (!(isSame && example)) return edit(this.field, index, item, { replaces });
    const changes = { [this.field.name]: this.held.with(index, item) };
    reshape(changes);
    amendDraft({ example: { ...example, ...changes } });
  }

  add() {
    const index = this.held.length;
    amendDraft({ values: { ...draft().values, [this.field.name]: [...this.held, null] } });
    this.control(index).focus();
  }

  addOnEnter(event) {
    const isPlainEnter = event.key === "Enter" && !(event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing);
    if (!isPlainEnter || event.target !== this.control(this.held.length - 1) || isBlank(event.target.value)) return;
    event.preventDefault();
    this.add();
  }

  remove(index) {
    reshape({ [this.field.name]: this.held.toSpliced(index, 1) });
    this.more.focus();
  }
}
