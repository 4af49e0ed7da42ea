// Operations: what runs, what waits, what failed, and what is stored.

import { action } from "./actions.js";
import { get, post } from "./api.js";
import { chart } from "./chart.js";
import { fill, h } from "./dom.js";
import { capital, count, message, number, size, when } from "./format.js";
import { badge, notice, pager } from "./parts.js";
import { link, varied } from "./route.js";

const POLL_SECONDS = 2;
const CHART_SECONDS = 120;
const SILENT_SECONDS = 30;
const BACKUPS = 8;
const DAY = 86400000;
let samples = [];

const panel = (title, extra, ...content) =>
  h("section.card.panel", h(".caption", h("h2", title), extra), content);
const none = (text) => h("p.none.muted", message(text));
const table = (heads, rows) =>
  h(
    "table.list",
    h(
      "thead",
      h(
        "tr",
        heads.map((head) => h("th", head)),
      ),
    ),
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

export async function operations(given, signal) {
  const [status, skipped] = await Promise.all([
    get("status"),
    get("skipped", { offset: given.skipped, reason: given.reason }),
  ]);
  const slots = Object.fromEntries(Object.keys(LIVE).map((name) => [name, h(".slot")]));
  const [growth, backups] = ["Growth", "Backups"].map((title) =>
    h(".slot", panel(title, null, none("Counting…"))),
  );
  const drawn = {};

  function update(now) {
    const at = Date.now() / 1000;
    const { waiting, running, retrying } = now.jobs;
    samples = [
      ...samples.filter((s) => s.at > at - CHART_SECONDS),
      { at, done: now.jobs_done, backlog: waiting + running + retrying },
    ];
    for (const [name, draw] of Object.entries(LIVE)) {
      // Drawing the same again would take the focus, or a selection, from whoever is there.
      const fresh = h(".slot", draw(now));
      if (name === "queue" || fresh.textContent !== drawn[name]) {
        drawn[name] = fresh.textContent;
        fill(slots[name], [...fresh.childNodes]);
      }
    }
  }
  async function poll() {
    if (signal.aborted) return;
    try {
      if (!document.hidden) update(await get("status"));
    } catch (error) {
      fill(slots.problems, notice((drawn.problems = error.message), "bad"));
    }
    setTimeout(poll, POLL_SECONDS * 1000);
  }
  update(status);
  setTimeout(poll, POLL_SECONDS * 1000);
  Promise.all([get("storage"), get("census")]).then(
    ([storage, census]) => {
      fill(growth, grown(storage.stats, census.days));
      fill(backups, backedUp(storage.backups));
    },
    (error) => [growth, backups].forEach((slot) => fill(slot, notice(error.message, "bad"))),
  );
  return [
    slots.problems,
    slots.tiles,
    h(".pair", slots.queue, slots.processes),
    slots.failed,
    slots.deliveries,
    h(".pair", growth, backups),
    skippedFiles(skipped, given),
    slots.log,
  ];
}

const LIVE = {
  problems: (now) =>
    [...now.problems, ...Object.values(now.inbox), now.embeddings.problem]
      .filter(Boolean)
      .map((text) => notice(text, "bad")),
  tiles: (now) => {
    const tile = (label, n, tone = "plain") =>
      h(`.card.tile.${tone}`, h("b", number(n)), h("span.muted", label));
    return h(
      ".tiles",
      tile("Project facts", now.facts),
      tile("Files", now.files),
      tile("Pieces of code", now.chunks),
      tile("Jobs to do", samples.at(-1).backlog),
      tile("Failed jobs", now.jobs.failed, now.jobs.failed ? "bad" : "plain"),
    );
  },
  queue: (now) => {
    const x = ({ at }) => 1 - (samples.at(-1).at - at) / CHART_SECONDS;
    const rates = samples
      .slice(1)
      .map((s, n) => [
        x(s),
        Math.max(s.done - samples[n].done, 0) / Math.max(s.at - samples[n].at, 1),
      ]);
    const ends = [`${CHART_SECONDS / 60} minutes ago`, "now"];
    return panel(
      "Queue",
      h("span.muted", `${count(now.jobs_done, "job")} done`),
      h(
        ".charts",
        chart(
          "Backlog",
          samples.map((s) => [x(s), s.backlog]),
          ends,
        ),
        chart("Jobs a second", rates, ends),
      ),
    );
  },
  processes: (now) => {
    const state = (p) =>
      p.silent_seconds > SILENT_SECONDS
        ? badge("not responding", "bad")
        : p.ready
          ? badge("running", "accent")
          : badge("starting");
    const rows = now.processes.map((p) => [
      capital(p.role),
      h("span.mono", p.pid),
      when(p.started_at),
      state(p),
    ]);
    return panel(
      "Processes",
      now.embeddings.on &&
        h(
          "span.muted",
          `${number(now.embeddings.embedded)} of ${number(now.embeddings.total)} embedded`,
        ),
      rows.length
        ? table(["Role", "Process", "Started", "State"], rows)
        : none(
            "Nothing is running, so saved files are not followed. Run `glia up --detach`, or connect an agent.",
          ),
    );
  },
  failed: (now) => {
    const retry = (id) => async () => {
      const again = await post("retry", { id });
      return again.length
        ? { said: `Failed again: ${again[0].error}`, tone: "bad" }
        : { said: "Done." };
    };
    const about = (job) => [
      h("div.mono", job.about),
      job.content && h("p.text.clamped", job.content),
      h(".error", job.error),
    ];
    const rows = now.failed.map((job) => [
      job.kind,
      about(job),
      when(job.queued_at),
      action("Retry", retry(job.id)),
    ]);
    const rest = now.jobs.failed - rows.length;
    return panel(
      "Failed jobs",
      rows.length > 1 && action("Retry all", retry(), { kind: "quiet" }),
      rows.length ? table(["Kind", "About", "Queued", ""], rows) : none("No job has failed."),
      rest > 0 && none(`And ${number(rest)} more, which \`glia jobs --failed --all\` lists.`),
    );
  },
  deliveries: (now) => {
    const reason = ({ id, scope, why }) =>
      h("div", h("a.mono", { href: link("fact", { id, scope }) }, id), h("span.muted", ` ${why}`));
    const rows = now.deliveries.map((each) => [
      when(each.at),
      [each.client, each.conversation.slice(0, 8), each.agent].filter(Boolean).join(" "),
      each.kind,
      each.facts.map(reason),
      number(each.tokens),
    ]);
    return panel(
      "Given to agents",
      h("span.muted", message("`glia status --deliveries` lists more")),
      rows.length
        ? table(["When", "To", "On", "Facts, and why", "Tokens"], rows)
        : none("Nothing yet. `glia setup` installs the hooks that deliver facts."),
    );
  },
  log: (now) =>
    now.log_tail.length > 0 &&
    panel("Log", h("span.mono.muted", now.log), h("pre.log", now.log_tail.join("\n"))),
};

function grown(stats, days) {
  const dates = Object.keys(days);
  const [first, last] = [
    Date.parse(dates[0]) - DAY,
    Math.max(Date.now(), Date.parse(dates.at(-1)) + DAY / 2),
  ];
  let total = 0;
  const points = [
    [0, 0],
    ...dates.map((day) => [(Date.parse(day) - first) / (last - first), (total += days[day])]),
    [1, total],
  ];
  const names = { facts: "Facts", index: "Code index", queue: "Queue", embeddings: "Embeddings" };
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
        h("span", h("span.muted", `${names[name] ?? name} `), size(n)),
      ),
    ),
  );
}

function backedUp(backups) {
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

function skippedFiles(page, given) {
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
  return panel(
    "Skipped files",
    h("span.muted", message("`glia scan --dry-run` also lists ignored ones")),
    page.reasons.length
      ? [
          h(".chips", page.reasons.map(reason)),
          table(
            ["File", "Why"],
            page.files.map(([path, why]) => [h("span.mono", path), why]),
          ),
          pager(page, given.skipped, "skipped"),
        ]
      : none("No file was skipped."),
  );
}
