// Which map is open: the list of them, the box to paste into, and the drawing kept over a reload.

import { byId, element } from "../dom.js";
import { sentence } from "../words.js";
import { complain, dismiss, note, setBusy } from "./messages.js";
import { ask } from "./server.js";

/** Opens the drawing that this tab last had, or else the server's first map. */
export async function openMaps(drawing) {
  const { maps } = await ask("maps");
  const list = byId("maps");
  const keys = maps.map(({ source }) => JSON.stringify(source));
  const pasted = Object.assign(element("option", "", "Pasted map"), { hidden: true });
  list.append(...maps.map(({ name }) => element("option", "", name)), pasted);
  const showChoice = () => {
    const place = keys.indexOf(JSON.stringify(drawing.state.source));
    list.selectedIndex = place < 0 ? maps.length : place;
  };
  const open = async (state) => {
    setBusy(true); // until the first answer on the new map
    const notes = await drawing.open(state).catch((error) => {
      setBusy(false);
      throw error;
    });
    dismiss();
    note(notes);
  };
  drawing.addEventListener("map", showChoice);
  list.onchange = () =>
    open({ source: maps[list.selectedIndex].source }).catch(complain).finally(showChoice);

  byId("paste").onclick = () => byId("paste-dialog").showModal();
  byId("use-pasted").onclick = async () => {
    try {
      await open({
        source: { text: byId("pasted").value, values: byId("pasted-values").value || null },
      });
      byId("paste-problem").textContent = "";
      byId("paste-dialog").close();
    } catch (error) {
      byId("paste-problem").textContent = sentence(error.message);
    }
  };

  // A server that has another map does not open this one's drawing.
  const slot = `drawing on ${keys[0]}`;
  const kept = await keeping(() => JSON.parse(sessionStorage.getItem(slot)));
  await open({ source: maps[0].source });
  if (kept && JSON.stringify(kept) !== JSON.stringify(drawing.state))
    await open(kept).catch(complain);
  drawing.addEventListener("commit", () =>
    keeping(() => sessionStorage.setItem(slot, JSON.stringify(drawing.state))),
  );
}

function keeping(use) {
  try {
    return use();
  } catch {
    note(["the browser will not keep this drawing over a reload, so download it before you leave"]);
    return null;
  }
}
