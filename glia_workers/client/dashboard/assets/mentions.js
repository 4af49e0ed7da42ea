// Links to the page of whatever is mentioned: code, a commit or a conversation.

import { h } from "./dom.js";
import { link } from "./route.js";

const TURN = /^conv-[0-9a-f]{10}(#\d+)?$/;
const SHORT_HASH = 12;

/** The name by which the server knows a definition or, with no symbol, a file. */
export const codeId = ({ source, symbol }) => (symbol ? `${source}:${symbol}` : source);

/** A path, `PATH:SYMBOL`, a folder or a glob, as a link to that code. */
export const codeLink = (id, { line, text = id } = {}) =>
  h("a.mono", { href: link("code", { id, line }) }, text);

/** A file that the past mentions, which can be opened only if it is still `indexed`. */
export const fileLink = (path, indexed) =>
  indexed.includes(path) ? codeLink(path) : h("span.mono", path);

export const commitLink = (hash) =>
  h("a.mono", { href: link("commit", { id: hash }) }, hash.slice(0, SHORT_HASH));

export const turnLink = (id) => h("a.mono", { href: link("conversation", { id }) }, id);

/** Where a fact came from: a link if that is a conversation, and else the text as it is. */
export const sourceLink = (source) => (TURN.test(source) ? turnLink(source) : source);

/** What a commit or a conversation is linked to, such as the commit that it reverts. */
export const pastLinks = (linked) =>
  linked.map(({ relation, id }) =>
    h("span", relation, " ", TURN.test(id) ? turnLink(id) : commitLink(id)),
  );
