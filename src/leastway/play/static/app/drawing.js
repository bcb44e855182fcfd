// The user's drawing: a map, its edits, the two ends and the rules; and their history.

import { sheetOf } from "../draw/sheets.js";
import { ask } from "./server.js";

const MOST_UNDOS = 200;
const MOST_PICTURES = 4;

/**
 * It sends the events "map" when another one is opened, "cells" when values change, "change" for
 * anything at all, and "commit" when a change is complete.
 */
export class Drawing extends EventTarget {
  picture = null;
  sheet = null;
  /** Changes whenever the server would have to build another map. */
  version = 0;
  #state = null;
  #areEditsStale = false;
  #history = [];
  #place = -1;
  #openings = 0;
  #pictures = new Map();

  /** Plain data that is never changed in place: source, edits, ends and rules. */
  get state() {
    if (this.#areEditsStale) this.#state = { ...this.#state, edits: runsOf(this.sheet) };
    this.#areEditsStale = false;
    return this.#state;
  }

  get canUndo() {
    return this.#place > 0;
  }

  get canRedo() {
    return this.#place < this.#history.length - 1;
  }

  /** A map as it comes, or with the rest of a `state`. Returns what there is to say about it. */
  async open({ source, ...rest }) {
    const turn = ++this.#openings;
    const picture = await this.#pictureOf(source);
    if (turn !== this.#openings) return []; // the user has chosen another since
    this.#show({ source, edits: [], ends: picture.ends, rules: picture.rules, ...rest }, picture);
    this.commit();
    return [...picture.notes, ...picture.warnings];
  }

  /** Gives each of these cells or edges the value `valueFor(index)`. */
  paint(indices, valueFor) {
    const { values, light } = this.sheet;
    const changed = indices.filter(
      (index) => light?.[index] !== 0 && values[index] !== valueFor(index),
    );
    if (!changed.length) return;
    for (const index of changed) values[index] = valueFor(index);
    this.sheet.repaint(changed);
    this.#areEditsStale = true;
    this.version++;
    this.#tell("cells", "change");
  }

  moveEnd(which, end) {
    if (String(this.#state.ends[which]) === String(end)) return;
    this.#state = { ...this.#state, ends: this.#state.ends.with(which, end) };
    this.#tell("change");
  }

  setRules(rules) {
    this.#state = { ...this.#state, rules };
    this.version++;
    this.#tell("change");
    this.commit();
  }

  /** Back to the map as it came. */
  reset() {
    return this.open({ source: this.#state.source });
  }

  /** Makes all changes since the last commit one step to undo. */
  commit() {
    if (this.state === this.#history[this.#place]) return;
    this.#history = [...this.#history.slice(0, this.#place + 1), this.state].slice(-MOST_UNDOS);
    this.#place = this.#history.length - 1;
    this.#tell("commit");
  }

  /** Takes back all changes since the last commit. */
  revert() {
    if (this.state !== this.#history[this.#place])
      this.#show(this.#history[this.#place], this.picture);
  }

  /** -1 undoes, and 1 redoes. */
  async travel(steps) {
    this.commit();
    const state = this.#history[this.#place + steps];
    if (!state) return;
    this.#show(state, await this.#pictureOf(state.source));
    this.#place = this.#history.indexOf(state);
    this.#tell("commit");
  }

  async #pictureOf(source) {
    const key = JSON.stringify(source);
    const picture = this.#pictures.get(key) ?? (await ask("picture", { source }));
    this.#pictures.delete(key);
    this.#pictures = new Map([...this.#pictures, [key, picture]].slice(-MOST_PICTURES));
    return picture;
  }

  #show(state, picture) {
    const isNewMap = picture !== this.picture;
    if (isNewMap) [this.picture, this.sheet] = [picture, sheetOf(picture)];
    this.sheet.values.set(this.sheet.base);
    for (const [first, count, value] of state.edits)
      this.sheet.values.fill(value ?? Infinity, first, first + count);
    this.sheet.repaint();
    [this.#state, this.#areEditsStale] = [state, false];
    this.version++;
    this.#tell(isNewMap ? "map" : "cells", "change");
  }

  #tell(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}

/** [first, count, value], with null for a wall. A run passes over values that were right anyway. */
function runsOf({ values, base }) {
  const runs = [];
  for (let first = 0; first < values.length; first++) {
    const value = values[first];
    if (value === base[first]) continue;
    let last = first;
    for (let next = first + 1; values[next] === value; next++)
      if (base[next] !== value) last = next;
    runs.push([first, last - first + 1, value === Infinity ? null : value]);
    first = last;
  }
  return runs;
}
