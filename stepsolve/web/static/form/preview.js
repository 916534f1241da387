// How the server reads the form while it is being filled: each fact, and the columns of the table.
import { follow, problemNamed } from "../common.js";
import { request } from "../model/drafts.js";
import { drawnBy, state, update } from "../model/state.js";

const READ = ["given", "let", "data", "header", "decimal", "skip_rows", "keep_rows", "skip_columns", "keep_columns"];

export const previewed = { facts: {}, columns: [] };

function wanted() {
  if (!problemNamed(state.problem).fields.some((field) => ["fact", "column"].includes(field.kind))) return null;
  const values = Object.entries(request().values).filter(([name]) => READ.includes(name));
  return values.length ? { problem: state.problem, values: Object.fromEntries(values), width: 20 } : null;
}

function received(_request, reply) {
  previewed.facts = Object.assign(Object.create(null), reply?.facts);
  previewed.columns = reply?.columns ?? [];
  update();
}

drawnBy(follow("preview", wanted, received, { pause: 300 }).update);
