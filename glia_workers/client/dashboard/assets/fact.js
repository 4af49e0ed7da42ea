// One fact with its history.

import { confirm, edit, forget, pin, restore, stepBack } from "./actions.js";
import { get } from "./api.js";
import { changedFields, hunks } from "./changes.js";
import { h } from "./dom.js";
import { capital, when } from "./format.js";
import { codeLink, commitLink, sourceLink } from "./mentions.js";
import { anchored, badge, badges, isDoubtful, notice, pager, pieces, tags } from "./parts.js";
import { link, linkToMap } from "./route.js";

export async function fact(given) {
  const found = await get("fact", given);
  const { state } = found;
  const fact = { ...found.fact, seen_code: found.seen_code };
  const buttons = [
    edit(fact),
    (isDoubtful(fact) || fact.stale) && confirm(fact),
    pin(fact),
    found.can_undo && stepBack(fact),
    forget(fact),
    h("a.button", { href: linkToMap(fact) }, "Map"),
  ];
  return [
    h(
      ".heading",
      h("h1.mono", fact.id),
      state === "live" ? badges(fact) : badge(state, "warn"),
      h(
        ".actions.push",
        { live: buttons, forgotten: restore(fact, "primary"), expired: forget(fact) }[state],
      ),
    ),
    h(
      ".split.reversed",
      h(
        "section",
        h(".card.padded", h("p.text.lead", fact.content)),
        isDoubtful(fact) && notice(fact.doubt_reason),
        found.hunks.length > 0 && !found.code?.compared && h(".card.evidence", hunks(found.hunks)),
        found.code && h(".card", anchored(found.code, fact.stale)),
        h("h2", "History"),
        h("ol.history", found.history.map(step)),
        pager(found, given.offset),
      ),
      h("aside.card.padded", details(fact)),
    ),
  ];
}

function details(fact) {
  const others = (ids, scope = fact.scope) =>
    ids.filter(Boolean).map((id) => h("a.mono", { href: link("fact", { id, scope }) }, id));
  const tried = fact.successes + fact.failures > 0;
  const rows = {
    Tags: tags(fact),
    Layer: fact.layer,
    Scope: fact.scope,
    Tier: fact.tier,
    About: fact.about && codeLink(fact.about),
    "Conflicts with": others(fact.conflicts),
    "Superseded by": others([fact.superseded_by]),
    "Distilled from": others([fact.distilled_from]),
    "Links to": others(fact.links, null),
    Outcome: tried ? `worked ${fact.successes}, failed ${fact.failures}` : fact.outcome,
    Author: fact.author,
    Source: fact.source && sourceLink(fact.source),
    Session: fact.session,
    Happened: fact.at && when(fact.at),
    Learned: when(fact.learned_at),
    Expires: fact.expires && when(fact.expires),
    Branch: fact.branch,
    Commit: fact.commit && commitLink(fact.commit),
    Confirmations: fact.confirmations,
    Uses: fact.uses,
    Revision: fact.revision,
  };
  const filled = Object.entries(rows).filter(([, value]) => value && value.length !== 0);
  return h(
    "dl.details",
    filled.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

const step = ({ event, revision, at, text, fields }) =>
  h(
    "li",
    h(
      "header",
      h("b", capital(event)),
      h("span.muted", `revision ${revision}`),
      h("span.muted", when(at)),
    ),
    event === "superseded" &&
      h("p.muted", "This arrived after a later change, and did not take effect."),
    text &&
      h(
        "p.text",
        event === "created"
          ? text.filter(([, kind]) => kind !== "removed").map(([words]) => words)
          : pieces(text),
      ),
    changedFields(fields),
  );
