// The uses of the editor: a new fact, an edit, a replacement, and a proposal in other words.

import { get } from "./api.js";
import { showFailure } from "./changes.js";
import { accepting, learned, named, quoted, restoring, seen } from "./deeds.js";
import { openEditor } from "./editor.js";
import { announce, change, QUEUED } from "./undo.js";

const valuesOf = ({ content, tags, layer }) => ({ content, tags: tags.join(", "), layer });
const editable = (fact) => ({ ...valuesOf(fact), claims: fact.claims.join("\n") });
const redrawing = (pointer) => (wasRefused) => wasRefused && announce({ pointer });

/** The fact as a refusal has just shown it. */
const asRefused = ({ changes: [{ fact, seen_code }] }) => ({ ...fact, seen_code });

/** Views may shorten a text, so the editor gets the whole fact. It shows no code of its own. */
async function withWhole(shown, open) {
  try {
    const { fact, state } = await get("fact", named(shown));
    open({ ...fact, seen_code: shown.seen_code }, state !== "forgotten");
  } catch (error) {
    showFailure(error);
  }
}

/** A fact that is made of some words in a conversation has that `turn` as its source. */
export const newFact = ({ content = "", turn } = {}) =>
  openEditor({
    title: "New fact",
    values: { content, tags: "", layer: "semantic", ...(turn ? {} : { scope: "project" }) },
    send: (values) =>
      change(turn ? "quote" : "add", { ...values, turn }, (done) => learned(done, values)),
  });

export const editFact = (shown, pointer) =>
  withWhole(shown, (fact, isLive) => {
    async function send(_, { claims, ...changed }) {
      if (claims != null) changed.claims = claims.split("\n").filter((claim) => claim.trim());
      if (!Object.keys(changed).length) return announce({ pointer });
      if (!isLive) {
        const { revision } = await restoring(fact).run(pointer);
        [fact, isLive] = [{ ...fact, revision, updated_at: null }, true];
      }
      const given = { ...named(fact), revision: fact.revision, ...changed, seen: [seen(fact)] };
      const done = await change("save", given, `Saved the edit of ${fact.id}.`, pointer);
      // A queued edit can still lose to another, so its text must not leave the screen.
      if (done.status === "queued") throw new Error(QUEUED);
    }

    function onRefusal(error) {
      [fact, isLive] = [asRefused(error), error.changes[0].is_live];
      const label = isLive ? "Save mine over it" : "Restore it and save mine";
      return { label, values: editable(fact), merged: { tags: error.tags.join(", ") } };
    }

    openEditor({
      title: `Edit ${fact.id}`,
      values: (fact.claims.length ? editable : valuesOf)(fact),
      label: isLive ? "Save" : "Restore it and save mine",
      send,
      onRefusal,
      onClose: redrawing(pointer),
    });
  });

export const replaceFact = (shown, pointer) =>
  withWhole(shown, (whole) => {
    // What is replaced is the fact that the card showed, whatever it has become.
    let [fact, isLive] = [shown, true];

    async function send(values, changed) {
      if (!changed.content) throw new Error("Write what holds now.");
      const old = isLive ? { replaces: fact.id } : {};
      const given = { ...values, ...old, scope: fact.scope, seen: [seen(fact)] };
      const done = await change("add", given, `Replaced ${quoted(fact)}`, pointer);
      if (done.status === "queued") throw new Error(QUEUED);
    }

    function onRefusal(error) {
      [fact, isLive] = [asRefused(error), error.changes[0].is_live];
      return { label: isLive ? "Replace it anyway" : "Save as a new fact", values: valuesOf(fact) };
    }

    openEditor({
      title: `What holds now, in place of ${fact.id}?`,
      values: valuesOf(whole),
      label: "Replace",
      send,
      onRefusal,
      onClose: redrawing(pointer),
    });
  });

export const rewordProposal = (item, pointer) =>
  openEditor({
    title: "Accept it in your own words",
    values: { content: item.content, tags: "" },
    label: "Accept",
    send: (values) => accepting(item, values).run(pointer),
    onClose: redrawing(pointer),
  });
