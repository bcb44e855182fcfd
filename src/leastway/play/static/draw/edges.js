// Where a graph's nodes and edges lie.

export class Edges {
  #first = null; // the edges out of node n are #out[#first[n]] up to #out[#first[n + 1]]
  #out = null;

  constructor({ points, tails, heads, isDirected, firstBends, bends }) {
    Object.assign(this, { points, tails, heads, isDirected, firstBends, bends });
    this.count = tails.length;
    /** Left, top, right and bottom of each edge. */
    this.boxes = new Float32Array(4 * this.count);
    for (let edge = 0; edge < this.count; edge++) this.boxes.set(boxOf(this.line(edge)), 4 * edge);
  }

  pointOf(node) {
    return [this.points[2 * node], this.points[2 * node + 1]];
  }

  /** Its points, from tail to head. */
  line(edge) {
    const line = [this.pointOf(this.tails[edge])];
    for (let at = this.firstBends?.[edge]; at < this.firstBends?.[edge + 1]; at++) {
      line.push([this.bends[2 * at], this.bends[2 * at + 1]]);
    }
    line.push(this.pointOf(this.heads[edge]));
    return line;
  }

  /** Those whose boxes meet this one. */
  within([left, top, right, bottom]) {
    const [found, boxes] = [[], this.boxes];
    for (let edge = 0, at = 0; edge < this.count; edge++, at += 4) {
      const meets =
        boxes[at] <= right &&
        boxes[at + 1] <= bottom &&
        boxes[at + 2] >= left &&
        boxes[at + 3] >= top;
      if (meets) found.push(edge);
    }
    return found;
  }

  /** Those that were given from one node to the other. */
  between(tail, head) {
    if (!this.#first) this.#listByTail();
    const out = this.#out.subarray(this.#first[tail], this.#first[tail + 1]);
    return [...out].filter((edge) => this.heads[edge] === head);
  }

  #listByTail() {
    this.#first = new Int32Array(this.points.length / 2 + 2);
    for (const tail of this.tails) this.#first[tail + 2]++;
    for (let node = 2; node < this.#first.length; node++)
      this.#first[node] += this.#first[node - 1];
    this.#out = new Int32Array(this.count);
    this.tails.forEach((tail, edge) => {
      this.#out[this.#first[tail + 1]++] = edge;
    });
  }
}

export function boxOf(points, box = [Infinity, Infinity, -Infinity, -Infinity]) {
  for (const [x, y] of points) {
    [box[0], box[1]] = [Math.min(box[0], x), Math.min(box[1], y)];
    [box[2], box[3]] = [Math.max(box[2], x), Math.max(box[3], y)];
  }
  return box;
}

/** The point so far along a line, from 0 to 1, and the line's direction there. */
export function along(line, share) {
  const steps = line.slice(1).map(([x, y], at) => [x - line[at][0], y - line[at][1]]);
  const lengths = steps.map((step) => Math.hypot(...step));
  let left = share * lengths.reduce((sum, length) => sum + length, 0);
  let at = 0;
  while (at < steps.length - 1 && left > lengths[at]) left -= lengths[at++];
  const part = left / (lengths[at] || 1);
  return [line[at].map((start, axis) => start + part * steps[at][axis]), steps[at]];
}
