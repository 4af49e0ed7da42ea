// Map: one memory in the middle, what leads to it on the left, and what it leads to on the right.

import { get } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { badge, body, codeName, empty, place } from "./parts.js";
import { current, keep, linkTo, linkToMap } from "./route.js";
import { searcher } from "./typing.js";

// A relation is said of the neighbour, and a title of the centre.
const LEFT = {
  contradicts: "Contradicted by",
  supersedes: "Superseded by",
  about: "Facts about it",
  "links to": "Linked from",
  contains: "Member of",
  calls: "Called by",
  inherits: "Inherited by",
  imports: "Imported by",
  "imports the file of": "Its file is imported by",
};
const RIGHT = {
  "called by": "Calls",
  "inherited by": "Inherits",
  "imported by": "Imports",
  "member of": "Contains",
  "subject of": "About",
  "linked from": "Links to",
  "used with": "Used with",
  "shares a tag with": "Shares a tag with",
};
const TRAIL = 6;
let trail = [];

const name = (hit) => (hit.lines ? codeName(hit) : hit.content);

const node = (hit) =>
  h(
    `a.node.${hit.kind}`,
    { href: linkToMap(hit), title: hit.lines ? place(hit) : hit.content, "data-item": true },
    h("span.name", name(hit)),
    h("span.mono.muted", hit.lines ? hit.source : hit.id),
  );

export async function map(given, signal) {
  if (!given.id) return start(given);
  const { centre, around } = await get("map", { id: given.id, scope: given.scope });
  const seen = trail.findIndex((hit) => hit.id === centre.id && hit.scope === centre.scope);
  trail = [...(seen < 0 ? trail : trail.slice(0, seen)), centre].slice(-TRAIL);
  const column = (side, titles) =>
    h(
      `.column.${side}`,
      Object.entries(titles).map(([relation, title]) => {
        const hits = around.filter((hit) => hit.via.relation === relation);
        return hits.length > 0 && [h("h2", title), hits.map(node)];
      }),
    );
  const middle = h(
    "article.card.centre",
    h(
      "header",
      badge(centre.kind, centre.kind),
      h("a.title", { href: linkTo(centre) }, centre.lines ? name(centre) : centre.id),
    ),
    body(centre),
    centre.lines && h("footer.mono.muted", place(centre)),
  );
  const edges = svg("svg.edges", { "aria-hidden": "true" });
  const picture = h(".map", edges, column("left", LEFT), middle, column("right", RIGHT));
  const watcher = new ResizeObserver(() => connect(picture, middle, edges));
  watcher.observe(picture);
  signal.addEventListener("abort", () => watcher.disconnect());
  return [
    h(
      "nav.trail",
      { "aria-label": "Where you have been" },
      h("a", { href: "#/map" }, "Map"),
      trail.map((hit) =>
        h(
          "a",
          { href: linkToMap(hit), "aria-current": hit === centre && "true" },
          hit.lines ? name(hit) : hit.id,
        ),
      ),
    ),
    picture,
    centre.lines &&
      around.length > 0 &&
      h(
        "p.legend.muted",
        "Code is joined by name, so a namesake can appear. The commonest names are left out.",
      ),
    !around.length &&
      empty(
        "Nothing is associated with it yet",
        "Calls, imports, tags, `glia link` and being useful together all make associations.",
      ),
  ];
}

function connect(picture, middle, edges) {
  const [frame, hub] = [picture, middle].map((element) => element.getBoundingClientRect());
  const curves = [...picture.querySelectorAll(".node")].map((node) => {
    const box = node.getBoundingClientRect();
    const [x, to] = (box.left < hub.left ? [box.right, hub.left] : [box.left, hub.right]).map(
      (n) => n - frame.left,
    );
    const [y, level] = [box, hub].map(({ top, height }) => top + height / 2 - frame.top);
    const bend = (x + to) / 2;
    const curve = svg(`path.${node.classList[1]}`, {
      d: `M${x} ${y}C${bend} ${y} ${bend} ${level} ${to} ${level}`,
    });
    node.onpointerenter = node.onfocus = () => curve.classList.add("lit");
    node.onpointerleave = node.onblur = () => curve.classList.remove("lit");
    return curve;
  });
  fill(edges, curves);
}

async function start(given) {
  trail = [];
  const results = h(".starts");
  const ask = searcher(
    results,
    () => ({ q: current().given.q }),
    async (found) => {
      const hits =
        found?.hits ??
        (await get("facts")).facts.slice(0, 10).map((fact) => ({ ...fact, kind: "fact" }));
      if (hits.length) return [h("h2", found ? "Matches" : "Recent facts"), hits.map(node)];
      return found
        ? empty("Nothing matches")
        : empty(
            "Start from a function, a class or a fact",
            "The map shows what it calls, what calls it, and the facts about it.",
          );
    },
  );
  const oninput = ({ target }) => {
    keep({ q: target.value });
    ask();
  };
  const label = "Find a place to start";
  await ask();
  return h(
    ".narrow",
    h("input.large", {
      type: "search",
      value: given.q,
      placeholder: label,
      "aria-label": label,
      "data-first": true,
      oninput,
    }),
    results,
  );
}
