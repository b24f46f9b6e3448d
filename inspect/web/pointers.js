// The view of package ptr's owners.

import { get } from "./api.js";
import { h } from "./dom.js";
import { plural } from "./format.js";
import { badge, emptyState, heading, pager, searchBox, stack } from "./widgets.js";

const site = (s) => h("div.site", null, h("span.who", null, s.cache ? badge("reused", "a cache") : plural(s.count, "owner")), stack(s.stack));

const tracked = (v) =>
  h("section.card.pointer", { key: v.serial },
    h("div.summary", null, h("code", null, v.type), h("span.note", null, `value ${v.serial}`), badge("plain", plural(v.owners, "owner"))),
    v.sites.map(site));

export const pointers = {
  load: ({ q, offset }, signal) => get("pointers", { q, offset }, signal),

  head: (route, data) =>
    heading("Pointers", data?.total > 0 && `${plural(data.owners, "owner")} of ${plural(data.total, "value")}`,
      searchBox(route, "Search types and stacks"), pager(route, data?.total ?? 0)),

  body(route, { total, values }) {
    if (total > 0) return values.map(tracked);
    if (route.q) return emptyState("search", "Nothing matches", "No owner has that in its type or its stack.");
    return emptyState("pointers", "No tracked owners", "Call ", h("code", null, "ptr.SetTracking(true)"), " before making values, and each owner shows here with the stack that made it.");
  },
};
