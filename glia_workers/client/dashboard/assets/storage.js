// The panels of Operations on what is stored, backed up and skipped.

import { action } from "./actions.js";
import { post } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { capital, message, number, size, when } from "./format.js";
import { none, panel, table } from "./panels.js";
import { badge, pager } from "./parts.js";
import { varied } from "./route.js";

const BACKUPS = 8;
const HOUR = 3600000;
const DAY = 24 * HOUR;

export function grown(stats, days) {
  const dates = Object.keys(days);
  const [first, last] = [
    Date.parse(dates[0]) - DAY,
    Math.max(Math.ceil(Date.now() / HOUR) * HOUR, Date.parse(dates.at(-1)) + DAY / 2),
  ];
  let total = 0;
  const points = [
    [0, 0],
    ...dates.map((day) => [(Date.parse(day) - first) / (last - first), (total += days[day])]),
    [1, total],
  ];
  return panel(
    "Growth",
    null,
    dates.length
      ? h(
          ".charts",
          chart(
            "Facts, by the day they were learned",
            points,
            [new Date(first).toISOString().slice(0, 10), "today"],
            { steps: true },
          ),
        )
      : none("There are no facts yet."),
    h(
      ".sizes",
      Object.entries(stats.bytes).map(([name, n]) =>
        h("span", h("span.muted", `${name === "index" ? "Code index" : capital(name)} `), size(n)),
      ),
    ),
  );
}

export function backedUp(backups) {
  const rows = backups
    .slice(0, BACKUPS)
    .map((b) => [
      h("span", { title: b.path }, when(b.created_at)),
      b.scope,
      b.intact ? b.reason : badge("damaged", "bad"),
      number(b.facts),
      size(b.bytes),
    ]);
  const backUp = () => post("back_up").then((path) => ({ said: `Saved as \`${path}\`.` }));
  return panel(
    "Backups",
    action("Back up now", backUp, { kind: "quiet" }),
    rows.length
      ? table(["Taken", "Scope", "Reason", "Facts", "Size"], rows)
      : none("None yet. Facts are backed up by themselves once there are some."),
    backups.length > BACKUPS &&
      none(`And ${number(backups.length - BACKUPS)} older, which \`glia backup --list\` shows.`),
  );
}

export function skippedFiles(page, given) {
  const reason = ([text, n]) =>
    h(
      "a.chip",
      {
        href: varied({ reason: text === given.reason ? null : text, skipped: null }),
        "aria-current": text === given.reason && "true",
        "data-key": text,
      },
      `${capital(text)} `,
      h("b", number(n)),
    );
  // A reason that no file has any longer stays, so that it can be switched off.
  const isGone = given.reason && !page.reasons.some(([text]) => text === given.reason);
  const reasons = isGone ? [...page.reasons, [given.reason, 0]] : page.reasons;
  return panel(
    "Skipped files",
    h("span.muted", message("`glia scan --dry-run` also lists ignored ones")),
    reasons.length
      ? [
          h(".chips", reasons.map(reason)),
          table(
            ["File", "Why"],
            page.files.map(([path, why]) => [h("span.mono.file", path), why]),
          ),
          pager(page, page.offset, "skipped"),
        ]
      : none("No file was skipped."),
  );
}
