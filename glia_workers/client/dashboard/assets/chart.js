// A line over time, with its area.

import { h, svg } from "./dom.js";
import { number } from "./format.js";

/** `points` are `[x, y]` with x from 0 to 1. `ends` label the two ends of x. */
export function chart(label, points, ends, { steps = false } = {}) {
  const most = Math.max(1, Math.ceil(Math.max(0, ...points.map(([, y]) => y))));
  const at = points.map(([x, y]) => [100 * x, 39 - (38 * y) / most]);
  const line = at.map(([x, y], n) => (!n ? `M${x} ${y}` : steps ? `H${x}V${y}` : `L${x} ${y}`)).join("");
  return h(
    "figure.chart",
    h("figcaption", h("span", label), h("span.muted", `up to ${number(most)}`)),
    svg(
      "svg",
      { viewBox: "0 0 100 40", preserveAspectRatio: "none", role: "img", "aria-label": `${label}, up to ${most}` },
      at.length > 1 && [svg("path.area", { d: `${line}V40H${at[0][0]}Z` }), svg("path.stroke", { d: line })],
    ),
    h(".ends.muted", ends.map((text) => h("span", text))),
  );
}
