// A grid as a sheet: its cells, and how it is drawn. graph.js has the same methods.

import { score } from "../words.js";
import { Bitmap } from "./bitmap.js";
import { Hexes, Squares } from "./lattices.js";
import { addArrow, addDisc, Batches, clamp, fill, setFont, stroke, towards } from "./pens.js";
import { colourOf, pixelOf, ramp, theme } from "./theme.js";

/** With less room than this, a cell is a patch of pixels with no outline. */
const LEAST_OUTLINED = 7;
const LEAST_WRITTEN_ON = 26;
const SHADES = 64;
const MOST_LINK_LINES = 200;

export class CellSheet {
  spacing = 1;
  margin = 14;
  fullRoom = 84;
  closest = 1;
  isSlow = false;
  #ground = null;
  #colours = null;

  constructor(picture) {
    const { shape, layout } = picture;
    this.lattice = picture.kind === "hexes" ? new Hexes(shape, layout) : new Squares(shape);
    [this.rows, this.cols] = shape;
    this.size = this.rows * this.cols;
    this.bounds = this.lattice.bounds;
    this.stretch = picture.stretch;
    [this.links, this.blocked] = [picture.links, picture.blocked];
    this.light = picture.light;
    this.base = picture.values;
    this.values = Float64Array.from(picture.values);
    [this.floor, this.dearest] = rangeOf(this.base);
  }

  pointOf(node) {
    return this.lattice.centre(Math.floor(node / this.cols), node % this.cols);
  }

  nameOf(node) {
    return `(${Math.floor(node / this.cols)}, ${node % this.cols})`;
  }

  /** The nearest, also for a point outside the grid. */
  nodeAt(point) {
    const [row, col] = this.lattice.cellAt(point);
    return clamp(row, 0, this.rows - 1) * this.cols + clamp(col, 0, this.cols - 1);
  }

  isOpen(node) {
    return this.values[node] < Infinity;
  }

  /** The points from a node to the next. There are none over a link or a seam. */
  course(tail, head) {
    const ends = [this.pointOf(tail), this.pointOf(head)];
    return Math.hypot(...towards(...ends)) < 1.5 ? ends : [];
  }

