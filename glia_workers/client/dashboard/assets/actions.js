// Changing things: buttons that post, messages that offer an undo, and the editor.

import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { message } from "./format.js";
import { notice } from "./parts.js";
import { link, refresh } from "./route.js";

const LAYERS = ["semantic", "procedural", "episodic"];
const TOAST_SECONDS = 12;

export const named = ({ id, scope }) => ({ id, scope });

export function toast(text, { tone = "plain", more } = {}) {
  const close = h("button.quiet", { "aria-label": "Dismiss", onclick: () => box.remove() }, "✕");
  const box = h(`.toast.${tone}`, h("span", message(text)), more, close);
  fill(document.getElementById("toasts"), box);
  if (tone !== "bad") setTimeout(() => box.matches(":hover, :focus-within") || box.remove(), TOAST_SECONDS * 1000);
}

/** A button for `act`, which may return what to say and how to take it back. */
export function action(label, act, { kind = "plain", key } = {}) {
  const onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      const { said, undo, tone } = await act();
      toast(said, { tone, more: undo && undoButton(undo) });
    } catch (error) {
      toast(error.message, { tone: "bad" });
    }
    button.ariaBusy = null;
    refresh();
  };
  const button = h(`button.${kind}`, { onclick, "data-key": key }, label);
  return button;
}

function undoButton(undo) {
  const button = action("Undo", () => undo().then(() => ({ said: "Undone." })));
  button.id = "undo";
  return button;
}

/** Post a change to a fact. One that had to be left in the queue cannot be undone yet. */
export async function change(name, fact, given, said) {
  const done = await post(name, { ...named(fact), ...given });
  if (done.status === "queued") return { said: "The store is busy. The change is safely queued." };
  return { said, undo: () => post("undo", named(fact)) };
}

export const pin = (fact, kind) =>
  action(
    fact.pinned ? "Unpin" : "Pin",
    () => change("pin", fact, { pinned: !fact.pinned }, fact.pinned ? "Unpinned." : "Pinned."),
    { kind, key: `pin ${fact.id}` },
  );

export const forget = (fact, kind) =>
  action("Forget", () => change("forget", fact, {}, `Forgot “${fact.id}”.`), { kind });

export const restore = (fact, kind) =>
  action("Restore", () => post("undo", named(fact)).then(() => ({ said: "Restored." })), { kind });

export const confirm = (fact, kind) =>
  action("Still true", () => change("confirm", fact, {}, "Confirmed for the code as it is now."), { kind });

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
  const choice = (values, chosen) => h("select", values.map((v) => h("option", { selected: v === chosen }, v)));
  const field = (label, control) => h("label.field", h("span", label), control);
  const content = h("textarea", { rows: 8, required: true, autofocus: true });
  const tags = h("input", { value: fact?.tags.join(", "), placeholder: "auth, billing" });
  const layer = choice(LAYERS, fact?.layer);
  const scope = choice(fact ? [fact.scope] : ["project", "global"]);
  const fault = h("div", { role: "alert" });
  const submit = h("button.primary", { type: "submit" }, "Save");
  let revision = fact?.revision;
  content.value = fact?.content ?? "";
  const before = () => JSON.stringify([content.value, tags.value, layer.value]);
  const opened = before();

  async function save(event) {
    event.preventDefault();
    if (fact && before() === opened) return dialog.close();
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      const given = { content: content.value, tags: tags.value, layer: layer.value, scope: scope.value };
      const done = await post("save", { ...given, id: fact?.id, revision });
      dialog.close();
      report(done, scope.value, Boolean(fact));
      refresh();
    } catch (error) {
      fill(fault, notice(error.message, "bad"));
      if (error.status === 409) await showTheirs();
    }
    submit.disabled = false;
  }

  async function showTheirs() {
    const now = await get("fact", named(fact));
    revision = now.live ? now.fact.revision : 0;
    fault.append(h("p.muted", now.live ? "It now reads:" : "It was forgotten, and read:"));
    fault.append(h("blockquote.text", now.fact.content));
    fill(submit, "Save mine over it");
  }

  const form = h(
    "form",
    { onsubmit: save, onkeydown: (e) => e.key === "Enter" && (e.ctrlKey || e.metaKey) && form.requestSubmit() },
    h("h2", fact ? `Edit ${fact.id}` : "New fact"),
    field("Text", content),
    h(".fields", field("Tags", tags), field("Layer", layer), !fact && field("Scope", scope)),
    fault,
    h(".actions.end", h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"), submit),
  );
  const oncancel = (event) => before() === opened || window.confirm("Discard your changes?") || event.preventDefault();
  const dialog = h("dialog", { "aria-label": "Edit a fact", oncancel, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

function report(done, scope, wasThere) {
  const rivals = done.conflicts.length > 0 && `Saved, but it conflicts with ${done.conflicts.join(", ")}.`;
  const said = { confirmed: "That was known already, and is now confirmed.", queued: "Safely queued." };
  const to = (text, href) => h("a.button", { href }, text);
  const more = rivals
    ? to("Review", link("review"))
    : wasThere && done.status === "updated"
      ? undoButton(() => post("undo", { id: done.id, scope }))
      : done.status !== "queued" && to("Open", link("fact", { id: done.id, scope }));
  toast(rivals || said[done.status] || "Saved.", { more });
}
