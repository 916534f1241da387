// The one model. The form, the solution, the address and the history are all drawn from it.
import { keep, recall } from "./storage.js";

const KEY = "state/1";

export const state = {
  half: "solve",
  problem: "inverse",
  drafts: {}, // by problem: see drafts.js
  matrix: null, // the last that she typed, for the problems that have no draft yet
  settings: {}, // the values of the fields that every problem has
  oneByOne: false,
  paper: { title: "", version: "1", part: "questions", items: [] },
  strict: false,
  ...JSON.parse(recall(KEY) ?? "{}"),
};

const views = [];

export const drawnBy = (view) => views.push(view);

/** Every change goes through here. With none, everything is only drawn again. */
export function update(change) {
  if (change) {
    change(state);
    keep(KEY, JSON.stringify(state));
  }
  for (const view of views) view();
}
