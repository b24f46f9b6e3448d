// The view of ownership around the chosen object: owners to the left, owned to the right.

import { get } from "./api.js";
import { $, h } from "./dom.js";
import { count, splitID } from "./format.js";
import { href } from "./route.js";
import { emptyState, driftNotice, heading, hue } from "./widgets.js";

const box = { width: 140, height: 46 };
const gap = { x: 128, y: 26 };
const margin = 44;

const clip = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

// place gives each node a column by its level, as near as it can to its parent's row.
function place(nodes, edges) {
  const levels = [...new Set(nodes.map((n) => n.level))].sort((a, b) => a - b);
  const pitch = box.height + gap.y;
  for (const level of levels.toSorted((a, b) => Math.abs(a) - Math.abs(b))) {
    const column = nodes.filter((n) => n.level === level);
    for (const n of column) {
      const ends = edges.flatMap((e) => (nodes[e.from] === n ? nodes[e.to] : nodes[e.to] === n ? nodes[e.from] : []));
      n.wish = ends.find((other) => Math.abs(other.level) < Math.abs(level))?.y ?? 0;
    }
    let floor = -Infinity;
    for (const n of column.sort((a, b) => a.wish - b.wish)) {
      const siblings = column.filter((other) => other.wish === n.wish).length;
      n.x = margin + levels.indexOf(level) * (box.width + gap.x);
      n.y = Math.max(n.wish - ((siblings - 1) * pitch) / 2, floor);
      floor = n.y + pitch;
    }
    const sag = column.reduce((sum, n) => sum + n.y - n.wish, 0) / column.length;
    for (const n of column) n.y -= sag;
  }
  const top = Math.min(...nodes.map((n) => n.y));
  for (const n of nodes) n.y += 1.5 * margin - top;
  return [Math.max(...nodes.map((n) => n.x)) + box.width + margin, Math.max(...nodes.map((n) => n.y)) + box.height + 1.5 * margin];
}

// curve returns an edge's path and the place of its label. One that runs backwards
// goes over the top, where cycles are placed.
function curve(a, b) {
  if (b.x > a.x) {
    const [x1, y1, x2, y2] = [a.x + box.width, a.y + box.height / 2, b.x - 2, b.y + box.height / 2];
    const bend = 44;
    // The label goes on a level stretch at the end where the edges fan out.
    const turn = b.level > 0 ? x1 : x2 - bend;
    const path = `M${x1} ${y1}H${turn}C${turn + bend / 2} ${y1} ${turn + bend / 2} ${y2} ${turn + bend} ${y2}H${x2}`;
    return b.level > 0 ? [path, (turn + bend + x2) / 2 - 8, y2 - 6] : [path, (x1 + turn) / 2 + 6, y1 - 6];
  }
  const [x1, y1, x2, y2] = [a.x + box.width * 0.5, a.y, b.x + box.width * 0.2, b.y - 4];
  const high = Math.min(y1, y2) - 60;
  return [`M${x1} ${y1}C${x1} ${high} ${x2} ${high} ${x2} ${y2}`, (x1 + x2) / 2, (y1 + y2 + 6 * high) / 8 - 5];
}

function edge(e, nodes) {
  const kind = e.cycle ? "ring" : e.weak ? "weak" : "strong";
  const [d, x, y] = curve(nodes[e.from], nodes[e.to]);
  return h(`g.edge.${kind}`, { key: `${nodes[e.from].id} ${nodes[e.to].id} ${kind}` },
    h("path", { d, "marker-end": `url(#${kind})` }), h("text", { x, y }, clip(e.path?.split(".").at(-1) ?? "", 11)));
}

function node(n, chosen) {
  const [type, slot] = splitID(n.id);
  const notes = [n.dead && "dead", n.title, n.moreOwners > 0 && `+${count(n.moreOwners)} owners`, n.moreOwned > 0 && `owns +${count(n.moreOwned)}`];
  const note = notes.filter(Boolean).join(" · ");
  return h("a.node", {
    key: n.id, href: href({ object: n.id }), "data-row": n.id, title: `${n.id} ${note}`, class: { focus: n.id === chosen, ring: n.cycle, dead: n.dead },
    style: `${hue(type)}; left: ${n.x}px; top: ${n.y}px; width: ${box.width}px; height: ${box.height}px`,
  }, h("span.name", null, type, h("span.slot", null, slot)), note && h("span.note", null, note), n.held && h("span.world-owned", null, "world"));
}

const marker = (id) =>
  h(`marker.${id}`, { id, viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
    h("path", { d: "M0 0 8 4 0 8z" }));

const legend = () => [h("span.legend.strong", null, "owns"), h("span.legend.weak", null, "refers to"), h("span.legend.ring", null, "cycle")];

export const graph = {
  load: ({ object, center, at }, signal) => object && get("relations", { id: center ?? object, at }, signal),

  head: (route) => heading("Graph", route.center ?? route.object, legend()),

  body(route, data) {
    if (!data) return emptyState("graph", "Choose an object", "Pick one from a type's table to see what owns it and what it owns.");
    const { nodes, edges } = data.graph;
    const [width, height] = place(nodes, edges);
    // Shrink to fit, but not past what can be read.
    const zoom = Math.max(Math.min($("#view").clientWidth / width, 1), 0.75);
    return [
      driftNotice(data),
      h("div.canvas", { style: `width: ${width}px; height: ${height}px; zoom: ${Math.floor(100 * zoom)}%` },
        h("svg", { width, height, "aria-hidden": "true" }, h("defs", null, ["strong", "weak", "ring"].map(marker)), edges.map((e) => edge(e, nodes))),
        nodes.map((n) => node(n, route.object))),
    ];
  },
};
