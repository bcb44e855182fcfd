// What moves over a map: the path, its ends, agents and the cursor.

import { along } from "./edges.js";
import { addDiamond, addDisc, clamp, fill, setFont, stroke } from "./pens.js";
import { theme } from "./theme.js";

// Okabe and Ito's, which the colour-blind tell apart.
const TEAM = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#3a9ad1"];
const MOST_NUMBERED = 100;

export const pinRadius = (camera, sheet) => clamp(sheet.radius(camera) * 0.72, 10, 20);

/** A null among the points lifts the pen, and leaves a ring on either side. */
export function drawLine(context, camera, sheet, points, isUnderText = false) {
  const [line, rings] = [new Path2D(), new Path2D()];
  const width = clamp(sheet.radius(camera) * 0.3, 2.5, 7);
  points.forEach((point, at) => {
    if (!point || goesStraightOn(points[at - 1], point, points[at + 1])) return;
    const [x, y] = camera.toScreen(point);
    if (points[at - 1]) line.lineTo(x, y);
    else line.moveTo(x, y);
    if (points[at - 1] === null || points[at + 1] === null) addDisc(rings, [x, y], 2 * width);
  });
  if (!isUnderText) stroke(context, line, theme.paper, width + 2.5);
  context.globalAlpha = isUnderText ? 0.42 : 1;
  stroke(context, line, theme.path, width * (isUnderText ? 1.5 : 1));
  context.globalAlpha = 1;
  stroke(context, rings, theme.path, 2);
  if (!isUnderText || !sheet.names) return;
  const discs = new Path2D();
  for (const point of points.filter(Boolean)) sheet.addOutline(discs, point, camera);
  context.globalCompositeOperation = "destination-out";
  fill(context, discs, theme.ink);
  context.globalCompositeOperation = "source-over";
}

/** Such a point adds nothing to a line, and a round join is slow to draw. */
function goesStraightOn(before, point, after) {
  return before && after && point.every((at, axis) => at - before[axis] === after[axis] - at);
}

/** The shape and the letter tell the start, a waypoint and the goal apart, as well as the colour. */
export function drawPin(context, camera, sheet, point, letter, isAside) {
  let [centre, radius] = [camera.toScreen(point), pinRadius(camera, sheet)];
  const colour = { S: theme.start, V: theme.ink, G: theme.goal }[letter];
  if (isAside) {
    stroke(context, sheet.addOutline(new Path2D(), point, camera), colour, 3);
    [centre, radius] = [centre.map((at) => at - sheet.radius(camera) * 0.85), 9];
  }
  const shape =
    letter === "G"
      ? addDiamond(new Path2D(), centre, radius * 1.25)
      : addDisc(new Path2D(), centre, radius);
  stroke(context, shape, theme.paper, 4);
  fill(context, shape, colour);
  setFont(context, radius * 1.1, theme.paper, 700);
  context.fillText(letter, centre[0], centre[1] + 1);
}

export function drawCrosses(context, camera, sheet, points) {
  const [crosses, half] = [new Path2D(), clamp(sheet.radius(camera) * 0.55, 1.5, 14)];
  for (const [x, y] of points.map((point) => camera.toScreen(point))) {
    for (const side of [half, -half]) {
      crosses.moveTo(x - half, y - side);
      crosses.lineTo(x + half, y + side);
    }
  }
  stroke(context, crosses, theme.ink, clamp(half / 4, 1, 2.5));
}

/**
 * Each agent is a `share` of the way from its node `before` to its node `after`.
 * Those of a plan have `goals`, and perhaps `names`.
 */
export function drawAgents(context, camera, sheet, { before, after, share, goals, names }) {
  const radius = clamp(sheet.radius(camera) * 0.66, 3, 18);
  const colours = goals ? TEAM : [theme.agent];
  const points = Array.from(before, (node, agent) => {
    const course = node === after[agent] ? [] : sheet.course(node, after[agent]);
    const point = course.length
      ? along(course, share)[0]
      : sheet.pointOf(share < 0.5 ? node : after[agent]);
    return camera.toScreen(point);
  });
  const eachColour = (draw) => {
    colours.forEach((colour, first) => {
      draw(colour, (add) => {
        const path = new Path2D();
        for (let agent = first; agent < points.length; agent += colours.length) add(path, agent);
        return path;
      });
    });
  };
  if (goals) {
    const addGoal = (path, agent) =>
      addDiamond(path, camera.toScreen(sheet.pointOf(goals[agent])), radius * 1.2);
    eachColour((colour, pathOf) =>
      stroke(context, pathOf(addGoal), colour, Math.min(radius / 4, 2)),
    );
  }
  eachColour((colour, pathOf) => {
    const discs = pathOf((path, agent) => addDisc(path, points[agent], radius));
    stroke(context, discs, theme.paper, Math.min(radius / 2, 3));
    fill(context, discs, colour);
  });
  if (!goals || radius < 7 || points.length > MOST_NUMBERED) return;
  setFont(context, radius * 1.05, "#ffffff", 600);
  for (const [agent, [x, y]] of points.entries()) context.fillText(agent, x, y + 1);
  setFont(context, 12, theme.ink, 600);
  for (const [agent, [x, y]] of points.entries())
    context.fillText(names?.[agent] ?? "", x, y - radius - 9, 160);
}

export function drawCursor(context, camera, sheet, point) {
  const isCell = sheet.lattice && camera.room >= 10;
  const ring = isCell
    ? sheet.addOutline(new Path2D(), point, camera)
    : addDisc(new Path2D(), camera.toScreen(point), 8);
  stroke(context, ring, theme.paper, 5);
  stroke(context, ring, theme.ink, 2);
}
