// A solution on the paper: revealed at once or step by step, copied, and downloaded.
import { $, button, memory, page, post, say, show, toast } from "./common.js";

let current; // the request, and the server's answer to it
let parts = []; // what is revealed in turn, after the problem itself
let shown = 0;

export function showSolution(request, answer) {
  current = { request, ...answer };
  show($("steps"), answer.html);
  const all = [...$("steps").querySelectorAll("article > :is(section, figure)")];
  const onlyLabel = (each) => each.textContent.trim() === each.querySelector(".label")?.textContent;
  parts = all.slice(all.findIndex((each) => !each.matches(".problem") && !onlyLabel(each)));
  $("undecided").hidden = answer.decided;
  $("welcome").hidden = true;
  $("result").hidden = false;
  setPace(memory.get("pace") === "one-by-one");
}

export function hideSolution() {
  $("result").hidden = true;
  $("welcome").hidden = false;
}

function setPace(oneByOne) {
  memory.set("pace", oneByOne ? "one-by-one" : "at-once");
  $("one-by-one").setAttribute("aria-pressed", oneByOne);
  $("at-once").setAttribute("aria-pressed", !oneByOne);
  reveal(oneByOne ? 0 : parts.length);
}

function reveal(count) {
  shown = count;
  parts.forEach((each, k) => (each.hidden = k >= count));
  $("onward").hidden = count >= parts.length;
  $("progress").textContent = say("progress", { shown, all: parts.length });
}

/** The focus stays on the button, so that Enter goes on; once the button is gone, it moves to what appeared. */
function revealUpTo(count) {
  const first = parts[shown];
  reveal(count);
  first.tabIndex = -1;
  if ($("onward").hidden) first.focus({ preventScroll: true });
  else $("onward").scrollIntoView({ block: "nearest" });
  first.scrollIntoView({ block: "nearest" });
}

async function copy(text) {
  await navigator.clipboard.writeText(text).then(() => toast(say("copied")), () => toast(say("not-copied")));
}

async function download(format) {
  closeMenu();
  toast(say("preparing"));
  try {
    const response = await post("download", { ...current.request, format });
    const link = document.createElement("a");
    link.download = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1];
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    toast(say("downloaded", { name: link.download }));
  } catch (error) {
    toast("");
    $("solve-error").textContent = error.message;
    $("solve-error").scrollIntoView({ block: "nearest" });
  }
}

function closeMenu() {
  $("download").open = false;
  $("download").firstElementChild.focus();
}

export function listFormats() {
  $("formats").replaceChildren(...page.formats.map((each) => button(say(`format.${each}`), () => download(each))));
}

$("at-once").onclick = () => setPace(false);
$("one-by-one").onclick = () => setPace(true);
$("next").onclick = () => revealUpTo(shown + 1);
$("rest").onclick = () => revealUpTo(parts.length);
$("copy-latex").onclick = () => copy(current.latex);
$("copy-markdown").onclick = () => copy(current.markdown);
$("copy-link").onclick = () => copy(location.href);
$("download").addEventListener("keydown", (event) => event.key === "Escape" && closeMenu());
document.addEventListener("click", (event) => ($("download").open &&= $("download").contains(event.target)));
