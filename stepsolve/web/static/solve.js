// The Solve half: the form of the chosen problem, and the address that shares it.
import { $, button, emsAcross, make, page, post, say } from "./common.js";
import { makeField } from "./fields.js";
import { hideSolution, listFormats, showSolution } from "./steps.js";

const STARTERS = ["inverse", "eigen", "svd", "ols", "kkt"];

let problem;
let fields = [];
let typed = false; // whether the form holds anything but an example
let running;
let solved = null; // the request whose solution is on the paper

const formValues = () => Object.fromEntries(fields.map((each) => [each.name, each.texts()]).filter(([, texts]) => texts.length));
const sharedValues = () => Object.fromEntries(Object.entries(formValues()).filter(([name]) => page.shared.some((each) => each.name === name)));

const named = (name) => page.problems.find((each) => each.name === name);

/** What a problem's form starts with: the user's own inputs where they fit, or else its first example. */
function startingValues(next) {
  const present = formValues();
  const fits = ({ name, kind }) => kind !== "choice" && problem.fields.some((each) => each.name === name && each.kind === kind);
  const kept = typed ? next.fields.filter((each) => present[each.name] && fits(each)) : [];
  typed = kept.length > 0;
  const inputs = typed ? Object.fromEntries(kept.map(({ name }) => [name, present[name]])) : next.examples[0];
  return { ...sharedValues(), ...inputs, method: [] };
}

function choose(name, values) {
  problem = named(name);
  const all = [...problem.fields, ...page.shared];
  fields = all.map((each) => makeField(each, values[each.name]));
  const tucked = (k) => k >= problem.fields.length || (all[k].rare && !values[all[k].name]);
  $("problem").value = name;
  $("fields").replaceChildren(...fields.filter((_, k) => !tucked(k)).map((each) => each.element));
  $("shared").replaceChildren(...fields.filter((_, k) => tucked(k)).map((each) => each.element));
  $("solve-error").textContent = "";
}

function listExamples() {
  const chips = problem.examples.map((example, k) =>
    button(String(k + 1), () => tryExample(problem.name, example), { className: "chip", "aria-label": say("example", { number: k + 1 }) }));
  $("examples").replaceChildren(make("span", { className: "hint" }, say("examples")), ...chips);
}

function tryExample(name, example) {
  typed = false;
  const another = name !== problem.name;
  choose(name, { ...sharedValues(), ...example });
  if (another) listExamples();
  solve({ problem: name, values: formValues() }, true);
}

/** The names in an address are those of the Python function's parameters. */
export function solveAddress() {
  const pairs = Object.entries(solved?.values ?? {}).flatMap(([name, texts]) => texts.map((text) => [name, text]));
  return solved ? `#${new URLSearchParams([["problem", solved.problem], ...pairs, ["lang", page.lang]])}` : "#solve";
}

function setBusy(busy) {
  if (!busy && document.activeElement === $("stop")) $("submit").focus();
  $("stop").hidden = !busy;
  $("clear").hidden = busy;
  $("submit").textContent = say(busy ? "solving" : "solve");
  $("paper").setAttribute("aria-busy", busy);
}

/** A request that the user made is a new entry in the history, and the focus goes to its solution. */
async function solve(request, byUser) {
  running?.abort();
  const mine = (running = new AbortController());
  setBusy(true);
  $("solve-error").textContent = "";
  try {
    const response = await post("solve", { ...request, width: emsAcross($("paper")) || 40 }, mine.signal);
    showSolution(request, await response.json());
    if (request !== solved) $("paper").classList.remove("outdated");
    solved = request;
    if ($("solve").hidden) return;
    if (location.hash !== solveAddress()) history[byUser ? "pushState" : "replaceState"](null, "", solveAddress());
    if (byUser) $("paper").focus({ preventScroll: true });
    const belowForm = $("paper").offsetTop > $("form").offsetTop;
    if (belowForm) $("paper").scrollIntoView();
    else if (byUser) scrollTo(0, 0);
  } catch (error) {
    if (mine.signal.aborted) return;
    forget();
    $("solve-error").textContent = error.message;
    $("solve-error").scrollIntoView({ block: "nearest" });
  } finally {
    if (running === mine) setBusy(false);
  }
}

function forget() {
  running?.abort();
  solved = null;
  hideSolution();
}

/** Open a shared address. */
export function openAddress(query) {
  const name = query.get("problem");
  if (!named(name)) {
    $("solve-error").textContent = say("unknown-problem", { name });
    return;
  }
  const names = [...query.keys()].filter((key) => key !== "problem" && key !== "lang");
  const values = Object.fromEntries(names.map((key) => [key, query.getAll(key)]));
  typed = true;
  choose(name, values);
  listExamples();
  solve({ problem: name, values }, false);
}

/** Write the half in the page's language. What was typed stays. */
export function writeSolveHalf() {
  const families = [...new Set(page.problems.map((each) => each.family))];
  const options = (family) => page.problems.filter((each) => each.family === family).map((each) => new Option(each.title, each.name));
  $("problem").replaceChildren(...families.map((label) => make("optgroup", { label }, ...options(label))));
  const starters = page.problems.filter((each) => STARTERS.includes(each.name));
  $("starters").replaceChildren(...starters.map((each) => button(each.title, () => tryExample(each.name, each.examples[0]), { className: "chip" })));
  choose(problem?.name ?? STARTERS[0], problem ? formValues() : startingValues(named(STARTERS[0])));
  listExamples();
  listFormats();
  if (solved) solve(solved, false);
}

$("problem").onchange = () => {
  forget();
  choose($("problem").value, startingValues(named($("problem").value)));
  listExamples();
  history.replaceState(null, "", solveAddress());
};
$("form").onsubmit = (event) => {
  event.preventDefault();
  solve({ problem: problem.name, values: formValues() }, true);
};
$("form").oninput = (event) => {
  typed ||= $("fields").contains(event.target) && !event.target.matches("select");
  $("paper").classList.toggle("outdated", JSON.stringify(formValues()) !== JSON.stringify(solved?.values));
};
$("form").addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && $("form").requestSubmit());
$("stop").onclick = () => running.abort();
$("clear").onclick = () => {
  forget();
  fields.slice(0, problem.fields.length).forEach((each) => each.clear());
  $("fields").querySelector("input, textarea:not([hidden]), select")?.focus();
  $("solve-error").textContent = "";
  history.replaceState(null, "", solveAddress());
};
