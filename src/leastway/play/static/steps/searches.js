// Shows searches in their panes, a step at a time. The live page and a replay both do.

import { byId } from "../dom.js";
import { pointsOf } from "../draw/sheets.js";
import { algorithmName, cost, duration, whole } from "../words.js";
import { showSteps } from "./panel.js";
import { Timeline } from "./timeline.js";

/** Its cost or why it has none, the count of nodes that `work` names, and its time. */
export function describeOutcome(pane, title, outcome, work, unit) {
  const figures = [[work, whole(outcome[work])]];
  if (!outcome.reason) figures.unshift(["cost", cost(outcome.cost, unit)]);
  if (outcome.seconds) figures.push(["time", duration(outcome.seconds)]);
  pane.describe(title, figures, outcome.reason ? `No path: ${outcome.reason}.` : "");
}

/** Puts a path, and its search if it was traced, into a pane. */
export function showOutcome(pane, outcome, unit) {
  const { sheet } = pane.scene;
  const title = algorithmName(outcome.algorithm, outcome.weight);
  describeOutcome(pane, title, outcome, "expanded", unit);
  const timeline = outcome.timeline ? new Timeline(sheet, outcome) : null;
  pane.show({
    route: pointsOf(sheet, outcome.route),
    timeline,
    step: pane.scene.step ?? 0,
    field: null,
  });
}

/** The last position of the longest search. */
export const lastStep = (panes) =>
  Math.max(0, ...timelinesOf(panes).map((timeline) => timeline.steps + 1));

let shown = [];

/** Returns the position's name. */
export function showStep(panes, position, unit) {
  const [step, timelines, last] = [Math.floor(position), timelinesOf(panes), lastStep(panes)];
  const now = [step, ...timelines];
  if (now.length !== shown.length || now.some((part, at) => part !== shown[at])) {
    shown = now;
    for (const pane of panes) pane.show({ step });
    showSteps(byId("steps"), timelines, step, unit);
  }
  return step < last ? `Step ${whole(step)} of ${whole(last - 1)}` : "Done";
}

const timelinesOf = (panes) => panes.map((pane) => pane.scene.timeline).filter(Boolean);
