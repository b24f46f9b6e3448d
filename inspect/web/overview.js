// The view of counts, memory and charts.

import { get } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { bytes, count, plural } from "./format.js";
import { game } from "./panel.js";
import { typeHref } from "./route.js";
import { dot, heading, hue } from "./widgets.js";

const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);

const tile = (label, figure, note) => h("div.card.tile", null, h("h2", null, label), h("b", null, figure), h("span.note", null, note));

function tiles(status) {
  const objects = status.types.filter((t) => !t.singleton);
  return h("div.tiles", null,
    tile("Objects", count(sum(objects, (t) => t.count)), `of ${plural(objects.length, "type")}`),
    tile(status.live ? "Memory" : "Size", bytes(sum(status.types, (t) => t.bytes)), status.live ? "in use, estimated" : "of the objects, uncompressed"),
    tile("Tick", count(status.tick), !status.live ? status.label : status.at < status.last ? "in the past" : "the present"),
    status.live && tile("History", bytes(status.historyBytes), `in ${plural(status.snapshots, "snapshot")}`));
}

function types({ types, live }) {
  const largest = Math.max(1, ...types.map((t) => t.bytes));
  const row = (t) => h("a.row", { key: t.name, href: typeHref(t.name) },
    h("span.type", null, dot(t.name), t.name, t.singleton && h("span.note", null, "singleton")),
    h("span.figure", null, count(t.count)),
    h("span.figure", null, bytes(t.bytes)),
    h("span.bar", { style: `${hue(t.name)}; --share: ${(100 * t.bytes) / largest}%` }));
  return h("div.card.types", null,
    h("div.row.head", null, h("span", null, "Type"), h("span.figure", null, "Objects"), h("span.figure", null, live ? "Memory" : "Size")),
    types.toSorted((a, b) => a.singleton - b.singleton).map(row));
}

export const overview = {
  async load({ at }, signal) {
    const [status, plots] = await Promise.all([get("status", { at }, signal), game.status.live ? get("plots", {}, signal) : []]);
    return { status, plots };
  },
  head: () => heading("Overview"),
  body: (_, { status, plots }) => [tiles(status), plots.length > 0 && h("div.charts", null, plots.map(chart)), types(status)],
};
