// Takes the drawing off the page: as a program, a saved map or a table.

import { byId, element } from "../dom.js";
import { queries, view } from "./controls.js";
import { askAbout } from "./server.js";

export async function copyAsPython(drawing) {
  const [start, goal] = drawing.state.ends;
  const asked = { start, goal, ...queries()[0], view: view() === "crowd" ? "path" : view() };
  const { program, needs } = await askAbout(drawing, "program", asked);
  if (needs) await downloadMap(drawing);
  byId("program").value = program;
  const copying = navigator.clipboard.writeText(program);
  const said = await copying
    .then(() => "It is on your clipboard.")
    .catch(() => "Select it, and copy it.");
  const notes = [said];
  if (queries().length > 1) notes.push("It runs the first of the two algorithms.");
  if (needs) notes.push(`Run it beside ${needs}, which has been downloaded.`);
  byId("program-note").textContent = notes.join(" ");
  byId("program-dialog").showModal();
}

export async function downloadMap(drawing) {
  const { content } = await askAbout(drawing, "download");
  save(`${drawing.picture.stem}.lw`, [content]);
}

/** It needs no server. */
export function downloadCosts({ sheet, picture }) {
  const lines = Array.from({ length: sheet.rows }, (_, row) => {
    const costs = sheet.values.subarray(row * sheet.cols, (row + 1) * sheet.cols);
    return `${costs.join(",").replaceAll("Infinity", "inf")}\n`;
  });
  save(`${picture.stem}.csv`, lines);
}

function save(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
