// What stands around the cards of Review: its heading, and the lines for what is done.

import { h } from "./dom.js";
import { message, number } from "./format.js";
import { empty, notice } from "./parts.js";
import { KINDS } from "./review_cards.js";
import { link } from "./route.js";
import { undoButton } from "./undo.js";

/** The title, with how many of these items there are of each kind, and the `chosen` kind marked. */
export function heading(pointers, chosen) {
  const chip = (text, kind = null) => {
    const count = pointers.filter((pointer) => !kind || pointer.kind === kind).length;
    const attributes = {
      href: link("review", { kind }),
      "aria-current": kind === chosen && "true",
      "data-key": `kind ${kind}`,
    };
    return (count > 0 || kind === chosen) && h("a.chip", attributes, `${text} ${number(count)}`);
  };
  const chips = [chip("All"), Object.entries(KINDS).map(([kind, { many }]) => chip(many, kind))];
  const hint = h(
    "span.push.muted.hint",
    [h("kbd", "j"), " ", h("kbd", "k"), " move · "],
    [h("kbd", "u"), " undo · ", h("kbd", "U"), " redo"],
  );
  return [h("h1", "Review"), pointers.length > 0 && [chips, hint]];
}

export const settled = (entry) =>
  h(".settled", { tabindex: -1 }, h("span.grow", message(entry.said)), undoButton(entry, "quiet"));

/** What stands for an item that could not be loaded, so that the rest can be. */
export const failed = ({ id }, error) =>
  h("article.card.review", h(".refusal", notice(`${id}: ${error.message}`, "bad")));

export const showMore = (count, onclick) =>
  h(".pager", h("button", { onclick }, "Show more"), h("span.muted", `${number(count)} more`));

export function allDone(othersWaiting) {
  const element = othersWaiting
    ? empty("Nothing of this kind to review")
    : empty(
        "Nothing to review",
        "Doubtful facts, conflicts, duplicates, outdated lines of instruction files and proposals from your conversations come here.",
      );
  element.tabIndex = -1;
  return element;
}
