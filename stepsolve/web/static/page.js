// The page's language, its two tabs, and its address.
import { checkNotes } from "./check.js";
import { $, memory, page, say, toast } from "./common.js";
import { openAddress, solveAddress, writeSolveHalf } from "./solve.js";

async function setLanguage(lang) {
  Object.assign(page, await (await fetch(`api/page?lang=${encodeURIComponent(lang)}`)).json());
  document.documentElement.lang = page.lang === "zh" ? "zh-CN" : "en";
  document.title = say("title");
  Object.assign($("language"), page.lang === "zh" ? { lang: "en", textContent: "English" } : { lang: "zh-CN", textContent: "中文" });
  for (const each of document.querySelectorAll("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of document.querySelectorAll("[data-label]")) each.setAttribute("aria-label", say(each.dataset.label));
  writeSolveHalf();
}

function showHalf(chosen) {
  for (const name of ["solve", "check"]) {
    $(name).hidden = name !== chosen;
    $(`${name}-tab`).setAttribute("aria-selected", name === chosen);
    $(`${name}-tab`).tabIndex = name === chosen ? 0 : -1;
  }
  if (chosen === "check") checkNotes();
}

function goTo(name) {
  showHalf(name);
  $(`${name}-tab`).focus();
  history.replaceState(null, "", name === "check" ? "#check" : solveAddress());
}

async function followAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  const lang = query.get("lang") ?? page.lang ?? memory.get("lang") ?? "";
  if (lang !== page.lang) await setLanguage(lang);
  showHalf(query.has("check") ? "check" : "solve");
  if (query.has("problem")) openAddress(query);
}

for (const [name, other] of [["solve", "check"], ["check", "solve"]]) {
  $(`${name}-tab`).onclick = () => goTo(name);
  $(`${name}-tab`).addEventListener("keydown", (event) => ["ArrowLeft", "ArrowRight"].includes(event.key) && goTo(other));
}
$("language").onclick = async () => {
  await setLanguage(page.lang === "zh" ? "en" : "zh").catch(() => toast(say("no-server")));
  memory.set("lang", page.lang);
  if (!$("check").hidden) checkNotes();
};
addEventListener("hashchange", followAddress);
followAddress();
