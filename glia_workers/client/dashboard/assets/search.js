// Search: hits, and why each is where it is.

import { editor } from "./actions.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { codeLink } from "./mentions.js";
import { badge, badges, body, byline, codeName, empty, notice, pager, place } from "./parts.js";
import { PAST_KINDS, pastBeside, pastCard } from "./past.js";
import { current, keep, link, linkTo, linkToMap } from "./route.js";
import { searcher } from "./typing.js";

const SIGNALS = {
  "code text": "The query's words are in this code",
  "fact text": "The query's words are in this fact",
  name: "They are in its name or heading",
  symbol: "It defines a name in the query",
  path: "They are in its path",
  "exact path": "The query names its file",
  file: "Its file as a whole matches",
  role: "This kind of file, for this kind of query",
  label: "They are in its id, tags or source",
  neighbours: "The facts around it in its session match",
  session: "Its session as a whole matches",
  author: "The query names its author",
  date: "It is from the time that the query names",
  when: "It tells a time, and the query asks for one",
  verbatim: "It is the query, word for word",
  meaning: "It is near the query in meaning",
  "file meaning": "Its file is near the query in meaning",
  variety: "An earlier hit is like it, or from its file",
  cues: "Feedback on queries like this",
  "file use": "Its file has been useful",
  activation: "It was learned or used recently",
  confidence: "It has been confirmed",
  magnitude: "It has been judged unhelpful",
  newer: "It is newer than a hit that it contradicts",
  "reserved place": "The best facts and the best code are all among the first hits",
};
const SHOWN_SIGNALS = 3;
const FILTERS = ["kind", "scope", "layer", "tags", "path"];

/** What to ask for. With no words, a filter lists what passes it. Only code needs words. */
function asked() {
  const { given } = current();
  const isFiltered = FILTERS.some((name) => given[name]?.trim());
  const isListing = isFiltered && !given.q?.trim() && given.kind !== "code";
  return isListing ? { ...given, q: "*" } : given;
}

export async function search(given) {
  const results = h("section", { "aria-label": "Results" });
  const ask = searcher(results, asked, draw);
  const oninput = ({ target }) => {
    keep({ [target.name]: target.value });
    ask();
  };
  const choice = (name, label, options) =>
    h(
      "select",
      { name, "aria-label": label },
      Object.entries(options).map(([value, text]) =>
        h("option", { value, selected: value === given[name] }, text),
      ),
    );
  const text = (name, placeholder) =>
    h("input", {
      name,
      placeholder,
      "aria-label": placeholder,
      value: given[name],
      spellcheck: "false",
    });
  const box = h("input.large", {
    type: "search",
    name: "q",
    value: given.q,
    placeholder: "Search facts, code, conversations and commits",
    "aria-label": "Search",
    autocomplete: "off",
    spellcheck: "false",
    "data-first": true,
  });
  box.setSelectionRange(box.value.length, box.value.length);
  const form = h(
    "form.search",
    { role: "search", oninput, onsubmit: (event) => event.preventDefault() },
    box,
    h(
      ".filters",
      choice("kind", "Kind", { "": "Everything", fact: "Facts", code: "Code", ...PAST_KINDS }),
      choice("scope", "Scope", { "": "Any scope", project: "Project", global: "Global" }),
      choice("layer", "Layer", {
        "": "Any layer",
        semantic: "Semantic",
        procedural: "Procedural",
        episodic: "Episodic",
      }),
      text("tags", "Tags"),
      text("path", "Path or glob"),
    ),
  );
  // With nothing to search for, the box must be there before the first key is.
  const first = ask();
  if (asked().q) await first;
  return [form, results];
}

async function draw(found, { q, offset, ...filters }) {
  if (!found) return welcome();
  const isFiltered = Object.keys(filters).length > 0;
  const isListing = q === "*";
  const listed = [
    found.notes.map((note) => notice(note, "plain")),
    found.hits.map((hit) =>
      hit.kind in PAST_KINDS ? pastCard(hit, q, found.indexed) : card(hit, q, isListing),
    ),
    !found.hits.length &&
      empty(
        found.past.length ? "No fact or code matches" : "Nothing matches",
        isFiltered
          ? "The filters may be hiding it."
          : "Try the words that the code or the fact would use.",
        isFiltered &&
          h("a.button", { href: link("search", { q: current().given.q }) }, "Clear the filters"),
      ),
    pager(found, offset),
  ];
  if (filters.kind || isListing) return listed;
  return h(".with-side", h("div", listed), h("aside", pastBeside(found.past, { q, ...filters })));
}

async function welcome() {
  const { facts, chunks, files } = await get("status");
  if (!facts && !chunks) {
    return empty(
      "Nothing to search yet",
      "Run `glia scan` to index the code.",
      h("button.primary", { onclick: () => editor() }, "New fact"),
    );
  }
  const tip = (example, finds) => [h("dt", h("code", example)), h("dd", finds)];
  return empty(
    `${count(facts, "fact")} and ${number(chunks)} pieces of code from ${count(files, "file")}`,
    null,
    h(
      "dl.details.tips",
      tip("issue_token", "finds that definition"),
      tip("src/auth.py", "finds that file"),
      tip("why do tokens expire", "prefers documents"),
      tip("deploy last week", "prefers facts from then"),
    ),
  );
}

function card(hit, q, isListing) {
  const href = hit.lines
    ? link("code", { id: hit.id, line: hit.lines[0] + hit.start, q })
    : linkTo(hit);
  return h(
    "article.card.hit",
    h(
      "header",
      badge(hit.kind, hit.kind),
      h("a.title", { href, "data-item": true }, hit.lines ? codeName(hit) : hit.id),
      hit.lines
        ? h("span.meta.place", codeLink(hit.source, { line: hit.lines[0], text: place(hit) }))
        : badges(hit),
      h("a.button.quiet.push", { href: linkToMap(hit) }, "Map"),
    ),
    body(hit),
    !hit.lines && byline(hit),
    h(
      "footer",
      !isListing && why(hit),
      hit.left_out > 0 &&
        h("a.muted", { href, tabindex: -1 }, `${count(hit.left_out, "more line")}`),
    ),
  );
}

function why(hit) {
  const score = h("b", hit.score.toFixed(2));
  const parts = Object.entries(hit.explain ?? {}).filter(([, part]) => Math.abs(part) >= 0.005);
  if (!parts.length)
    return h("span.muted", score, hit.via && ` · ${hit.via.relation} ${hit.via.id}`);
  const largest = Math.max(...parts.map(([, part]) => Math.abs(part)));
  const leading = parts.filter(([, part]) => part > 0).slice(0, SHOWN_SIGNALS);
  return h(
    "details.why",
    h("summary", score, " from ", leading.map(([name]) => name).join(", ")),
    h(
      "table",
      parts.map(([name, part]) =>
        h(
          "tr",
          h("th", { scope: "row" }, name),
          h("td.number", `${part < 0 ? "−" : "+"}${Math.abs(part).toFixed(2)}`),
          h(
            "td.meter",
            h(`span.bar${part < 0 ? ".less" : ""}`, {
              style: { width: `${(100 * Math.abs(part)) / largest}%` },
            }),
          ),
          h("td.muted", SIGNALS[name]),
        ),
      ),
    ),
  );
}
