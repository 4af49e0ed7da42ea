// The panels of Operations on what runs, what waits and what failed.

import { action } from "./actions.js";
import { get, post } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { capital, count, number, when } from "./format.js";
import { none, panel, table } from "./panels.js";
import { badge, notice } from "./parts.js";

const CHART_SECONDS = 120;
const SILENT_SECONDS = 30;
let samples = [];

/** Ask for the status, and add it to the samples that the charts show. */
export async function sampledStatus() {
  const now = await get("status");
  const at = Date.now() / 1000;
  const { waiting, running, retrying } = now.jobs;
  samples = [
    ...samples.filter((s) => s.at > at - CHART_SECONDS),
    { at, done: now.jobs_done, backlog: waiting + running + retrying },
  ];
  return now;
}

/** A reason starts with its file's name, which is shown as it is, unlike our own words. */
const leftInInbox = ([name, reason]) =>
  h("p.notice.bad", "Left in the inbox: ", h("code.file", name), reason.slice(name.length));

/** Each part of the page that the status fills. */
export const ACTIVITY = {
  problems: (now) => [
    [...now.problems, now.embeddings.problem].filter(Boolean).map((text) => notice(text, "bad")),
    Object.entries(now.inbox).map(leftInInbox),
  ],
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
      action("Retry", retry(job.id), { key: `retry ${job.id}` }),
    ]);
    const rest = now.jobs.failed - rows.length;
    return panel(
      "Failed jobs",
      rows.length > 1 && action("Retry all", retry(), { kind: "quiet" }),
      rows.length ? table(["Kind", "About", "Queued", ""], rows) : none("No job has failed."),
      rest > 0 && none(`And ${number(rest)} more, which \`glia jobs --failed --all\` lists.`),
    );
  },
  log: (now) =>
    now.log_tail.length > 0 &&
    panel(
      "Log",
      h("span.mono.muted", now.log),
      h("pre.log", { tabindex: 0, "data-key": "log" }, now.log_tail.join("\n")),
    ),
};
