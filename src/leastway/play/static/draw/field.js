// The colours of a field.

import { ramp, theme } from "./theme.js";

const SHADES = 24; // few enough for their borders to show as isolines

export class Field {
  #shades = null;
  #theme = null;

  /** `next` is, for each node, the one after it on the way to the goal. */
  constructor({ costs, next }) {
    Object.assign(this, { costs, next, farthest: 0 });
    for (const cost of costs) if (cost > this.farthest && cost < Infinity) this.farthest = cost;
  }

  /** Transparent where the goal is out of reach. */
  pixelOf(cost) {
    if (this.#theme !== theme) {
      [this.#theme, this.#shades] = [theme, ramp([theme.near, theme.midway, theme.far], SHADES)];
    }
    if (cost === Infinity) return 0;
    return this.#shades[Math.min(Math.floor((SHADES * cost) / (this.farthest || 1)), SHADES - 1)];
  }

  paint(pixels) {
    for (let node = 0; node < pixels.length; node++) pixels[node] = this.pixelOf(this.costs[node]);
  }
}
