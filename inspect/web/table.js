// The view of one type's objects.

import { get } from "./api.js";
import { $, h } from "./dom.js";
import { splitID } from "./format.js";
import { go, href } from "./route.js";
import { badge, emptyState, dot, heading, pager, searchBox, value } from "./widgets.js";

// Columns only widen, or live numbers would make them shake.
let widths = { type: null, of: [] };

const isNumeric = (cell) => cell.kind === "number" && !cell.name;

function columnHead(route, column, i, numeric) {
  const order = route.sort === column.path ? (route.order ?? "up") : null;
  const next = order === "down" ? { sort: null, order: null } : { sort: column.path, order: order && "down" };
  const width = widths.type === route.type && widths.of[i];
  return h("th", { scope: "col", class: { numeric }, style: width && `min-width: ${width}px`, "aria-sort": order && (order === "up" ? "ascending" : "descending") },
    h("a", { href: href({ ...next, offset: null }), title: `${column.type}: click to sort` }, column.name));
}

function row(route, { id, cells, new: fresh }) {
  return h("tr", { key: id, "data-row": id, class: { chosen: id === route.object }, onclick: () => go({ object: id }) },
    h("th", { scope: "row" }, h("a", { href: href({ object: id }) }, splitID(id)[1]), fresh && badge("created", "new")),
    cells.map((cell) => h("td", { class: { numeric: isNumeric(cell), changed: cell.changed } }, value(cell))), h("td.rest"));
}

export const table = {
  load: ({ type, q, sort, order, offset, at }, signal) => get("table", { type, q, sort, order, offset, at }, signal),

  head: (route, data) =>
    heading([dot(route.type), route.type], null, searchBox(route, "Search, or test a field: Health<10"), pager(route, data?.total ?? 0, data?.more)),

  body(route, { columns, rows, total, hint }) {
    if (total > 0 && rows.length === 0) return emptyState("search", "This page is empty", "There are fewer objects now. Turn back a page.");
    if (route.q && total === 0) return emptyState("search", "Nothing matches", hint ?? ["Press ", h("kbd", null, "?"), " for what a search can say."]);
    if (total === 0) return emptyState("overview", "No objects", "There is none of this type at this tick.");
    return [hint && h("p.notice", null, hint), h("table", null,
      h("thead", null, h("tr", null, h("th", { scope: "col" }, "Object"),
        columns.map((column, i) => columnHead(route, column, i, isNumeric(rows[0].cells[i]))), h("td.rest"))),
      h("tbody", null, rows.map((r) => row(route, r))))];
  },

  drawn({ type }) {
    const heads = [...$("#view").querySelectorAll("thead th")].slice(1);
    widths = { type, of: heads.map((th) => Math.floor(th.getBoundingClientRect().width)) };
  },
};
