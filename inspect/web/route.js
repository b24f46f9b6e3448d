// What is on show lives in the URL's fragment, so any link can be shared and Back works.

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// href returns a link to the present route with changes. Empty values are dropped.
export function href(changes) {
  const entries = Object.entries({ ...route(), ...changes }).filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(entries)}`;
}

// viewHref leaves behind what belongs to the present view.
export const viewHref = (view, changes) => href({ view, type: null, q: null, sort: null, order: null, kind: null, offset: null, ...changes });

export const typeHref = (type) => viewHref("table", { type });

export function go(changes) {
  location.hash = href(changes);
}

// replace is go for steps too small for Back, as in typing and scrubbing.
export function replace(changes) {
  location.replace(href(changes));
}
