// The problems by chapter, a search among them, and the examples of the chosen one.
import { $, button, hold, make, page, problemNamed, say } from "../common.js";
import { openExample } from "../model/drafts.js";
import { drawnBy, state, update } from "../model/state.js";

const STARTERS = ["inverse", "eigen", "find", "svd", "ols", "kkt"];

let listed; // the problem whose examples are shown

export function byChapter(problems) {
  const chapters = [...new Set(problems.map((each) => each.chapter))];
  const options = (chapter) => problems.filter((each) => each.chapter === chapter).map((each) => new Option(each.title, each.name));
  return chapters.map((label) => make("optgroup", { label }, ...options(label)));
}

const tryExample = (name, example) => openExample(name, example, state.oneByOne ? 0 : null);

function choose(name) {
  $("search").value = "";
  search();
  update(() => (state.problem = name));
}

function search() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const inTitle = (problem) => Number(words.every((word) => `${problem.name} ${problem.title}`.toLowerCase().includes(word)));
  const found = page.problems.filter((each) => words.length && words.every((word) => each.keywords.includes(word)));
  const pick = (name) => (choose(name), $("problem").focus());
  const chips = found.sort((a, b) => inTitle(b) - inTitle(a)).map((each) => button(each.title, () => pick(each.name), { className: "chip" }));
  $("found").replaceChildren(...(words.length && !found.length ? [make("span", { className: "hint" }, say("nothing-found"))] : chips));
}

function draw() {
  const problem = problemNamed(state.problem);
  if (problem !== listed) {
    if (!page.problems.includes(listed)) listProblems();
    const chip = (example, k) => button(String(k + 1), () => tryExample(problem.name, example), { className: "chip", "aria-label": say("example", { number: k + 1 }) });
    $("examples").replaceChildren(make("span", { className: "hint" }, say("examples")), ...problem.examples.map(chip));
    listed = problem;
  }
  hold($("problem"), state.problem);
}

function listProblems() {
  $("problem").replaceChildren(...byChapter(page.problems));
  $("search").placeholder = say("search-example");
  const chip = (problem) => button(problem.title, () => tryExample(problem.name, problem.examples[0]), { className: "chip" });
  $("starters").replaceChildren(...STARTERS.map(problemNamed).map(chip));
}

$("problem").onchange = () => choose($("problem").value);
$("search").oninput = search;
$("search").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  $("found").querySelector("button")?.click();
};
drawnBy(draw);
