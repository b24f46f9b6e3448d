// A figure's last samples, against their ticks.

import { h } from "./dom.js";
import { count, formatNumber, sentence } from "./format.js";

const [width, height] = [600, 100];

// roundUp returns a tidy number from x up, so that the scale seldom jumps.
function roundUp(x) {
  if (x <= 0) return 0;
  const step = 10 ** Math.floor(Math.log10(x));
  return step * ([1, 2, 3, 4, 6, 8].find((n) => n * step >= x) ?? 10);
}

export function chart({ name, unit, ticks = [], values = [], fault }) {
  const [low, high] = [0 - roundUp(-Math.min(0, ...values)), roundUp(Math.max(0, ...values)) || 1];
  const span = Math.max(ticks.at(-1) - ticks[0], 60);
  const x = (tick) => (width * (1 - (ticks.at(-1) - tick) / span)).toFixed(1);
  const y = (v) => ((height * (high - v)) / (high - low)).toFixed(1);
  const line = `M${values.map((v, i) => `${x(ticks[i])} ${y(v)}`).join("L")}`;
  const drawn = values.length > 1;
  return h("div.card.chart", { key: name, "data-plot": name },
    h("h2", null, name),
    h("span.latest", null, h("b", null, values.length ? formatNumber(values.at(-1)) : "–"), h("span.note", null, unit)),
    h("div.scale", null, h("span", null, formatNumber(high)), h("span", null, formatNumber(low))),
    h("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": `${name} by tick` },
      h("path.grid", { d: `M0 0H${width}M0 ${height / 2}H${width}M0 ${height}H${width}` }),
      drawn && h("path.area", { d: `${line}V${y(0)}H${x(ticks[0])}Z` }),
      drawn && h("path.line", { d: line })),
    h("span.note.span", null, fault ? sentence(fault) : drawn ? `last ${count(span)} ticks · peak ${formatNumber(Math.max(...values))}` : "Sampled as the game runs"));
}
