// The keyboard.

import { $ } from "./dom.js";
import { showHelp } from "./help.js";
import { game } from "./panel.js";
import { go, replace, route, typeHref, viewHref, visit } from "./route.js";
import { toggleTheme } from "./theme.js";
import { back, forward, redoChosen, redoOne, rewind, showNewest, showOldest, togglePause } from "./timeline.js";
import { listedViews } from "./views.js";

function moveRow(by) {
  const rows = [...document.querySelectorAll("#view [data-row]")];
  const now = rows.findIndex((row) => row.dataset.row === route().object);
  const row = rows[now < 0 ? 0 : now + by];
  if (!row) return;
  row.scrollIntoView({ block: "nearest" });
  // A graph that was drawn afresh round each node would lead back to the last one.
  replace({ object: row.dataset.row, center: row.matches(".node") ? rows[0].dataset.row : null });
}

function moveType(by) {
  const names = [...document.querySelectorAll("#sidebar [data-type]")].map((el) => el.dataset.type);
  const now = names.indexOf(route().type);
  if (names.length) visit(typeHref(names.at(now < 0 ? Math.min(by, 0) : (now + by) % names.length)));
}

const actions = new Map(Object.entries({
  " ": togglePause,
  ",": () => back(1), "<": () => back(10),
  ".": () => forward(1), ">": () => forward(10),
  Home: showOldest, End: showNewest,
  r: rewind, f: redoOne, F: redoChosen,
  j: () => moveRow(1), ArrowDown: () => moveRow(1),
  k: () => moveRow(-1), ArrowUp: () => moveRow(-1),
  J: () => moveType(1), K: () => moveType(-1),
  "[": () => $("#previous")?.click(), "]": () => $("#next")?.click(),
  "/": () => $("#search")?.select(),
  e: () => $("#fields .editable")?.focus(),
  Escape: () => go({ object: null }),
  t: toggleTheme,
  "?": showHelp,
}));

// isOwnKey reports whether the focused control has its own use for the key.
function isOwnKey({ target, key }) {
  if (target.matches("input[type=range]")) return key.startsWith("Arrow");
  return target.matches("input, select") || (key === " " && target.matches("button, summary"));
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    const shortcut = event.metaKey || (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    if (shortcut || !game.status || $("#help").open || isOwnKey(event)) return;
    const view = /^[1-9]$/.test(event.key) && listedViews()[event.key - 1];
    const action = view ? () => visit(viewHref(view)) : actions.get(event.key);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
