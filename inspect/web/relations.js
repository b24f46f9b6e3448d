// Why the chosen object is alive, and who holds handles to it.

import { get } from "./api.js";
import { $, h, render } from "./dom.js";
import { count } from "./format.js";
import { game, Panel } from "./panel.js";
import { arrow, chain, driftNotice, errorMessage, object, stack, progressNotice } from "./widgets.js";

const reasons = {
  world: "The world owns it, until Destroy or Disown.",
  singleton: "It is a singleton, which lasts as long as the world.",
  owner: "A chain of owners leads to it from the world.",
  cycle: "Only an ownership cycle keeps it: this is a leak.",
  unowned: "Nothing that lasts owns it, so the next sweep takes it.",
};

function holder(link) {
  const line = [object(link), h("span.path", null, link.path)];
  return h("li", { key: link.id }, link.stack ? h("details", null, h("summary", null, line, h("span.note", null, "stack")), stack(link.stack)) : line);
}

const holders = (id, title, { total, links = [] }, none) =>
  h("section", { id, key: id }, h("h2", null, title, h("span.count", null, count(total))),
    total ? h("ul", null, links.map(holder)) : h("p.note", null, none),
    total > links.length && h("p.note", null, `and ${count(total - links.length)} more`));

function body(data) {
  return [
    driftNotice(data),
    data.why !== "dead" && [
      h("section", { id: "why", key: "why", class: { leak: data.why === "cycle" } },
        h("h2", null, "Why it is alive"), h("p", null, reasons[data.why]),
        data.chain && chain(data.chain, data.why === "owner" && [h("span.badge.plain", null, "world"), arrow()])),
      data.owners.total > 0 && holders("owners", "Owned by", data.owners),
    ],
    holders("referrers", "Referred to by", data.referrers, "No weak handle leads here."),
  ];
}

function draw({ route, data, error, slow }) {
  // The panel of fields reports an unknown object.
  const failed = error && ![400, 404, 410].includes(error.status);
  render($("#relations"), route.object && (slow ? !game.silent && progressNotice() : failed ? errorMessage(error) : data && body(data)));
}

const load = ({ object, at }, signal) => object && get("relations", { id: object, at }, signal);

export const showRelations = () => new Panel(500, load, draw, ({ object, at }) => [object, at]);
