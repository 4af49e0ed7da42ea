// What the panels of Operations share, and keeping them up to date.

import { fill, h } from "./dom.js";
import { message } from "./format.js";
import { notice } from "./parts.js";
import { link } from "./route.js";

const POLL_SECONDS = 2;
const RESTS = 10; // a slow question is followed by a rest this many times as long

export const panel = (title, extra, ...content) =>
  h("section.card.panel", h(".caption", h("h2", title), extra), content);

export const none = (text) => h("p.none.muted", message(text));

/** On a narrow screen each row is stacked, and a cell is then labelled by its head. */
export function table(heads, rows) {
  const row = (cells) =>
    h(
      "tr",
      cells.map((cell, n) => h("td", { "data-head": heads[n] }, cell)),
    );
  return h(
    "table.list",
    h(
      "thead",
      h(
        "tr",
        heads.map((head) => h("th", { scope: "col" }, head)),
      ),
    ),
    h("tbody", rows.map(row)),
  );
}

/** The links between the two pages of Operations. */
export const sections = (shown) =>
  h(
    "nav.sections",
    { "aria-label": "Operations" },
    Object.entries({ operations: "Health", deliveries: "Given to agents" }).map(([view, text]) =>
      h(
        "a.chip",
        { href: link(view), "aria-current": view === shown && "page", "data-key": view },
        text,
      ),
    ),
  );

/**
 * Ask again and again until the view is left, and draw each answer with each of `draws`.
 * Returns `slots`, one for each by its name, which are busy until the promise `first` is kept.
 */
export function following(ask, draws, signal) {
  const slot = () => h(".slot", { "aria-busy": "true" });
  const slots = Object.fromEntries(Object.keys(draws).map((name) => [name, slot()]));
  const drawn = new Map();

  function show(name, content) {
    // Drawing the same again would take a selection from whoever is copying it.
    const fresh = h(".slot", content);
    if (fresh.innerHTML !== drawn.get(name)) {
      drawn.set(name, fresh.innerHTML);
      fill(slots[name], [...fresh.childNodes]);
    }
    slots[name].ariaBusy = null;
  }
  async function update() {
    try {
      const answer = await ask();
      for (const [name, draw] of Object.entries(draws)) show(name, draw(answer));
    } catch (error) {
      // The first slot tells of the fault, and the others keep what they last showed.
      show(Object.keys(draws)[0], notice(error.message, "bad"));
      for (const each of Object.values(slots)) each.ariaBusy = null;
    }
  }
  async function poll() {
    const began = performance.now();
    if (!document.hidden || !drawn.size) await update();
    const rest = Math.max(POLL_SECONDS * 1000, RESTS * (performance.now() - began));
    setTimeout(() => signal.aborted || poll(), rest);
  }
  return { slots, first: poll() };
}
