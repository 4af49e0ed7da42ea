// Facts: browsing them by layer, tag, scope and tier.

import { edit, editor, forget, pin, restore } from "./actions.js";
import { getPage } from "./api.js";
import { h } from "./dom.js";
import { FACETS, sidebar } from "./facets.js";
import { count } from "./format.js";
import { badges, byline, empty, pager } from "./parts.js";
import { link, linkTo, varied } from "./route.js";

export async function facts(given, signal) {
  const page = await getPage("facts", given);
  const isGone = given.show === "forgotten";
  const add = () => h("button.primary", { onclick: () => editor() }, "New fact");
  const chosen = FACETS.filter((name) => given[name]);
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
    sidebar(given, signal),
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
