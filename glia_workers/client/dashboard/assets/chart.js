// A line over time, with its area.

import { h, svg } from "./dom.js";
import { number } from "./format.js";

/** `points` are `[x, y]` with x from 0 to 1. `ends` label the two ends of x. */
export function chart(label, points, ends, { steps = false } = {}) {
  const most = Math.ceil(Math.max(0, ...points.map(([, y]) => y)));
  const range = most ? `up to ${number(most)}` : "none";
  const at = points.map(([x, y]) => [100 * x, 39 - (38 * y) / (most || 1)]);
  const line = at
    .map(([x, y], n) => (!n ? `M${x} ${y}` : steps ? `H${x}V${y}` : `L${x} ${y}`))
    .join("");
  return h(
    "figure.chart",
    h("figcaption", h("span", label), h("span.muted", range)),
    svg(
      "svg",
      {
        viewBox: "0 0 100 40",
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `${label}: ${range}`,
      },
      at.length > 1 && [
        svg("path.area", { d: `${line}V40H${at[0][0]}Z` }),
        svg("path.stroke", { d: line }),
      ],
    ),
    h(
      ".ends.muted",
      ends.map((text) => h("span", text)),
    ),
  );
}
