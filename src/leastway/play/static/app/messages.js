// The banner over the map, and the bar that shows while an answer is slow.

import { byId } from "../dom.js";
import { sentence } from "../words.js";

const SLOW_MS = 400;
let slowness = 0;

export function setBusy(isBusy) {
  const panes = byId("panes");
  panes.ariaBusy = String(isBusy);
  clearTimeout(slowness);
  if (isBusy) slowness = setTimeout(() => panes.classList.add("slow"), SLOW_MS);
  else panes.classList.remove("slow");
}

/** A problem stays until the next answer comes. */
export function complain(error) {
  say(sentence(error.message), "problem");
}

/** Notes stay until they are dismissed. */
export function note(texts) {
  if (texts.length) say(texts.map(sentence).join(" "), "note");
}

export function clearProblem() {
  if (byId("message").className === "problem") dismiss();
}

export function dismiss() {
  byId("message").hidden = true;
}

function say(text, kind) {
  if (byId("message-text").textContent !== text) byId("message-text").textContent = text;
  Object.assign(byId("message"), { className: kind, hidden: false });
}
