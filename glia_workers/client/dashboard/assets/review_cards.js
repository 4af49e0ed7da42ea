// The card of each kind of item to review: what is in question, the evidence, and the remedies.

import { hunks } from "./changes.js";
import * as deeds from "./deeds.js";
import { h } from "./dom.js";
import { capital, message, when } from "./format.js";
import { codeLink, commitLink, turnLink } from "./mentions.js";
import { badge, byline, code, pieces } from "./parts.js";
import { linkTo } from "./route.js";
import { announce } from "./undo.js";
import { editFact, replaceFact, rewordProposal } from "./writing.js";

const SIDE_KEYS = ["a", "b", "c"];

/** Each kind's name for one item and for several, its tone, and its layout. */
export const KINDS = {
  doubt: { one: "doubtful", many: "Doubtful", tone: "warn", style: "stale", body: doubt },
  conflict: { one: "conflict", many: "Conflicts", tone: "bad", style: "conflict", body: rivals },
  instruction: {
    one: "instruction",
    many: "Instructions",
    tone: "warn",
    style: "stale",
    body: line,
  },
  duplicate: { one: "duplicate", many: "Duplicates", tone: "plain", style: "twins", body: rivals },
  proposal: { one: "proposal", many: "Proposals", tone: "accent", style: "offer", body: proposal },
};

/** The card for what the route `review_item` gives. `run` is called with a deed that is chosen. */
export function card(found, run) {
  const { item } = found;
  const { one, tone, style, body } = KINDS[item.kind];
  const sides = found.facts.map((side) => ({
    ...side,
    fact: { ...side.fact, seen_code: side.seen_code },
  }));
  const facts = sides.map((side) => side.fact);
  const remedy = (deed, key, kind = "plain") =>
    h(
      `button.${kind}`,
      { "aria-keyshortcuts": key, onclick: ({ detail }) => detail > 1 || run(deed) },
      deed.label,
      key && h("kbd", { "aria-hidden": "true" }, key),
    );
  const reason = item.kind === "proposal" ? item.reason.replace(/ \(\S+\)$/, "") : item.reason;
  return h(
    `article.card.review.${style}`,
    { "aria-label": `${capital(one)}: ${deeds.quoted(item)}` },
    h(
      ".caption",
      badge(one, tone),
      item.scope === "global" && badge("global"),
      h("span.grow", message(reason)),
      h(
        ".actions",
        facts.length > 1 && remedy(deeds.allHolding(facts), "y", "quiet"),
        facts.length === 1 && [
          remedy(opening("Edit", editFact, facts[0]), "e", "quiet"),
          remedy(deeds.forgetting(facts[0]), "f", "quiet"),
        ],
        remedy(deeds.dismissing(item, facts), "d", "quiet"),
      ),
    ),
    body({ ...found, sides, facts }, remedy),
  );
}

const opening = (label, open, what) => ({ label, run: (pointer) => open(what, pointer) });

const factSide = ({ fact, marked }, mark, ...more) =>
  h(
    ".side",
    h("header", h("a.title.mono", { href: linkTo(fact) }, fact.id), mark),
    h("p.text", pieces(marked)),
    byline(fact),
    more,
  );

/** The code that a fact is judged by, as it is now. */
const places = (found, open) =>
  found.map(({ name, path, line, gone, rows, cut }) =>
    gone
      ? h(".caption.muted", h("span", h("span.mono", name), " is gone."))
      : h(
          "details.place",
          { open },
          h(
            "summary",
            h("span.mono", name),
            " as it is now",
            !name.startsWith(path) && `, in ${path}`,
          ),
          code(rows),
          h(
            ".caption",
            codeLink(path, { line, text: cut ? "The rest is in the file." : "Open the file" }),
          ),
        ),
  );

function doubt({ sides: [side], facts: [fact] }, remedy) {
  const remedies = h(
    ".actions",
    remedy(deeds.confirming(fact), "y", "primary"),
    remedy(opening("Replace", replaceFact, fact), "r"),
    remedy(deeds.outdating(fact), "x"),
  );
  const evidence = [...hunks(side.hunks), ...places(side.places, !side.hunks.length)];
  return h(
    ".sides",
    factSide(side, h("span.muted", `doubt ${fact.doubt.toFixed(2)}`), remedies),
    evidence.length > 0 && h(".evidence", evidence),
  );
}

/** Facts that conflict or repeat. The one that is likelier to be kept comes first. */
function rivals({ item, sides, facts }, remedy) {
  const isPair = facts.length === 2;
  const first = item.kind === "duplicate" ? "suggested" : isPair ? "newer" : "newest";
  const draw = (side, n) => {
    const other = facts.find((fact) => fact !== side.fact);
    const choice = isPair
      ? remedy(deeds.keeping(side.fact, other), SIDE_KEYS[n], n ? "plain" : "primary")
      : remedy(deeds.outdating(side.fact, facts), SIDE_KEYS[n]);
    const mark = n === 0 && badge(first, "accent");
    return factSide(side, mark, places(side.places, false), h(".actions", choice));
  };
  return h(".sides", sides.toReversed().map(draw));
}

function line({ item, hunks: changed }, remedy) {
  const ifWaiting = `${item.source} still has that line.`;
  const recheck = { label: "Check again", run: (pointer) => announce({ pointer, ifWaiting }) };
  return h(
    ".sides",
    h(
      ".side",
      h("header", codeLink(item.source, { line: item.line, text: `${item.source}:${item.line}` })),
      h("p.text", item.content),
      h(
        ".meta",
        item.commit && h("span", "Commit ", commitLink(item.commit)),
        h("span", "Edit this line in the file, or dismiss it if it is right as it is."),
      ),
      h(".actions", remedy(recheck, "c")),
    ),
    changed.length > 0 && h(".evidence", hunks(changed)),
  );
}

function proposal({ item }, remedy) {
  return h(
    ".side",
    h("p.text", item.content),
    item.origins.map(({ id, client, branch, at }) =>
      h(".meta", turnLink(id), h("span", client), branch && h("span", `on ${branch}`), when(at)),
    ),
    h(
      ".actions",
      remedy(deeds.accepting(item), "y", "primary"),
      remedy(opening("Reword", rewordProposal, item), "e"),
    ),
  );
}
