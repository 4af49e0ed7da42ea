// What the address does not hold: the scroll, the focus, and which `details` are open. It is kept
// for each entry of the tab's history, and put back after Back, Forward, a reload or a refresh.
//
// A view marks with `data-first` where a new visit starts, and with `aria-busy` any part of it that
// is still to come.

import { focus, focusAt, items, place, placeOf, rowOf, sameAs } from "./focus.js";

const STORED_AS = "glia-positions";
const MOST_KEPT = 50; // browsers keep no more entries than this
const main = document.querySelector("main");
const positions = new Map(JSON.parse(sessionStorage.getItem(STORED_AS)));
let shown = null; // the id of the entry whose view is on the screen
let awaited = null; // a position that is put back again as the rest of its view arrives
let placed = null; // the element that had the focus when that was last done

function entry() {
  if (!history.state?.entry) history.replaceState({ entry: crypto.randomUUID() }, "");
  return history.state.entry;
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

const panes = () => [...main.querySelectorAll("pre, .text, .card")]; // these can scroll
const topOf = (item) => rowOf(item).getBoundingClientRect().top;

function measure() {
  const active = document.activeElement;
  // What is above the screen may have changed by the next time, so an item marks the scroll too.
  const mark = scrollY > 0 && items().find((item) => isOnScreen(rowOf(item)));
  return {
    scroll: scrollY,
    mark: mark && { place: placeOf(mark), top: topOf(mark) },
    panes: panes().map((pane) => [pane.scrollLeft, pane.scrollTop]),
    place: place(),
    isPlaceSeen: active !== main && main.contains(active) && isOnScreen(active),
    caret: active.selectionStart == null ? null : [active.selectionStart, active.selectionEnd],
    opened: [...main.querySelectorAll("details[open] > summary")].map(placeOf),
  };
}

function remember() {
  if (!shown) return;
  positions.delete(shown); // so that the map stays in the order of use
  positions.set(shown, awaited ?? measure());
}

function restore(position, { withFocus }) {
  for (const summary of position.opened)
    sameAs(summary)?.closest("details")?.setAttribute("open", "");
  for (const [n, pane] of panes().entries()) pane.scrollTo(...(position.panes[n] ?? [0, 0]));
  scrollTo(0, position.scroll);
  const mark = position.mark && sameAs(position.mark.place);
  if (mark) scrollBy(0, Math.round(topOf(mark) - position.mark.top));
  if (withFocus) {
    focusAt(position.place);
    const active = document.activeElement;
    if (position.caret && active.selectionStart != null)
      active.setSelectionRange(...position.caret);
    if (position.isPlaceSeen && !isOnScreen(active)) active.scrollIntoView({ block: "center" });
  }
  awaited = main.querySelector("[aria-busy]") ? position : null;
  placed = document.activeElement;
}

/** Start a new visit. A link that only filters or pages the view keeps the focus. */
function begin(link) {
  const key = link?.dataset.key;
  const same = [...main.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  const isPaging = link?.closest(".pager, .chips");
  const first = main.querySelector("[data-first]");
  scrollTo(0, 0);
  const folded = same?.closest("details:not([open])")?.querySelector("summary");
  focus(folded || same || (isPaging && items()[0]) || first);
  if (same && isPaging) same.closest("section")?.scrollIntoView();
  else if (first && !isPaging) reveal(first);
}

/** Bring an element to the middle of the screen, unless all of it can be seen already. */
function reveal(element) {
  const edge = Math.min(
    innerHeight,
    element.closest("pre")?.getBoundingClientRect().bottom ?? Infinity,
  );
  if (element.getBoundingClientRect().bottom > edge)
    element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

/** Call `replace`, which fills `main` with the current entry's view, and set the position in it. */
export function keepingPosition(replace) {
  const active = document.activeElement;
  const isRefresh = entry() === shown;
  remember();
  replace();
  shown = entry();
  awaited = null;
  const position = positions.get(shown);
  if (!position) return begin(active.closest("a"));
  // A refresh does not take the focus from the bar or from a message.
  const isElsewhere = active.isConnected && active !== document.body && active !== main;
  restore(position, { withFocus: !(isRefresh && isElsewhere) });
}

/** More of the view has come. Put the position back again, unless the focus has moved. */
function catchUp() {
  if (awaited && document.activeElement === placed)
    restore(awaited, { withFocus: main.contains(placed) });
  else awaited = null;
}

history.scrollRestoration = "manual";
new MutationObserver(catchUp).observe(main, {
  childList: true,
  subtree: true,
  attributeFilter: ["aria-busy"],
});
for (const input of ["keydown", "pointerdown", "wheel"])
  addEventListener(input, () => (awaited = null), { capture: true, passive: true });
addEventListener("pagehide", () => {
  remember();
  sessionStorage.setItem(STORED_AS, JSON.stringify([...positions].slice(-MOST_KEPT)));
});
