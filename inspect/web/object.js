// The chosen object's fields.

import { get } from "./api.js";
import { $, h, render } from "./dom.js";
import { editable, editError } from "./edit.js";
import { count, plural, splitID } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { game, Panel } from "./panel.js";
import { go, typeHref, viewHref } from "./route.js";
import { badge, dot, errorMessage, exactValue, pageRows, progressNotice, value } from "./widgets.js";

let panel;

// What the user has folded, unfolded and paged, by type and then by path.
const folds = new Map();

function foldsOf(id) {
  const [type] = splitID(id);
  if (!folds.has(type)) folds.set(type, new Map());
  return folds.get(type);
}

function fold(id, path, state) {
  foldsOf(id).set(path, state);
  panel.refresh();
}

function load({ object: id, at }, signal) {
  if (!id) return null;
  const states = [...foldsOf(id)];
  const paths = (open) => states.filter(([, state]) => state.open === open).map(([path]) => path);
  const from = states.filter(([, state]) => state.from).map(([path, state]) => state.from + path);
  const jumps = states.filter(([, state]) => state.seek);
  const seek = { in: jumps.map(([path]) => path), seek: jumps.map(([, state]) => state.seek) };
  return get("object", { id, at, open: paths(true), shut: paths(false), from, ...seek }, signal);
}

const hasParts = (node) => node.len > 0 || node.parts;

// While the game runs, old values would come and go and shake the rows.
const isStill = () => !game.status.live || game.status.paused || game.status.at < game.status.last;

function turner(id, node) {
  const from = node.from ?? 0;
  const turn = (to) => () => fold(id, node.path, { open: true, from: to });
  const hint = node.columns ? "Go to x,y" : node.kind === "map" ? "Go to key" : "Go to index";
  const onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) fold(id, node.path, { open: true, from, seek: event.target.value.trim() });
    if (event.key === "Escape") event.target.blur();
  };
  return h("div.pager", { "data-pages": node.path },
    h("input.jump", { value: foldsOf(id).get(node.path)?.seek ?? "", placeholder: hint, "aria-label": `${hint} in ${node.label}`, spellcheck: "false", autocomplete: "off", onkeydown }),
    h("span", null, `${count(from + 1)}–${count(Math.min(from + pageRows, node.len))} of ${count(node.len)}`),
    iconButton("left", "Earlier items", turn(Math.max(from - pageRows, 0)), { disabled: from === 0 }),
    iconButton("right", "Later items", turn(from + pageRows), { disabled: from + pageRows >= node.len }));
}

function content(id, node) {
  if (node.open && node.kind === "struct") return h("span.value.dynamic", null, node.note);
  if (node.open || node.columns) return h("span.note", null, plural(node.len ?? 0, node.kind === "map" ? "key" : node.columns ? "cell" : "item"));
  return [
    node.editable ? editable(id, node, panel) : exactValue(node),
    node.kind !== "struct" && node.note && h("span.note", null, node.note),
  ];
}

function field(object, node, depth) {
  const { id, before } = object;
  if (node.embedded) {
    return h("div.base", { key: node.path }, h("h3", null, node.label), node.parts?.map((part) => field(object, part, depth)));
  }
  const label = hasParts(node)
    ? h("button.label", { title: node.label, "aria-expanded": String(Boolean(node.open)), onclick: () => fold(id, node.path, { open: !node.open }) }, icon("right"), node.label)
    : h("span.label", { title: node.label }, node.label);
  return h("div.branch", { key: node.path },
    h("div.field", { "data-path": node.path, class: { sought: node.sought, changed: node.changed && (!node.open || node.was) }, style: `--depth: ${depth}` },
      label, h("span.content", null, content(id, node)), h("span.type", { title: node.type }, node.type),
      node.was && isStill() && h("span.was", null, game.status.pair ? `${before} has ` : "was ", value(node.was))),
    editError(id, node),
    node.open && node.kind !== "struct" && (node.len > pageRows || node.from || node.message) && turner(id, node),
    node.message && h("p.notice", { role: "status" }, node.message),
    node.parts?.map((part) => field(object, part, depth + 1)));
}

function body(object) {
  const { id, dead, fields, before } = object;
  const { pair } = game.status;
  const gone = fields ? (pair ? `It is only in ${before}, with these fields.` : `It is gone. These were its fields at ${before}.`) : "It is not alive at this tick.";
  return [
    dead && h("p.notice", null, gone),
    fields && h("div.tree", { key: id }, fields.kind === "struct" ? fields.parts?.map((part) => field(object, part, 0)) : field(object, { ...fields, label: "Value", embedded: false }, 0)),
  ];
}

function draw({ route, data, error, slow }) {
  $("#object").hidden = !route.object;
  if (!route.object) return;
  const [type, slot] = splitID(route.object);
  render($("#fields"),
    h("div.heading", null,
      h("h1", { id: "chosen" }, dot(type), h("a", { href: typeHref(type) }, type), h("span.slot", null, slot)),
      h("span.title", null, data?.title), data?.dead && badge("destroyed", "dead"), data?.new && badge("created", "new"),
      h("div.tools", null,
        h("a.square", { href: viewHref("graph"), title: "Show its graph (3)", "aria-label": "Show its graph" }, icon("graph")),
        iconButton("close", "Close (esc)", () => go({ object: null })))),
    slow ? progressNotice("Reading its fields…") : error ? errorMessage(error) : body(data));
}

export const showObjects = () => (panel = new Panel(200, load, draw, ({ object, at }) => [object, at]));
