// A search at any of its steps. _timeline.py says what the entries are.

const CLOSE = 1e-7; // the search rounds its prices, so equal scores differ in their last digits

export class Timeline {
  constructor(sheet, search) {
    const { timeline, algorithm, weight } = search;
    Object.assign(this, timeline, { sheet, search, weight });
    /** The number of expansions. The step after the last shows the outcome. */
    this.steps = timeline.order.length;
    this.hasEstimates = !["dijkstra", "bidirectional"].includes(algorithm);
    [this.xs, this.ys] = [0, 1].map(() => new Float64Array(this.nodes.length));
    this.nodes.forEach((node, entry) => {
      const point = this.points?.subarray(2 * entry, 2 * entry + 2) ?? sheet.pointOf(node);
      [this.xs[entry], this.ys[entry]] = point;
    });
  }

  pointOf(entry) {
    return [this.xs[entry], this.ys[entry]];
  }

  nameOf(entry) {
    return this.names?.[entry] ?? this.sheet.nameOf(this.nodes[entry]);
  }

  /** What the open list is ordered by. */
  f(entry) {
    return this.g[entry] + this.weight * this.h[entry];
  }

  /** Negative if the one has the lesser F, and 0 for a tie. */
  compare(one, other) {
    const lead = this.f(one) - this.f(other);
    return Math.abs(lead) > CLOSE * this.f(one) ? lead : 0;
  }

  /** Whether this entry only gave an open node another parent, for the same cost. */
  isTie(entry) {
    const before = this.g[this.replaces[entry]];
    return before - this.g[entry] <= CLOSE * before;
  }

  /** Whether another search, for a trip's next leg, begins after this step. */
  endsLeg(step) {
    const next = this.order[step];
    return step > 0 && this.parents[next] < 0 && !this.backward[next];
  }

  /** How many entries there have been, up to this step. */
  countAt(step) {
    let [low, high] = [0, this.opened.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.opened[middle] <= step) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  isOpen(entry, step) {
    return this.left[entry] > step;
  }

  expandedAt(step) {
    return this.order[step - 1];
  }

  /** The entries that this step made. */
  openedAt(step) {
    const first = this.countAt(step - 1);
    const entries = Array.from({ length: this.countAt(step) - first }, (_, at) => first + at);
    return entries.filter((entry) => this.parents[entry] >= 0);
  }

  /** The open list after this step, in order. Of a two-way search, that of the half to go next. */
  openList(step) {
    const [next, open] = [this.order[step], []];
    const half = this.backward[next] ?? 0;
    for (let entry = 0, count = this.countAt(step); entry < count; entry++) {
      if (this.isOpen(entry, step) && this.backward[entry] === half) open.push(entry);
    }
    const turn = (entry) =>
      this.order[this.left[entry] - 1] === entry ? this.left[entry] : this.steps + 1;
    open.sort((one, other) => this.compare(one, other) || turn(one) - turn(other) || other - one);
    // A replay is not always told the heuristic's weight. The turns then give the order.
    return next === undefined || open[0] === next
      ? open
      : open.sort((one, other) => turn(one) - turn(other));
  }

  /** The points from the start to an entry, by its parents. Null lifts the pen. */
  wayTo(last) {
    const [points, { algorithm, hasDiagonals }] = [[], this.search];
    for (let entry = last; this.parents[entry] >= 0; entry = this.parents[entry]) {
      const parent = this.parents[entry];
      const ends = [this.nodes[parent], this.nodes[entry]];
      if (this.backward[entry]) ends.reverse();
      const course =
        algorithm === "jps" ? this.sheet.jump(...ends, hasDiagonals) : this.sheet.course(...ends);
      if (course.length) points.push(...(this.backward[entry] ? course : course.reverse()));
      else if (this.sheet.lattice) points.push(this.pointOf(entry), null, this.pointOf(parent));
    }
    return points;
  }
}
