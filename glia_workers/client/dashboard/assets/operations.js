// Operations: what runs, what waits, what failed, and what is stored. All of it stays up to date.

import { ACTIVITY, sampledStatus } from "./activity.js";
import { get, getPage } from "./api.js";
import { h } from "./dom.js";
import { following, sections } from "./panels.js";
import { backedUp, grown, skippedFiles } from "./storage.js";

const PATIENCE_SECONDS = 0.5;

export async function operations(given, signal) {
  const activity = following(sampledStatus, ACTIVITY, signal);
  const skipped = following(
    () => getPage("skipped", { offset: given.skipped, reason: given.reason }),
    { files: (page) => skippedFiles(page, given) },
    signal,
  );
  const stored = following(
    () => Promise.all([get("storage"), get("census")]),
    {
      growth: ([storage, census]) => grown(storage.stats, census.days),
      backups: ([storage]) => backedUp(storage.backups),
    },
    signal,
  );
  // Counting a large store is slow, so the page waits for that only briefly.
  const briefly = new Promise((resolve) => setTimeout(resolve, PATIENCE_SECONDS * 1000));
  await Promise.all([activity.first, skipped.first, Promise.race([stored.first, briefly])]);
  const { problems, tiles, queue, processes, failed, log } = activity.slots;
  return [
    sections("operations"),
    problems,
    tiles,
    h(".pair", queue, processes),
    failed,
    h(".pair", stored.slots.growth, stored.slots.backups),
    skipped.slots.files,
    log,
  ];
}
