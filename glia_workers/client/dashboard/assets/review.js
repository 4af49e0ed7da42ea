// Review: facts that contradict each other, and facts that are in doubt.

import { action, change, confirm, edit, forget } from "./actions.js";
import { getPage } from "./api.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { anchored, badge, byline, empty, pager, pieces } from "./parts.js";
import { linkTo } from "./route.js";

const KINDS = {
  value: "They give different values",
  negation: "One denies what the other says",
  chain: "They cannot all hold",
  merge: "Both sides of a git merge changed it",
};

export async function review(given) {
  const [conflicts, doubtful] = await Promise.all([
    getPage("conflicts", { offset: given.conflicts }),
    getPage("doubtful", { offset: given.doubtful }),
  ]);
  if (!conflicts.total && !doubtful.total) {
    return empty(
      "Nothing to review",
      "Facts come here when they contradict each other, or when a change to the code or a newer fact puts them in doubt.",
    );
  }
  const section = (title, page, card, key) =>
    page.total > 0 &&
    h(
      "section",
      h(".heading", h("h1", title), h("span.count", number(page.total))),
      page.items.map(card),
      pager(page, page.offset, key),
    );
  return [
    section("Conflicts", conflicts, conflict, "conflicts"),
    section("Doubtful facts", doubtful, outdated, "doubtful"),
  ];
}

const title = (fact, isItem) =>
  h("a.title.mono", { href: linkTo(fact), "data-item": isItem }, fact.id);

function conflict({ ids, kind, facts, marked }) {
  const isPair = facts.length === 2;
  const retire = (fact, by) =>
    change("supersede", fact, { by: by.id }, `“${fact.id}” is superseded by “${by.id}”.`);
  const side = (fact, n) => {
    const other = facts[n ? 0 : 1];
    return h(
      ".side",
      h("header", title(fact, n === 0), n === 0 && badge(isPair ? "newer" : "newest", "accent")),
      h("p.text", pieces(marked[n])),
      byline(fact),
      h(
        ".actions",
        isPair
          ? action("Keep this one", () => retire(other, fact), { kind: n ? "plain" : "primary" })
          : action("This one is outdated", () => retire(fact, other)),
      ),
    );
  };
  const settle = () =>
    change(
      "both_hold",
      facts[0],
      { others: ids.slice(1) },
      "They hold, until one of them is reworded.",
    );
  return h(
    "article.card.conflict",
    h(
      ".caption",
      h("span", KINDS[kind] ?? kind),
      action(isPair ? "Both hold" : "All hold", settle, { kind: "quiet" }),
    ),
    h(".sides", facts.map(side)),
  );
}

const outdated = ({ fact, code }) =>
  h(
    "article.card.stale",
    h(
      ".side",
      h("header", title(fact, true)),
      h("p.text", fact.content),
      h("p.meta", fact.doubt_reason),
      byline(fact),
      h(".actions", confirm(fact, "primary"), edit(fact), forget(fact)),
    ),
    code && anchored(code, fact.stale),
  );
