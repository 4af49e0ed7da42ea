// Buttons that change things.

import { showFailure } from "./changes.js";
import { confirming, forgetting, pinning, restoring, steppingBack } from "./deeds.js";
import { h } from "./dom.js";
import { refresh } from "./route.js";
import { toast } from "./toast.js";
import { editFact } from "./writing.js";

export { newFact as editor } from "./writing.js";

/** A button that runs `run` once at a time. A failure is shown, with the view as it is now. */
export function button({ label, run }, kind = "plain", key) {
  const onclick = async ({ detail }) => {
    // The second half of a double click may land on whatever has taken the first one's place.
    if (element.ariaBusy || detail > 1) return;
    element.ariaBusy = "true";
    try {
      await run();
    } catch (error) {
      showFailure(error);
      refresh();
    }
    element.ariaBusy = null;
  };
  const element = h(`button.${kind}`, { onclick, "data-key": key }, label);
  return element;
}

/** A button for something that has no receipt to undo it by. `act` returns what to say. */
export function action(label, act, { kind, key } = {}) {
  async function run() {
    const { said, ...how } = await act();
    toast(said, how);
    refresh();
  }
  return button({ label, run }, kind, key);
}

export const pin = (fact, kind) => button(pinning(fact), kind, `pin ${fact.id}`);
// Forget and Restore take each other's place, so they share a key, by which the focus stays.
export const forget = (fact, kind) => button(forgetting(fact), kind, `forget ${fact.id}`);
export const restore = (fact, kind) => button(restoring(fact), kind, `forget ${fact.id}`);
export const confirm = (fact, kind) => button(confirming(fact), kind);
export const stepBack = (fact, kind) => button(steppingBack(fact), kind);
export const edit = (fact, kind) =>
  button({ label: "Edit", run: () => editFact(fact) }, kind, `edit ${fact.id}`);
