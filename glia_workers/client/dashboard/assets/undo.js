// Making a change, and taking it back. The tab keeps the receipt of each, even through a reload.

import { post, token } from "./api.js";
import { showFailure } from "./changes.js";
import { h } from "./dom.js";
import { link, refresh } from "./route.js";
import { toast } from "./toast.js";

const STORED_AS = `glia-undo-${token}`; // another dashboard may get the same port
const MOST_KEPT = 500;
export const QUEUED =
  "The store cannot be written to just now. The change waits in the queue, and is dropped if the fact changes first.";

// Each entry has what was `said`, its `receipt`, and a `pointer` if it settled an item of Review.
const [done, undone] = JSON.parse(sessionStorage.getItem(STORED_AS)) ?? [[], []];
let lastTurn = Promise.resolve(true);

/** Run changes one after another. Each is told whether one that it waited for has failed. */
function inTurn(run) {
  const result = lastTurn.then(run);
  const turn = (lastTurn = result.then(
    () => true,
    () => false,
  ));
  turn.then(() => lastTurn === turn && (lastTurn = Promise.resolve(true)));
  return result;
}

/** Tell the view that something has changed. Unless it takes care of that, it is drawn again. */
export function announce(detail = {}) {
  if (dispatchEvent(new CustomEvent("changed", { detail, cancelable: true }))) refresh();
}

/** Post a change, say so, and return the answer. `said` may be a function of the answer. */
export const change = (route, given, said, pointer) =>
  inTurn(async () => {
    const answer = await post(route, given);
    const entry = { said: said.call ? said(answer) : said, receipt: answer.receipt, pointer };
    done.push(entry);
    undone.length = 0;
    report(entry, answer);
    announce({ pointer, entry: answer.status === "queued" ? null : entry });
    return answer;
  });

function report(entry, { id, status, conflicts = [], redacted }) {
  if (status === "queued") return toast(QUEUED, { tone: "warn" });
  const to = (text, href) => h("a.button", { href }, text);
  const notes = [
    redacted && `Note that ${redacted}.`,
    conflicts.length > 0 && `It conflicts with ${conflicts.join(", ")}.`,
  ].filter(Boolean);
  const isNew = status === "created" && entry.receipt;
  const more = [
    conflicts.length > 0
      ? !entry.pointer && to("Review", link("review", { kind: "conflict" }))
      : isNew && to("Open", link("fact", { id, scope: entry.receipt.scope })),
    undoButton(entry),
  ];
  toast([entry.said, ...notes].join(" "), { more, tone: notes.length ? "warn" : "plain" });
}

const takingBack = (label, take, entry, kind) =>
  h(`button.${kind}`, { onclick: ({ detail }) => detail > 1 || take(entry) }, label);

export const undoButton = (entry, kind = "plain") =>
  entry.receipt && takingBack("Undo", undo, entry, kind);

/** Take back an entry of one list, by default the last, and move it to the other. */
const takeBack = (from, to, word, chosen) =>
  inTurn(async (mayGoOn) => {
    if (!mayGoOn) return; // the key was meant for a change that was then refused
    const entry = chosen ?? from.at(-1);
    if (!from.includes(entry)) return toast(`There is nothing to ${word.toLowerCase()}.`);
    const drop = () => from.splice(from.indexOf(entry), 1);
    if (!entry.receipt) return (drop(), toast(`That cannot be undone: ${entry.said}`));
    try {
      entry.receipt = await post("take_back", { receipt: entry.receipt });
    } catch (error) {
      if (error.status === 409 || error.status === 400) drop(); // it would never work
      throw error;
    }
    to.push(...drop());
    const isUndo = to === undone;
    const more = isUndo ? takingBack("Redo", redo, entry, "plain") : undoButton(entry);
    toast(`${word}ne: ${entry.said}`, { more });
    announce({ pointer: entry.pointer, entry: isUndo ? null : entry });
  }).catch(showFailure);

export const undo = (entry) => takeBack(done, undone, "Undo", entry);
export const redo = (entry) => takeBack(undone, done, "Redo", entry);

addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  // A key that is held must not press whatever takes the place of the button that it pressed.
  if (event.repeat && key === "Enter" && target.matches("button")) event.preventDefault();
  if (target.matches("input, textarea, select") || document.querySelector("dialog[open]")) return;
  const wanted = event.ctrlKey || event.metaKey ? "z" : "u";
  if (key.toLowerCase() !== wanted || event.altKey) return;
  event.preventDefault();
  if (!event.repeat)
    (shiftKey || (key === "U" && !event.getModifierState("CapsLock")) ? redo : undo)();
});
addEventListener("pagehide", () => {
  const lists = [done, undone].map((list) => list.slice(-MOST_KEPT));
  sessionStorage.setItem(STORED_AS, JSON.stringify(lists));
});
