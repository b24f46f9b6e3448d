// The view of what differs between two ticks, or two saves.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count, sentence } from "./format.js";
import { game } from "./panel.js";
import { href } from "./route.js";
import { badge, emptyState, driftNotice, heading, object, pager, value } from "./widgets.js";

function kindName(kind, data) {
  if (!game.status.pair) return kind === "reused" ? "came and went" : kind;
  return { created: `only in ${data.label}`, destroyed: `only in ${data.before}`, modified: "differs", reused: "free slot" }[kind];
}

function filter(route, data) {
  const tab = (kind, name, n) =>
    h("a", { href: href({ kind, offset: null }), "aria-current": route.kind === kind && "true" }, name, h("span.count", null, count(n)));
  const kinds = ["modified", "created", "destroyed", ...(data.counts.reused || route.kind === "reused" ? ["reused"] : [])];
  return h("div.tabs", null,
    tab(undefined, "All", Object.values(data.counts).reduce((a, b) => a + b, 0)),
    kinds.map((kind) => tab(kind, sentence(kindName(kind, data)), data.counts[kind] ?? 0)));
}

const field = (f) => h("div.difference", null, h("span.path", null, f.path), h("span.was", null, value(f.was)), h("span.now", null, value(f.now)));

const group = (props, title, fields, more) =>
  h("section.change", props, h("div.subject", null, title), h("div", null, fields.map(field), more && h("p.note", null, "and more: open the object")));

export const changes = {
  load: ({ at, kind, offset }, signal) => get("changes", { at, kind, offset }, signal),

  head: (route, data) => heading("Changes", null, data?.before && [filter(route, data), pager(route, data.total)]),

  body(route, data) {
    if (!data.before) {
      return emptyState("changes", "Nothing to compare with",
        game.status.live ? ["The tick before is not kept. Give the inspector ", h("code", null, "inspect.History"), ", and play a tick."]
          : ["This is the first state. To compare two saves, run ", h("code", null, "biota serve A B"), "."]);
    }
    if (!data.world && Object.keys(data.counts).length === 0) return emptyState("changes", "No difference", `${data.before} and ${data.label} hold the same state.`);
    return [
      driftNotice(data),
      h("div.card", null,
        h("div.change.head", null, h("span", null, "Object"), h("div.difference", null, ["Field", data.before, data.label].map((text) => h("span", null, text)))),
        data.world && !route.kind && !route.offset && group({ key: "world" }, h("b", null, "The world"), data.world),
        data.objects.map((o) => group({ key: o.id, "data-row": o.id, class: { chosen: o.id === route.object } },
          [object({ ...o, dead: false }), o.kind !== "modified" && badge(o.kind, kindName(o.kind, data))], o.fields ?? [], o.more))),
    ];
  },
};
