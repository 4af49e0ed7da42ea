// Searching as someone types.

import { get } from "./api.js";
import { fill } from "./dom.js";
import { empty } from "./parts.js";

/**
 * A function that searches for `state()` and puts `draw(answer)` in `results`.
 * One request is out at a time, and the next asks for whatever has been typed by then.
 */
export function searcher(results, state, draw) {
  let isOut = false;
  return async function ask() {
    if (isOut) return;
    const asked = state();
    isOut = true;
    results.ariaBusy = "true";
    try {
      fill(results, await draw(asked.q?.trim() ? await get("search", asked) : null, asked));
    } catch (error) {
      fill(results, empty("The search failed", error.message));
    }
    isOut = false;
    if (results.isConnected && JSON.stringify(asked) !== JSON.stringify(state())) await ask();
    else results.ariaBusy = null;
  };
}
