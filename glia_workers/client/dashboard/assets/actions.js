// Changing things: buttons that post, messages that offer an undo, and the editor.

import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { message } from "./format.js";
import { notice } from "./parts.js";
import { link, refresh } from "./route.js";

const LAYERS = ["semantic", "procedural", "episodic"];
const TOAST_SECONDS = 12;
const QUEUED = "The store cannot be written to just now. The change waits in the queue.";

const named = ({ id, scope }) => ({ id, scope });

function toast(text, { tone = "plain", more } = {}) {
  const close = h("button.quiet", { "aria-label": "Dismiss", onclick: () => box.remove() }, "✕");
  const box = h(`.toast.${tone}`, h("span", message(text)), more, close);
  fill(document.getElementById("toasts"), box);
  const expire = () =>
    box.matches(":hover, :focus-within") ? setTimeout(expire, 1000) : box.remove();
  if (tone !== "bad") setTimeout(expire, TOAST_SECONDS * 1000);
}

/** A button for `act`, which returns what to say. */
export function action(label, act, { kind = "plain", key } = {}) {
  const onclick = async ({ detail }) => {
    // The second half of a double click may land on whatever has taken the first one's place.
    if (button.ariaBusy || detail > 1) return;
    button.ariaBusy = "true";
    try {
      const { said, ...how } = await act();
      toast(said, how);
    } catch (error) {
      toast(error.message, { tone: "bad" });
    }
    button.ariaBusy = null;
    refresh();
  };
  const button = h(`button.${kind}`, { onclick, "data-key": key }, label);
  return button;
}

/** It fails if the fact has moved on from this revision. */
export const undo = (fact, said) => () =>
  post("undo", { ...named(fact), revision: fact.revision }).then(() => ({ said }));

function undoButton(fact, done) {
  if (!done.can_undo) return null;
  const button = action("Undo", undo({ ...named(fact), revision: done.revision }, "Undone."));
  button.id = "undo";
  return button;
}

export async function change(name, fact, given, said) {
  const done = await post(name, { ...named(fact), ...given });
  return done.status === "queued" ? { said: QUEUED } : { said, more: undoButton(fact, done) };
}

export const pin = (fact, kind) =>
  action(
    fact.pinned ? "Unpin" : "Pin",
    () => change("pin", fact, { pinned: !fact.pinned }, fact.pinned ? "Unpinned." : "Pinned."),
    { kind, key: `pin ${fact.id}` },
  );

export const forget = (fact, kind) =>
  action(
    "Forget",
    () =>
      change(
        "forget",
        fact,
        {},
        `Forgot “${fact.content.slice(0, 60)}${fact.content.length > 60 ? "…" : ""}”`,
      ),
    { kind },
  );

export const restore = (fact, kind) => action("Restore", undo(fact, "Restored."), { kind });

export const confirm = (fact, kind) =>
  action("Still true", () => change("confirm", fact, {}, "Confirmed for the code as it is now."), {
    kind,
  });

export const edit = (fact, kind = "plain") =>
  h(`button.${kind}`, { "data-key": `edit ${fact.id}`, onclick: () => editLatest(fact) }, "Edit");

/** Lists show a shortened text, which must not be what is saved. */
async function editLatest(fact) {
  try {
    editor((await get("fact", named(fact))).fact);
  } catch (error) {
    toast(error.message, { tone: "bad" });
  }
}

/** For a fact, or with none for a new one. */
export function editor(fact) {
  if (document.querySelector("dialog[open]")) return;
  const choice = (values, chosen) =>
    h(
      "select",
      values.map((v) => h("option", { selected: v === chosen }, v)),
    );
  const field = (label, control) => h("label.field", h("span", label), control);
  const content = h("textarea", { rows: 8, required: true, autofocus: true });
  const tags = h("input", { value: fact?.tags.join(", "), placeholder: "auth, billing" });
  const layer = choice(LAYERS, fact?.layer);
  const scope = choice(fact ? [fact.scope] : ["project", "global"]);
  const fault = h("div", { role: "alert" });
  const submit = h("button.primary", { type: "submit" }, "Save");
  content.value = fact?.content ?? "";
  const values = () => ({ content: content.value, tags: tags.value, layer: layer.value });
  const opened = values();
  const changed = () => Object.entries(values()).filter(([name, value]) => value !== opened[name]);
  let theirs = { fact, state: "live" };

  async function send() {
    if (!fact) return post("add", { ...values(), scope: scope.value });
    if (theirs.state === "forgotten") {
      await undo(theirs.fact)();
      theirs = { fact: { ...theirs.fact, revision: theirs.fact.revision + 1 }, state: "live" };
    }
    return post("save", {
      ...named(fact),
      revision: theirs.fact.revision,
      ...Object.fromEntries(changed()),
    });
  }

  async function save(event) {
    event.preventDefault();
    if (fact && !changed().length) return dialog.close();
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      const done = await send();
      // A queued edit can still lose to another, so its text must not leave the screen.
      if (fact && done.status === "queued")
        throw new Error(`${QUEUED} It is dropped if the fact changes first.`);
      dialog.close();
      report(done, { id: done.id, scope: scope.value });
      refresh();
    } catch (error) {
      fill(fault, notice(error.message, "bad"));
      if (error.status === 409 || error.status === 400) await showTheirs().catch(() => {});
    }
    submit.disabled = false;
  }

  async function showTheirs() {
    const now = await get("fact", named(fact));
    if (now.fact.revision === theirs.fact.revision) return;
    theirs = now;
    fault.append(
      h("p.muted", now.state === "live" ? "It now reads:" : `It is ${now.state}, and read:`),
    );
    fault.append(h("blockquote.text", now.fact.content));
    fill(submit, "Save mine over it");
  }

  const form = h(
    "form",
    {
      onsubmit: save,
      onkeydown: (e) => e.key === "Enter" && (e.ctrlKey || e.metaKey) && form.requestSubmit(),
    },
    h("h2", fact ? `Edit ${fact.id}` : "New fact"),
    field("Text", content),
    h(".fields", field("Tags", tags), field("Layer", layer), !fact && field("Scope", scope)),
    fault,
    h(
      ".actions.end",
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      submit,
    ),
  );
  const oncancel = (event) =>
    !changed().length || window.confirm("Discard your changes?") || event.preventDefault();
  const dialog = h(
    "dialog",
    { "aria-label": "Edit a fact", oncancel, onclose: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
}

function report(done, fact) {
  const rivals =
    done.conflicts.length > 0 && `Saved, but it conflicts with ${done.conflicts.join(", ")}.`;
  const said = { confirmed: "That was known already, and is now confirmed.", queued: QUEUED };
  const to = (text, href) => h("a.button", { href }, text);
  const more = rivals
    ? to("Review", link("review"))
    : (undoButton(fact, done) ?? (done.status !== "queued" && to("Open", link("fact", fact))));
  toast(rivals || said[done.status] || "Saved.", { more });
}
