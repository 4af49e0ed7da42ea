// Map: one memory in the middle, what leads to it on the left, and what it leads to on the right.

import { get } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { count, number } from "./format.js";
import { codeLink } from "./mentions.js";
import { badge, body, codeName, empty, notice, pager, place } from "./parts.js";
import { current, keep, link, linkTo, linkToMap, varied } from "./route.js";
import { searcher } from "./typing.js";

// A relation is said of the neighbour, and a title of the centre.
const LEFT = {
  contradicts: "Contradicted by",
  supersedes: "Superseded by",
  about: "Facts about it",
  "links to": "Linked from",
  contains: "Defined in",
  calls: "Called by",
  "may call": "May be called by",
  inherits: "Extended by",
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
const UNCERTAIN = "may call";

const name = (hit) => (hit.lines ? codeName(hit) : hit.content);

/** A step of the trail. The address holds those taken so far, so Back takes one off. */
const stepTo = ({ id, scope, ...hit }) => [
  id,
  hit.lines ? null : scope,
  hit.lines ? name(hit) : id,
];

function stepsIn(text) {
  try {
    return JSON.parse(text).map(([id, scope, name]) => [id, scope, name]);
  } catch {
    return [];
  }
}

const after = (steps) => ({ trail: steps.length ? JSON.stringify(steps) : null });

const node = (hit, steps = []) =>
  h(
    `a.node.${hit.kind}${hit.via?.relation === UNCERTAIN ? ".uncertain" : ""}`,
    {
      href: linkToMap(hit, after(steps)),
      title: hit.lines ? `${name(hit)} in ${hit.source}` : hit.content,
      "data-item": true,
    },
    h("span.name", name(hit)),
    hit.in_test && badge("test"),
    h("span.mono.muted", hit.lines ? hit.source : hit.id),
  );

export async function map(given, signal) {
  if (!given.id) return start(given);
  const { id, scope, relation, offset } = given;
  const found = await get("map", { id, scope, relation, offset });
  const { centre, totals } = found;
  const steps = [...stepsIn(given.trail), stepTo(centre)];
  const column = (side, titles) =>
    h(
      `.column.${side}`,
      Object.entries(titles).map((pair) => group(...pair, found, given, steps)),
    );
  const middle = card(centre);
  const edges = svg("svg.edges", { "aria-hidden": "true" });
  const picture = h(".map", edges, column("left", LEFT), middle, column("right", RIGHT));
  const watcher = new ResizeObserver(() => connect(picture, middle, edges));
  watcher.observe(picture);
  signal.addEventListener("abort", () => watcher.disconnect());
  return [
    trail(steps),
    found.notes.map((note) => notice(note)),
    picture,
    !Object.keys(totals).length &&
      empty(
        "Nothing is associated with it yet",
        "Calls, imports, tags, `glia link` and being useful together all make associations.",
      ),
  ];
}

const trail = (steps) =>
  h(
    "nav.trail",
    { "aria-label": "Where you have been" },
    h("a", { href: "#/map" }, "Map"),
    steps.map(([id, scope, name], n) =>
      h(
        "a",
        {
          href: linkToMap({ id, scope }, after(steps.slice(0, n))),
          "aria-current": n === steps.length - 1 && "true",
        },
        name,
      ),
    ),
  );

const card = (centre) =>
  h(
    "article.card.centre",
    h(
      "header",
      badge(centre.kind, centre.kind),
      h("a.title", { href: linkTo(centre) }, centre.lines ? name(centre) : centre.id),
    ),
    body(centre),
    (centre.lines || centre.left_out > 0) &&
      h(
        "footer.meta",
        centre.lines && codeLink(centre.source, { line: centre.lines[0], text: place(centre) }),
        centre.left_out > 0 &&
          h("a", { href: linkTo(centre) }, count(centre.left_out, "more line")),
      ),
  );

/** The neighbours in one relation: the first few or, if the address says so, all in long pages. */
function group(relation, title, { around, totals, size }, given, steps) {
  const total = totals[relation];
  if (!total) return null;
  const hits = around.filter((hit) => hit.via.relation === relation);
  const isWhole = given.relation === relation;
  return h(
    "section",
    { "aria-label": title },
    h(
      "header.chips",
      h("h2", title),
      (isWhole || hits.length < total) &&
        h(
          "a",
          { href: varied({ relation: isWhole ? null : relation }), "data-key": relation },
          isWhole ? "Show fewer" : `Show all ${number(total)}`,
        ),
    ),
    relation === UNCERTAIN &&
      h("p.muted", "Only the name matches, or they call what it overrides."),
    hits.map((hit) => node(hit, steps)),
    isWhole && pager({ total, size }, given.offset),
  );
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
    const curve = svg(["path", ...[...node.classList].slice(1)].join("."), {
      d: `M${x} ${y}C${bend} ${y} ${bend} ${level} ${to} ${level}`,
    });
    node.onpointerenter = node.onfocus = () => curve.classList.add("lit");
    node.onpointerleave = node.onblur = () => curve.classList.remove("lit");
    return curve;
  });
  fill(edges, curves);
}

const rest = (found) =>
  found
    ? found.more && h("a", { href: link("search", { q: current().given.q }) }, "All matches")
    : h("a", { href: link("facts") }, "All facts");

async function start(given) {
  const results = h(".starts");
  const ask = searcher(
    results,
    () => ({ q: current().given.q }),
    async (found) => {
      const hits =
        found?.hits ??
        (await get("facts")).facts.slice(0, 10).map((fact) => ({ ...fact, kind: "fact" }));
      if (hits.length)
        return [
          h("h2", found ? "Best matches" : "Latest facts"),
          hits.map((hit) => node(hit)),
          rest(found),
        ];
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
