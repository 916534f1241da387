// A student's own work beside the solution: her answer is marked, her next line judged, and another exercise drawn.
import { $, ask, hold, make, problemNamed, say, show } from "../common.js";
import { asTable, asTyped, copiedCells } from "../model/cells.js";
import { amendDraft, draft, openExample } from "../model/drafts.js";
import { drawnBy, state } from "../model/state.js";
import { expectSolution } from "./solution.js";

const judgedFor = new Map(); // what each verdict on the page is about

const about = (work) => JSON.stringify([draft().solved, draft()[work]]);

/** A verdict stands only beside the work that it is about. */
async function judge(job, work, drawVerdict) {
  const [mine, place] = [about(work), $(`${work}-verdict`)];
  const { solved, shown } = draft();
  judgedFor.set(work, mine);
  place.replaceChildren(make("p", { className: "hint" }, say("judging")));
  try {
    const reply = await ask(job, { ...solved, shown: shown ?? 0, text: draft()[work] });
    if (mine === about(work)) drawVerdict(place, reply);
  } catch (error) {
    if (mine === about(work)) place.replaceChildren(make("p", { className: "error" }, error.message));
  }
}

const verdictLine = (verdict, text) => make("p", { className: `verdict ${verdict}` }, text);

function drawMarks(place, { marks }) {
  place.replaceChildren(...marks.map(({ names, right, message }) => verdictLine(right ? "holds" : "wrong", say("mark", { names: names.join(", "), message }))));
}

function drawLine(place, { verdict, message, html }) {
  const lines = make("div");
  place.replaceChildren(verdictLine(verdict, message), lines);
  show(lines, html);
}

async function another() {
  const { solved } = draft();
  $("study-error").textContent = "";
  $("another").textContent = say("solving");
  try {
    const { values } = await ask("another", { ...solved, seed: Math.floor(Math.random() * 2 ** 31) });
    if (state.problem !== solved.problem) return;
    expectSolution();
    openExample(solved.problem, values, 0);
  } catch (error) {
    $("study-error").textContent = error.message;
  } finally {
    $("another").textContent = say("another");
  }
}

function draw() {
  const form = problemNamed(state.problem).answer;
  $("answer-hint").textContent = form && say("answer-hint", { form });
  $("answer-form").hidden = !form;
  for (const work of ["answer", "lines"]) {
    hold($(work), draft()[work]);
    if (judgedFor.get(work) !== about(work)) $(`${work}-verdict`).replaceChildren();
  }
}

for (const [work, job, drawVerdict] of [["answer", "mark", drawMarks], ["lines", "line", drawLine]]) {
  const box = $(work);
  box.oninput = () => amendDraft({ [work]: box.value });
  box.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && box.form.requestSubmit();
  box.onpaste = (event) => {
    const cells = copiedCells(event.clipboardData);
    if (!cells) return;
    event.preventDefault();
    document.execCommand("insertText", false, asTyped(cells) ?? asTable(cells)); // the browser can undo this
  };
  box.form.onsubmit = (event) => {
    event.preventDefault();
    judge(job, work, drawVerdict);
  };
}
$("another").onclick = another;
drawnBy(draw);
