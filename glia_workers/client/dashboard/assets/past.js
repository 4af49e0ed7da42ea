// Commits and conversations among the results of a search.

import { h } from "./dom.js";
import { count, when } from "./format.js";
import { fileLink, pastLinks } from "./mentions.js";
import { badge, body, pieces } from "./parts.js";
import { link } from "./route.js";

export const PAST_KINDS = { conversation: "Conversations", commit: "Commits" };
const NAMED_FILES = 3;

export const speakerName = (speaker) => (speaker === "user" ? "You" : "Agent");

const opening = (hit, q) => link(hit.kind, { id: hit.id, q });

const who = (hit) =>
  hit.kind === "commit" ? hit.author : `${speakerName(hit.author)}, in ${hit.source}`;

/** A commit or a conversation as a hit of its own. */
export function pastCard(hit, q, indexed) {
  const isCommit = hit.kind === "commit";
  const [subject, ...rest] = hit.painted;
  const title = isCommit && hit.start === 0 && subject.length > 0 ? pieces(subject) : null;
  const painted = title ? rest : hit.painted;
  const others = hit.files.length + hit.more_files - NAMED_FILES;
  const href = opening(hit, q);
  return h(
    "article.card.hit.past",
    h(
      "header",
      badge(hit.kind),
      h("a.title", { href, "data-item": true }, title ?? (isCommit ? hit.id : who(hit))),
    ),
    painted.length > 0 && body({ ...hit, painted }),
    h(
      ".meta",
      isCommit && [h("span.mono", hit.id), h("span", hit.author)],
      when(hit.at),
      hit.branch && h("span", `on ${hit.branch}`),
      pastLinks(hit.linked),
      hit.files.slice(0, NAMED_FILES).map((path) => fileLink(path, indexed)),
      others > 0 && h("a.muted", { href, tabindex: -1 }, count(others, "more file")),
    ),
  );
}

/** The best few of each kind, beside the facts and the code, with a way to all the others. */
export const pastBeside = (hits, { q, path }) =>
  Object.entries(PAST_KINDS).map(([kind, title]) => {
    const own = hits.filter((hit) => hit.kind === kind);
    const row = (hit) =>
      h(
        "li",
        h(
          "a.text.clamped",
          { href: opening(hit, q), "data-item": true },
          hit.painted.map((line) => [pieces(line), "\n"]),
        ),
        h("span.detail", who(hit), " · ", when(hit.at)),
      );
    return h(
      "section.listed",
      { "aria-label": title },
      h("h2", title),
      own.length ? h("ul", own.map(row)) : h("p.muted", "None matches closely."),
      h("p", h("a", { href: link("search", { q, kind, path }) }, `Search all ${kind}s`)),
    );
  });
