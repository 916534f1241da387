// The notes typeset and marked by verdict. Long ones are checked a stretch at a time, and shown after each.
import { $, button, follow, say, show } from "../common.js";
import { drawnBy, state, update } from "../model/state.js";
import { notesKey, selectPlace } from "./editor.js";

const PAUSE = 350; // milliseconds without typing before a check starts

let reached = {}; // how far the check of some text has come
let visited = {}; // the last finding that a count has led to

function wanted() {
  const { value: text } = $("notes");
  if (!text.trim() || (state.half !== "check" && text !== reached.text)) return null;
  const done = text === reached.text && state.strict === reached.strict ? reached.next : 0;
  return { text, strict: state.strict, tab: notesKey, done };
}

function received(request, reply, error) {
  const goesOn = reply && reply.done < reply.total;
  reached = { ...request, next: goesOn ? reply.done : request?.done };
  const counts = Object.entries(reply?.summary ?? {}).filter(([, count]) => count);
  const badges = counts.map(([verdict, count]) => button(say(`count.${verdict}`, { count }), () => visit(verdict), { className: `badge ${verdict}` }));
  $("summary").replaceChildren(...(reply && !goesOn && !counts.length ? [say("nothing-to-check")] : badges));
  $("checking").textContent = goesOn ? say("checking", { percent: Math.floor((100 * reply.done) / reply.total) }) : "";
  $("check-error").textContent = error?.message ?? "";
  show($("marked"), reply?.html ?? "");
  for (const each of $("marked").querySelectorAll(".finding")) each.tabIndex = 0;
  update();
}

/** Each press goes on to the next formula with this verdict. */
function visit(verdict) {
  const hasOwnNote = ["wrong", "suspect"].includes(verdict);
  const found = $("marked").querySelectorAll(hasOwnNote ? `.finding.${verdict}` : `[data-verdicts~="${verdict}"]`);
  visited = { verdict, index: visited.verdict === verdict ? (visited.index + 1) % found.length : 0 };
  found[visited.index].focus({ preventScroll: true });
  found[visited.index].scrollIntoView({ block: "center" });
}

/** A formula with a folded reason opens it. Any other mark selects its line. */
function activate(target) {
  const reasons = target.closest(".formula")?.nextElementSibling;
  const mark = target.closest("[data-line]");
  if (reasons?.matches(".reasons") && !mark.matches(".wrong, .suspect")) reasons.classList.toggle("open");
  else if (mark) selectPlace(Number(mark.dataset.line), Number(mark.dataset.column));
}

const checking = follow("check", wanted, received, { pause: PAUSE });

function draw() {
  checking.update();
  $("strict").checked = state.strict;
  $("check-welcome").hidden = $("notes").value.trim() !== "";
  $("verdicts").setAttribute("aria-busy", checking.isBusy);
}

$("strict").onchange = () => update(() => (state.strict = $("strict").checked));
$("marked").onclick = (event) => getSelection().isCollapsed && activate(event.target);
$("marked").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  activate(event.target);
};
drawnBy(draw);
