// The sentence and the open list beside a map.

import { element } from "../dom.js";
import { algorithmName, fullScore, whole } from "../words.js";
import { storyOf } from "./story.js";

const MOST_ROWS = 40;

/** One section for each search. */
export function showSteps(parent, timelines, step, unit) {
  const sectionOf = (timeline) => {
    const at = Math.min(step, timeline.steps + 1);
    const title =
      timelines.length > 1
        ? algorithmName(timeline.search.algorithm, timeline.weight)
        : "This step";
    const story = element("p", "story", storyOf(timeline, at, unit));
    return element("section", "search", element("h2", "", title), story, listOf(timeline, at));
  };
  parent.replaceChildren(...timelines.map(sectionOf));
}

function listOf(timeline, step) {
  const open = timeline.openList(step);
  const row = (tag, className, cells) =>
    element("tr", className, ...cells.map((cell) => element(tag, "", cell)));
  const columns = timeline.hasEstimates ? ["F", "G", "H"] : ["G"];
  const rows = open.slice(0, MOST_ROWS).map((entry) => {
    const scores = { F: timeline.f(entry), G: timeline.g[entry], H: timeline.h[entry] };
    const cells = [timeline.nameOf(entry), ...columns.map((name) => fullScore(scores[name]))];
    return row(
      "td",
      timeline.opened[entry] === step && !timeline.isTie(entry) ? "fresh" : "",
      cells,
    );
  });
  if (open.length > MOST_ROWS)
    rows.push(row("td", "more", [`and ${whole(open.length - MOST_ROWS)} more`]));
  const title = `${whole(open.length)} open${timeline.backward[open[0]] ? ", from the goal" : ""}`;
  const head = element("thead", "", row("th", "", [title, ...columns]));
  return element("div", "open-list", element("table", "", head, element("tbody", "", ...rows)));
}
