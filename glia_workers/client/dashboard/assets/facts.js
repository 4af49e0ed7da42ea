// Facts: browsing them by layer, tag, scope and tier.

import { edit, editor, forget, pin, restore } from "./actions.js";
import { get, getPage } from "./api.js";
import { fill, h } from "./dom.js";
import { capital, count, number } from "./format.js";
import { badges, byline, empty, notice, pager } from "./parts.js";
import { link, linkTo, varied } from "./route.js";

const FIRST_TAGS = 12;
let lastCensus = null; // shown while the next is counted, which is slow in a large store

export async function facts(given, signal) {
  const page = await getPage("facts", given);
  const side = h("aside.facets", { "aria-label": "Filters" }, facets(lastCensus, given));
  get("census").then(
    (census) => {
      const isSame = JSON.stringify(census) === JSON.stringify(lastCensus);
      lastCensus = census;
      if (!signal.aborted && !isSame) fill(side, facets(census, given));
    },
    (error) => side.append(notice(error.message, "bad")),
  );
  const isGone = given.show === "forgotten";
  const add = () => h("button.primary", { onclick: () => editor() }, "New fact");
  const chosen = ["scope", "layer", "tier", "tags"].filter((name) => given[name]);
  const nothing = isGone
    ? empty(
        "Nothing has been forgotten",
        "A forgotten fact stays here, so that it can be restored.",
      )
    : chosen.length || given.show
      ? empty(
          "No fact passes these filters",
          null,
          h("a.button", { href: link("facts") }, "Show all"),
        )
      : empty("No facts yet", "Agents add them as they work, and so does `glia learn`.", add());
  return h(
    ".split",
    side,
    h(
      "section",
      h(
        ".heading",
        h("h1", count(page.total, `${given.show ? `${given.show} ` : ""}fact`)),
        chosen.map((name) =>
          h(
            "a.chip",
            { href: varied({ [name]: null }), title: "Remove this filter" },
            name === "tags" && "#",
            given[name],
            " ✕",
          ),
        ),
        h("span.push", add()),
      ),
      page.facts.length
        ? h(
            "ul.card.rows",
            page.facts.map((fact) => row(fact, isGone)),
          )
        : !page.total && nothing,
      pager(page, page.offset),
    ),
  );
}

const row = (fact, isGone) =>
  h(
    "li",
    h(
      ".grow",
      h(
        "header",
        h("a.title.mono", { href: linkTo(fact), "data-item": true }, fact.id),
        badges(fact),
      ),
      h("p.text.clamped", fact.content),
      byline(fact),
    ),
    h(
      ".actions",
      isGone ? restore(fact) : [edit(fact, "quiet"), pin(fact, "quiet"), forget(fact, "quiet")],
    ),
  );

function facets(census, given) {
  const option = (text, href, isChosen, n, key = text) =>
    h(
      "a",
      { href, "aria-current": isChosen && "true", "data-key": key },
      h("span", text),
      n != null && h("span.muted", number(n)),
    );
  const options = (name, counts, label = capital) =>
    counts.map(([value, n]) => {
      const isChosen = given[name] === value;
      const href = varied({
        [name]: isChosen ? null : value,
        show: given.show === "pinned" ? "pinned" : null,
      });
      return option(label(value), href, isChosen, n, `${name} ${value}`);
    });
  const group = (title, links) => links.length > 0 && [h("h2", title), links];
  const tags = options("tags", census?.tags ?? [], (tag) => `#${tag}`);
  const rest = tags.slice(FIRST_TAGS);
  return [
    option("All", link("facts"), !Object.keys(given).some((name) => name !== "offset")),
    option("Pinned", varied({ show: "pinned" }), given.show === "pinned"),
    option("Forgotten", link("facts", { show: "forgotten" }), given.show === "forgotten"),
    ["scope", "layer", "tier"].map((name) =>
      group(capital(name), options(name, Object.entries(census?.[`${name}s`] ?? {}))),
    ),
    group("Tags", tags.slice(0, FIRST_TAGS)),
    rest.length > 0 &&
      h("details", { open: rest.some((tag) => tag.ariaCurrent) }, h("summary", "More tags"), rest),
  ];
}
