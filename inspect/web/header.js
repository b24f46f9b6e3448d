// The bar along the top.

import { fetchFile } from "./api.js";
import { h } from "./dom.js";
import { sentence } from "./format.js";
import { showHelp } from "./help.js";
import { icon, iconButton } from "./icons.js";
import { game } from "./panel.js";
import { go, route, viewHref } from "./route.js";
import { toggleTheme } from "./theme.js";
import { reportingErrors, toast } from "./widgets.js";

function state(status, error) {
  if (game.silent) return ["lost", "Not answering"];
  if (error) return ["lost", "Not connected"];
  if (!status.live) return ["still", status.pair ? "Comparing" : status.last > 0 ? "Replay" : "File"];
  if (status.at < status.last) return ["past", "In the past"];
  return status.paused ? ["paused", "Paused"] : ["running", "Running"];
}

const download = reportingErrors(async () => {
  const response = await fetchFile("save", { at: route().at });
  const name = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1];
  const url = URL.createObjectURL(await response.blob());
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
});

const copyLink = reportingErrors(async () => {
  if (!navigator.clipboard) return toast("Copy the link from the address bar");
  await navigator.clipboard.writeText(location.href);
  toast("Copied. The link holds the token, so share it with care.");
});

function seatMenu(seats) {
  const chosen = route().seat ?? "";
  const option = (value, text) => h("option", { key: `seat ${value}`, value, selected: value === chosen }, text);
  return h("select", { id: "seat", "aria-label": "Whose view to show", oninput: (event) => go({ seat: event.target.value, at: null }) },
    option("", "The whole world"),
    seats.map(({ seat, user }) => option(String(seat), `Seat ${seat}: ${user}`)));
}

export function header(status, error) {
  const [tone, text] = state(status, error);
  const trouble = error?.message ?? (game.silent ? "the game is stopped or busy, and what is shown is what it last said" : status.notice);
  return [
    h("a.brand", { href: viewHref("overview") }, h("img", { src: "logo.svg", alt: "" }), h("span", null, "biota")),
    h("span.game", null, status?.title),
    h("span.state", { id: "state", class: { [tone]: true } }, text),
    status?.seats && seatMenu(status.seats),
    status?.live && status.readOnly && h("span.locked", null, icon("lock"), `Read-only: ${status.readOnly}`),
    h("span.trouble", { title: trouble }, sentence(trouble)),
    h("button.plain", { id: "download", onclick: download, title: "Download this state as a save" }, icon("download"), "Save"),
    iconButton("link", "Copy a link to this view", copyLink),
    iconButton("theme", "Light or dark (t)", toggleTheme),
    iconButton("help", "Keys and searches (?)", showHelp),
  ];
}
