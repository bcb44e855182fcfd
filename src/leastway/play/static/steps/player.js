// The controls of transport.html: play, step, scrub and go back.

import { byId, onKeys } from "../dom.js";
import { clamp } from "../draw/pens.js";
import { score } from "../words.js";

const USUAL_SECONDS = 15;

export class Player {
  /** While it plays, this has a fraction. */
  position = 0;
  last = 0;
  #frame = 0;
  #onMove;

  /** `onMove(position)` shows that position, and returns its name. */
  constructor(onMove) {
    this.#onMove = onMove;
    const by = (steps) => () => this.#jump(Math.floor(this.position) + steps);
    const actions = {
      first: by(-Infinity),
      back: by(-1),
      play: () => this.toggle(),
      forward: by(1),
      last: by(Infinity),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    const keys = { Home: "first", ",": "back", p: "play", ".": "forward", End: "last" };
    const press = (id) => () => byId("transport").hidden || actions[id]();
    onKeys(document, Object.fromEntries(Object.entries(keys).map(([key, id]) => [key, press(id)])));
    byId("scrub").oninput = (event) => this.#jump(event.target.valueAsNumber);
    byId("speed").oninput = () => this.#showSpeed();
  }

  get isPlaying() {
    return this.#frame !== 0;
  }

  /** Positions a second. */
  get speed() {
    return 10 ** byId("speed").valueAsNumber;
  }

  /** Another run of so many steps. If the one before was at its end, so is this. */
  load(last) {
    const wasOver = this.last > 0 && this.position >= this.last;
    this.last = last;
    byId("scrub").max = last;
    this.#show(wasOver ? last : this.position);
  }

  /** From the start. It waits for a press if the user has asked for less motion. */
  begin(last, speed = null) {
    this.pause();
    byId("speed").value = Math.log10(speed ?? Math.max(last / USUAL_SECONDS, 2));
    this.#showSpeed();
    this.position = this.last = 0;
    this.load(last);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.toggle();
  }

  toggle() {
    if (this.isPlaying) return this.pause();
    if (this.position >= this.last) this.#show(0);
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      this.#show(this.position + (Math.min(now - before, 250) / 1000) * this.speed);
      before = now;
      if (this.position >= this.last) this.pause();
      else this.#frame = requestAnimationFrame(advance);
    };
    this.#frame = requestAnimationFrame(advance);
    this.#showState();
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#showState();
  }

  #jump(position) {
    this.pause();
    this.#show(position);
  }

  #show(position) {
    this.position = clamp(position, 0, this.last);
    byId("scrub").value = Math.floor(this.position);
    byId("position").textContent = byId("scrub").ariaValueText = this.#onMove(this.position);
  }

  #showState() {
    byId("play").classList.toggle("playing", this.isPlaying);
    byId("play").ariaLabel = this.isPlaying ? "Pause" : "Play";
    // A screen reader would never catch up with a search that plays.
    byId("steps").ariaLive = this.isPlaying ? "off" : "polite";
  }

  #showSpeed() {
    byId("speed-figure").textContent = `${score(Number(this.speed.toPrecision(2)))}/s`;
  }
}
