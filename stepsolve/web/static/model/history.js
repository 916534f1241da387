// The address and the history. An entry of the history is a number, under which the tab keeps what the form held.
import { page, problemNamed, same, say, toast } from "../common.js";
import { isBlank } from "./cells.js";
import { draft, replaceDraft, request } from "./drafts.js";
import { addressOf, formValues, isSameRequest } from "./requests.js";
import { drawnBy, state, update } from "./state.js";
import { tab } from "./storage.js";

const MOST_ENTRIES = 40; // an older one is read from its address
const LONGEST_ADDRESS = 100_000;
const PAUSE = 150; // milliseconds; browsers refuse to rewrite the address at every key

const entries = JSON.parse(tab.get("entries/1") ?? "{}");
let current; // the entry that the page shows
let timer;

function address() {
  if (state.half !== "solve") return `#${state.half}`;
  const isEmpty = Object.values(draft().values).flat().every(isBlank);
  const whole = addressOf(request());
  return isEmpty && !draft().solved || whole.length > LONGEST_ADDRESS ? addressOf({ problem: state.problem, values: {} }) : whole;
}

/** A solved problem keeps its entry, so the first change after it starts a new one. */
function record() {
  if (current === undefined) return;
  const { values, example, solved, shown } = draft();
  const left = entries[current]?.settled;
  if (left && !isSameRequest(left, request())) history.pushState((current = Math.max(Date.now(), current + 1)), "", address());
  const settled = isSameRequest(solved, request()) ? solved : null;
  entries[current] = { half: state.half, problem: state.problem, settings: state.settings, draft: { values, example, solved, shown }, settled };
  for (const old of Object.keys(entries).sort().slice(0, -MOST_ENTRIES)) delete entries[old];
  tab.set("entries/1", JSON.stringify(entries));
  clearTimeout(timer);
  timer = setTimeout(() => location.hash !== address() && history.replaceState(current, "", address()), PAUSE);
}

function openLink(query) {
  const name = query.get("problem");
  state.half = ["check", "paper"].find((half) => query.has(half)) ?? (name || query.has("solve") ? "solve" : state.half);
  if (!name) return;
  if (!problemNamed(name)) return toast(say("unknown-problem", { name }));
  state.problem = name;
  const names = [...query.keys()].filter((key) => key !== "problem" && key !== "lang");
  if (!names.length) return;
  const linked = Object.fromEntries(names.map((key) => [key, query.getAll(key)]));
  state.settings = Object.fromEntries(page.shared.filter((field) => linked[field.name]).map(({ name }) => [name, linked[name]]));
  replaceDraft({ values: formValues(name, linked) });
  Object.assign(state.drafts[name], { solved: request(), shown: state.oneByOne ? 0 : null });
}

/** The browser has moved, so nothing more may be written to the entry that the page shows. */
export function leaveEntry() {
  clearTimeout(timer);
  current = undefined;
}

export const isKnownEntry = () => history.state in entries;
export const linkedQuery = () => new URLSearchParams(location.hash.slice(1));

/** Show where a reload, Back, Forward or a link has led. */
export function followBrowser() {
  const known = entries[history.state];
  history.replaceState((current = known ? history.state : Date.now()), "");
  update(() => {
    if (!known) return openLink(linkedQuery());
    Object.assign(state, { half: known.half, problem: known.problem, settings: known.settings });
    if (!same(known.draft.values, draft().values)) replaceDraft(known.draft);
    else state.drafts[known.problem] = { ...state.drafts[known.problem], solved: known.draft.solved, shown: known.draft.shown };
  });
}

drawnBy(record);
