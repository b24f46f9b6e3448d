// The lists of views and of types.

import { h } from "./dom.js";
import { count, sentence } from "./format.js";
import { icon } from "./icons.js";
import { typeHref, viewHref } from "./route.js";
import { listedViews, viewName } from "./views.js";
import { dot } from "./widgets.js";

export function sidebar(status, route) {
  const view = viewName(route);
  const item = (href, current, ...content) => h("a", { href, "aria-current": current && "page" }, content);
  const types = (title, list) => list.length > 0 && [
    h("h2", null, title),
    list.map((t) => item(t.singleton ? viewHref("table", { type: t.name, object: `${t.name}#0.1` }) : typeHref(t.name), view === "table" && route.type === t.name,
      dot(t.name), h("span.label", { "data-type": t.name }, t.name), !t.singleton && h("span.count", null, count(t.count)))),
  ];
  return [
    listedViews().map((name, i) => item(viewHref(name), view === name,
      icon(name), h("span.label", { "data-view": name }, sentence(name)), h("kbd", null, `${i + 1}`))),
    types("Types", status.types.filter((t) => !t.singleton)),
    types("Singletons", status.types.filter((t) => t.singleton)),
  ];
}
