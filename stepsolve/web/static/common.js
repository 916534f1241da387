// What every part uses: words, elements, and requests to the server.

/** What the server says of the language in use: lang, words, problems, shared, formats. */
export const page = {};

export const $ = (id) => document.getElementById(id);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const problemNamed = (name) => page.problems.find((each) => each.name === name);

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

/** Writing what is there already would move the caret. */
export function hold(control, value) {
  if (control.value !== value) control.value = value;
}

/** Show the server's HTML. The security policy refuses style attributes, so MathML's arrive under another name. */
export function show(element, html) {
  element.innerHTML = html;
  for (const each of element.querySelectorAll("[data-style]")) each.style.cssText = each.dataset.style;
  markScrolling(element);
}

/** What is wider than its box says so, and can be scrolled by keyboard. */
export function markScrolling(root) {
  const boxes = [...root.querySelectorAll(".display, .stepsolve p, .scroll")];
  const wide = new Set(boxes.filter((box) => box.scrollWidth > box.clientWidth + 2));
  for (const box of boxes) {
    if (wide.has(box)) Object.assign(box, { tabIndex: 0 }).dataset.scrolls = say("scrolls");
    else delete box.dataset.scrolls;
  }
}

/** How many ems of a formula fit across the element. */
export function emsAcross(element) {
  const style = getComputedStyle(element);
  const inside = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  return inside > 0 ? Math.floor(inside / parseFloat(style.fontSize)) : 40;
}

/** The server's response. An error's message is for the user, and it may have the `place` of the field at fault. */
export async function post(job, data, signal) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data), signal };
  const response = await fetch(`api/${job}?lang=${page.lang}`, options).catch((error) => {
    throw signal?.aborted ? error : new Error(say("no-server"));
  });
  if (response.ok) return response;
  const { error, place, named } = await response.json().catch(() => ({ error: say("no-server") }));
  throw Object.assign(new Error(error), { place, named });
}

export const ask = async (job, data, signal) => (await post(job, data, signal)).json();

const PATIENCE = 2500; // milliseconds that an outdated request may run, since ending it costs a new process

/**
 * Keeps one job's reply in step with what is `wanted()`: a request, or null. One request runs at a time, and
 * `received(request, reply, error)` hears only of the one that is still wanted.
 */
export function follow(job, wanted, received, { pause = 0, extra = () => ({}) } = {}) {
  let answered, running, timer;
  const key = () => JSON.stringify([wanted(), page.lang]);

  async function send() {
    const [request, mine] = [wanted(), key()];
    if (running || mine === answered) return;
    clearTimeout(timer);
    let reply, error;
    if (request) {
      const { signal } = (running = Object.assign(new AbortController(), { key: mine, since: Date.now() }));
      reply = await ask(job, { ...request, ...extra() }, signal).catch((failure) => void (error = failure));
      running = null;
      if (mine !== key() || signal.aborted) return send();
    }
    answered = mine;
    received(request, reply, error);
  }

  return {
    get isBusy() { return Boolean(wanted()) && key() !== answered; },
    stop: () => running?.abort(),
    forget: () => (answered = undefined),
    update() {
      clearTimeout(timer);
      if (running && running.key !== key()) timer = setTimeout(() => running?.abort(), running.since + PATIENCE - Date.now());
      else timer = setTimeout(send, pause);
    },
  };
}

let toastTimer;

export function toast(text) {
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 4000);
}
