// Pixels that are written one by one, and drawn all at once.

export class Bitmap {
  #image;
  #canvas;
  #dirtyRows = null;

  constructor(width, height) {
    this.#image = new ImageData(width, height);
    this.#canvas = new OffscreenCanvas(width, height);
    this.pixels = new Uint32Array(this.#image.data.buffer);
    Object.assign(this, { width, height });
  }

  /** Notes that these rows have been written. */
  touch(first = 0, last = this.height - 1) {
    const [top, bottom] = this.#dirtyRows ?? [first, last];
    this.#dirtyRows = [Math.min(top, first), Math.max(bottom, last)];
  }

  get canvas() {
    if (this.#dirtyRows) {
      const [top, bottom] = this.#dirtyRows;
      const context = this.#canvas.getContext("2d");
      context.putImageData(this.#image, 0, 0, 0, top, this.width, bottom - top + 1);
      this.#dirtyRows = null;
    }
    return this.#canvas;
  }
}

/** The one given, if it has this size, or else a new one. */
export function bitmapOfSize(kept, width, height) {
  return kept?.width === width && kept.height === height ? kept : new Bitmap(width, height);
}
