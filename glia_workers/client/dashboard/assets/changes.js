// Showing what has changed: in a fact's history, and when an action is refused.

import { h } from "./dom.js";
import { message } from "./format.js";
import { code, pieces } from "./parts.js";
import { toast } from "./toast.js";

const EVENTS = { outdated: "marked as outdated", settled: "settled in a review" };
const inWords = new Intl.ListFormat("en");

function valueOf(value) {
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "object") return JSON.stringify(value);
  return value === true ? "yes" : value;
}

/** Rows of a field's name, its old value and its new one. */
export const changedFields = (fields = []) =>
  fields.map(([name, old, now]) =>
    h(
      ".meta",
      h("span", name.replaceAll("_", " ")),
      old != null && h("del", valueOf(old)),
      now != null && h("ins", valueOf(now)),
    ),
  );

/** The few changed lines that bear on a doubt. */
export const hunks = (found) =>
  found.map(({ where, rows }) => h(".hunk", h(".caption.mono.muted", where), code(rows)));

/** What has happened to a fact. With no `events`, it is as it was, and its code is not. */
function summary(id, events, isCodeShown) {
  const name = h("span.mono", id);
  if (!events) return [isCodeShown ? "The code of " : "The evidence on ", name, " has changed."];
  const said = events.map((event) => EVENTS[event] ?? event);
  return [name, ` was ${inWords.format(said) || "restored from a backup"}.`];
}

function change({ fact, is_live, events, text, fields, code: places = [], reason }) {
  return h(
    ".change",
    h("p.muted", summary(fact.id, events, places.length > 0)),
    text && is_live && [h("p.text", pieces(text)), h("p.text.now", "Now: ", fact.content)],
    changedFields(fields),
    reason && h("p", message(reason)),
    hunks(places.map(({ path, line, rows }) => ({ where: `${path}:${line}`, rows }))),
  );
}

/** What differs from what was seen, if that is why an action failed. */
export const changesOf = (error) =>
  error.changes?.length > 0 && h(".changes", { tabindex: 0 }, error.changes.map(change));

export const showFailure = (error) =>
  toast(error.message, { tone: "bad", details: changesOf(error) });
