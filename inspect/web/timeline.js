// The bar along the bottom: pausing, stepping and scrubbing.

import { post } from "./api.js";
import { h } from "./dom.js";
import { count, plural } from "./format.js";
import { iconButton } from "./icons.js";
import { game, refreshAll } from "./panel.js";
import { href, replace, route } from "./route.js";
import { reportingErrors, toast } from "./widgets.js";

async function command(name, params) {
  await post(name, params);
  replace({ at: null });
  refreshAll();
}

export const togglePause = reportingErrors(async () => game.status.controls && command(game.status.paused ? "resume" : "pause"));

// scrub only looks. It pauses the game, or the tick would soon leave the history.
const scrub = reportingErrors(async (to) => {
  const status = game.status;
  if (status.controls && !status.paused) {
    status.paused = true;
    await post("pause");
  }
  replace({ at: to >= status.last ? null : Math.max(to, status.first) });
});

const position = () => Number(route().at ?? game.status.last);

export const back = (ticks) => scrub(position() - ticks);

export const forward = reportingErrors(async (ticks) => {
  if (position() < game.status.last) return scrub(position() + ticks);
  if (game.status.controls) return command("step");
});

const rewind = reportingErrors(async () => {
  const at = position();
  await command("rewind", { at });
  toast(`The game is back at tick ${count(at)}`);
});

function files(status) {
  const names = status.at === 0 ? [status.label, status.before] : [status.before, status.label];
  return [
    h("span.note", null, "Showing"),
    h("div.tabs", null, names.map((name, at) => h("a", { href: href({ at }), "aria-current": at === status.at && "true" }, name))),
  ];
}

function controls({ first, last, at, controls, paused }) {
  const share = last > first ? (at - first) / (last - first) : 1;
  return [
    iconButton("back", "Back ( , )", () => back(1), { id: "back", disabled: at <= first }),
    controls && iconButton(paused ? "play" : "pause", paused ? "Resume (space)" : "Pause (space)", togglePause, { id: "pause", class: { main: true } }),
    iconButton("forward", at < last ? "Forward ( . )" : "Play one tick ( . )", () => forward(1), { id: "forward", disabled: at >= last && !controls }),
    h("input", {
      id: "scrubber", type: "range", min: first, max: last, value: at, disabled: first === last, "aria-label": "The moment on show",
      style: `--share: ${100 * share}%`, oninput: (event) => scrub(Number(event.target.value)),
    }),
  ];
}

export function timeline(status) {
  const { live, first, last, at } = status;
  const past = live && at < last;
  const note = !live ? (last > 0 && !status.pair ? `keyframe ${at} of 0–${last}` : "")
    : past ? `${plural(last - at, "tick")} ago` : last > first ? `${plural(last - first, "tick")} kept` : status.readOnly ? "" : "no history: see inspect.History";
  return [
    status.pair ? files(status) : (last > first || status.controls) && controls(status),
    h("div.clock", { class: { past } }, h("span.note", null, "tick"), h("b", { id: "tick" }, count(status.tick)), h("span.note", null, note)),
    // Kept in place while unused, so that the slider does not move under the pointer.
    live && last > first && h("div.tools", null,
      status.controls && h("button.plain", { id: "rewind", disabled: !past, onclick: rewind, title: "Take the game back to this tick" }, "Rewind here"),
      h("button.plain", { id: "present", disabled: !past, onclick: () => replace({ at: null }) }, "Present")),
  ];
}
