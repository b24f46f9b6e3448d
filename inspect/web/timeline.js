// The bar along the bottom: pausing, stepping, scrubbing, rewinding and redoing.

import { get, post } from "./api.js";
import { h } from "./dom.js";
import { count, plural } from "./format.js";
import { iconButton } from "./icons.js";
import { game, refreshAll } from "./panel.js";
import { href, replace, route } from "./route.js";
import { reportingErrors, toast } from "./widgets.js";

// A tick ahead of the game cannot be shown, so the slider only chooses it for a redo.
let chosen = null;

async function command(name, params) {
  await post(name, params);
  chosen = null;
  replace({ at: null });
  refreshAll();
}

export const togglePause = reportingErrors(async () => game.status.controls && command(game.status.paused ? "resume" : "pause"));

let pausing = null; // the pause that scrubbing has asked for, until the status shows it

async function pauseAndRefresh() {
  await post("pause");
  game.status = await get("status", {});
}

// scrub only looks. It pauses the game, or the tick would soon leave the history. The game
// runs on until then, so the history's ends are read afterwards.
const scrub = reportingErrors(async (to) => {
  const newest = to >= game.status.last;
  if (game.status.controls && !game.status.paused) pausing ??= pauseAndRefresh().finally(() => (pausing = null));
  if (pausing) await pausing;
  const { live, first, last, ahead, controls } = game.status;
  chosen = to > last && ahead > last ? Math.min(to, ahead) : null;
  // A game that cannot be paused drops its oldest tick before the page can ask for it by number.
  replace({ at: newest || first === last ? null : to > first ? to : live && !controls ? "oldest" : first });
});

const position = () => chosen ?? (route().at === "oldest" ? game.status.first : Number(route().at ?? game.status.last));

export const showOldest = () => scrub(-Infinity);

export function showNewest() {
  chosen = null;
  replace({ at: null });
}

export const back = (ticks) => scrub(position() - ticks);

// later reaches the next state at least, in a history that skips ticks.
const later = (ticks) => scrub(Math.max(position() + ticks, position() === game.status.at ? game.status.next : 0));

export const forward = reportingErrors(async (ticks) => {
  if (chosen !== null) return later(ticks);
  if (position() < game.status.last) return later(Math.min(ticks, game.status.last - position()));
  if (game.status.controls) return command("step", { ticks });
});

export const rewind = reportingErrors(async () => {
  if (!game.status.controls) return;
  if (position() >= game.status.last) return toast("Go back to an earlier tick first");
  await command("rewind", { at: route().at });
  toast(`The game is back at tick ${count((await get("status", {})).tick)}`);
});

// redo leaves it to the game to refuse, since the status may be out of date.
const redo = reportingErrors(async (to) => {
  if (!game.status.controls) return;
  await command("redo", { to });
  toast(`The game is at tick ${count((await get("status", {})).tick)} again`);
});

export const redoOne = () => redo(null);

export const redoChosen = () => redo(chosen ?? (game.status.ahead > game.status.last ? game.status.ahead : null));

function slideByKey(event) {
  const move = { ArrowLeft: back, ArrowDown: back, ArrowRight: later, ArrowUp: later }[event.key];
  if (!move) return;
  event.preventDefault();
  move(1);
}

function files(status) {
  const names = status.at === 0 ? [status.label, status.before] : [status.before, status.label];
  return [
    h("span.note", null, "Showing"),
    h("div.tabs", null, names.map((name, at) => h("a", { href: href({ at }), "aria-current": at === status.at && "true" }, name))),
  ];
}

function controls({ first, last, ahead, at, controls, paused }) {
  const share = (tick) => `${ahead > first ? (100 * (tick - first)) / (ahead - first) : 100}%`;
  const play = ahead > last ? "Play one tick, and drop those ahead ( . )" : "Play one tick ( . )";
  return [
    iconButton("back", "Back ( , )", () => back(1), { id: "back", disabled: (chosen ?? at) <= first }),
    controls && iconButton(paused ? "play" : "pause", paused ? "Resume (space)" : "Pause (space)", togglePause, { id: "pause", class: { main: true } }),
    iconButton("forward", at < last || chosen !== null ? "Forward ( . )" : play, () => forward(1), { id: "forward", disabled: at >= last && !controls }),
    h("input", {
      id: "scrubber", type: "range", min: first, max: ahead, value: chosen ?? at, disabled: first === ahead, "aria-label": "The moment on show",
      style: `--share: ${share(at)}; --present: ${share(last)}`, class: { ahead: chosen !== null },
      oninput: (event) => scrub(Number(event.target.value)), onkeydown: slideByKey,
    }),
  ];
}

export function timeline(status) {
  const { live, first, last, ahead, at } = status;
  if (chosen <= last || chosen > ahead) chosen = null;
  const past = live && at < last;
  const note = !live ? (last > 0 && !status.pair ? `keyframe ${at} of 0–${last}` : "")
    : past ? `${plural(last - at, "tick")} ago`
    : chosen !== null ? `redo to ${count(chosen)}?`
    : ahead > last ? `${plural(ahead - last, "tick")} ahead`
    : last > first ? `${plural(last - first, "tick")} kept` : status.readOnly ? "" : "no history: see inspect.History";
  return [
    status.pair ? files(status) : (last > first || status.controls) && controls(status),
    h("div.clock", { class: { past, choosing: chosen !== null } }, h("span.note", null, "tick"), h("b", { id: "tick" }, count(status.tick)), h("span.note", null, note)),
    // Kept in place while unused, so that the slider does not move under the pointer.
    live && ahead > first && h("div.tools", null,
      status.controls && h("button.plain", { id: "rewind", disabled: !past, onclick: rewind, title: "Take the game back to this tick (r)" }, "Rewind here"),
      status.controls && [
        h("button.plain", { id: "redo-one", disabled: ahead === last, onclick: redoOne, title: "Take the game forward one rewound tick (f)" }, "Redo one"),
        h("button.plain", { id: "redo", disabled: ahead === last, onclick: redoChosen, title: "Take the game forward to the tick chosen on the slider, or the last (F)" },
          chosen === null ? "Redo all" : "Redo to here"),
      ],
      h("button.plain", { id: "present", disabled: !past && chosen === null, onclick: showNewest, title: "Show the present (End)" }, "Present")),
  ];
}
