// Which map is open: the list of them, the box to paste into, and each one's kept drawing.

import { byId, element } from "../dom.js";
import { sentence } from "../words.js";
import { complain, dismiss, note, setBusy } from "./messages.js";
import { ask } from "./server.js";

/** Opens the drawing that this tab last had, or else the server's first map. */
export async function openMaps(drawing) {
  const { maps } = await ask("maps");
  const list = byId("maps");
  const keys = maps.map(({ source }) => JSON.stringify(source));
  const placeOf = ({ source }) =>
    "text" in source ? maps.length : keys.indexOf(JSON.stringify(source));
  // The last state of each map in the list. A server with another first map has a store of its own.
  const store = `drawings beside ${keys[0]}`;
  const kept = keeping(() => JSON.parse(sessionStorage.getItem(store))) ?? { place: 0, states: [] };

  list.append(
    ...[...maps.map(({ name }) => name), "Pasted map"].map((name) => element("option", "", name)),
  );
  const showChoice = () => {
    list.selectedIndex = kept.place;
    list.lastChild.hidden = !kept.states[maps.length];
  };
  drawing.addEventListener("commit", () => {
    kept.place = placeOf(drawing.state);
    kept.states[kept.place] = drawing.state;
    keeping(() => sessionStorage.setItem(store, JSON.stringify(kept)));
    showChoice();
  });
  const openListed = (place) => open(drawing, kept.states[place] ?? { source: maps[place].source });
  list.onchange = () =>
    openListed(list.selectedIndex).catch((error) => {
      complain(error);
      showChoice();
    });
  followPasteBox(drawing);
  await openListed(kept.place).catch(async (error) => {
    await open(drawing, { source: maps[0].source });
    note([`the last drawing could not be opened: ${error.message}`]);
  });
}

function followPasteBox(drawing) {
  byId("paste").onclick = () => byId("paste-dialog").showModal();
  byId("use-pasted").onclick = async () => {
    const source = { text: byId("pasted").value, values: byId("pasted-values").value || null };
    try {
      await open(drawing, { source });
      byId("paste-problem").textContent = "";
      byId("paste-dialog").close();
    } catch (error) {
      byId("paste-problem").textContent = sentence(error.message);
    }
  };
}

async function open(drawing, state) {
  setBusy(true); // until the first answer on the new map
  dismiss();
  try {
    note(await drawing.open(state));
  } catch (error) {
    setBusy(false);
    throw error;
  }
}

function keeping(use) {
  try {
    return use();
  } catch {
    note(["the browser will not keep this drawing over a reload, so download it before you leave"]);
    return null;
  }
}
