// A form's values, by field, as a request by the Python function's parameters; and a request as an address.
import { page, problemNamed } from "../common.js";
import { asLinked, fromLinked, isBlank, isCells } from "./cells.js";

export const GRIDS = ["matrix", "vector", "data"];

/** What a menu shows until something is chosen. Where it need not be, that is "", for "automatic". */
function firstChoice(field) {
  return field.default || (field.required || field.kind !== "choice" ? field.choices[0][0] : "");
}

export const itemsOf = (field, values) => values[field.name] ?? (field.choices.length ? [firstChoice(field)] : []);

export function isInUse(field, fields, values) {
  const [name, wanted] = field.when ?? [];
  return !name || wanted.includes(itemsOf(fields.find((each) => each.name === name), values)[0]);
}

/** Blank items keep their places, by which the server names the one at fault. */
export function requestFor(name, values) {
  const fields = [...problemNamed(name).fields, ...page.shared];
  const isGiven = (field) => itemsOf(field, values).some((item) => !isBlank(item) && item !== field.default);
  const sent = fields.filter((field) => isInUse(field, fields, values) && isGiven(field));
  const { shape, A, b, equations, ...others } = Object.fromEntries(sent.map((field) => [field.name, itemsOf(field, values).map((item) => item ?? "")]));
  const system = { right: [A?.[0] ?? "", b?.[0] ?? ""], zero: A ?? [], equations: equations ?? [] }[shape?.[0] ?? "right"];
  return { problem: name, values: name === "solve" ? { system, ...others } : others };
}

/** The field, and the item in it, that stand for a place in the request. */
export function fieldAt(place, values) {
  if (place.name !== "system") return place;
  return values.shape?.[0] === "equations" ? { ...place, name: "equations" } : { ...place, name: place.item ? "b" : "A", item: 0 };
}

function systemValues(system) {
  const [A, b] = system;
  if (system.length > 2 || system.some((item) => !isCells(item) && item.includes("="))) return { shape: ["equations"], equations: system };
  if (b === undefined && A && !/\||\\begin\{array/.test(A)) return { shape: ["zero"], A: [A] };
  return { A: [A || null], b: [b || null] };
}

/** The form's values for those of a link, an example or an exercise. */
export function formValues(name, { system, ...given }) {
  const linked = { ...given, ...(system && systemValues(system)) };
  const values = {};
  for (const field of problemNamed(name).fields) {
    const asItem = (item) => (GRIDS.includes(field.kind) && typeof item === "string" ? fromLinked(item, field.kind) : item);
    if (linked[field.name]) values[field.name] = linked[field.name].map(asItem);
    else if (field.choices.some(([value]) => !value) && Object.keys(given).length) values[field.name] = [""];
  }
  return values;
}

/** A blank A or b stays, so that the other is not read as a system by itself. */
export function addressOf({ problem, values }) {
  const isKept = (name, item) => !isBlank(item) || (name === "system" && values.system.length === 2);
  const pairs = Object.entries(values).flatMap(([name, items]) => items.filter((item) => isKept(name, item)).map((item) => [name, asLinked(item)]));
  return `#${new URLSearchParams([["problem", problem], ...pairs, ["lang", page.lang]])}`;
}

export const isSameRequest = (one, other) => Boolean(one && other) && addressOf(one) === addressOf(other);
