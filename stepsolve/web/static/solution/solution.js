// The solution on the paper: the one that the draft asks for, up to so many steps.
import { $, emsAcross, follow, make, page, say, show, toast } from "../common.js";
import { downloadMenu } from "../downloads.js";
import { ask, showFault } from "../form/form.js";
import { amendDraft, draft, request } from "../model/drafts.js";
import { addressOf, isSameRequest } from "../model/requests.js";
import { drawnBy, state, update } from "../model/state.js";

let onPaper = null; // the request, how many steps of it are shown, and the server's reply
let wantsFocus = false;
let listedIn;

export const isCurrent = () => isSameRequest(onPaper?.request, request());

function wanted() {
  const { solved, shown } = draft();
  return solved && { ...solved, ...(shown === null ? {} : { shown }) };
}

function received(asked, reply, error) {
  const before = onPaper;
  const solved = asked && { problem: asked.problem, values: asked.values };
  onPaper = reply ? { request: solved, shown: asked.shown ?? null, ...reply } : null;
  if (error) {
    amendDraft({ solved: null });
    return showFault(error, solved);
  }
  update();
  if (!reply) return;
  show($("steps"), reply.html);
  $("read-as").replaceChildren(...reply.notes.map((note) => make("li", {}, note)));
  if (wantsFocus || !isSameRequest(before?.request, solved)) arrive();
  else if (before.shown !== null && onPaper.shown !== before.shown) goOn();
}

/** The focus moves only for her own request, and not while she is editing the next one. */
function arrive() {
  if (wantsFocus && isCurrent()) {
    $("paper").focus({ preventScroll: true });
    const isBelowForm = $("paper").offsetTop > $("form").offsetTop;
    if (isBelowForm) $("paper").scrollIntoView();
    else scrollTo(0, 0);
  }
  wantsFocus = false;
}

/** The focus stays on the button, so that Enter goes on, until the button is gone. */
function goOn() {
  if (!$("onward").hidden) $("onward").scrollIntoView({ block: "nearest" });
  else if (document.activeElement === document.body || $("onward").contains(document.activeElement)) $("steps").focus({ preventScroll: true });
}

const solving = follow("solve", wanted, received, { extra: () => ({ width: emsAcross($("paper")) }) });
const listFormats = downloadMenu($("download"), "download", () => onPaper.request, (error) => showFault(error, request()));

function draw() {
  solving.update();
  if (listedIn !== (listedIn = page.lang)) listFormats();
  const isNew = solving.isBusy && !isSameRequest(draft().solved, onPaper?.request);
  if (!isNew && document.activeElement === $("stop")) $("submit").focus();
  $("stop").hidden = !isNew;
  $("try").hidden = isNew;
  $("submit").textContent = say(isNew ? "solving" : "solve");
  $("paper").setAttribute("aria-busy", solving.isBusy);
  $("result").hidden = onPaper?.request.problem !== state.problem;
  $("welcome").hidden = !$("result").hidden;
  if ($("result").hidden) return;
  $("outdated").hidden = isCurrent();
  $("paper").classList.toggle("outdated", !isCurrent());
  for (const each of $("result").querySelectorAll("fieldset")) each.disabled = !isCurrent();
  $("download").inert = !isCurrent();
  $("undecided").hidden = onPaper.decided;
  const { shown } = draft();
  $("one-by-one").setAttribute("aria-pressed", shown !== null);
  $("at-once").setAttribute("aria-pressed", shown === null);
  $("onward").hidden = onPaper.shown === null || onPaper.shown >= onPaper.steps;
  $("progress").textContent = say("progress", { shown: onPaper.shown, all: onPaper.steps });
}

export function expectSolution() {
  wantsFocus = true;
  solving.forget();
}

function solve(shown) {
  expectSolution();
  ask(shown);
}

function setPace(oneByOne) {
  state.oneByOne = oneByOne;
  amendDraft({ shown: oneByOne ? 0 : null });
}

function stop() {
  const isOwn = onPaper?.request.problem === state.problem;
  wantsFocus = false;
  amendDraft({ solved: isOwn ? onPaper.request : null, shown: isOwn ? onPaper.shown : null });
  solving.stop();
}

async function copy(text) {
  await navigator.clipboard.writeText(text).then(() => toast(say("copied")), () => toast(say("not-copied")));
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  solve(state.oneByOne ? 0 : null);
};
for (const id of ["examples", "starters"]) $(id).addEventListener("click", (event) => event.target.matches("button") && expectSolution(), true);
$("try").onclick = () => solve(0);
$("stop").onclick = stop;
$("at-once").onclick = () => setPace(false);
$("one-by-one").onclick = () => setPace(true);
$("next").onclick = () => amendDraft({ shown: draft().shown + 1 });
$("rest").onclick = () => amendDraft({ shown: onPaper.steps });
$("copy-latex").onclick = () => copy(onPaper.latex);
$("copy-markdown").onclick = () => copy(onPaper.markdown);
$("copy-link").onclick = () => copy(new URL(addressOf(onPaper.request), location.href).href);
drawnBy(draw);
