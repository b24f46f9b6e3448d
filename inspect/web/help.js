// The sheet of keys and searches.

import { $, h, render } from "./dom.js";
import { iconButton } from "./icons.js";

const keys = [
  ["space", "Pause or resume"],
  [", .", "Back or forward a tick"],
  ["< >", "Ten ticks"],
  ["Home End", "The oldest tick, or the present"],
  ["r", "Rewind the game to this tick"],
  ["f F", "Redo one tick, or all up to the chosen one"],
  ["1 2 3 4 5", "The views"],
  ["J K", "Next or previous type"],
  ["j k", "Next or previous object"],
  ["[ ]", "Turn the page"],
  ["/", "Search"],
  ["e", "Go to the fields; Enter edits one"],
  ["esc", "Close the object"],
  ["t", "Light or dark"],
];

const searches = [
  ["moth", "Text in any string or name"],
  ['"two words"', "Text with spaces"],
  ["#12.", "The object in slot 12"],
  ["Health<10", "Also = != <= > >="],
  ["Pos.X>5 Team=2", "Both must hold"],
  ["State=fleeing", "A constant or a Def, by its name"],
  ["Wait>1.5s", "A duration, or a time"],
  ["Name:mo", "Text in one field"],
  ["Target=dead", "A handle whose object is gone"],
  ["Target!=nil", "A field that is set"],
  ["Tiles[3,4]=1", "A cell, an element or an entry"],
  ["Bullets>3", "The length of a list or map"],
  ["Brain=Hunter", "What an interface holds"],
];

const list = (title, rows, term) =>
  h("section", null, h("h2", null, title), h("dl", null, rows.map(([what, meaning]) => [h("dt", null, term(what)), h("dd", null, meaning)])));

export function showHelp() {
  const dialog = $("#help");
  render(dialog,
    list("Keys", keys, (names) => names.split(" ").map((name) => h("kbd", null, name))),
    list("Searches", searches, (text) => h("code", null, text)),
    iconButton("close", "Close", () => dialog.close()));
  dialog.showModal();
}
