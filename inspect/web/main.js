// Joins the panels to the page.

import { get } from "./api.js";
import { $, render } from "./dom.js";
import { count, sentence } from "./format.js";
import { header } from "./header.js";
import { listenToKeys } from "./keys.js";
import { showObjects } from "./object.js";
import { game, Panel, redrawAll, refreshAll } from "./panel.js";
import { showRelations } from "./relations.js";
import { replace, route } from "./route.js";
import { sidebar } from "./sidebar.js";
import { timeline } from "./timeline.js";
import { showViews } from "./views.js";
import { toast } from "./widgets.js";

// How long a request for the status may wait before the game counts as not answering.
const silenceMs = 1500;
let silenceTimer = null;

function setSilent(silent) {
  if (silent === game.silent) return;
  game.silent = silent;
  document.body.classList.toggle("silent", silent);
  if (silent) render($("#header"), header(game.status));
  redrawAll();
}

// The timer outlasts a request that is given up, or clicking would keep the game "Running".
async function loadStatus({ at }, signal) {
  if (game.status?.live !== false) silenceTimer ??= setTimeout(() => setSilent(true), silenceMs);
  let silent = false;
  try {
    return await get("status", { at }, signal);
  } catch (error) {
    silent = Boolean(error.silent);
    throw error;
  } finally {
    if (!signal.aborted) {
      clearTimeout(silenceTimer);
      silenceTimer = null;
      setSilent(silent);
    }
  }
}

// leaveTick goes to the nearest state, when the one in the address is not to be had.
function leaveTick(at, error) {
  const dropped = error.status === 410 && game.status?.live && Number(at) < game.status.last && Number(at) <= game.status.at;
  toast(dropped ? `Tick ${count(Number(at))} has left the history. This is the oldest tick.` : error.message, !dropped);
  replace({ at: dropped ? "oldest" : null });
}

// leaveSeat goes back to the whole world, when the seat in the address is not to be had.
function leaveSeat(error) {
  toast(`${sentence(error.message)}. This is the whole world.`);
  replace({ seat: null });
}

function drawFrame({ route: shown, data, error }) {
  if (shown.seat && !shown.at && (error?.status === 404 || error?.status === 400)) return shown.seat === route().seat && leaveSeat(error);
  const current = shown.at && shown.at === route().at;
  if (shown.at && (error?.status === 410 || error?.status === 400 || error?.status === 404)) return current && leaveTick(shown.at, error);
  const first = data && !game.status;
  game.status = data ?? game.status;
  if (game.status || error) render($("#header"), header(game.status, error));
  if (!game.status) return;
  document.title = `${game.status.title} · biota`;
  render($("#sidebar"), sidebar(game.status, shown));
  render($("#timeline"), timeline(game.status));
  // The other panels need to know the types.
  if (first) for (const panel of [showViews(), showObjects(), showRelations()]) panel.refresh();
  // A history that skips ticks answers with the last one that it has.
  if (current && data && Number(shown.at) > data.at) replace({ at: data.at });
}

new Panel(200, loadStatus, drawFrame, ({ at }) => [at]).refresh();
addEventListener("hashchange", refreshAll);
document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
listenToKeys();
