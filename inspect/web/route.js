// What is shown is kept in the URL's fragment, so any link can be shared and Back works.

// Browsers ignore a page that changes its URL many times a second, as scrubbing would.
const addressMs = 350;

let pendingFragment = null; // a fragment that the address bar has yet to get
let timer = null;

export const route = () => Object.fromEntries(new URLSearchParams((pendingFragment ?? location.hash).slice(1)));

// href returns a link to the present route with changes. Empty values are dropped.
export function href(changes) {
  // center holds the graph still while the keys choose among its nodes. Any other choice ends that.
  const entries = Object.entries({ ...route(), ...(("object" in changes || "view" in changes) && { center: null }), ...changes }).filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(entries)}`;
}

// viewHref leaves behind what belongs to the present view.
export const viewHref = (view, changes) => href({ view, type: null, q: null, sort: null, order: null, kind: null, offset: null, ...changes });

export const typeHref = (type) => viewHref("table", { type });

function catchUp() {
  clearTimeout(timer);
  timer = pendingFragment && setTimeout(catchUp, addressMs);
  if (pendingFragment) history.replaceState(null, "", pendingFragment);
  pendingFragment = null;
}

export function visit(link) {
  catchUp();
  location.hash = link;
}

export const go = (changes) => visit(href(changes));

// replace is go for steps too small for Back, as in typing and scrubbing.
export function replace(changes) {
  pendingFragment = href(changes);
  if (!timer) catchUp();
  dispatchEvent(new Event("hashchange"));
}

addEventListener("click", catchUp, { capture: true });
addEventListener("popstate", () => (pendingFragment = null));
