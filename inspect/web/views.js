// The main panel, which shows the view that the route names.

import { changes } from "./changes.js";
import { cycles } from "./cycles.js";
import { $, h, render } from "./dom.js";
import { graph } from "./graph.js";
import { overview } from "./overview.js";
import { game, Panel } from "./panel.js";
import { pointers } from "./pointers.js";
import { table } from "./table.js";
import { errorMessage, progressNotice } from "./widgets.js";

// A view has load(route, signal), head(route, data) and body(route, data), and may
// have drawn(route). head must do without data.
const views = new Map(Object.entries({ overview, changes, graph, cycles, pointers, table }));

export const listedViews = () => ["overview", "changes", "graph", "cycles", ...(game.status.live ? ["pointers"] : [])];

export const viewName = (route) => (views.has(route.view) ? route.view : game.status.pair ? "changes" : "overview");

function draw({ route, data, error, slow }) {
  const view = views.get(viewName(route));
  const body = slow ? progressNotice() : error ? errorMessage(error) : view.body(route, data);
  const attributes = { key: `${route.view} ${route.type} ${route.offset}`, "data-query": slow ? null : route.q };
  render($("#view"), view.head(route, data), h(`div.body.${viewName(route)}`, attributes, body));
  if (data) view.drawn?.(route);
}

// Only the graph depends on which object is chosen.
const subject = (route) =>
  [viewName(route) === "graph" && (route.center ?? route.object), ...["view", "type", "q", "sort", "order", "kind", "offset", "at"].map((name) => route[name])];

export const showViews = () => new Panel(250, (route, signal) => views.get(viewName(route)).load(route, signal), draw, subject);
