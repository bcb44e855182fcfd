// The banner over the map.

import { byId } from "../dom.js";
import { sentence } from "../words.js";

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
