// A commit: its message, its files, and what it changed in one of them.

import { get, getPage } from "./api.js";
import { h } from "./dom.js";
import { baseName, when } from "./format.js";
import { list } from "./lists.js";
import { fileLink, pastLinks } from "./mentions.js";
import { badge, body, code, notice, pager, pieces } from "./parts.js";
import { varied } from "./route.js";

/** The file to show. One that has been moved since the commit is found by its name. */
const chosen = (files, wanted = "") =>
  files.find((each) => each === wanted) ??
  files.find((each) => baseName(each) === baseName(wanted)) ??
  files[0];

export async function commit({ id, q, file, offset }) {
  const found = await get("commit", { id, q });
  const path = chosen(found.files, file);
  const changes = path && (await getPage("commit_file", { id, path, offset }));
  const [subject, ...rest] = found.painted;
  const painted = rest.slice(rest[0]?.length ? 0 : 1);
  const choice = (each) =>
    h(
      "a.mono",
      {
        href: varied({ file: each }),
        "aria-current": each === path && "true",
        "data-item": true,
        "data-key": each,
      },
      each,
    );
  return [
    h(".heading", badge("commit"), h("h1", pieces(subject))),
    h(
      ".meta.under-heading",
      h("span.mono", found.commit),
      h("span", found.author),
      when(found.at),
      pastLinks(found.linked),
    ),
    found.notes.map((note) => notice(note)),
    h(
      ".with-side",
      h(
        "div",
        painted.length > 0 && h(".card.padded.message", body({ painted })),
        changes &&
          h(
            "section.source",
            { "aria-label": "Changes" },
            h(
              ".card",
              h(
                ".caption",
                fileLink(path, found.indexed),
                changes.reason && h("span.muted", `Not shown: ${changes.reason}.`),
              ),
              changes.rows.length > 0 && code(changes.rows),
            ),
            pager(changes, changes.offset),
          ),
      ),
      h("aside", list("Files", found.files, choice)),
    ),
  ];
}
