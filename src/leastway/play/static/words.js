// Numbers and names as the page writes them.

const ALGORITHMS = {
  astar: "A*",
  dijkstra: "Dijkstra",
  bidirectional: "Two-way Dijkstra",
  jps: "Jump point search",
  sweep: "Block sweep",
  landmarks: "Prepared: landmarks",
  subgoals: "Prepared: subgoals",
  hierarchy: "Prepared: hierarchy",
};
const WHOLE = new Intl.NumberFormat("en");
const COST = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export const whole = (count) => WHOLE.format(count);

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

export function algorithmName(name, weight = 1) {
  const title = name
    .split("+")
    .map((part) => ALGORITHMS[part] ?? part)
    .join(", then ");
  return weight === 1 ? title : `${title}, weight ${weight}`;
}

/** In about five characters, to fit a cell. */
export function score(value) {
  if (value === Infinity) return "∞";
  if (value >= 1e5) return value.toExponential(0).replace("+", "");
  if (value >= 100) return value.toFixed(0);
  return String(Number(value < 1 ? value.toPrecision(2) : value.toFixed(1)));
}

/** The same where there is room for all its digits. */
export const fullScore = (value) =>
  value >= 100 && value < 1e15 ? value.toFixed(0) : score(value);

export function cost(value, unit = null) {
  if (unit === "metres")
    return value < 1000 ? `${score(value)} m` : `${fullScore(value / 1000)} km`;
  if (unit !== "seconds") return value >= 1e12 ? value.toPrecision(6) : COST.format(value);
  const seconds = Math.round(value);
  const minutes = Math.round(value / 60);
  if (seconds >= 3600) return `${whole(Math.floor(minutes / 60))} h ${minutes % 60} min`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(2)} s`;
  return seconds >= 1e-3 ? `${score(seconds * 1e3)} ms` : `${Math.round(seconds * 1e6)} µs`;
}
