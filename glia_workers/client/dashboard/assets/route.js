// The address after `#` holds a view's state, so reloading and going back keep it. `position.js`
// keeps the scroll and the focus.

import { query } from "./api.js";

export function current() {
  const [, view, rest] = location.hash.match(/^#\/([^?]*)\??(.*)/) ?? [];
  return { view: view || "search", given: Object.fromEntries(new URLSearchParams(rest)) };
}

export const link = (view, given = {}) => `#/${view}?${query(given)}`.replace(/\?$/, "");

/** This view with some of its state changed, and back on its first page. */
export const varied = (changes) =>
  link(current().view, { ...current().given, offset: null, ...changes });

/**
 * Put state that the view has already drawn, such as a query or how much of a list is loaded, in
 * the address. Use this and not `history.replaceState`, which would lose the entry's position.
 */
export const keep = (changes) => history.replaceState(history.state, "", varied(changes));

/** The page of a fact, a commit, a conversation or some code. */
export function linkTo({ id, kind, scope, lines }) {
  if (lines) return link("code", { id, line: lines[0] });
  return ["commit", "conversation"].includes(kind)
    ? link(kind, { id })
    : link("fact", { id, scope });
}

export const linkToMap = ({ id, scope, lines }, more = {}) =>
  link("map", { id, ...(lines ? {} : { scope }), ...more });

/** Draw the view again, since what it shows has changed. */
export const refresh = () => dispatchEvent(new Event("refresh"));
