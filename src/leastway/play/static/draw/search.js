// One step of a search: the open and closed nodes, and their F, G and H.

import { score } from "../words.js";
import { bitmapOfSize } from "./bitmap.js";
import { drawLine } from "./marks.js";
import { Batches, clamp, fill, setFont, stroke } from "./pens.js";
import { pixelOf, theme } from "./theme.js";

const LEAST_OUTLINED = 3; // pixels of radius
let specks = null;

export function drawLists(context, camera, sheet, timeline, step) {
  context.globalAlpha = sheet.edges ? 1 : 0.72;
  if (sheet.radius(camera) < LEAST_OUTLINED) {
    drawSpecks(context, camera, sheet, timeline, step);
  } else {
    const batches = new Batches();
    for (const entry of inView(camera, timeline, step)) {
      const path = batches.of(timeline.isOpen(entry, step) ? theme.open : theme.closed);
      sheet.addOutline(path, timeline.pointOf(entry), camera);
    }
    for (const [colour, path] of batches) fill(context, path, colour);
  }
  context.globalAlpha = 1;
}

/** The way to the node that this step expanded, and a ring round that. */
export function drawExpansion(context, camera, sheet, timeline, step) {
  const entry = timeline.expandedAt(step);
  if (entry === undefined) return;
  drawLine(context, camera, sheet, timeline.wayTo(entry), sheet.hasRoomForScores(camera));
  if (sheet.radius(camera) < LEAST_OUTLINED) return;
  const ring = sheet.addOutline(new Path2D(), timeline.pointOf(entry), camera);
  stroke(context, ring, theme.ink, clamp(camera.room * 0.06, 1.5, 3));
}

/** F is in bold, over G on the left and H on the right. */
export function drawScores(context, camera, sheet, timeline, step) {
  if (!sheet.hasRoomForScores(camera)) return;
  const [radius, entries] = [sheet.radius(camera), [...inView(camera, timeline, step)]];
  const write = (values, right, down, width) => {
    for (const entry of entries) {
      const [x, y] = camera.toScreen(timeline.pointOf(entry));
      context.fillText(score(values(entry)), x + right * radius, y + down * radius, width * radius);
    }
  };
  const [across, down] = sheet.lattice?.isPixelExact ? [0.47, 0.6] : [0.4, 0.42];
  setFont(context, clamp(radius * 0.62, 11, 22), theme.ink, 650);
  write((entry) => timeline.f(entry), 0, timeline.hasEstimates ? -0.2 : 0, 1.6);
  if (!timeline.hasEstimates) return;
  setFont(context, clamp(radius * 0.42, 8, 14), theme.ink);
  write((entry) => timeline.g[entry], -across, down, 1.8 * across);
  write((entry) => timeline.h[entry], across, down, 1.8 * across);
}

/** Each node's latest entry. */
function inView(camera, timeline, step) {
  const [left, top, right, bottom] = camera.window(camera.room);
  const latest = new Map();
  for (let entry = 0, count = timeline.countAt(step); entry < count; entry++) {
    const [x, y] = [timeline.xs[entry], timeline.ys[entry]];
    if (x >= left && x <= right && y >= top && y <= bottom)
      latest.set(timeline.nodes[entry], entry);
  }
  return latest.values();
}

/** Straight into pixels, which is quick enough to play 100,000 nodes. */
function drawSpecks(context, camera, sheet, timeline, step) {
  const [width, height] = [Math.ceil(camera.width), Math.ceil(camera.height)];
  specks = bitmapOfSize(specks, width, height);
  specks.pixels.fill(0);
  const radius = sheet.radius(camera);
  const halves = sheet.edges ? [radius, radius] : [camera.scale / 2, Math.abs(camera.scaleY) / 2];
  const paint = (entry, pixel, least) => {
    const [x, y] = [camera.screenX(timeline.xs[entry]), camera.screenY(timeline.ys[entry])];
    const [across, down] = [Math.max(halves[0], least), Math.max(halves[1], least)];
    const [left, right] = [
      Math.max(Math.round(x - across), 0),
      Math.min(Math.round(x + across), width),
    ];
    const bottom = Math.min(Math.round(y + down), height);
    for (let row = Math.max(Math.round(y - down), 0); row < bottom; row++) {
      for (let col = left; col < right; col++) specks.pixels[row * width + col] = pixel;
    }
  };
  const [open, closed, count] = [
    pixelOf(theme.open),
    pixelOf(theme.closed),
    timeline.countAt(step),
  ];
  for (let entry = 0; entry < count; entry++)
    if (!timeline.isOpen(entry, step)) paint(entry, closed, 0.5);
  for (let entry = 0; entry < count; entry++)
    if (timeline.isOpen(entry, step)) paint(entry, open, 1);
  specks.touch();
  context.drawImage(specks.canvas, 0, 0);
}
