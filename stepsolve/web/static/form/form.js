// The form of the chosen problem, drawn from its draft, with the error that the last request met.
import { $, button, page, problemNamed, say } from "../common.js";
import { isBlank, isCells } from "../model/cells.js";
import { amendDraft, clear, draft, redo, request, reshape, takeBackDropped, undo, values } from "../model/drafts.js";
import { fieldAt, isInUse, isSameRequest } from "../model/requests.js";
import { drawnBy, state, update } from "../model/state.js";
import { Field } from "./fields.js";
import "./picker.js";
import { previewed } from "./preview.js";

const alert = $("solve-error");

let problem; // the one whose fields are there
let fields = [];
let splitter; // the button that moves the last column of A into b
let fault = null; // an error, and the request that met it
let hasTyped = true; // since the last paste or other change that Undo takes back

function build() {
  problem = problemNamed(state.problem);
  fields = [...problem.fields, ...page.shared].map((each) => new Field(each));
  $("fields").replaceChildren(...fields.filter(({ field }) => !field.rare).map((each) => each.element));
  $("shared").replaceChildren(...fields.filter(({ field }) => field.rare).map((each) => each.element));
  splitter = button(say("split"), splitAugmented, { className: "quiet" });
  $("field-b")?.append(splitter);
}

function splitAugmented() {
  const [matrix] = values().A;
  reshape({ A: [matrix.map((row) => row.slice(0, -1))], b: [matrix.map((row) => row.slice(-1))] });
  $("submit").focus();
}

function draw() {
  if (problem !== problemNamed(state.problem)) build();
  const held = values();
  for (const each of fields) {
    const isSet = !(held[each.field.name] ?? []).every(isBlank);
    const hasNoChoice = each.field.kind === "column" && previewed.columns.length < 2 && !isSet;
    each.element.hidden = hasNoChoice || !isInUse(each.field, problem.fields, held);
    each.draw();
  }
  const sent = request().values;
  const changed = fields.filter(({ field }) => field.rare && sent[field.name]).length;
  $("more-count").textContent = changed ? say("options-set", { count: changed }) : "";
  const [matrix] = held.A ?? [];
  splitter.hidden = !(isCells(matrix) && matrix[0].length > 1 && !isBlank(matrix) && isBlank(held.b?.[0]));
  $("undo").disabled = !draft().undo.length;
  $("redo").disabled = !draft().redo.length;
  $("dropped").hidden = !draft().dropped;
  $("is-example").hidden = !draft().example;
  drawFault();
}

function faultyControl() {
  const place = fault?.place && fieldAt(fault.place, values());
  return fields.find((each) => each.field.name === place?.name && !each.element.hidden)?.control(place.item, place.cell);
}

function drawFault() {
  if (!isSameRequest(fault?.request, request())) fault = null;
  const control = faultyControl();
  for (const each of $("form").querySelectorAll("[aria-invalid]")) each.removeAttribute("aria-invalid");
  control?.setAttribute("aria-invalid", true);
  control?.setAttribute("aria-errormessage", alert.id);
  const home = control?.closest(".field") ?? $("form");
  if (alert.parentElement !== home) home.append(alert);
  if (alert.textContent !== (fault?.message ?? "")) alert.textContent = fault?.message ?? "";
}

/** Mark the field that the error is about, unless the form has changed since. */
export function showFault(error, asked) {
  fault = { message: error.message, place: error.place, request: asked };
  const named = [error.place?.name, ...(error.named ?? [])];
  $("more").open ||= fields.some(({ field }) => field.rare && named.includes(field.name));
  update();
  faultyControl()?.focus();
  alert.scrollIntoView({ block: "nearest" });
}

export function ask(shown) {
  fault = null;
  amendDraft({ solved: request(), shown, dropped: undefined });
}

/** Ctrl+Z takes back a paste. After more typing it is the browser's again. */
function onKey(event) {
  if (event.defaultPrevented || event.isComposing) return;
  const hasControl = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && (hasControl || (event.target.matches(".line") && !event.shiftKey))) {
    event.preventDefault();
    $("form").requestSubmit();
  } else if (hasControl && event.key.toLowerCase() === "z" && !hasTyped) {
    event.preventDefault();
    (event.shiftKey ? redo : undo)();
    if (document.activeElement === document.body) $("fields").querySelector("input, textarea:not([hidden])")?.focus();
  }
}

$("form").addEventListener("keydown", onKey);
$("form").addEventListener("input", () => (hasTyped = true));
$("form").addEventListener("paste", (event) => (hasTyped &&= !event.defaultPrevented));
$("form").addEventListener("click", (event) => (hasTyped &&= !event.target.matches("button")));
$("undo").onclick = undo;
$("redo").onclick = redo;
$("take-back").onclick = takeBackDropped;
$("clear").onclick = () => {
  clear();
  fields[0].control(0).focus();
};
drawnBy(draw);
