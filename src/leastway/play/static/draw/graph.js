// A graph as a sheet, with the methods of cells.js. Its values are the weights of its edges.

import { score } from "../words.js";
import { along, boxOf, Edges } from "./edges.js";
import { addArrow, addDisc, Batches, clamp, fill, setFont, stroke } from "./pens.js";
import { colourOf, theme } from "./theme.js";

const MOST_MARKED = 4000; // edges in view that get arrows or weights

export class GraphSheet {
  stretch = 1;
  fullRoom = 260;
  closest = 4;

  constructor(picture) {
    this.edges = new Edges(picture);
    this.size = picture.points.length / 2;
    this.names = picture.names;
    this.hasPins = Boolean(picture.firstBends);
    this.base = picture.values;
    this.values = Float64Array.from(picture.values);
    this.margin = this.names ? 44 : 18;
    this.isSlow = this.edges.count > 20_000;
    this.bounds = [-1, -1, 1, 1];
    for (const points of [picture.points, picture.bends ?? []]) {
      for (let at = 0; at < points.length; at += 2)
        boxOf([[points[at], points[at + 1]]], this.bounds);
    }
    const lengths = Float32Array.from({ length: this.edges.count }, (_, edge) =>
      this.#extent(edge),
    );
    this.spacing = lengths.sort()[lengths.length >> 1] || 1000 / Math.sqrt(this.size);
  }

  pointOf(node) {
    return this.edges.pointOf(node);
  }

  nameOf(node) {
    return this.names?.[node] ?? "";
  }

  nodeAt([x, y]) {
    const points = this.edges.points;
    let [nearest, least] = [0, Infinity];
    for (let node = 0; node < this.size; node++) {
      const distance = (points[2 * node] - x) ** 2 + (points[2 * node + 1] - y) ** 2;
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  isOpen() {
    return true;
  }

  /** The points of the cheapest edge from a node to the next, or none. */
  course(tail, head) {
    if (Math.max(tail, head) >= this.size) return [];
    const backward = this.edges.isDirected ? [] : this.edges.between(head, tail);
    const edges = [...this.edges.between(tail, head), ...backward];
    if (!edges.length) return [];
    const edge = edges.reduce((best, other) =>
      this.values[other] < this.values[best] ? other : best,
    );
    return this.edges.tails[edge] === tail
      ? this.edges.line(edge)
      : this.edges.line(edge).reverse();
  }

  radius(camera) {
    return this.names
      ? clamp(camera.room * 0.2, 3, 28)
      : clamp(camera.room * 0.2, this.isSlow ? 1 : 2.2, 7);
  }

  hasRoomForScores(camera) {
    return this.radius(camera) >= 16;
  }

  addOutline(path, point, camera) {
    return addDisc(path, camera.toScreen(point), this.radius(camera));
  }

  /** Edits are drawn among the details, so the ground stays. */
  repaint() {}

  drawGround(context, camera) {
    const visible = this.edges.within(camera.window(8));
    this.#strokeEdges(context, camera, visible, () => theme.road, this.#width(camera));
    if (!this.edges.isDirected || camera.room < 30 || visible.length > MOST_MARKED) return;
    const arrows = new Path2D();
    for (const edge of visible) {
      if (!this.#isMirrored(edge) && this.#extent(edge) * camera.scale > 24) {
        const [point, direction] = along(this.edges.line(edge), this.names ? 0.7 : 0.5);
        addArrow(arrows, camera.toScreen(point), direction, 14, false);
      }
    }
    stroke(context, arrows, theme.faint, 1.6);
  }

  drawDetails(context, camera) {
    const visible = this.edges.within(camera.window(8));
    const edited = visible.filter(
      (edge) => this.values[edge] !== this.base[edge] || this.base[edge] === Infinity,
    );
    const colour = (edge) => (this.values[edge] === Infinity ? theme.wall : theme.dear);
    this.#strokeEdges(context, camera, edited, colour, this.#width(camera) + 3);
    const crosses = new Path2D();
    for (const edge of edited.length > MOST_MARKED ? [] : edited) {
      if (this.values[edge] < Infinity) continue;
      const [x, y] = camera.toScreen(along(this.edges.line(edge), 0.5)[0]);
      crosses.addPath(new Path2D(`M${x - 5} ${y - 5}l10 10m0 -10l-10 10`));
    }
    stroke(context, crosses, theme.paper, 6);
    stroke(context, crosses, theme.wall, 2.5);
    if (this.names) this.#drawLabels(context, camera, visible);
  }

  /** A disc for each node of a small graph, on which a search or a field then paints. */
  drawNodes(context, camera) {
    const discs = new Path2D();
    this.names?.forEach((_, node) => {
      this.addOutline(discs, this.pointOf(node), camera);
    });
    fill(context, discs, theme.floor);
  }

  drawField(context, camera, field) {
    const { tails, heads, isDirected } = this.edges;
    const cost = (edge) => (field.costs[tails[edge]] + field.costs[heads[edge]]) / 2;
    const reached = this.edges.within(camera.window(8)).filter((edge) => cost(edge) < Infinity);
    const colour = (edge) => colourOf(field.pixelOf(cost(edge)));
    const width = this.#width(camera) * 2.5;
    // The pale end of the scale needs a rim, to show on the page.
    if (!this.isSlow) this.#strokeEdges(context, camera, reached, () => theme.faint, width + 1.5);
    this.#strokeEdges(context, camera, reached, colour, width);
    const [arrows, taken] = [new Path2D(), new Set()];
    for (const edge of reached) {
      const isForward = field.next[tails[edge]] === heads[edge];
      if (!isForward && (isDirected || field.next[heads[edge]] !== tails[edge])) continue;
      // One to a patch of the screen is enough.
      const [x, y] = camera.toScreen(this.pointOf(isForward ? tails[edge] : heads[edge]));
      const patch = Math.floor(x / 22) * 1e5 + Math.floor(y / 22);
      if (taken.has(patch) || taken.size > MOST_MARKED) continue;
      taken.add(patch);
      const line = isForward ? this.edges.line(edge) : this.edges.line(edge).reverse();
      const [point, direction] = along(line, this.names ? 0.32 : 0.5);
      addArrow(arrows, camera.toScreen(point), direction, this.names ? 18 : 9, false);
    }
    stroke(context, arrows, theme.ink, this.names ? 2 : 1.1);
    this.names?.forEach((_, node) => {
      const [point, isReached] = [this.pointOf(node), field.costs[node] < Infinity];
      const shade = isReached ? colourOf(field.pixelOf(field.costs[node])) : theme.floor;
      fill(context, this.addOutline(new Path2D(), point, camera), shade);
      setFont(context, 13, theme.ink, 600);
      if (this.hasRoomForScores(camera))
        context.fillText(score(field.costs[node]), ...camera.toScreen(point));
    });
  }

  #width(camera) {
    return clamp(camera.room / 14, this.isSlow ? 0.5 : 1, this.names ? 2 : 3);
  }

  #extent(edge) {
    const boxes = this.edges.boxes;
    return Math.hypot(
      boxes[4 * edge + 2] - boxes[4 * edge],
      boxes[4 * edge + 3] - boxes[4 * edge + 1],
    );
  }

