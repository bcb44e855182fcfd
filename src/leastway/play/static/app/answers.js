// Keeps the panes showing the server's answers for the drawing as it is.

import { byId } from "../dom.js";
import { Field } from "../draw/field.js";
import { pointsOf } from "../draw/sheets.js";
import { Player } from "../steps/player.js";
import { describeOutcome, lastStep, showOutcome, showStep } from "../steps/searches.js";
import { cost, sentence } from "../words.js";
import { queries, view } from "./controls.js";
import { clearProblem, complain, note, setBusy } from "./messages.js";
import { askAbout, RETRY_MS, ServerGone } from "./server.js";

const NOTHING = { route: null, timeline: null, field: null };

export class Answers {
  #isAsking = false;
  #isStale = false;
  #retry = 0;
  #subject = null; // changes with the map and the view; a late answer for another is dropped
  #isNewSearch = false;

  constructor(panes, drawing) {
    Object.assign(this, { panes, drawing });
    this.player = new Player((position) => showStep(panes, position, drawing.picture.unit));
  }

  /** For another map or view. */
  reset() {
    [this.#subject, this.#isNewSearch] = [{}, true];
    this.player.pause();
    for (const pane of this.panes) pane.show(NOTHING);
    showStep(this.panes, 0);
  }

  /** One request is out at a time, and the next is for whatever is current by then. */
  async refresh() {
    this.#showEnds();
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;

    clearTimeout(this.#retry);
    try {
      while (this.#isStale) {
        this.#isStale = false;
        setBusy(true);
        await this.#ask();
      }
    } finally {
      this.#isAsking = false;
      setBusy(false);
    }
  }

  /** Pins on roads move once the server has snapped them. */
  #showEnds(snapped = null) {
    const { sheet, state } = this.drawing;
    if (sheet.hasPins && !snapped && view() !== "crowd" && this.panes[0].scene.route) return;
    const [start, goal] =
      snapped ?? state.ends.map((end) => (sheet.hasPins ? end : sheet.pointOf(end)));
    for (const pane of this.panes)
      pane.show({ starts: view() === "crowd" ? [] : [start], goals: [goal] });
  }

  async #ask() {
    const [{ drawing, panes }, subject, question, asked] = [this, this.#subject, view(), queries()];
    const [start, goal] = drawing.state.ends;
    const answers = [];
    for (const options of question === "crowd" ? [] : asked) {
      answers.push(
        await askAbout(drawing, question, { start, goal, ...options }).catch((error) => error),
      );
      if (subject !== this.#subject) return;
    }
    this.#split(asked.length > 1);
    if (!answers.length) return;
    for (const [side, answer] of answers.entries()) this.#show(panes[side], answer);

    const failure = answers.find((answer) => answer instanceof Error);
    if (failure) complain(failure);
    else clearProblem();
    if (failure instanceof ServerGone) this.#retry = setTimeout(() => this.refresh(), RETRY_MS);
    if (question !== "search") return;
    if (this.#isNewSearch) this.player.begin(lastStep(panes));
    else this.player.load(lastStep(panes));
    this.#isNewSearch = Boolean(failure);
  }

  /** Two searches need more room than the side has, so each goes under its own map. */
  #split(isSplit) {
    if (this.panes[1].element.hidden !== isSplit) return;
    this.panes[1].element.hidden = !isSplit;
    this.panes[1].show(NOTHING);
    this.panes[1].redraw();
    if (isSplit) byId("panes").after(byId("steps"));
    else byId("side").append(byId("steps"));
  }

  #show(pane, answer) {
    const { sheet, picture } = this.drawing;
    if (answer instanceof Error) {
      // The path from before may run through a wall by now.
      pane.show(NOTHING);
      return pane.describe(
        "No answer",
        [],
        answer instanceof ServerGone ? "" : sentence(answer.message),
      );
    }
    note(answer.warnings);
    if (sheet.hasPins) this.#showEnds(pointsOf(sheet, answer.ends));
    if (!answer.costs) return showOutcome(pane, answer, picture.unit);
    const field = new Field(answer);
    pane.show({ field, route: pointsOf(sheet, answer.route) });
    describeOutcome(pane, "Field to the goal", answer, "reached", picture.unit);
    byId("farthest").textContent = cost(field.farthest, picture.unit);
  }
}
