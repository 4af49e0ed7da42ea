// The page of a file or a definition: its code, and all that `glia show` says of it.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { count, when } from "./format.js";
import { list } from "./lists.js";
import { codeId, codeLink, pastLinks } from "./mentions.js";
import { badge, badges, body, codeName, notice, pager } from "./parts.js";
import { link, linkTo, linkToMap } from "./route.js";

const UNCERTAIN = "Only the name matches, or it calls a method that this one overrides";

export async function codePage({ id, line, offset, q }) {
  const found = await get("code", { id, line, offset, q });
  if (found.choices) return choices(found);
  const isFile = found.kind === "file";
  const lines = body(found, found.offset);
  const wanted = line > found.lines[0] && lines.querySelector(`[data-line="${Number(line)}"]`);
  if (wanted) {
    wanted.classList.add("wanted");
    wanted.tabIndex = -1;
    wanted.toggleAttribute("data-first");
  }
  return [
    h(
      ".heading",
      badge(found.kind, "code"),
      h("h1.mono", isFile ? found.source : codeName(found)),
      h(
        "span.muted",
        isFile
          ? count(found.total, "line")
          : [
              "in ",
              found.owner && [codeLink(codeId(found.owner), { text: found.owner.symbol }), ", "],
            ],
        !isFile &&
          codeLink(found.source, {
            line: found.lines[0],
            text: `${found.source}:${found.lines.join("–")}`,
          }),
      ),
      h("a.button.push", { href: linkToMap({ id: found.id, lines: found.lines }) }, "Map"),
    ),
    found.notes.map((note) => notice(note)),
    h(
      ".with-side",
      h("section.source", { "aria-label": "Code" }, h(".card", lines), pager(found, found.offset)),
      h(
        "aside",
        list("Facts", found.facts, fact),
        isFile ? ofFile(found) : ofDefinition(found),
        history({ id, line }, found.source),
      ),
    ),
  ];
}

const ofFile = ({ source, outline, importers, imports }) => [
  list("Outline", outline, member(source)),
  list("Imported by", importers, user),
  list("Imports", imports, (path) => item(link("code", { id: path }), path)),
];

function ofDefinition(found) {
  const isMethod = ["method", "property"].includes(found.kind);
  const isCalled = ["function", "method"].includes(found.kind);
  return [
    list("Members", found.members, member(found.source, found.symbol)),
    list("Callers", found.callers, user) ??
      (isCalled && h("section.listed", h("h2", "Callers"), h("p.muted", "None in the index."))),
    list("Used by", found.used_by, user),
    list("Tests", found.tests, user),
    list("Calls", found.callees, definition),
    list("Inherits", found.bases, definition),
    list(isMethod ? "Overridden by" : "Inherited by", found.subtypes, definition),
  ];
}

const item = (href, text) => h("a.mono", { href, "data-item": true }, text);
const detail = (...contents) => h("span.detail", contents);

const definition = (each) => [
  item(link("code", { id: codeId(each) }), each.symbol || each.source),
  each.symbol && detail(`${each.source}:${each.lines[0]}`),
];

/** A row of an outline, which leaves out the file and the owner that all its rows share. */
const member = (source, owner) => (each) => [
  h("span.detail.push", each.source === source ? `${each.kind} · ${each.lines[0]}` : each.source),
  item(
    link("code", { id: codeId(each) }),
    owner ? each.symbol.slice(owner.length + 1) : each.symbol,
  ),
];

/** A call, an import or a test, which opens at its line. */
const user = (each) => [
  item(
    link("code", { id: codeId(each), line: each.line }),
    each.symbol ?? `${each.source}:${each.line}`,
  ),
  each.certain === false && badge("uncertain", "warn", UNCERTAIN),
  each.in_test && badge("test"),
  (each.symbol || each.through) &&
    detail(
      each.symbol && `${each.source}:${each.line} `,
      each.through && `through ${each.through}`,
    ),
];

const fact = (hit) => [
  h("a.text.clamped", { href: linkTo(hit), "data-item": true }, hit.content),
  badges(hit),
];

/** Git can take a second or two, so this is filled in after the rest is shown. */
function history(place, source) {
  const slot = h("div", { "aria-busy": "true" }, h("p.muted", "Reading the history…"));
  const every = link("search", { kind: "commit", path: `./${source}` });
  const draw = (found) => [
    found.notes.map((note) => notice(note, "plain")),
    list(
      "History",
      found.commits,
      commit(source),
      h(
        "p.muted",
        "The latest that shaped it, and the first. ",
        h("a", { href: every }, "Every commit to the file"),
      ),
    ),
    list("Conversations that edited the file", found.conversations, ({ id, title, at }) => [
      h("a.clamped", { href: link("conversation", { id }), "data-item": true }, title || id),
      detail(when(at)),
    ]),
    list("Changes most often with", found.changes_with, (each) => [
      item(link("code", { id: each.source }), each.source),
      detail(`${each.together} of ${each.of} commits`),
    ]),
  ];
  get("code_history", place)
    .then(draw)
    .catch((error) => notice(error.message, "bad"))
    .then((contents) => {
      fill(slot, contents);
      slot.ariaBusy = null;
    });
  return slot;
}

/** A row of a file's history, which opens at what the commit did to that file. */
const commit = (file) => (hit) => [
  h(
    "a.clamped",
    { href: link("commit", { id: hit.id, file }), "data-item": true },
    hit.content || hit.id,
  ),
  detail(
    hit.author,
    ", ",
    when(hit.at),
    pastLinks(hit.linked).map((each) => [" · ", each]),
  ),
];

const choices = ({ name, choices, notes }) =>
  h(
    ".narrow",
    h(".heading", h("h1.mono", name)),
    notes.map((note) => notice(note)),
    list("It may mean", choices, definition),
  );
