// Line icons on a grid of 16.

import { h } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const paths = {
  overview: "M2.5 2.5h4.5v4.5h-4.5zM9.5 2.5h4v4.5h-4zM2.5 9.5h4.5v4h-4.5zM9.5 9.5h4v4h-4z",
  changes: "M8 2.5v7M4.5 6h7M4.5 13h7",
  graph: `${ring(3.5, 8, 2)}${ring(12.5, 3.5, 2)}${ring(12.5, 12.5, 2)}M5.3 7.1l5.4-2.7M5.3 8.9l5.4 2.7`,
  cycles: "M13.5 8a5.5 5.5 0 1 1-2-4.2M12 1.3v3h-3",
  pointers: `${ring(4, 12, 1.8)}M5.5 10.5 13 3M8 3h5v5`,
  search: `${ring(7, 7, 4.5)}M10.5 10.5 14 14`,
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5-8 5z",
  back: "M12 3.5 6 8l6 4.5zM3.5 3.5v9",
  forward: "M4 3.5 10 8l-6 4.5zM12.5 3.5v9",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3.18 3.18 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.18 3.18 0 0 1 3.5 8l1-1",
  theme: "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z",
  help: `${ring(8, 8, 6.3)}M6.2 6.5A1.8 1.8 0 1 1 8 8.3v.9M8 11.2v.1`,
  edit: "M3 13l.7-3 7-7 2.3 2.3-7 7z",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
};

export const icon = (name) => h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: paths[name] }));

export const iconButton = (name, label, onclick, props) => h("button.square", { title: label, "aria-label": label, onclick, ...props }, icon(name));
