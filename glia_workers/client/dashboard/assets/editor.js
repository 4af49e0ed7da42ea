// The dialog in which a fact is written. What was typed is never lost without a question.

import { changesOf } from "./changes.js";
import { fill, h } from "./dom.js";
import { notice } from "./parts.js";

const LAYERS = ["semantic", "procedural", "episodic"];
// After a refusal a key does nothing for so long, since whoever pressed it has not read it yet.
export const READING_MILLISECONDS = 1000;

const choice = (values) =>
  h(
    "select",
    values.map((value) => h("option", value)),
  );

const FIELDS = {
  content: ["Text", () => h("textarea", { rows: 8, required: true, autofocus: true })],
  tags: ["Tags", () => h("input", { placeholder: "auth, billing" })],
  layer: ["Layer", (value) => choice([...new Set([...LAYERS, value])])],
  scope: ["Scope", () => choice(["project", "global"])],
  claims: ["Claims, one on each line", () => h("textarea.mono", { rows: 2 })],
};

/**
 * Open the editor, with a field for each of `values`.
 *
 * `send` is given all the values and the changed ones, and throws to keep the dialog open. If it
 * was refused, `onRefusal` may return a new `label` for the button, the `values` that are now
 * stored, and some that are `merged` with what was typed. `onClose` hears whether that happened.
 */
export function openEditor({ title, values, label = "Save", send, onRefusal, onClose }) {
  if (document.querySelector("dialog[open]")) return;
  const names = Object.keys(values);
  const controls = Object.fromEntries(names.map((name) => [name, FIELDS[name][1](values[name])]));
  const field = (name) =>
    name in controls && h("label.field", h("span", FIELDS[name][0]), controls[name]);
  const fault = h("div", { role: "alert" });
  const submit = h("button.primary", { type: "submit" }, label);
  const stored = {};
  const typed = (some) => Object.fromEntries(some.map((name) => [name, controls[name].value]));
  const changed = () => names.filter((name) => controls[name].value !== stored[name]);
  const listening = new AbortController();
  let refusedAt = null;

  /** Take these as what is stored. A field that was typed in keeps its text. */
  function rebase(now, kept = []) {
    for (const name of names.filter((each) => each in now)) {
      const ours = controls[name].value;
      controls[name].value = now[name];
      stored[name] = controls[name].value; // a control may change line breaks
      if (kept.includes(name)) controls[name].value = ours;
    }
  }

  async function save(event) {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      await send(typed(names), typed(changed()));
      refusedAt = null;
      dialog.close();
    } catch (error) {
      fill(fault, notice(error.message, "bad"), changesOf(error));
      if (error.status === 409) refuse(error);
    }
    submit.ariaBusy = null;
  }

  function refuse(error) {
    refusedAt = performance.now();
    const now = error.changes?.length > 0 && onRefusal?.(error);
    if (!now) return;
    rebase(now.values ?? {}, changed());
    for (const [name, value] of Object.entries(now.merged ?? {})) controls[name].value = value;
    fill(submit, now.label);
  }

  function onkeydown(event) {
    if (event.isComposing) return;
    const isShortcut = event.ctrlKey || event.metaKey;
    const isNewLine = event.target.matches("textarea") && !isShortcut;
    if (event.key !== "Enter" || isNewLine) return;
    const isUnread = refusedAt && performance.now() - refusedAt < READING_MILLISECONDS;
    if (event.repeat || isUnread || isShortcut) event.preventDefault();
    if (isShortcut && !event.repeat && !isUnread) form.requestSubmit();
  }

  function cancel(event) {
    event.preventDefault();
    if (!changed().length || window.confirm("Discard what you have typed?")) dialog.close();
  }

  function onclose() {
    listening.abort();
    dialog.remove();
    onClose?.(refusedAt != null);
  }

  submit.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  const form = h(
    "form",
    { onsubmit: save, onkeydown },
    h("h2", title),
    field("content"),
    h(".fields", ["tags", "layer", "scope"].map(field)),
    field("claims"),
    fault,
    h(".actions.end", h("button", { type: "button", onclick: cancel }, "Cancel"), submit),
  );
  const dialog = h("dialog", { "aria-label": title, oncancel: cancel, onclose }, form);
  const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
  // A browser lets `cancel` be refused only once, and would close the dialog at a second Esc.
  listen("keydown", (event) => event.key === "Escape" && !event.isComposing && cancel(event));
  listen("popstate", cancel);
  listen("beforeunload", (event) => changed().length && event.preventDefault());
  rebase(values);
  document.body.append(dialog);
  dialog.showModal();
}
