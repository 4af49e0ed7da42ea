// Review: what `glia review` lists, to be settled one item after another.
//
// The list is asked for once, and has only pointers. A card is loaded shortly before it is reached,
// and is drawn again only after the user's own action, so nothing changes under their hands.

import { get } from "./api.js";
import { changesOf, showFailure } from "./changes.js";
import { fill, h } from "./dom.js";
import { READING_MILLISECONDS } from "./editor.js";
import { focus } from "./focus.js";
import { notice } from "./parts.js";
import { card, KINDS } from "./review_cards.js";
import { allDone, failed, heading, settled, showMore } from "./review_frame.js";
import { current, keep } from "./route.js";
import { toast } from "./toast.js";

const AT_FIRST = 3; // cards that are loaded before the view is shown
const AHEAD = 10; // cards that are kept loaded past the one in hand

const keyOf = ({ kind, scope, id }) => `${kind} ${scope} ${id}`;
const shareAFact = (one, other) =>
  one.scope === other.scope && one.facts.some((id) => other.facts.includes(id));

export async function review({ kind, loaded }, signal) {
  const { items, notes } = await get("review");
  const agenda = new Agenda(Object.hasOwn(KINDS, kind) ? kind : null, signal);
  agenda.add(items);
  await agenda.loadAhead(null, Math.max(Number(loaded) || 0, AT_FIRST));
  agenda.waiting.find((slot) => slot.element)?.element.setAttribute("data-first", "");
  agenda.loadAhead(null);
  return [agenda.heading, notes.map((note) => notice(note)), agenda.list, agenda.foot];
}

/**
 * The items of one visit. Each has a slot, with its `pointer`, whether it still `waits`, and once
 * it is loaded an `element`: its card, a line that says how it was settled, or nothing to see.
 */
class Agenda {
  heading = h(".heading");
  list = h("section.agenda", { "aria-label": "Items" });
  foot = h("div");
  #slots = new Map();
  #loading = Promise.resolve();
  #updating = null; // while an action is being shown, so that no key lands on the wrong card

