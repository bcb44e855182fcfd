// Reads the page's controls, and offers only those that the map and the view can use.

import { byId } from "../dom.js";
import { clamp } from "../draw/pens.js";

const chosen = (name) => document.querySelector(`input[name=${name}]:checked`).value;
const radio = (name, value) => document.querySelector(`input[name=${name}][value=${value}]`);
const SIDES = ["", "other-"];

/** "path", "search", "field" or "crowd". */
export const view = () => chosen("view");

export function brush() {
  const cost = byId("brush-cost");
  // What cannot be a cost is put right where the user sees it.
  if (!cost.checkValidity())
    cost.value = clamp(cost.valueAsNumber, 0, cost.max) || cost.defaultValue;
  return { tool: chosen("tool"), size: byId("brush-size").valueAsNumber, cost: cost.valueAsNumber };
}

export function choose(name, value) {
  const input = radio(name, value);
  if (!input.closest("[hidden]")) input.click();
}

export const rules = () => ({
  diagonal: chosen("neighbours") === "8",
  corners: byId("corners").value,
});

/** The options of each pane's query. */
export function queries() {
  const isOffered = (id) => !byId(id).disabled && !byId(id).closest("[hidden]");
  const shared = { any_angle: isOffered("any-angle") && byId("any-angle").checked };
  if (!isOffered("algorithm")) return [shared];
  return SIDES.filter((side) => byId(`${side}algorithm`).value).map((side) => ({
    ...shared,
    algorithm: byId(`${side}algorithm`).value,
    heuristic_weight: isOffered(`${side}weight`) ? byId(`${side}weight`).valueAsNumber : 1,
  }));
}

/** For a map that has just been opened. */
export function fitToMap({ picture, sheet }) {
  for (const option of document.querySelectorAll("option[value=jps]")) {
    option.disabled = picture.refused.includes("jps");
    if (option.disabled && option.selected) option.parentElement.value = "astar";
  }
  const across = Math.max(sheet.rows ?? 0, sheet.cols ?? 0);
  const size = 1 + 2 * Math.floor(across / 200);
  Object.assign(byId("brush-size"), { max: Math.max(9, 5 * size), value: size });
  radio("tool", sheet.lattice ? "wall" : "pan").checked = true;
  byId("cost-meaning").textContent = sheet.lattice ? "Cost" : "Cost ×";
}

/** An element with `data-for` shows if each of those words holds. "a|b" needs either. */
export function showControls({ picture, state, canUndo, canRedo }) {
  const facts = new Set([view(), picture.kind, picture.rulesAreFixed ? "fixed" : ""]);
  if (byId("other-algorithm").value) facts.add("two");
  if (!picture.refused.includes("any_angle")) facts.add("legs");
  if (byId("any-angle").checked) facts.add("any-angle");
  if (picture.hasTurns) facts.add("turns");
  for (const part of document.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for
      .split(" ")
      .every((words) => words.split("|").some((word) => facts.has(word)));
  }
  if (chosen("tool") === "agents" && view() !== "crowd") radio("tool", "wall").checked = true;
  if (state.rules) {
    radio("neighbours", state.rules.diagonal ? "'8'" : "'4'").checked = true;
    byId("corners").value = state.rules.corners;
    byId("corners").disabled = !state.rules.diagonal;
    byId("rules").disabled = picture.rulesAreFixed;
  }
  for (const side of SIDES) {
    const weight = byId(`${side}weight`);
    weight.disabled = ["dijkstra", "bidirectional"].includes(byId(`${side}algorithm`).value);
    byId(`${side}weight-figure`).textContent = weight.disabled ? "–" : weight.value;
  }
  byId("brush-size-figure").textContent = byId("brush-size").value;
  [byId("undo").disabled, byId("redo").disabled] = [!canUndo, !canRedo];
}
