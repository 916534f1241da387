// The page's language and its tabs.
import { $, markScrolling, page, say, toast } from "./common.js";
import { followBrowser, isKnownEntry, leaveEntry, linkedQuery } from "./model/history.js";
import { drawnBy, state, update } from "./model/state.js";
import { keep, recall, tab } from "./model/storage.js";
import "./notes/verdicts.js";
import "./paper.js";
import "./solution/study.js";

const HALVES = { solve: $("solve"), check: $("check"), paper: $("papers") };

/** With no language asked for, the server chooses. */
async function setLanguage(lang) {
  Object.assign(page, await (await fetch(`api/page?lang=${encodeURIComponent(lang)}`)).json());
  tab.set("lang", page.lang);
  document.documentElement.lang = page.lang === "zh" ? "zh-CN" : "en";
  document.title = say("title");
  Object.assign($("language"), page.lang === "zh" ? { lang: "en", textContent: "English" } : { lang: "zh-CN", textContent: "中文" });
  for (const each of document.querySelectorAll("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of document.querySelectorAll("[data-label]")) each.setAttribute("aria-label", say(each.dataset.label));
}

function drawTabs() {
  for (const [name, panel] of Object.entries(HALVES)) {
    panel.hidden = name !== state.half;
    $(`${name}-tab`).setAttribute("aria-selected", name === state.half);
    $(`${name}-tab`).tabIndex = name === state.half ? 0 : -1;
  }
}

function goTo(name) {
  update(() => (state.half = name));
  $(`${name}-tab`).focus();
}

/** A link brings its language. Back and Forward keep hers. */
async function arrive() {
  leaveEntry();
  const lang = (isKnownEntry() ? null : linkedQuery().get("lang")) ?? recall("lang") ?? "";
  if (lang !== page.lang) await setLanguage(lang);
  followBrowser();
}

Object.keys(HALVES).forEach((name, k, names) => {
  $(`${name}-tab`).onclick = () => goTo(name);
  $(`${name}-tab`).onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) goTo(names.at((k + step) % names.length));
  };
});
$("language").onclick = async () => {
  await setLanguage(page.lang === "zh" ? "en" : "zh").catch(() => toast(say("no-server")));
  keep("lang", page.lang);
  update();
};
addEventListener("popstate", arrive);
addEventListener("resize", () => page.words && markScrolling(document));
drawnBy(drawTabs);
arrive();