  constructor(kind, signal) {
    Object.assign(this, { kind, signal });
    addEventListener("changed", (event) => this.#onChanged(event), { signal });
    this.list.addEventListener("keydown", (event) => this.#onKey(event));
    this.list.addEventListener("focusin", ({ target }) => this.loadAhead(this.#slotOf(target)));
  }

  get shown() {
    return [...this.#slots.values()].filter((s) => !this.kind || s.pointer.kind === this.kind);
  }

  get waiting() {
    return this.shown.filter((slot) => slot.waits);
  }

  add(pointers) {
    for (const pointer of pointers.filter((each) => !this.#slots.has(keyOf(each))))
      this.#slots.set(keyOf(pointer), { pointer, waits: true });
  }

  /** Load cards, in order, until so many wait after a slot, or after the start. */
  loadAhead(after, most = AHEAD) {
    const next = () =>
      this.#after(after)
        .slice(0, most)
        .find((slot) => !slot.element);
    const load = async () => {
      for (let slot; !this.signal.aborted && (slot = next());) {
        this.foot.ariaBusy = "true";
        await this.#draw(slot).catch((error) => this.#put(slot, failed(slot.pointer, error)));
      }
      this.#summarise();
    };
    return (this.#loading = this.#loading.then(load));
  }

  #after(slot) {
    const all = this.shown;
    return all.slice(all.indexOf(slot) + 1).filter((each) => each.waits);
  }

  #slotOf = (target) => this.shown.find((slot) => slot.element?.contains(target));

  /** Draw an item as it is now. If it no longer waits, `otherwise` is drawn. */
  async #draw(slot, otherwise = h("div", { hidden: true })) {
    const found = await get("review_item", { pointer: JSON.stringify(slot.pointer) });
    slot.waits = found != null;
    this.#put(slot, found ? card(found, (deed) => this.#run(slot, deed)) : otherwise);
  }

  #put(slot, element) {
    if (element.matches(".review")) {
      element.tabIndex = 0;
      Object.assign(element.dataset, { item: "", key: keyOf(slot.pointer) });
    }
    const hadFocus = slot.element?.contains(document.activeElement);
    const all = this.shown;
    const later = all.slice(all.indexOf(slot) + 1).find((each) => each.element);
    if (slot.element) slot.element.replaceWith(element);
    else this.list.insertBefore(element, later?.element ?? null);
    slot.element = element;
    if (hadFocus) focus(element);
  }

  async #run(slot, deed) {
    const { element } = slot;
    if (element.ariaBusy || this.#updating) return;
    element.ariaBusy = "true";
    try {
      await deed.run(slot.pointer);
    } catch (error) {
      if (error.status === 409) await this.#refuse(slot, error).catch(showFailure);
      else showFailure(error);
    }
    element.ariaBusy = null;
  }

  /** Keep the keyboard on the item, and show on it what has changed. */
  async #refuse(slot, error) {
    await this.#draw(slot, h("article.card.review"));
    const gone = !slot.waits && error.changes?.length > 0 && "It no longer waits for a decision.";
    const said = [error.message, gone].filter(Boolean).join(" ");
    slot.element.prepend(h(".refusal", { role: "alert" }, notice(said, "bad"), changesOf(error)));
    slot.refusedAt = performance.now();
    this.#summarise();
    this.#goTo(slot);
  }

  #onChanged(event) {
    const { pointer } = event.detail;
    if (!pointer || (this.kind && pointer.kind !== this.kind)) return;
    event.preventDefault();
    this.add([pointer]); // it may have been settled on an earlier visit
    const updating = Promise.resolve(this.#updating)
      .then(() => this.#update(this.#slots.get(keyOf(pointer)), event.detail))
      .catch(showFailure)
      .finally(() => this.#updating === updating && (this.#updating = null));
    this.#updating = updating;
  }

  /** Show what an action or an undo has done to an item and its kin, and go to the next. */
  async #update(slot, { entry, ifWaiting }) {
    const editor = document.querySelector("dialog[open]");
    if (editor) await new Promise((resolve) => editor.addEventListener("close", resolve));
    const row = entry ? settled(entry) : undefined;
    if (row && !slot.pointer.facts.length) {
      slot.waits = false;
      this.#put(slot, row);
    } else await this.#draw(slot, row);
    if (slot.waits && ifWaiting) toast(ifWaiting);
    const kin = this.shown.filter(
      (each) => each !== slot && each.element && shareAFact(each.pointer, slot.pointer),
    );
    for (const each of kin) await this.#draw(each, each.waits ? undefined : each.element);
    if (!this.waiting.length) this.add((await get("review")).items); // settling can raise others
    const next = slot.waits ? slot : await this.#next(slot);
    this.#summarise();
    if (!this.signal.aborted) this.#goTo(next);
  }

  /** The next item that waits, or at the end the first that was passed over. */
  async #next(slot) {
    for (let next; (next = this.#after(slot)[0] ?? this.waiting[0]); await this.#draw(next))
      if (next.element) return next;
  }

  #goTo(slot) {
    const element = slot?.element ?? this.foot.querySelector(".empty");
    focus(element);
    const fits = element?.offsetHeight < innerHeight * 0.7;
    element?.scrollIntoView({ block: fits ? "nearest" : "start" });
  }

  #onKey(event) {
    const { key, target } = event;
    const slot = this.#slotOf(target);
    if (!slot || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && target === slot.element) target.querySelector(".side a")?.click();
    const remedies = [...slot.element.querySelectorAll("[aria-keyshortcuts]")];
    const remedy = remedies.find((each) => each.getAttribute("aria-keyshortcuts") === key);
    if (!remedy) return;
    event.preventDefault();
    const isUnread = performance.now() - slot.refusedAt < READING_MILLISECONDS;
    if (!event.repeat && !isUnread) remedy.click();
  }

  #summarise() {
    if (this.signal.aborted) return;
    const all = [...this.#slots.values()].filter((slot) => slot.waits).map((slot) => slot.pointer);
    const { waiting } = this;
    const unloaded = waiting.filter((slot) => !slot.element).length;
    const more = () => this.loadAhead(this.waiting.findLast((slot) => slot.element));
    refill(this.heading, heading(all, this.kind));
    refill(
      this.foot,
      waiting.length ? unloaded > 0 && showMore(unloaded, more) : allDone(all.length),
    );
    this.foot.ariaBusy = null;
    noteLoaded(waiting.length - unloaded);
    dispatchEvent(new CustomEvent("to-review", { detail: all.length }));
  }
}

/** Leave an element as it is if it would read the same, since someone may be clicking on it. */
function refill(element, children) {
  const drawn = h("div", children);
  if (drawn.textContent !== element.textContent) fill(element, [...drawn.childNodes]);
}

/** Have Back and a reload load as many cards, so that they find their place among them. */
function noteLoaded(count) {
  if (count > (Number(current().given.loaded) || 0)) keep({ loaded: count });
}
