// The canvas's colours, which style.css defines for light and for dark.

const NAMES = [
  "paper",
  "ink",
  "faint",
  "cheap",
  "floor",
  "dear",
  "wall",
  "rule",
  "road",
  "open",
  "closed",
];
const MARKS = ["path", "start", "goal", "agent", "near", "midway", "far"];
const DARK = matchMedia("(prefers-color-scheme: dark)");

/** Each is "#rrggbb". The object is a new one after each change, so caches can tell. */
export let theme;

export const FONT = "system-ui, sans-serif";

/** Follows the system, until `button` is pressed. */
export function watchTheme(button, onChange) {
  const root = document.documentElement;
  const choose = (isDark) => {
    root.dataset.theme = isDark ? "dark" : "light";
    const style = getComputedStyle(root);
    const read = (name) => [name, style.getPropertyValue(`--${name}`).trim()];
    theme = Object.fromEntries([...NAMES, ...MARKS].map(read));
    onChange();
  };
  DARK.addEventListener("change", () => choose(DARK.matches));
  button.addEventListener("click", () => choose(root.dataset.theme !== "dark"));
  choose(DARK.matches);
}

/** As ImageData holds it. */
export function pixelOf(colour) {
  const [red, green, blue] = partsOf(colour);
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

export const colourOf = (pixel) =>
  `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;

/** So many pixels that run evenly through the colours. */
export function ramp(colours, count) {
  const stops = colours.map(partsOf);
  return Uint32Array.from({ length: count }, (_, shade) => {
    const place = (shade / (count - 1)) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    const blend = (part) =>
      stops[below][part] + (place - below) * (stops[below + 1][part] - stops[below][part]);
    return 0xff000000 | (blend(2) << 16) | (blend(1) << 8) | blend(0);
  });
}

const partsOf = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
