// Joins the panels to the page.

import { get } from "./api.js";
import { $, render } from "./dom.js";
import { header } from "./header.js";
import { listenToKeys } from "./keys.js";
import { showObjects } from "./object.js";
import { game, Panel, refreshAll } from "./panel.js";
import { showRelations } from "./relations.js";
import { replace } from "./route.js";
import { sidebar } from "./sidebar.js";
import { timeline } from "./timeline.js";
import { showViews } from "./views.js";
import { toast } from "./widgets.js";

function drawFrame({ route, data, error, slow }) {
  if (slow) return;
  if (route.at && (error?.status === 410 || error?.status === 400)) {
    toast(error.message, true);
    return replace({ at: null });
  }
  const first = data && !game.status;
  game.status = data ?? game.status;
  render($("#header"), header(game.status, error));
  if (!game.status) return;
  document.title = `${game.status.title} · biota`;
  render($("#sidebar"), sidebar(game.status, route));
  render($("#timeline"), timeline(game.status));
  // The other panels need to know the types.
  if (first) for (const panel of [showViews(), showObjects(), showRelations()]) panel.refresh();
}

new Panel(200, ({ at }, signal) => get("status", { at }, signal), drawFrame).refresh();
addEventListener("hashchange", refreshAll);
document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
listenToKeys();
