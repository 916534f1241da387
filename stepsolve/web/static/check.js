// The Check half: notes on one side, and on the other their formulas marked by verdict.
import { $, make, memory, page, post, say, show } from "./common.js";
import { SAMPLES } from "./samples.js";

const PAUSE = 350; // milliseconds without typing before a check starts
const PATIENCE = 2500; // an outdated check may run this long, since ending it costs a new process

let timer;
let running = null;

const question = () => ({ text: $("notes").value, lang: page.lang });
const isCurrent = (asked) => JSON.stringify(asked) === JSON.stringify(question());

/** One check runs at a time, and only the answer for the present text is shown. */
export async function checkNotes() {
  clearTimeout(timer);
  if (running) {
    if (isCurrent(running.asked)) return;
    if (Date.now() - running.since > PATIENCE) running.controller.abort();
    timer = setTimeout(checkNotes, 100);
    return;
  }
  const asked = question();
  $("check-welcome").hidden = asked.text.trim() !== "";
  if (!asked.text.trim()) return display({ html: "", summary: null }, "");
  running = { asked, since: Date.now(), controller: new AbortController() };
  $("verdicts").setAttribute("aria-busy", true);
  try {
    const answer = await (await post("check", asked, running.controller.signal)).json();
    if (isCurrent(asked)) display(answer, "");
  } catch (error) {
    if (isCurrent(asked) && error.name !== "AbortError") display({ html: "", summary: null }, error.message);
  } finally {
    running = null;
  }
}

function display({ html, summary }, error) {
  const counts = Object.entries(summary ?? {}).filter(([, count]) => count);
  const badges = counts.map(([verdict, count]) => make("span", { className: `badge ${verdict}` }, say(`count.${verdict}`, { count })));
  $("summary").replaceChildren(...(summary && !counts.length ? [say("nothing-to-check")] : badges));
  $("check-error").textContent = error;
  $("verdicts").setAttribute("aria-busy", false);
  show($("marked"), html);
  for (const each of $("marked").querySelectorAll(".finding")) each.tabIndex = 0;
}

function edited() {
  memory.set("notes", $("notes").value);
  clearTimeout(timer);
  timer = setTimeout(checkNotes, PAUSE);
}

function selectLine(number) {
  const lines = $("notes").value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  $("notes").setSelectionRange(start, start);
  $("notes").blur();
  $("notes").focus(); // scrolls to the caret
  $("notes").setSelectionRange(start, start + (lines[number - 1] ?? "").length);
}

$("notes").value = memory.get("notes") ?? "";
$("notes").oninput = edited;
$("sample").onclick = () => {
  $("notes").value = [$("notes").value.trimEnd(), SAMPLES[page.lang]].filter(Boolean).join("\n\n");
  edited();
};
$("marked").onkeydown = (event) => {
  if (event.key !== "Enter" || !event.target.dataset.line) return;
  event.preventDefault();
  selectLine(Number(event.target.dataset.line));
};
$("marked").onclick = (event) => {
  const finding = event.target.closest("[data-line]");
  if (finding && getSelection().isCollapsed) selectLine(Number(finding.dataset.line));
};
