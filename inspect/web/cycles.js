// The view of objects that own each other.

import { get } from "./api.js";
import { h } from "./dom.js";
import { plural } from "./format.js";
import { icon } from "./icons.js";
import { viewHref } from "./route.js";
import { badge, emptyState, chain, driftNotice, heading, pager } from "./widgets.js";

function cycle({ size, leaked, ring }) {
  const id = ring[0].id;
  return h("section.card.cycle", { key: id, "data-row": id, class: { leaked } },
    h("div.summary", null,
      leaked ? badge("destroyed", "leak") : badge("modified", "still in use"),
      h("b", null, size === 1 ? "An object owns itself" : `${plural(size, "object")} own each other`),
      h("a.plain", { href: viewHref("graph", { object: id }) }, icon("graph"), "Graph")),
    chain(ring),
    h("p.note", null, leaked
      ? "Nothing else keeps this alive. Make one of these handles weak, or call World.Collect."
      : "The world still reaches this. It will leak once the world lets go, unless a member is destroyed."));
}

export const cycles = {
  load: ({ at, offset }, signal) => get("cycles", { at, offset }, signal),

  head: (route, data) =>
    heading("Cycles", data?.total > 0 && `${plural(data.total, "cycle")}, ${plural(data.leaks, "leak")}`, data?.total > 0 && pager(route, data.total)),

  body: (_, data) => [
    driftNotice(data),
    data.total ? data.cycles.map(cycle) : emptyState("cycles", "No ownership cycles", "No object owns itself, directly or through others."),
  ],
};
