// What the browser keeps: for this tab through reloads, and for later visits.
import { page, say, toast } from "../common.js";

let hasWarned = false;

function store(area) {
  return {
    get(key) {
      try { return window[area].getItem(key); } catch { return null; }
    },
    set(key, value) {
      try {
        window[area].setItem(key, value);
      } catch {
        if (!hasWarned && page.words) toast(say("not-kept"));
        hasWarned = true;
      }
    },
    remove: (key) => window[area].removeItem(key),
    keys() {
      try { return Object.keys(window[area]); } catch { return []; }
    },
  };
}

export const tab = store("sessionStorage");
export const browser = store("localStorage");

/** A tab has its own, and a new tab starts from the latest of any. */
export const recall = (key) => tab.get(key) ?? browser.get(key);

export function keep(key, value) {
  tab.set(key, value);
  browser.set(key, value);
}
