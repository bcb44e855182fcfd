// Which part of a sheet the panes show. They all have the same size, and share one camera.

import { clamp } from "./pens.js";

const MOST_ROOM = 160; // pixels for a node

export class Camera {
  width = 1;
  height = 1;
  x = 0;
  y = 0;
  scale = 1;
  /** Whether it shows the whole sheet, and so should follow the pane's size. */
  isFitted = true;
  #sheet = null;
  #fittingScale = 1;
  #listeners = new Set();

  /** Of y, which is negative if that runs upward. */
  get scaleY() {
    return this.scale * this.#sheet.stretch;
  }

  /** The pixels between neighbouring nodes. */
  get room() {
    return this.#sheet.spacing * Math.min(this.scale, Math.abs(this.scaleY));
  }

  onMove(listener) {
    this.#listeners.add(listener);
  }

  aim(sheet) {
    this.#sheet = sheet;
    this.fit();
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    if (!this.#sheet) return;
    if (this.isFitted) this.fit();
    else this.#moved(false);
  }

  fit() {
    const { bounds, stretch, margin, spacing } = this.#sheet;
    const [left, top, right, bottom] = bounds;
    const across = Math.max(this.width - 2 * margin, 20) / (right - left);
    const down = Math.max(this.height - 2 * margin, 20) / Math.abs((bottom - top) * stretch);
    this.scale = this.#fittingScale = Math.min(across, down, this.#sheet.fullRoom / spacing);
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    this.#moved(true);
  }

  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= down / this.scaleY;
    this.#moved(false);
  }

  /** What lies under the pixel stays there. */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const [x, y] = this.toSheet(pixel);
    const most = Math.max(
      (this.#sheet.closest * MOST_ROOM) / this.#sheet.spacing,
      2 * this.#fittingScale,
    );
    this.scale = clamp(this.scale * factor, this.#fittingScale / 2, most);
    this.pan(pixel[0] - this.screenX(x), pixel[1] - this.screenY(y));
  }

  /** Pans just enough to show the point. */
  reveal([x, y]) {
    const overshoot = (at, extent) => clamp(at, 12, extent - 12) - at;
    const shift = [overshoot(this.screenX(x), this.width), overshoot(this.screenY(y), this.height)];
    if (shift.some(Boolean)) this.pan(...shift);
  }

  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  screenY(y) {
    return (y - this.y) * this.scaleY + this.height / 2;
  }

  toScreen([x, y]) {
    return [this.screenX(x), this.screenY(y)];
  }

  toSheet([x, y]) {
    return [
      this.x + (x - this.width / 2) / this.scale,
      this.y + (y - this.height / 2) / this.scaleY,
    ];
  }

  /** Left, top, right and bottom on the sheet, with a margin of so many pixels. */
  window(margin = 0) {
    const across = (this.width / 2 + margin) / this.scale;
    const down = (this.height / 2 + margin) / Math.abs(this.scaleY);
    return [this.x - across, this.y - down, this.x + across, this.y + down];
  }

  #moved(isFitted) {
    const [left, top, right, bottom] = this.#sheet.bounds;
    this.x = clamp(this.x, left, right);
    this.y = clamp(this.y, top, bottom);
    this.isFitted = isFitted;
    for (const listener of this.#listeners) listener();
  }
}
