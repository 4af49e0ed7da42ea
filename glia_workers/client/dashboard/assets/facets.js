// The filters beside the list of facts. Each count is of what its link would list.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { capital, number } from "./format.js";
import { notice } from "./parts.js";
import { link, varied } from "./route.js";

export const FACETS = ["scope", "layer", "tier", "tags"];
const FIRST_TAGS = 12;
const narrow = matchMedia("(width < 860px)"); // as in the style sheets
let lastCensus = null; // shown while the next is counted, which is slow in a large store

/** On a narrow screen the filters are folded away, so that the facts come first. */
export function sidebar(given, signal) {
  const links = h(".links", { "aria-busy": "true" }, facets(lastCensus, given));
  const folder = h("details", { open: !narrow.matches }, h("summary.button", "Filters"), links);
  narrow.addEventListener("change", () => (folder.open = !narrow.matches), { signal });
  const filters = Object.fromEntries(FACETS.map((name) => [name, given[name]]));
  get("census", { ...filters, pinned: given.show === "pinned" || null })
    .then((census) => {
      const isSame = JSON.stringify(census) === JSON.stringify(lastCensus);
      if (!signal.aborted && !isSame) fill(links, facets((lastCensus = census), given));
    })
    .catch((error) => links.append(notice(error.message, "bad")))
    .finally(() => (links.ariaBusy = null));
  return h("aside.facets", { "aria-label": "Filters" }, folder);
}

const option = (text, href, isChosen, n, key = text) =>
  h(
    "a",
    { href, "aria-current": isChosen && "true", "data-key": key },
    h("span", text),
    n != null && h("span.muted", number(n)),
  );

function facets(census, given) {
  const isPinned = given.show === "pinned";
  const options = (name, counts, label = capital) => {
    const isChosen = (value) => given[name]?.toLowerCase() === value.toLowerCase();
    // What is chosen stays, so that it can be switched off, even if the others leave it nothing.
    const isMissing = given[name] && !counts.some(([value]) => isChosen(value));
    return [...counts, ...(isMissing ? [[given[name], null]] : [])].map(([value, n]) => {
      const changes = { [name]: isChosen(value) ? null : value, show: isPinned ? "pinned" : null };
      return option(label(value), varied(changes), isChosen(value), n, `${name} ${value}`);
    });
  };
  const group = (title, links) => links.length > 0 && [h("h2", title), links];
  const tags = options("tags", census?.tags ?? [], (tag) => `#${tag}`);
  const rest = tags.slice(FIRST_TAGS);
  return [
    option("All", link("facts"), !Object.keys(given).some((name) => name !== "offset")),
    option("Pinned", varied({ show: isPinned ? null : "pinned" }), isPinned, census?.pinned),
    option("Forgotten", link("facts", { show: "forgotten" }), given.show === "forgotten"),
    ["scope", "layer", "tier"].map((name) =>
      group(capital(name), options(name, Object.entries(census?.[`${name}s`] ?? {}))),
    ),
    group("Tags", tags.slice(0, FIRST_TAGS)),
    rest.length > 0 &&
      h("details", { open: rest.some((tag) => tag.ariaCurrent) }, h("summary", "More tags"), rest),
  ];
}
