// A titled list that starts short, says how long it is, and can be shown in full.

import { h } from "./dom.js";
import { number } from "./format.js";
import { current, keep } from "./route.js";

const FIRST = 8;
const expanded = () => current().given.all?.split(",") ?? [];

/** `draw` gives the contents of an entry's row. `after` goes below the list. */
export function list(title, entries, draw, after = null) {
  if (!entries.length) return null;
  const rows = (some) => some.map((entry) => h("li", draw(entry)));
  const isCut = entries.length > FIRST + 1 && !expanded().includes(title);
  const shown = h("ul", rows(isCut ? entries.slice(0, FIRST) : entries));
  const showAll = ({ target }) => {
    keep({ all: [...expanded(), title].join(), offset: current().given.offset });
    shown.append(...rows(entries.slice(FIRST)));
    shown.children[FIRST].querySelector("a")?.focus();
    target.remove();
  };
  return h(
    "section.listed",
    { "aria-label": title },
    h("h2", title, " ", h("span.count", number(entries.length))),
    shown,
    isCut && h("button.quiet", { onclick: showAll }, `Show all ${number(entries.length)}`),
    after,
  );
}
