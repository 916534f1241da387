// Each problem's form, and every way in which it changes. A draft has:
//   values          the items of each field
//   example         the values that an example or an exercise gave it, until she types
//   dropped         those that her typing has cleared, which she may take back
//   solved, shown   the request whose solution is on the paper, and how many steps of it; null for all
//   answer, lines   her own work
//   undo, redo      earlier and later values
import { page, problemNamed, same } from "../common.js";
import { isBlank } from "./cells.js";
import { GRIDS, formValues, requestFor } from "./requests.js";
import { state, update } from "./state.js";

const MOST_UNDO = 30;
const INPUTS = [...GRIDS, "formula", "fact"]; // the other kinds only say how the inputs are worked

const fields = () => problemNamed(state.problem).fields;

export function draft() {
  const own = state.drafts[state.problem] ?? {};
  const carried = state.matrix && fields().some((field) => field.name === "matrix") ? { matrix: [state.matrix] } : {};
  return { solved: null, shown: null, answer: "", lines: "", undo: [], redo: [], ...own, values: own.values ?? carried };
}

export const values = () => ({ ...draft().values, ...state.settings });
export const request = () => requestFor(state.problem, values());

function amend(changes) {
  state.drafts[state.problem] = { ...state.drafts[state.problem], ...changes };
}

export const amendDraft = (changes) => update(() => amend(changes));

const version = ({ values, example, answer, lines }) => ({ values, example, answer, lines, dropped: undefined });

/** An example that she has not worked on is not worth a step of Undo, unless it is being edited. */
function remember(evenAnExample) {
  const present = draft();
  const isHers = present.example ? present.answer || present.lines : !Object.values(present.values).flat().every(isBlank);
  if (!(isHers || evenAnExample) || same(present.undo.at(-1), version(present))) return;
  amend({ undo: [...present.undo, version(present)].slice(-MOST_UNDO), redo: [] });
}

/** What is left of an example once she gives an input of her own: her changes, and the menus of family and method. */
function withoutExample(present, example) {
  const kept = {};
  const dropped = {};
  for (const field of fields().filter(({ name }) => present[name])) {
    const isMenu = field.choices.length && field.name !== "ddof";
    const isLeftOver = (item) => !isMenu && !isBlank(item) && example[field.name]?.some((each) => same(each, item));
    kept[field.name] = present[field.name].map((item) => (isLeftOver(item) ? null : item));
    if (present[field.name].some(isLeftOver)) dropped[field.name] = present[field.name];
    if (!field.many && kept[field.name][0] === null) delete kept[field.name];
  }
  return { kept, dropped };
}

/** Set one item. A change that `replaces` what was there, as a paste does, can be undone. */
export function edit(field, index, item, { replaces = false } = {}) {
  const withItem = (all) => ({ ...all, [field.name]: Object.assign(Array.from(all[field.name] ?? []), { [index]: item }) });
  update(() => {
    if (page.shared.includes(field)) return void (state.settings = withItem(state.settings));
    const { values, example } = draft();
    const isOwnInput = INPUTS.includes(field.kind) && !isBlank(item);
    if (replaces || (example && isOwnInput)) remember(true);
    if (example && isOwnInput) {
      const { kept, dropped } = withoutExample({ ...values, ...withItem(values) }, example);
      const others = field.many ? dropped : { ...dropped, [field.name]: undefined };
      amend({ values: withItem(kept), example: undefined, dropped: Object.values(others).some(Boolean) ? others : undefined });
    } else {
      amend({ values: withItem(values) });
    }
    if (field.name === "matrix") state.matrix = item;
  });
}

/** A change of the form's shape, such as one box less, that can be undone. */
export function reshape(changes) {
  update(() => {
    remember(true);
    amend({ values: { ...draft().values, ...changes } });
  });
}

export function takeBackDropped() {
  const { values, dropped } = draft();
  const merged = Object.entries(dropped).filter(([, items]) => items).map(([name, items]) => {
    const own = values[name] ?? [];
    return [name, [...items.map((item, k) => (isBlank(own[k]) ? item : own[k])), ...own.slice(items.length)]];
  });
  amendDraft({ values: { ...values, ...Object.fromEntries(merged) }, dropped: undefined });
}

/** Put other values in the place of hers, which Undo brings back. Call it within an update. */
export function replaceDraft(changes) {
  if (!same(changes.values, draft().values)) remember(false);
  amend({ example: undefined, dropped: undefined, ...changes });
}

export const clear = () => update(() => replaceDraft({ values: {}, solved: null }));

/** Open an example or an exercise, with so many steps of its solution. */
export function openExample(name, given, shown) {
  update(() => {
    state.problem = name;
    const values = formValues(name, given);
    replaceDraft({ values, example: values, answer: "", lines: "" });
    amend({ solved: request(), shown });
  });
}

function travel(from, to) {
  const present = draft();
  if (present[from].length) amendDraft({ ...version(present[from].at(-1)), [from]: present[from].slice(0, -1), [to]: [...present[to], version(present)] });
}

export const undo = () => travel("undo", "redo");
export const redo = () => travel("redo", "undo");
