// The notes. Each tab keeps its own, and the latest of other tabs and visits can be opened from a menu.
import { $, page, say } from "../common.js";
import { drawnBy, state, update } from "../model/state.js";
import { browser, keep, recall, tab } from "../model/storage.js";
import { SAMPLES } from "./samples.js";

const MOST_KEPT = 10;
const ROW_EDGE = /\\begin\b|\\end\b|\\\\/g;

const notes = $("notes");

export let notesKey = tab.get("notes-key");

function startNewNotes() {
  tab.set("notes-key", (notesKey = `notes/${Date.now()}`));
}

const keptKeys = () => browser.keys().filter((key) => key.startsWith("notes/")).sort().reverse();

function edited() {
  keep("notes", notes.value);
  if (notes.value.trim()) browser.set(notesKey, notes.value);
  keptKeys().slice(MOST_KEPT).filter((key) => key !== notesKey).forEach(browser.remove);
  update();
}

function listOthers() {
  if (state.half !== "check") return;
  const others = keptKeys().filter((key) => browser.get(key) !== notes.value);
  const option = (key) => new Option(`${new Date(Number(key.slice(6))).toLocaleString()}  ${browser.get(key).trim().slice(0, 30)}`, key);
  $("other-notes").replaceChildren(new Option(say("other-notes"), ""), ...others.map(option));
  $("other-notes").hidden = !others.length;
}

function openOther() {
  const text = browser.get($("other-notes").value);
  if (notes.value.trim()) browser.set(notesKey, notes.value);
  startNewNotes();
  notes.value = text ?? notes.value;
  keep("notes", notes.value);
  update();
}

/** Under a heading of its own, so that its names and hers stay apart; and as typing, which the browser can undo. */
function insertSample() {
  notes.focus();
  notes.setSelectionRange(notes.value.length, notes.value.length);
  document.execCommand("insertText", false, (notes.value.trim() ? "\n\n" : "") + SAMPLES[page.lang]);
}

/** The stretch of a line about a place: the whole of it, or one of the rows that it holds. */
function rowAround(line, at) {
  const depths = [];
  let depth = 0;
  let ownDepth = 0;
  for (const { 0: edge, index } of line.matchAll(ROW_EDGE)) {
    if (edge === "\\\\") depths.push({ index, depth });
    depth += { "\\begin": 1, "\\end": -1 }[edge] ?? 0;
    if (index < at) ownDepth = depth;
  }
  const breaks = depths.filter((each) => each.depth <= ownDepth).map((each) => each.index);
  return [(breaks.findLast((index) => index < at) ?? -2) + 2, breaks.find((index) => index >= at) ?? line.length];
}

export function selectPlace(number, column) {
  const lines = notes.value.split("\n");
  const line = lines[number - 1] ?? "";
  const start = lines.slice(0, number - 1).reduce((sum, each) => sum + each.length + 1, 0);
  const [from, to] = rowAround(line, [...line].slice(0, column - 1).join("").length);
  notes.setSelectionRange(start + from, start + from);
  notes.blur();
  notes.focus(); // scrolls to the caret
  notes.setSelectionRange(start + from, start + to);
}

if (!notesKey) startNewNotes();
notes.value = recall("notes") ?? "";
tab.set("notes", notes.value);
notes.oninput = edited;
$("sample").onclick = insertSample;
$("other-notes").onchange = openOther;
drawnBy(listOthers);
