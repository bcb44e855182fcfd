// One view of a map. It has three canvases, so that what changes often is drawn alone.

import { element } from "../dom.js";
import { drawAgents, drawCrosses, drawCursor, drawLine, drawPin } from "./marks.js";
import { drawExpansion, drawLists, drawScores } from "./search.js";

const [GROUND, COLOURS, MARKS] = [0, 1, 2];
const LOWEST_LAYER = { sheet: GROUND, field: COLOURS, timeline: COLOURS, step: COLOURS };
const SETTLING_MS = 140;

export class Pane {
  /**
   * Besides these it may hold a `field`; a `timeline` and its `step`; a `route`, `agents` or a
   * `cursor`. Lists hold points on the sheet.
   */
  scene = { sheet: null, starts: [], stops: [], goals: [], avoided: [] };
  #layers = [GROUND, COLOURS, MARKS].map(() => element("canvas"));
  #lowestStale = null;
  #drawnFrom = null; // the camera, when the lower layers were last drawn
  #settling = 0;

  constructor(parent, camera) {
    this.camera = camera;
    this.caption = element("div", "caption");
    this.surface = element("div", "surface", ...this.#layers);
    Object.assign(this.surface, { tabIndex: 0, role: "application", ariaLabel: "The map" });
    this.element = element("section", "pane", this.caption, this.surface);
    parent.append(this.element);
    camera.onMove(() => this.#follow());
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) camera.resize(contentRect.width, contentRect.height);
    }).observe(this.surface);
  }

  show(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (this.scene[name] !== value) this.redraw(LOWEST_LAYER[name] ?? MARKS);
    }
    Object.assign(this.scene, changes);
  }

  /** A title and pairs of a name and a figure; or, in place of those, what went wrong. */
  describe(title, figures = [], problem = "") {
    const parts = figures.map(([name, figure]) =>
      element("span", "figure", `${name} `, element("b", "", figure)),
    );
    const said = Object.assign(element("span", "problem", problem), { title: problem });
    this.caption.replaceChildren(
      element("strong", "", title),
      ...(problem ? [said] : []),
      ...parts,
    );
  }

  /** After a change of the sheet's values. */
  redrawEdits() {
    this.redraw(this.scene.sheet.edges ? COLOURS : GROUND);
  }

  /** Draws this layer and those above it, in the next frame. */
  redraw(layer = GROUND) {
    if (this.#lowestStale === null) requestAnimationFrame(() => this.#draw());
    this.#lowestStale = Math.min(this.#lowestStale ?? layer, layer);
  }

  /** While a large graph is panned or zoomed, its last picture is only shifted and scaled. */
  #follow() {
    const [camera, before] = [this.camera, this.#drawnFrom];
    if (!this.scene.sheet?.isSlow || !before || camera.isFitted) return this.redraw();
    const [x, y] = camera.toScreen(before.corner);
    const transform = `translate(${x}px, ${y}px) scale(${camera.scale / before.scale})`;
    for (const canvas of this.#layers.slice(0, MARKS)) canvas.style.transform = transform;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.redraw(), SETTLING_MS);
    this.redraw(MARKS);
  }

  #draw() {
    const isShifted = this.#lowestStale === COLOURS && this.#layers[GROUND].style.transform;
    const lowest = isShifted ? GROUND : this.#lowestStale;
    this.#lowestStale = null;
    if (!this.scene.sheet || this.element.hidden) return;
    if (lowest === GROUND) {
      this.scene.sheet.drawGround(this.#blank(GROUND), this.camera);
      this.#drawnFrom = { corner: this.camera.toSheet([0, 0]), scale: this.camera.scale };
    }
    if (lowest <= COLOURS) this.#drawColours(this.#blank(COLOURS));
    this.#drawMarks(this.#blank(MARKS));
  }

  #drawColours(context) {
    const { sheet, field, timeline, step } = this.scene;
    sheet.drawNodes?.(context, this.camera);
    if (field) sheet.drawField(context, this.camera, field);
    if (timeline) drawLists(context, this.camera, sheet, timeline, step);
    sheet.drawDetails(context, this.camera, { hasCosts: !field && !timeline });
  }

  #drawMarks(context) {
    const { sheet, field, timeline, step, route, agents, starts, stops, goals, avoided, cursor } =
      this.scene;
    const on = [context, this.camera, sheet];
    const isWritten = Boolean(timeline || field) && sheet.hasRoomForScores(this.camera);

    if (timeline && step <= timeline.steps) drawExpansion(...on, timeline, step);
    else if (route) drawLine(...on, route, isWritten);
    drawCrosses(...on, avoided);
    if (timeline) drawScores(...on, timeline, step);
    if (agents) drawAgents(...on, agents);
    for (const [letter, points] of Object.entries({ V: stops, S: starts, G: goals })) {
      for (const point of points) drawPin(...on, point, letter, isWritten);
    }
    if (cursor) drawCursor(...on, cursor);
  }

  #blank(layer) {
    const canvas = this.#layers[layer];
    const [width, height] = [this.camera.width, this.camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    canvas.style.transform = "";
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width / devicePixelRatio, height / devicePixelRatio);
    return context;
  }
}
