// What can be done to facts in one step. Each deed sends what was seen, and fails if that is not so.
//
// A deed has a `label`, and a `run` that takes the pointer of the item of Review that it settles.

import { change } from "./undo.js";

const QUOTED = 60; // characters

export const named = ({ id, scope }) => ({ id, scope });

/** A view that shows a fact's code gives the fact a `seen_code`. */
export const seen = ({ id, revision, updated_at, seen_code }) => ({
  id,
  revision,
  updated_at,
  code: seen_code,
});

export function quoted({ content }) {
  const letters = [...content.slice(0, 2 * QUOTED + 1).replaceAll("`", "")];
  return `“${letters.slice(0, QUOTED).join("")}${letters.length > QUOTED ? "…" : ""}”`;
}

const deed = (label, route, fact, said, { shown = [fact], ...given } = {}) => ({
  label,
  run: (pointer) =>
    change(route, { ...named(fact), ...given, seen: shown.map(seen) }, said, pointer),
});

export const pinning = (fact) =>
  fact.pinned
    ? deed("Unpin", "pin", fact, `Unpinned ${quoted(fact)}`, { pinned: false })
    : deed("Pin", "pin", fact, `Pinned ${quoted(fact)}`, { pinned: true });

export const confirming = (fact) =>
  deed("Still true", "confirm", fact, `Confirmed ${quoted(fact)}`);

export const forgetting = (fact) => deed("Forget", "forget", fact, `Forgot ${quoted(fact)}`);

export const restoring = (fact) => deed("Restore", "step_back", fact, `Restored ${quoted(fact)}`);

export const steppingBack = (fact) =>
  deed("Undo last change", "step_back", fact, `Took back the last change to ${quoted(fact)}`);

export const outdating = (fact, shown = [fact]) =>
  deed("No longer true", "outdate", fact, `Marked as no longer true: ${quoted(fact)}`, { shown });

/** Of two facts, keep one. A local fact can supersede nothing, so the other is then only outdated. */
export function keeping(fact, other) {
  const [route, by] = fact.local ? ["outdate"] : ["supersede", fact.id];
  const given = { by, shown: [fact, other] };
  return deed("Keep this one", route, other, `Kept only ${quoted(fact)}`, given);
}

export function allHolding(facts) {
  const label = facts.length > 2 ? "All hold" : "Both hold";
  const given = { others: facts.slice(1).map((fact) => fact.id), shown: facts };
  return deed(label, "both_hold", facts[0], `${label}: ${quoted(facts[0])}`, given);
}

export function dismissing(item, facts) {
  const note = item.source ? " It is noted in `.gliadismissed`, which you can commit." : "";
  const [given, said] = [{ item, seen: facts.map(seen) }, `Dismissed ${quoted(item)}${note}`];
  return { label: "Dismiss", run: (pointer) => change("dismiss", given, said, pointer) };
}

export const accepting = (item, words = {}) => ({
  label: "Accept",
  run: (pointer) =>
    change("accept", { item, ...words }, (done) => learned(done, { ...item, ...words }), pointer),
});

/** What to say of a new fact. Its text is not repeated if some of that was redacted. */
export function learned({ status, redacted }, typed) {
  if (status === "confirmed") return "That was known already, and is now confirmed.";
  return redacted ? "Saved." : `Learned ${quoted(typed)}`;
}
