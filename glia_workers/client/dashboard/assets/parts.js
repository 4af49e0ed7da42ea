// What several views show.

import { h } from "./dom.js";
import { baseName, message, number, when } from "./format.js";
import { codeLink } from "./mentions.js";
import { link, varied } from "./route.js";

const TAGS = { match: "mark", added: "ins", removed: "del" };

/** A line of `[text, classes]` pieces. */
export const pieces = (line) =>
  line.map(([text, classes]) => {
    const names = classes.split(" ").filter(Boolean);
    const tag = TAGS[names.at(-1)] ?? "span";
    return names.length ? h([tag, ...names.map((name) => `t-${name}`)].join("."), text) : text;
  });

/** Rows of a line number, a kind of change, and pieces. */
export const code = (rows) =>
  h(
    "pre.code",
    h(
      "code",
      rows.map(([line, kind, text]) =>
        h(`span.line${kind && `.${kind}`}`, { "data-line": line ?? "" }, pieces(text), "\n"),
      ),
    ),
  );

/** A hit's painted lines: numbered if they are code, and wrapped if they are a fact. */
export const body = (hit, start = hit.start) =>
  hit.lines
    ? code(hit.painted.map((line, n) => [hit.lines[0] + start + n, "", line]))
    : h(
        "p.text",
        hit.painted.map((line, n) => [n > 0 && "\n", pieces(line)]),
      );

export const codeName = (hit) => hit.symbol ?? baseName(hit.source);
export const place = (hit) => `${hit.source}:${hit.lines[0]}–${hit.lines[1]}`;

export const badge = (text, tone = "plain", title = null) =>
  h(`span.badge.${tone}`, { title }, text);

// The threshold is the server's DOUBTFUL. A superseded fact has a badge of its own.
export const isDoubtful = (fact) => fact.doubt >= 0.5 && !fact.superseded_by;

export const badges = (fact) => [
  fact.pinned && badge("pinned", "accent"),
  isDoubtful(fact) && badge("doubtful", "warn", fact.doubt_reason),
  fact.unmerged && badge("unmerged", "plain", `Belongs to the branch ${fact.unmerged}`),
  fact.conflicts.length > 0 && badge("conflict", "bad", `With ${fact.conflicts.join(", ")}`),
  fact.superseded_by && badge("superseded", "plain", `By ${fact.superseded_by}`),
  fact.scope === "global" && badge("global"),
  fact.layer && fact.layer !== "semantic" && badge(fact.layer),
  fact.tier && fact.tier !== "active" && badge(fact.tier),
];

export const tags = (fact) =>
  fact.tags.map((tag) => h("a.tag", { href: link("facts", { tags: tag }) }, `#${tag}`));

export const byline = (fact) =>
  h(
    ".meta",
    tags(fact),
    fact.about && codeLink(fact.about),
    fact.author && h("span", `by ${fact.author}`),
    (fact.at || fact.updated_at) && when(fact.at || fact.updated_at),
  );

export const empty = (title, advice, ...more) =>
  h(".empty", h("h3", title), advice && h("p", message(advice)), more);

export const notice = (text, tone = "warn") => h(`p.notice.${tone}`, message(text));

/** Without a `total`, `more` says whether there is a next page. */
export function pager({ total, size, more }, offset, key = "offset") {
  offset = Number(offset ?? 0);
  more ??= offset + size < total;
  if (!offset && !more) return null;
  const step = (text, to, enabled) =>
    h(
      "a.button",
      enabled
        ? { href: varied({ [key]: to }), "data-key": key + text }
        : { "aria-disabled": "true" },
      text,
    );
  const last = Math.min(offset + size, total ?? Infinity);
  const range = `${number(Math.min(offset + 1, last))}–${number(last)}`;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    step("Previous", Math.max(Math.min(offset, total ?? offset) - size, 0), offset > 0),
    h(
      "span.muted",
      total == null ? `Page ${Math.floor(offset / size) + 1}` : `${range} of ${number(total)}`,
    ),
    step("Next", offset + size, more),
  );
}

/** The code that a fact is about, with its changes if they are known. */
export function anchored(found, isStale) {
  const said = found.gone
    ? found.compared
      ? "Gone. This is what it was."
      : "This code no longer exists."
    : found.compared
      ? "Changes since the fact was learned"
      : isStale && "As it is now. Git does not have the earlier version.";
  return h(
    ".anchored",
    h(
      ".caption",
      codeLink(
        found.path,
        found.gone ? {} : { line: found.line, text: `${found.path}:${found.line}` },
      ),
      h("span.muted", said),
    ),
    found.rows.length > 0 && code(found.rows),
    found.cut && h(".caption.muted", "The rest is in the file."),
  );
}