  /** Whether the way back is just as good. */
  #isMirrored(edge) {
    const back = this.edges.between(this.edges.heads[edge], this.edges.tails[edge]);
    return back.some((other) => !this.names || this.values[other] === this.values[edge]);
  }

  #strokeEdges(context, camera, edges, colourOfEdge, width) {
    // The cost of a stroke grows faster than its number of pieces.
    for (let first = 0; first < edges.length; first += 2000) {
      const batches = new Batches();
      for (const edge of edges.slice(first, first + 2000)) {
        const path = batches.of(colourOfEdge(edge));
        this.edges.line(edge).forEach(([x, y], at) => {
          if (at) path.lineTo(camera.screenX(x), camera.screenY(y));
          else path.moveTo(camera.screenX(x), camera.screenY(y));
        });
      }
      for (const [colour, path] of batches) stroke(context, path, colour, width);
    }
  }

  #drawLabels(context, camera, visible) {
    const [rims, radius] = [new Path2D(), this.radius(camera)];
    const write = (text, x, y) => {
      Object.assign(context, { strokeStyle: theme.paper, lineWidth: 4 });
      context.strokeText(text, x, y, 160);
      context.fillText(text, x, y, 160);
    };
    this.names.forEach((_, node) => {
      this.addOutline(rims, this.pointOf(node), camera);
    });
    stroke(context, rims, theme.faint, 1.2);
    if (camera.room < 50 || visible.length > MOST_MARKED) return;
    setFont(context, 12, theme.faint);
    for (const edge of visible.filter((edge) => this.values[edge] < Infinity)) {
      const share = this.edges.isDirected && !this.#isMirrored(edge) ? 0.58 : 0.5;
      const [x, y] = camera.toScreen(along(this.edges.line(edge), share)[0]);
      write(score(this.values[edge]), x, y - 11);
    }
    setFont(context, 13, theme.ink, 600);
    this.names.forEach((name, node) => {
      const [x, y] = camera.toScreen(this.pointOf(node));
      write(name, x, y + radius + 12);
    });
  }
}
