// Agents that make for the goal, and leave the map when they get there.

import { byId } from "../dom.js";
import { clamp } from "../draw/pens.js";
import { duration, sentence, whole } from "../words.js";
import { view } from "./controls.js";
import { clearProblem, complain, note } from "./messages.js";
import { askAbout, RETRY_MS, ServerGone } from "./server.js";

const MOST_AGENTS = 5000; // as in _board.py

export class Crowd {
  #nodes = [];
  #dropped = []; // they join at the next tick
  #arrived = 0;
  #era = 0; // counts the times that all were taken out
  #isRunning = false;
  #isPaused = false;

  constructor(pane, drawing) {
    Object.assign(this, { pane, drawing });
    drawing.addEventListener("commit", () => this.#run()); // the change may undo a refusal
    byId("add-agents").onclick = () => this.scatter();
    byId("remove-agents").onclick = () => this.clear();
    byId("pause-agents").onclick = () => {
      this.#isPaused = !this.#isPaused;
      byId("pause-agents").textContent = this.#isPaused ? "Go on" : "Pause";
      this.#run();
    };
  }

  /** For another view or map. A crowd's view never opens empty. */
  reset(isNewMap) {
    if (isNewMap) this.clear();
    if (view() !== "crowd") this.pane.show({ agents: null });
    else if (this.#nodes.length) this.drop([]);
    else this.scatter();
  }

  clear() {
    [this.#nodes, this.#dropped, this.#arrived] = [[], [], 0];
    this.#era++;
    if (view() === "crowd") this.#stand();
  }

  scatter() {
    const { sheet } = this.drawing;
    const count = clamp(Math.round(Math.min(sheet.size / 6, 2 * Math.sqrt(sheet.size))), 1, 1000);
    const anywhere = Array.from({ length: 30 * count }, () =>
      Math.floor(Math.random() * sheet.size),
    );
    this.drop(anywhere.filter((node) => sheet.isOpen(node)).slice(0, count));
  }

  /** Puts an agent on each of these nodes that has room. */
  drop(nodes) {
    this.#dropped.push(...nodes.filter((node) => this.drawing.sheet.isOpen(node)));
    if (!this.#isRunning) this.#stand();
    this.#run();
  }

  #admit() {
    const all = [...new Set([...this.#nodes, ...this.#dropped])];
    if (all.length > MOST_AGENTS) note([`the page moves up to ${whole(MOST_AGENTS)} agents`]);
    [this.#nodes, this.#dropped] = [all.slice(0, MOST_AGENTS), []];
  }

  #stand(problem = "") {
    this.#admit();
    this.pane.show({ agents: { before: this.#nodes, after: this.#nodes, share: 0 } });
    this.#describe([], problem);
  }

  #describe(more, problem = "") {
    const figures = [
      ["on their way", whole(this.#nodes.length)],
      ["arrived", whole(this.#arrived)],
    ];
    this.pane.describe("Crowd", [...figures, ...more], problem);
  }

  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    let problem = "";
    while (view() === "crowd" && !this.#isPaused && this.#nodes.length + this.#dropped.length) {
      try {
        await this.#tick();
        problem = "";
      } catch (error) {
        problem = sentence(error.message);
        if (view() !== "crowd") break;
        complain(error);
        if (!(error instanceof ServerGone)) break;
        this.#stand(problem);
        await new Promise((wake) => setTimeout(wake, RETRY_MS));
      }
    }
    this.#isRunning = false;
    if (view() === "crowd") this.#stand(problem);
  }

  async #tick() {
    this.#admit();
    const [{ drawing }, era, began] = [this, this.#era, performance.now()];
    const isCurrent = () => era === this.#era && view() === "crowd";
    const moves = await askAbout(drawing, "tick", {
      agents: this.#nodes,
      goal: drawing.state.ends[1],
    });
    if (!isCurrent()) return;
    clearProblem();
    this.#nodes = [...moves.after].filter((_, agent) => !moves.arrived[agent]);
    this.#arrived += moves.after.length - this.#nodes.length;
    this.#describe([["tick", duration(moves.seconds)]], moves.reason ? sentence(moves.reason) : "");
    const tickMs = 1000 / clamp(Math.sqrt(drawing.sheet.size) / 5, 3, 60);
    for (let share = 0; share < 1 && isCurrent(); ) {
      share = Math.min((performance.now() - began + 16) / tickMs, 1);
      this.pane.show({ agents: { ...moves, share } });
      await new Promise(requestAnimationFrame);
    }
  }
}