  /** The same for a jump, which may turn once: from a diagonal, or from one axis to the other. */
  jump(tail, head, hasDiagonals) {
    const [from, to] = [this.pointOf(tail), this.pointOf(head)];
    const way = towards(from, to);
    const slant = Math.min(...way.map(Math.abs));
    const diagonal = from.map((start, axis) => start + slant * Math.sign(way[axis]));
    const square = (axis) => from.with(axis, to[axis]);
    const turns = hasDiagonals ? [diagonal] : [square(0), square(1), diagonal];
    const turn = turns.find((turn) => this.#isClear(from, turn) && this.#isClear(turn, to));
    return turn ? [from, turn, to] : [];
  }

  radius(camera) {
    return camera.room / 2;
  }

  hasRoomForScores(camera) {
    return camera.room >= 28;
  }

  addOutline(path, point, camera) {
    const [x, y] = camera.toScreen(point);
    const corners = this.lattice.corners.map(([right, down]) => [
      x + right * camera.scale,
      y + down * camera.scaleY,
    ]);
    path.moveTo(...corners[0]);
    for (const corner of corners.slice(1)) path.lineTo(...corner);
    path.lineTo(...corners[0]);
    return path;
  }

  /** Recolours these cells after an edit, or all of them. */
  repaint(nodes = null) {
    if (!nodes) this.#colours = null;
    if (!this.#colours) return;
    for (const node of nodes) {
      this.#ground.pixels[node] = this.#pixel(node);
      const row = Math.floor(node / this.cols);
      this.#ground.touch(row, row);
    }
  }

  drawGround(context, camera) {
    if (this.#colours?.theme !== theme) {
      const shades = ramp([theme.floor, theme.dear], SHADES);
      this.#colours = { theme, shades, wall: pixelOf(theme.wall), cheap: pixelOf(theme.cheap) };
      this.#ground ??= new Bitmap(this.cols, this.rows);
      for (let node = 0; node < this.size; node++) this.#ground.pixels[node] = this.#pixel(node);
      this.#ground.touch();
    }
    this.#drawBitmap(context, camera, this.#ground);
  }

  /** What lies on top of a search's or a field's colours. */
  drawDetails(context, camera, { hasCosts }) {
    if (camera.room >= 12) this.#drawRules(context, camera);
    if (hasCosts && camera.room >= LEAST_WRITTEN_ON) {
      setFont(context, Math.min(camera.room * 0.3, 15), theme.ink);
      context.globalAlpha = 0.6;
      for (const node of this.#visible(camera)) {
        if (this.isOpen(node) && this.values[node] !== this.floor) {
          context.fillText(score(this.values[node]), ...camera.toScreen(this.pointOf(node)));
        }
      }
      context.globalAlpha = 1;
    }
    this.#drawLinks(context, camera);
    this.#drawBlockedSteps(context, camera);
  }

  drawField(context, camera, field) {
    if (field.bitmap?.theme !== theme) {
      field.bitmap = Object.assign(new Bitmap(this.cols, this.rows), { theme });
      field.paint(field.bitmap.pixels);
      field.bitmap.touch();
    }
    context.globalAlpha = this.light ? 0.7 : 1;
    this.#drawBitmap(context, camera, field.bitmap);
    context.globalAlpha = 1;

    const [arrows, stride] = [new Path2D(), Math.ceil(20 / camera.room)];
    const isWritten = camera.room >= 38;
    setFont(context, Math.min(camera.room * 0.22, 13), theme.ink);
    for (const node of this.#visible(camera, stride)) {
      if (field.costs[node] === Infinity) continue;
      const [x, y] = camera.toScreen(this.pointOf(node));
      const lift = isWritten ? camera.room * 0.1 : 0;
      if (isWritten) context.fillText(score(field.costs[node]), x, y + 2.8 * lift);
      const onward = this.course(node, field.next[node])[1];
      if (!onward || field.next[node] === node) continue;
      const length = clamp(camera.room * stride * 0.4, 9, 22);
      addArrow(arrows, [x, y - lift], towards([x, y], camera.toScreen(onward)), length);
    }
    context.globalAlpha = 0.65;
    stroke(context, arrows, theme.ink, 1.3);
    context.globalAlpha = 1;
  }

  #isClear(from, to) {
    const way = towards(from, to);
    for (let step = Math.max(...way.map(Math.abs)); step > 0; step--) {
      const [col, row] = from.map((start, axis) => start + step * Math.sign(way[axis]));
      if (!this.isOpen(row * this.cols + col)) return false;
    }
    return true;
  }

  #pixel(node) {
    const cost = this.values[node];
    if (cost === Infinity) return this.#colours.wall;
    const share =
      cost > this.floor ? Math.log(cost / this.floor) / Math.log(this.dearest / this.floor) : 0;
    const pixel =
      cost < this.floor
        ? this.#colours.cheap
        : this.#colours.shades[Math.ceil(Math.min(share, 1) * (SHADES - 1))];
    if (!this.light) return pixel;
    const light = this.light[node] + 1;
    const redAndBlue = (((pixel & 0xff00ff) * light) >>> 8) & 0xff00ff;
    return 0xff000000 | redAndBlue | ((((pixel & 0xff00) * light) >>> 8) & 0xff00);
  }

