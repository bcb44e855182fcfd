// The page that _replay.py writes. All that it shows is in its own text.

import { byId } from "./dom.js";
import { Camera } from "./draw/camera.js";
import { followPointers, followZoomControls, onArrows } from "./draw/gestures.js";
import { Pane } from "./draw/pane.js";
import { pointsOf, sheetOf } from "./draw/sheets.js";
import { watchTheme } from "./draw/theme.js";
import { unpack } from "./parcel.js";
import { Player } from "./steps/player.js";
import { lastStep, showOutcome, showStep } from "./steps/searches.js";
import { cost, counted, whole } from "./words.js";

const bytes = Uint8Array.from(atob(byId("parcel").textContent), (letter) => letter.charCodeAt(0));
const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
const replay = unpack(await new Response(inflated).arrayBuffer());

const [camera, sheet] = [new Camera(), sheetOf(replay.picture)];
const pane = new Pane(byId("panes"), camera);
watchTheme(byId("theme"), () => pane.redraw());
pane.show({ sheet, avoided: pointsOf(sheet, replay.avoided) });
camera.aim(sheet);
if (replay.title) document.title = byId("title").textContent = replay.title;
followPointers(pane);
followZoomControls(camera);
onArrows(pane.surface, (right, down) => camera.pan(-60 * right, -60 * down));
if (replay.search) playSearch(replay);
else playPlan(replay);

function playSearch({ search, speed }) {
  for (const role of ["starts", "stops", "goals"])
    pane.show({ [role]: pointsOf(sheet, replay[role]) });
  showOutcome(pane, search);
  new Player((position) => showStep([pane], position)).begin(lastStep([pane]), speed);
}

function playPlan({ plan, speed }) {
  const { positions, arrivals, names } = plan;
  const last = positions.length / arrivals.length - 1;
  const at = (tick) => positions.subarray(tick * arrivals.length, (tick + 1) * arrivals.length);
  byId("side").hidden = true;
  const player = new Player((position) => {
    const tick = Math.floor(position);
    const agents = {
      before: at(tick),
      after: at(Math.min(tick + 1, last)),
      share: position - tick,
    };
    pane.show({ agents: { ...agents, goals: at(last), names } });
    const arrived = arrivals.filter((arrival) => arrival <= tick).length;
    pane.describe(counted(arrivals.length, "agent"), [
      ["cost", cost(plan.cost)],
      ["arrived", whole(arrived)],
    ]);
    return `Tick ${whole(tick)} of ${whole(last)}`;
  });
  player.begin(last, speed);
}
