// Painting, and moving the ends, by pointer or by keys.

import { byId, onKeys } from "../dom.js";
import { followPointers, onArrows, pixelOf } from "../draw/gestures.js";
import { pinRadius } from "../draw/marks.js";
import { towards } from "../draw/pens.js";
import { cost } from "../words.js";
import { covered, paintOf } from "./brushes.js";
import { brush } from "./controls.js";

const KEY_STEP = 10; // pixels, where a node has less room

export function followHands(panes, drawing, crowd) {
  const { camera } = panes[0];
  let cursor = null;

  const moveEnd = (which, point) =>
    drawing.moveEnd(which, drawing.sheet.hasPins ? point : drawing.sheet.nodeAt(point));

  function stroke(from, to) {
    const [{ sheet }, { tool, size, cost }] = [drawing, brush()];
    if (tool === "agents")
      crowd.drop(sheet.lattice ? covered(sheet, camera, from, to, size) : [sheet.nodeAt(to)]);
    else if (tool !== "pan")
      drawing.paint(covered(sheet, camera, from, to, size), paintOf(drawing, tool, cost));
    describe(to);
  }

  /** 0 for the start, 1 for the goal, or undefined. */
  function endNear(pixel, isTouch) {
    const reach = Math.max(
      pinRadius(camera, drawing.sheet) * 1.3,
      drawing.sheet.radius(camera),
      isTouch ? 24 : 0,
    );
    const { starts, goals } = panes[0].scene;
    const distances = [starts[0], goals[0]].map((end) =>
      end ? Math.hypot(...towards(pixel, camera.toScreen(end))) : Infinity,
    );
    const which = distances[0] < distances[1] ? 0 : 1;
    return distances[which] <= reach ? which : undefined;
  }

  function grab(pixel, isTouch) {
    showCursor(null);
    const finish = { end: () => drawing.commit(), cancel: () => drawing.revert() };
    const which = endNear(pixel, isTouch);
    if (which !== undefined) return { ...finish, move: (to) => moveEnd(which, camera.toSheet(to)) };
    if (brush().tool === "pan") return null;
    let last = camera.toSheet(pixel);
    stroke(last, last);
    const move = (to) => {
      const from = last;
      last = camera.toSheet(to);
      stroke(from, last);
    };
    return { ...finish, move };
  }

  function showCursor(point) {
    cursor = point;
    for (const pane of panes) pane.show({ cursor });
    if (point) describe(point);
  }

  function moveCursor(right, down, event) {
    const [{ sheet }, from] = [drawing, cursor];
    if (!from) return showCursor(panes[0].scene.goals[0]);
    const flip = Math.sign(sheet.stretch);
    if (sheet.lattice) {
      const stride = Math.max(Math.floor(KEY_STEP / camera.room), 1);
      const [row, col] = sheet.lattice.cellAt(from);
      const point = sheet.lattice.centre(row + flip * down * stride, col + right * stride);
      showCursor(sheet.pointOf(sheet.nodeAt(point)));
    } else {
      showCursor([
        from[0] + (right * KEY_STEP) / camera.scale,
        from[1] + (down * KEY_STEP) / camera.scale,
      ]);
    }
    camera.reveal(cursor);
    if (event.shiftKey) atCursor(() => stroke(from, cursor))();
  }

  const atCursor = (act) => () => {
    if (!cursor) return showCursor(panes[0].scene.goals[0]);
    act();
    drawing.commit();
    describe(cursor);
  };

  /** Says what lies at a point. */
  function describe(point) {
    const [{ sheet, picture }, { field }] = [drawing, panes[0].scene];
    const node = sheet.nodeAt(point);
    const facts = [sheet.nameOf(node)];
    if (sheet.lattice) facts.push(sheet.isOpen(node) ? `cost ${cost(sheet.values[node])}` : "wall");
    if (field?.costs[node] < Infinity)
      facts.push(`${cost(field.costs[node], picture.unit)} to the goal`);
    byId("readout").textContent = facts.filter(Boolean).join(" · ");
  }

  drawing.addEventListener("map", () => {
    showCursor(null);
    byId("readout").textContent = "";
  });
  for (const pane of panes) {
    const { surface } = pane;
    followPointers(pane, grab);
    surface.addEventListener("pointermove", (event) => {
      if (event.buttons) return;
      const isMovable = endNear(pixelOf(event), false) !== undefined || brush().tool === "pan";
      surface.style.cursor = isMovable ? "grab" : "crosshair";
      describe(camera.toSheet(pixelOf(event)));
    });
    onArrows(surface, moveCursor);
    const dab = atCursor(() => stroke(cursor, cursor));
    onKeys(surface, {
      " ": dab,
      Enter: dab,
      s: atCursor(() => moveEnd(0, cursor)),
      g: atCursor(() => moveEnd(1, cursor)),
    });
  }
}
