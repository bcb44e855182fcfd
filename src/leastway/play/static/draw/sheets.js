import { CellSheet } from "./cells.js";
import { GraphSheet } from "./graph.js";

/** What _sheets.py describes in a picture. */
export const sheetOf = (picture) =>
  picture.kind === "graph" ? new GraphSheet(picture) : new CellSheet(picture);

/** Where some spots lie. Null lifts the pen. */
export function pointsOf(sheet, { nodes, points }) {
  if (!points) return Array.from(nodes, (node) => (node < 0 ? null : sheet.pointOf(node)));
  return Array.from({ length: points.length / 2 }, (_, at) => [points[2 * at], points[2 * at + 1]]);
}
