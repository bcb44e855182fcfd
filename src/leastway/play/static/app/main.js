// Joins the parts of the live page.

import { byId, onKeys } from "../dom.js";
import { Camera } from "../draw/camera.js";
import { followZoomControls } from "../draw/gestures.js";
import { Pane } from "../draw/pane.js";
import { watchTheme } from "../draw/theme.js";
import { Answers } from "./answers.js";
import { paintOf } from "./brushes.js";
import { choose, fitToMap, rules, showControls } from "./controls.js";
import { Crowd } from "./crowd.js";
import { Drawing } from "./drawing.js";
import { copyAsPython, downloadCosts, downloadMap } from "./exports.js";
import { followHands } from "./hands.js";
import { openMaps } from "./maps.js";
import { complain, dismiss } from "./messages.js";

const [camera, drawing] = [new Camera(), new Drawing()];
const panes = [new Pane(byId("panes"), camera), new Pane(byId("panes"), camera)];
const [answers, crowd] = [new Answers(panes, drawing), new Crowd(panes[0], drawing)];
panes[1].element.hidden = true;

watchTheme(byId("theme"), () => {
  for (const pane of panes) pane.redraw();
});
drawing.addEventListener("map", () => {
  for (const pane of panes) pane.show({ sheet: drawing.sheet });
  camera.aim(drawing.sheet);
  fitToMap(drawing);
  showControls(drawing);
  answers.reset();
  crowd.reset(true);
});
drawing.addEventListener("cells", () => {
  for (const pane of panes) pane.redrawEdits();
});
drawing.addEventListener("change", () => answers.refresh());
drawing.addEventListener("commit", () => showControls(drawing));
byId("dismiss").onclick = dismiss;

try {
  await openMaps(drawing);
  followHands(panes, drawing, crowd);
  followZoomControls(camera);
  followControls();
} catch (error) {
  complain(error);
}

function followControls() {
  const onInput = (id, act) => byId(id).addEventListener("input", act);
  const ask = () => {
    showControls(drawing);
    answers.refresh();
  };
  onInput("views", () => {
    answers.reset();
    ask();
    crowd.reset(false);
  });
  onInput("queries", ask);
  onInput("rules", () => drawing.setRules(rules()));
  onInput("brush-size", () => showControls(drawing));
  byId("brush-cost").onfocus = () => choose("tool", "cost");

  const actions = {
    undo: () => drawing.travel(-1),
    redo: () => drawing.travel(1),
    clear,
    reset: () => drawing.reset(),
    python: () => copyAsPython(drawing),
    "download-map": () => downloadMap(drawing),
    "download-costs": () => downloadCosts(drawing),
    help: () => byId("help-dialog").showModal(),
  };
  for (const [id, act] of Object.entries(actions))
    byId(id).onclick = () => Promise.resolve(act()).catch(complain);
  const press = (id) => () => byId(id).click();
  const tools = { w: "wall", c: "cost", e: "erase", a: "agents", m: "pan" };
  const views = { 1: "path", 2: "search", 3: "field", 4: "crowd" };
  const choosing = (name, byKey) =>
    Object.entries(byKey).map(([key, value]) => [key, () => choose(name, value)]);
  onKeys(document, {
    ...Object.fromEntries([...choosing("tool", tools), ...choosing("view", views)]),
    "Ctrl+z": (event) => press(event.shiftKey ? "redo" : "undo")(),
    "Ctrl+y": press("redo"),
    "?": press("help"),
  });
}

function clear() {
  const { sheet } = drawing;
  drawing.paint(Int32Array.from(sheet.values.keys()), paintOf(drawing, "clear"));
  drawing.commit();
}