  /** The first and last row and column in view. */
  #window(camera) {
    const [left, top, right, bottom] = camera.window();
    const [across, down] = this.lattice.pitch;
    const row = (y) => clamp(Math.round(y), 0, this.rows - 1);
    const col = (x) => clamp(Math.round(x), 0, this.cols - 1);
    return [
      row(top / down - 1),
      col(left / across - 1),
      row(bottom / down + 1),
      col(right / across + 1),
    ];
  }

  *#visible(camera, stride = 1) {
    const [top, left, bottom, right] = this.#window(camera);
    const first = (least) => Math.ceil((least - (stride >> 1)) / stride) * stride + (stride >> 1);
    for (let row = first(top); row <= bottom; row += stride) {
      for (let col = first(left); col <= right; col += stride) yield row * this.cols + col;
    }
  }

  #drawBitmap(context, camera, bitmap) {
    if (!this.lattice.isPixelExact && camera.room >= LEAST_OUTLINED) {
      const batches = new Batches();
      for (const node of this.#visible(camera)) {
        const pixel = bitmap.pixels[node];
        if (pixel) this.addOutline(batches.of(pixel), this.pointOf(node), camera);
      }
      for (const [pixel, path] of batches) fill(context, path, colourOf(pixel));
      return;
    }
    const [top, left, bottom, right] = this.#window(camera);
    const [across, down] = this.lattice.pitch;
    const part = [left, top, right - left + 1, bottom - top + 1];
    context.save();
    context.translate(camera.screenX(-across / 2), camera.screenY(-down / 2));
    context.scale(camera.scale * across, camera.scaleY * down);
    // Sampling would lose thin walls where a cell is under a pixel.
    context.imageSmoothingEnabled = camera.room * devicePixelRatio < 1.5;
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap.canvas, ...part, ...part);
    context.restore();
  }

  #drawRules(context, camera) {
    const rules = new Path2D();
    if (this.lattice.isPixelExact) {
      const [top, left, bottom, right] = this.#window(camera);
      const x = (col) => Math.round(camera.screenX(col - 0.5)) + 0.5;
      const y = (row) => Math.round(camera.screenY(row - 0.5)) + 0.5;
      for (let row = top; row <= bottom + 1; row++)
        rules.rect(x(left), y(row), x(right + 1) - x(left), 0);
      for (let col = left; col <= right + 1; col++)
        rules.rect(x(col), y(top), 0, y(bottom + 1) - y(top));
    } else {
      for (const node of this.#visible(camera)) this.addOutline(rules, this.pointOf(node), camera);
    }
    context.globalAlpha = 0.22;
    stroke(context, rules, theme.rule, 1);
    context.globalAlpha = 1;
  }

  /** A ring on each end, and if there are few a line between them. */
  #drawLinks(context, camera) {
    const [rings, lines] = [new Path2D(), new Path2D()];
    for (let at = 0; at < this.links.length; at += 4) {
      const ends = [at, at + 2].map((end) =>
        camera.toScreen(this.lattice.centre(this.links[end], this.links[end + 1])),
      );
      for (const end of ends) addDisc(rings, end, clamp(camera.room * 0.36, 2, 24));
      if (this.links.length > 4 * MOST_LINK_LINES) continue;
      lines.moveTo(...ends[0]);
      lines.lineTo(...ends[1]);
    }
    stroke(context, rings, theme.faint, 1.5);
    stroke(context, lines, theme.faint, 0.6);
  }

  /** A bar between the two cells. If the way back is open, it is bent to point that way. */
  #drawBlockedSteps(context, camera) {
    const bars = new Path2D();
    for (let at = 0; at < this.blocked.length; at += 5) {
      const [row, col, toRow, toCol, isTwoWay] = this.blocked.subarray(at, at + 5);
      const from = camera.toScreen(this.lattice.centre(row, col));
      const [dx, dy] = towards(from, camera.toScreen(this.lattice.centre(toRow, toCol)));
      const [x, y] = [from[0] + dx / 2, from[1] + dy / 2];
      const isDiagonal = row !== toRow && col !== toCol;
      const half = this.lattice.isPixelExact ? (isDiagonal ? 0.12 : 0.5) : 0.29;
      const bend = isTwoWay ? 0 : 0.18;
      bars.moveTo(x - dy * half, y + dx * half);
      bars.lineTo(x - dx * bend, y - dy * bend);
      bars.lineTo(x + dy * half, y - dx * half);
    }
    stroke(context, bars, theme.wall, clamp(camera.room * 0.1, 0.5, 5));
  }
}

/** The least cost above 0, which is plain ground, and the cost that gets the darkest shade. */
function rangeOf(values) {
  let floor = Infinity;
  const sample = [];
  const stride = 1 + 2 * Math.floor(values.length / 20_000);
  for (let node = 0; node < values.length; node++) {
    if (values[node] > 0 && values[node] < floor) floor = values[node];
    if (node % stride === 0 && values[node] < Infinity) sample.push(values[node]);
  }
  if (floor === Infinity) floor = 1;
  const dear = Float64Array.from(sample).sort()[Math.floor(sample.length * 0.99)] ?? floor;
  return [floor, Math.max(dear, 10 * floor)];
}
