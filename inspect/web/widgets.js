// The small parts that several views share.

import { $, h } from "./dom.js";
import { count, splitID } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { game } from "./panel.js";
import { go, href, replace } from "./route.js";

export const pageRows = 50;

// hue gives each type a colour, far from its neighbours'.
export function hue(type) {
  const index = game.status?.types.findIndex((t) => t.name === type) ?? 0;
  return `--hue: ${Math.round(170 + 137.5 * index) % 360}`;
}

export const dot = (type) => h("span.dot", { style: hue(type) });

export function handle({ id, dead, owns }) {
  const [type, slot] = splitID(id);
  const title = dead ? "Dead: its object is gone" : owns ? "An owning handle" : null;
  return h("a.handle", { href: href({ object: id }), class: { dead, owns }, style: hue(type), title, "data-id": id },
    h("span.name", null, type, h("span.slot", null, slot)), dead && h("span.tag", null, "dead"));
}

export const object = (o) => [handle(o), o.title && h("span.title", null, o.title)];

export const exactValue = (v) => (v.kind === "handle" ? handle({ ...v, id: v.text }) : h(`span.value.${v.kind}`, null, v.text));

// value shows a constant by its name.
export const value = (v) => (v.name ? h("span.value.named", { title: v.text }, v.name) : exactValue(v));

export const badge = (tone, text) => h(`span.badge.${tone}`, null, text);

export const heading = (title, note, ...tools) =>
  h("div.heading", null, h("h1", null, title), h("span.note", null, note), h("div.tools", null, tools));

export const emptyState = (symbol, title, ...text) => h("div.blank", null, icon(symbol), h("h2", null, title), h("p", null, text));

export const errorMessage = (error) => h("p.fault", { role: "alert" }, error.message);

export const progressNotice = (text = "Going through the objects, a little in each frame…") =>
  h("p.working", null, game.silent ? "The game is not answering. This will appear when it runs again." : text);

export const driftNotice = (data) => data.drifted && h("p.notice", null, "The game ran on while this was worked out. Pause it for an exact answer.");

export function searchBox(route, placeholder) {
  const oninput = (event) => replace({ q: event.target.value, offset: null });
  const onkeydown = (event) => ["Escape", "Enter", "ArrowDown"].includes(event.key) && (event.preventDefault(), event.target.blur());
  return h("label.search", null, icon("search"),
    h("input", { id: "search", value: route.q ?? "", placeholder, "aria-label": "Search", spellcheck: "false", autocomplete: "off", oninput, onkeydown }),
    h("kbd", null, "/"));
}

export function pager(route, total, more) {
  const offset = Number(route.offset ?? 0);
  const turn = (to) => () => go({ offset: Math.max(Math.min(to, Math.floor((total - 1) / pageRows) * pageRows), 0) || null });
  const shown = offset < total ? `${count(offset + 1)}–${count(Math.min(offset + pageRows, total))}` : "0";
  return h("div.pager", null,
    h("span", null, `${shown} of ${count(total)}${more ? "+" : ""}`),
    iconButton("left", "Previous page ( [ )", turn(offset - pageRows), { id: "previous", disabled: offset === 0 }),
    iconButton("right", "Next page ( ] )", turn(offset + pageRows), { id: "next", disabled: offset + pageRows >= total }));
}

// chain shows objects that each own the next, through the field on the arrow.
export const chain = (links, start) =>
  h("div.chain", null, start, links.map((link, i) => [
    h("span.member", null, object(link)),
    i < links.length - 1 && arrow(link.path),
    link.skipped > 0 && [h("span.note", null, `${count(link.skipped)} more`), arrow()],
  ]));

export const arrow = (label) => h("span.arrow", null, label);

// stack shows a Go stack: each function, then its place.
export const stack = (text) =>
  h("pre.stack", null, text.trimEnd().split("\n").map((line) => h(/:\d+$/.test(line) ? "span.place" : "span", null, `${line.trim()}\n`)));

let toastTimer;

export function toast(text, failed = false) {
  const el = $("#toast");
  [el.textContent, el.className] = [text, failed ? "shown failed" : "shown"];
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => el.classList.remove("shown"), failed ? 6000 : 2000);
}

// reportingErrors turns an action into a handler that reports its failure.
export const reportingErrors = (action) => (...args) => action(...args).catch((error) => toast(error.message, true));
