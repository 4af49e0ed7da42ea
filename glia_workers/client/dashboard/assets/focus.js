// The keyboard's place. When the focused element is removed or hidden, by whatever code, the focus
// goes to the same control in what was drawn instead, or else to the nearest thing that is left.
//
// A view need only put `data-item` on the first link of each item of a list, and `data-key` on a
// control whose text or address changes.

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";
const main = document.querySelector("main");
let focused = null; // the element that last had the focus
let lastPlace = null; // of the last one that was in the view

export const items = () => [...main.querySelectorAll("[data-item]")];

/** The card or row that an item heads. */
export const rowOf = (item) => item.closest("article, li, tr") ?? item;

const controls = (within) =>
  [...within.querySelectorAll(CONTROLS)].filter((each) => each.checkVisibility());

const nameOf = (control) =>
  control.dataset.key ??
  control.getAttribute("href") ??
  control.getAttribute("name") ??
  control.ariaLabel ??
  control.textContent.slice(0, 80);

/** Describe where an element of the view is, in a way that outlasts it. */
export function placeOf(element) {
  if (element === main || !main.contains(element)) return null;
  const all = items();
  const row = all.findLastIndex((item) => rowOf(item).contains(element));
  return {
    name: nameOf(element),
    item: row < 0 ? null : nameOf(all[row]),
    row,
    order: [...main.querySelectorAll(CONTROLS)].indexOf(element),
  };
}

/** Of the elements with this name, the one that is nearest to an index. */
function nearest(elements, name, index) {
  const distance = (element) => Math.abs(elements.indexOf(element) - index);
  return elements
    .filter((each) => nameOf(each) === name)
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** The same control, in the same item if it was in one. */
export function sameAs({ name, item, row, order }) {
  if (item == null) return nearest([...main.querySelectorAll(CONTROLS)], name, order);
  const head = nearest(items(), item, row);
  if (!head || name === item) return head;
  return controls(rowOf(head)).find((each) => nameOf(each) === name);
}

/** What stands in for a control that is gone. In a list it is an item, never another's button. */
function standIn({ item, row, order }) {
  if (item != null) return nearest(items(), item, row) ?? items()[row] ?? items().at(-1);
  const before = [...main.querySelectorAll(CONTROLS)].slice(0, order + 1);
  return before.findLast((each) => each.checkVisibility());
}

/** Focus an element without scrolling, or the view itself if that cannot be done. */
export function focus(element) {
  if (document.querySelector("dialog[open]")) return;
  element?.focus({ preventScroll: true });
  if (document.activeElement !== element) main.focus({ preventScroll: true });
  note(document.activeElement); // a window in the background gets no `focusin`
}

export const focusAt = (place) => focus(place && (sameAs(place) ?? standIn(place)));

/** Where the keyboard is in the view, or was before it went to a message or a dialog. */
export const place = () => (main.contains(focused) ? placeOf(focused) : lastPlace);

function note(element) {
  focused = element;
  if (main.contains(element)) lastPlace = placeOf(element);
}

function recover() {
  const isLost = focused && [document.body, focused].includes(document.activeElement);
  if (!isLost || focused.checkVisibility()) return;
  focusAt(lastPlace);
  if (focused.matches("[data-item]:focus-visible")) focused.scrollIntoView({ block: "nearest" });
}

addEventListener("focusin", ({ target }) => note(target));
addEventListener("close", recover, { capture: true });
new MutationObserver(recover).observe(document.body, {
  childList: true,
  subtree: true,
  attributeFilter: ["hidden"],
});
