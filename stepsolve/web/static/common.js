// What both halves use: words, elements, and requests to the server.

/** What the server says of the language in use: lang, words, problems, shared, formats. */
export const page = {};

export const $ = (id) => document.getElementById(id);

export function say(key, values = {}) {
  return page.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** An element. A property with a hyphen, or "role", is an attribute. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children);
  return element;
}

export const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, text);

/** Show the server's HTML. The security policy refuses style attributes, so MathML's arrive under another name. */
export function show(element, html) {
  element.innerHTML = html;
  for (const each of element.querySelectorAll("[data-style]")) each.style.cssText = each.dataset.style;
}

/** How many ems of a formula fit across the element. */
export function emsAcross(element) {
  const style = getComputedStyle(element);
  const inside = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  return Math.floor(inside / parseFloat(style.fontSize));
}

/** The server's response, or an error whose message is for the user. An abort stays an AbortError. */
export async function post(job, data, signal) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data), signal };
  const response = await fetch(`api/${job}?lang=${page.lang}`, options).catch((error) => {
    throw signal?.aborted ? error : new Error(say("no-server"));
  });
  if (!response.ok) throw new Error(await response.json().then((body) => body.error, () => say("no-server")));
  return response;
}

let toastTimer;

export function toast(text) {
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 3000);
}

/** Kept by the browser between visits, if it allows that. */
export const memory = {
  get(key) {
    try { return localStorage.getItem(key); } catch { return null; }
  },
  set(key, value) {
    try { localStorage.setItem(key, value); } catch { /* the page works without it */ }
  },
};
