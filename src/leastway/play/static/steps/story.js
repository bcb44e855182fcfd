// One sentence on what a step did, and why.

import { cost, counted, fullScore, whole } from "../words.js";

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
  const [g, h] = [fullScore(timeline.g[entry]), fullScore(timeline.h[entry])];
  if (!timeline.hasEstimates) return `G = ${g}`;
  const times = timeline.weight === 1 ? "" : `${timeline.weight} × `;
  return `F = ${g} + ${times}${h} = ${fullScore(timeline.f(entry))}`;
}

function cause(timeline, entry, step) {
  const rivals = timeline.openList(step - 1).slice(1);
  const side = timeline.search.algorithm === "bidirectional" ? " on its side" : "";
  if (!rivals.length) return `, the only open node${side}, with ${sum(timeline, entry)}`;
  const its = `${sum(timeline, entry).replace(" = ", ", ")},`;
  if (rivals.some((rival) => timeline.compare(rival, entry) < 0)) {
    return `, whose ${its} was not the least, because this search weighs H against G`;
  }
  const ties = rivals.filter((rival) => !timeline.compare(rival, entry)).length;
  return ` because its ${its} was the least on the open list${side}${ties ? `, tied with ${counted(ties, "other")}` : ""}`;
}

function effect(timeline, step) {
  const { algorithm, reason, isCut } = timeline.search;
  if (algorithm !== "bidirectional") {
    if (timeline.endsLeg(step)) return "it is a waypoint, so a new search starts from there";
    if (step === timeline.steps && !reason && !isCut) return "it is the goal, so the search stops";
  }
  const opened = timeline.openedAt(step);
  const fresh = opened.filter((entry) => timeline.replaces[entry] < 0).length;
  const ties = opened.filter((entry) => timeline.isTie(entry)).length;
  const cheaper = opened.length - fresh - ties;
  const noun = algorithm === "jps" ? "jump point" : "neighbour";
  const deeds = [];
  if (fresh) deeds.push(`opened ${counted(fresh, noun)}`);
  if (cheaper) deeds.push(`found a cheaper way to ${counted(cheaper, "open node")}`);
  return `that ${deeds.join(" and ") || `found no new or cheaper way to any ${noun}`}`;
}

function ending(timeline, unit) {
  const { search, steps } = timeline;
  if (search.isCut)
    return `The search goes on, but only its first ${whole(steps)} steps are shown.`;
  if (search.reason) {
    const isPartial = (search.route.nodes ?? search.route.points).length > 0;
    return `There is no path: ${search.reason}${isPartial ? "; the line shows how far one gets" : ""}.`;
  }
  const path = `a path of cost ${cost(search.cost, unit)}`;
  if (timeline.order.some((_, step) => timeline.endsLeg(step)))
    return `The legs together make ${path}.`;
  if (!steps) return `The start is the goal, which makes ${path}.`;
  if (search.algorithm === "bidirectional") {
    return `The two halves have met, and no open node can lead to a better meeting; that gives ${path}.`;
  }
  const isTaut = search.cost < timeline.g[timeline.expandedAt(steps)] * (1 - 1e-6);
  return `The parents lead back from the goal, ${isTaut ? "and pulled tight they give" : "along"} ${path}.`;
}
