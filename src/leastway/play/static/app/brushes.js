// What a stroke of the brush covers, and what it leaves there.

import { boxOf } from "../draw/edges.js";
import { clamp, towards } from "../draw/pens.js";

const REACH = 10; // pixels from a click to an edge

/** The cells or edges under a stroke between two points of the sheet. `size` counts cells. */
export function covered(sheet, camera, from, to, size) {
  if (sheet.lattice) return cellsUnder(sheet, from, to, size);
  return from === to
    ? nearestEdges(sheet.edges, to, REACH / camera.scale)
    : crossedEdges(sheet.edges, from, to);
}

/** For `drawing.paint`. On a graph a cost multiplies the edge's own weight. */
export function paintOf({ sheet, state }, tool, cost) {
  if (tool === "wall") return () => Infinity;
  if (sheet.lattice && tool === "cost") return () => cost;
  if (sheet.lattice) {
    // A file's costs are data, which the eraser brings back.
    const keepsCosts = tool === "erase" && "file" in state.source;
    return (cell) => (keepsCosts && sheet.base[cell] < Infinity ? sheet.base[cell] : sheet.floor);
  }
  return (edge) =>
    tool === "cost" && sheet.base[edge] < Infinity ? cost * sheet.base[edge] : sheet.base[edge];
}

function cellsUnder({ lattice, rows, cols }, from, to, size) {
  const [cells, [dx, dy], reach] = [new Set(), towards(from, to), Math.floor(size / 2)];
  const dabs = Math.ceil((Math.hypot(dx, dy) * 4) / size);
  for (let dab = 0; dab <= dabs; dab++) {
    const share = dab / (dabs || 1);
    const [middleRow, middleCol] = lattice.cellAt([from[0] + share * dx, from[1] + share * dy]);
    const middle = lattice.centre(middleRow, middleCol);
    for (
      let row = Math.max(middleRow - reach, 0);
      row <= Math.min(middleRow + reach, rows - 1);
      row++
    ) {
      for (
        let col = Math.max(middleCol - reach, 0);
        col <= Math.min(middleCol + reach, cols - 1);
        col++
      ) {
        if (Math.hypot(...towards(middle, lattice.centre(row, col))) <= size / 2)
          cells.add(row * cols + col);
      }
    }
  }
  return [...cells];
}

/** The nearest, with any that share its line, such as the way back. */
function nearestEdges(edges, [x, y], reach) {
  const near = edges.within([x - reach, y - reach, x + reach, y + reach]);
  const distances = near.map((edge) =>
    piecesOf(edges.line(edge)).reduce(
      (least, piece) => Math.min(least, distanceTo(piece, [x, y])),
      Infinity,
    ),
  );
  const least = distances.reduce((least, distance) => Math.min(least, distance), reach);
  return near.filter((_, at) => distances[at] <= least + reach * 1e-6);
}

function crossedEdges(edges, from, to) {
  const side = (a, b, point) => {
    const [[dx, dy], [px, py]] = [towards(a, b), towards(a, point)];
    return dx * py - dy * px > 0;
  };
  const crosses = ([a, b]) =>
    side(a, b, from) !== side(a, b, to) && side(from, to, a) !== side(from, to, b);
  return edges.within(boxOf([from, to])).filter((edge) => piecesOf(edges.line(edge)).some(crosses));
}

const piecesOf = (line) => line.slice(1).map((point, at) => [line[at], point]);

function distanceTo([a, b], point) {
  const [[dx, dy], [px, py]] = [towards(a, b), towards(a, point)];
  const share = clamp((px * dx + py * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(px - share * dx, py - share * dy);
}
