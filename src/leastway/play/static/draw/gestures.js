// Pans and zooms a pane by mouse, touch and keys.

import { byId, onKeys } from "../dom.js";
import { clamp } from "./pens.js";

const STEP = 1.5;
// A pointermove waits for the next frame, by when the server could have answered.
const MOVE = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";

/**
 * `grab(pixel, isTouch)` may take a press for itself, by returning an object with `move(pixel)`,
 * `end()` and `cancel()`. Any other drag pans, and so do two fingers, which also pinch.
 */
export function followPointers({ surface, camera }, grab = () => null) {
  const pointers = new Map();
  let grip = null;

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    grip?.cancel();
    const isPlain = pointers.size === 1 && event.button === 0 && !event.shiftKey;
    grip = isPlain ? grab(pixelOf(event), event.pointerType === "touch") : null;
  });
  surface.addEventListener(MOVE, (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = spread(pointers);
    pointers.set(event.pointerId, pixelOf(event));
    if (grip) return grip.move(pixelOf(event));
    const now = spread(pointers);
    camera.pan(now.middle[0] - before.middle[0], now.middle[1] - before.middle[1]);
    if (before.width && now.width) camera.zoom(now.width / before.width, now.middle);
  });
  surface.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    grip?.end();
    grip = null;
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad arrives with Ctrl, and in small steps.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      camera.zoom(STEP ** clamp(-pixels / 200, -1, 1), pixelOf(event));
    },
    { passive: false },
  );
}

/** The buttons of viewing.html, and their keys. */
export function followZoomControls(camera) {
  const [zoomIn, zoomOut, fit] = [
    () => camera.zoom(STEP),
    () => camera.zoom(1 / STEP),
    () => camera.fit(),
  ];
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("fit").onclick = fit;
  onKeys(document, { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit });
}

/** Calls `move(right, down, event)`, with -1, 0 or 1 for each. */
export function onArrows(surface, move) {
  const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const keys = Object.entries(ways).map(([key, way]) => [key, (event) => move(...way, event)]);
  onKeys(surface, Object.fromEntries(keys));
}

export function pixelOf(event) {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function spread(pointers) {
  const [one, other = one] = pointers.values();
  const middle = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
  return { middle, width: Math.hypot(one[0] - other[0], one[1] - other[1]) };
}
