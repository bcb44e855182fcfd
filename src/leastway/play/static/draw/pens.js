// Strokes and text that several layers draw. All lengths are pixels.

import { FONT } from "./theme.js";

export function stroke(context, path, colour, width) {
  Object.assign(context, {
    strokeStyle: colour,
    lineWidth: width,
    lineCap: "round",
    lineJoin: "round",
  });
  context.stroke(path);
}

export function fill(context, path, colour) {
  context.fillStyle = colour;
  context.fill(path);
}

export function setFont(context, size, colour, weight = 400) {
  context.font = `${weight} ${size}px ${FONT}`;
  Object.assign(context, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
}

export function addDisc(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

export function addDiamond(path, [x, y], radius) {
  path.moveTo(x, y - radius);
  path.lineTo(x + radius, y);
  path.lineTo(x, y + radius);
  path.lineTo(x - radius, y);
  path.closePath();
  return path;
}

/** An arrow of this length about a point, which points the way of `along`. */
export function addArrow(path, [x, y], along, length, hasShaft = true) {
  const [dx, dy] = along.map((part) => (part * length) / 2 / (Math.hypot(...along) || 1));
  if (hasShaft) {
    path.moveTo(x - dx, y - dy);
    path.lineTo(x + dx, y + dy);
  }
  path.moveTo(x + 0.2 * dx - 0.6 * dy, y + 0.2 * dy + 0.6 * dx);
  path.lineTo(x + dx, y + dy);
  path.lineTo(x + 0.2 * dx + 0.6 * dy, y + 0.2 * dy - 0.6 * dx);
}

/** Paths by colour, since a few large strokes are far quicker than many small ones. */
export class Batches extends Map {
  of(key) {
    if (!this.has(key)) this.set(key, new Path2D());
    return this.get(key);
  }
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const towards = (from, to) => [to[0] - from[0], to[1] - from[1]];
