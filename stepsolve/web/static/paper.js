// The Paper half: a teacher's own problems and drawn exercises, as questions, short answers or the worked key.
import { $, button, emsAcross, follow, hold, make, page, problemNamed, same, say, show, toast } from "./common.js";
import { downloadMenu } from "./downloads.js";
import { byChapter } from "./form/picker.js";
import { asLinked, isBlank } from "./model/cells.js";
import { draft } from "./model/drafts.js";
import { drawnBy, state, update } from "./model/state.js";

let listed; // what the list of items was drawn from
let listedIn;

const change = (changes) => update(() => Object.assign(state.paper, changes));

function request() {
  const { title, version, part, items } = state.paper;
  return { title, version: Math.trunc(Number(version)), part, items };
}

function received(_request, reply, error) {
  $("paper-error").textContent = error?.message ?? "";
  show($("sheet"), reply?.html ?? "");
  update();
}

const wanted = () => (state.paper.items.length && state.half === "paper" ? request() : null);
const printing = follow("paper", wanted, received, { pause: 300, extra: () => ({ width: emsAcross($("preview")) }) });
const listFormats = downloadMenu($("paper-download"), "paper", request, (error) => ($("paper-error").textContent = error.message));

function itemRow(item, k) {
  const items = () => state.paper.items;
  const number = k + 1;
  const inputs = Object.values(item.values ?? {}).flat().filter((each) => !isBlank(each)).map(asLinked).join("  ");
  const wording = make("textarea", { rows: 1, value: item.wording, placeholder: say("wording-example"), "aria-label": say("wording", { number }) });
  wording.oninput = () => change({ items: items().with(k, { ...items()[k], wording: wording.value }) });
  const swap = () => change({ items: items().toSpliced(k - 1, 2, items()[k], items()[k - 1]) });
  const remove = () => change({ items: items().toSpliced(k, 1), removed: [k, items()[k]] });
  const heading = make("div", { className: "row" },
    make("strong", {}, problemNamed(item.problem).title),
    button("↑", swap, { className: "quiet remove", disabled: !k, "aria-label": say("move-up", { number }) }),
    button("×", remove, { className: "quiet remove", "aria-label": say("remove-item", { number }) }));
  return make("li", {}, heading, make("p", { className: "hint" }, item.values ? inputs.slice(0, 90) : say("drawn", item)), wording);
}

function draw() {
  const { title, version, part, items, removed } = state.paper;
  if (listedIn !== (listedIn = page.lang)) {
    listFormats();
    $("topic").replaceChildren(...byChapter(page.problems.filter((each) => each.drawn)));
  }
  hold($("paper-title"), title);
  hold($("version"), version);
  const outline = [page.lang, items.map((item) => ({ ...item, wording: "" }))];
  if (!same(outline, listed)) $("paper-items").replaceChildren(...items.map(itemRow));
  listed = outline;
  items.forEach((item, k) => hold($("paper-items").children[k].lastChild, item.wording));
  for (const each of $("parts").children) each.setAttribute("aria-pressed", each.value === part);
  $("put-back").hidden = !removed;
  $("paper-welcome").hidden = items.length > 0;
  $("paper-tools").hidden = !items.length;
  printing.update();
  $("preview").setAttribute("aria-busy", printing.isBusy);
}

const add = (item) => change({ items: [...state.paper.items, { ...item, wording: "" }] });

$("to-paper").onclick = () => {
  add(draft().solved);
  toast(say("on-paper", { count: state.paper.items.length }));
};
$("draw-form").onsubmit = (event) => {
  event.preventDefault();
  add({ problem: $("topic").value, count: $("count").valueAsNumber });
};
$("put-back").onclick = () => change({ items: state.paper.items.toSpliced(state.paper.removed[0], 0, state.paper.removed[1]), removed: null });
$("paper-title").oninput = () => change({ title: $("paper-title").value });
$("version").oninput = () => change({ version: $("version").value });
$("parts").onclick = (event) => event.target.value && change({ part: event.target.value });
drawnBy(draw);
