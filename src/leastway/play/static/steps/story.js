// One sentence on what a step did, and why.

import { cost, counted, score, sentence, whole } from "../words.js";

export function storyOf(timeline, step, unit) {
  if (step > timeline.steps || !timeline.steps) return ending(timeline, unit);
  if (step === 0) {
    const start = `the start, ${timeline.nameOf(0)}`;
    if (timeline.countAt(0) === 1)
      return `At first only ${start}, is open, with ${sum(timeline, 0)}.`;
    return `Two searches take turns: one from ${start}, and one back from the goal.`;
  }
  const entry = timeline.expandedAt(step);
  const half = timeline.backward[entry] ? "The search from the goal expanded" : "Expanded";
  return `${half} ${timeline.nameOf(entry)}${cause(timeline, entry, step)}; ${effect(timeline, step)}.`;
}

function sum(timeline, entry) {
  const [g, h] = [score(timeline.g[entry]), score(timeline.h[entry])];
  if (!timeline.hasEstimates) return `G = ${g}`;
  const times = timeline.weight === 1 ? "" : `${timeline.weight} × `;
  return `F = ${g} + ${times}${h} = ${score(timeline.f(entry))}`;
}

function cause(timeline, entry, step) {
  const rivals = timeline.openList(step - 1).slice(1);
  if (!rivals.length) return `, the only open node, with ${sum(timeline, entry)}`;
  const its = `${sum(timeline, entry).replace(" = ", ", ")},`;
  if (rivals.some((rival) => timeline.compare(rival, entry) < 0)) {
    return `, whose ${its} was not the least, because this search weighs H against G`;
  }
  const ties = rivals.filter((rival) => !timeline.compare(rival, entry)).length;
  return ` because its ${its} was the least on the open list${ties ? `, tied with ${counted(ties, "other")}` : ""}`;
}

function effect(timeline, step) {
  const { algorithm, reason, isCut } = timeline.search;
  const opened = timeline.openedAt(step);
  const endsLeg =
    step === timeline.steps ? !reason && !isCut : timeline.parents[timeline.order[step]] < 0;
  if (endsLeg && algorithm !== "bidirectional") return "it is the goal, so the search stops";
  const improved = opened.filter((entry) => timeline.replaces[entry] >= 0).length;
  const noun = algorithm === "jps" ? "jump point" : "neighbour";
  const deeds = [];
  if (opened.length > improved) deeds.push(`opened ${counted(opened.length - improved, noun)}`);
  if (improved) deeds.push(`found a cheaper way to ${counted(improved, "open node")}`);
  return `that ${deeds.join(" and ") || `found no new or cheaper way to any ${noun}`}`;
}

function ending({ search, steps }, unit) {
  if (search.isCut)
    return `The search goes on, but only its first ${whole(steps)} steps are shown.`;
  if (search.reason) return `There is no path: ${search.reason}.`;
  const path = `a path of cost ${cost(search.cost, unit)}`;
  if (search.algorithm === "bidirectional")
    return `The two halves have met, and no open node can better ${path}.`;
  return sentence(
    `the parents lead back from the goal, ${search.isTaut ? "and pulled tight they give" : "along"} ${path}`,
  );
}
