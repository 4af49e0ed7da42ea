// What agents were given unasked and why, and saying that a fact did not help.

import { button } from "./actions.js";
import { get, getPage } from "./api.js";
import { h } from "./dom.js";
import { baseName, capital, count, number, when } from "./format.js";
import { codeLink } from "./mentions.js";
import { sections } from "./panels.js";
import { badge, empty, pager } from "./parts.js";
import { linkTo, refresh } from "./route.js";
import { change } from "./undo.js";

const OCCASIONS = {
  start: "At start-up",
  prompt: "With a prompt",
  read: "After reading a file",
  edit: "After an edit",
  compacted: "After a compaction",
};
const either = new Intl.ListFormat("en", { type: "disjunction" });

export async function deliveries(given) {
  const [page, withheld] = await Promise.all([
    getPage("deliveries", { offset: given.offset }),
    get("withheld"),
  ]);
  return h(
    ".narrow",
    sections("deliveries"),
    h(
      "section",
      h(
        ".heading",
        h("h1", `${number(page.total)} ${page.total === 1 ? "delivery" : "deliveries"}`),
        // New ones do not come by themselves, or they would move a button from under the pointer.
        h("button.push", { onclick: refresh }, "Refresh"),
      ),
      page.items.map(delivery),
      !page.total &&
        empty("Nothing was given yet", "`glia setup` installs the hooks that deliver facts."),
      pager(page, page.offset),
    ),
    withheld.length > 0 &&
      h(
        "section.withheld",
        h(".heading", h("h2", "Withheld"), h("span.muted", "A search still finds them.")),
        h(
          "ul.card.rows",
          withheld.map((each) => row(each, `Not given ${phrase(each.grounds)}`, "withheld")),
        ),
      ),
  );
}

/** The grounds of one kind, such as "file", without that word. */
const ofKind = (grounds, kind) =>
  grounds.filter((each) => each.startsWith(`${kind} `)).map((each) => each.slice(kind.length + 1));

/** The occasions that some grounds stand for, as in "with the file a.py or at start-up". */
function phrase(grounds) {
  const of = (kind) => ofKind(grounds, kind).map((each) => `“${each}”`);
  const [files, names, words] = ["file", "name", "word"].map(of);
  const phrases = [
    grounds.includes("start") && "at start-up",
    files.length > 0 && `with the file ${either.format(files)}`,
    names.length > 0 && `for prompts that name ${either.format(names)}`,
    words.length > 0 && `for prompts that share little but ${words.join(", ")}`,
    grounds.includes("meaning") && "for prompts that are only near in meaning",
  ];
  return phrases.filter(Boolean).join(", nor ");
}

const delivery = ({ at, kind, client, conversation, agent, tokens, facts }) =>
  h(
    "section.card.delivery",
    h(
      ".caption",
      h("h2", OCCASIONS[kind] ?? capital(kind)),
      h(
        ".meta",
        h(
          "span",
          { title: conversation },
          `to ${client} `,
          h("span.mono", conversation.slice(0, 8)),
        ),
        agent && h("span", `sub-agent ${agent}`),
        h("span", count(tokens, "token")),
        when(at),
      ),
    ),
    facts.length
      ? h(
          "ul.rows",
          facts.map((each) => row(each, `Why: ${each.why}`, `${at} ${kind} ${conversation}`)),
        )
      : h("p.none.muted", "No facts, only a remark such as the hand-off."),
  );

/** A fact can be listed many times, so `where` tells its rows apart for the keyboard. */
function row(fact, remark, where) {
  const { id, scope, content, grounds, is_withheld } = fact;
  const [label, route, said] = is_withheld
    ? ["Give again", "give_again", `${id} may be given ${phrase(grounds)} again.`]
    : ["Not helpful", "withhold", `${id} will no longer be given ${phrase(grounds)}.`];
  const run = () => change(route, { id, scope, grounds }, said);
  return h(
    "li",
    h(
      ".grow",
      h(
        "header",
        h(
          "a.title.mono",
          { href: linkTo(fact), "data-item": true, "data-key": `${where} ${id}` },
          id,
        ),
        content == null && badge("gone"),
        fact.is_changed && badge("changed since"),
        is_withheld && badge("withheld", "warn"),
      ),
      content && h("p.text.clamped", content),
      h(
        "p.meta",
        h("span", remark),
        ofKind(grounds, "file").map((path) => codeLink(path, { text: `Open ${baseName(path)}` })),
      ),
    ),
    content != null &&
      grounds.length > 0 &&
      h(".actions", button({ label, run }, "quiet", "verdict")),
  );
}
