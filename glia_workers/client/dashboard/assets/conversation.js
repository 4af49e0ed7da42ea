// A conversation as a dialogue. It can be forgotten, and a sentence of it can be made a fact.

import { action, editor } from "./actions.js";
import { get, post } from "./api.js";
import { h } from "./dom.js";
import { count, when } from "./format.js";
import { list } from "./lists.js";
import { commitLink, fileLink } from "./mentions.js";
import { badge, pager, pieces } from "./parts.js";
import { speakerName } from "./past.js";
import { link } from "./route.js";

const TAGS = { sentence: "span.sentence", gap: "span", code: "code.fenced" };

export async function conversation({ id, offset, q }) {
  const found = await get("conversation", { id, offset, q });
  const whole = found.conversation;
  const forget = h("button.push", { onclick: () => askToForget(whole) }, "Forget…");
  return [
    h(".heading", badge("conversation"), h("h1.grow.clamped", whole.title || whole.id), forget),
    h(
      ".meta.under-heading",
      h("span.mono", whole.id),
      h("span", whole.client),
      whole.branch && h("span", `on ${whole.branch}`),
      h("span", count(whole.turns, "turn")),
      when(whole.started_at),
    ),
    h(
      ".with-side",
      h(
        "section",
        { "aria-label": "Dialogue" },
        found.offset > 0 && pager(found, found.offset),
        h(
          "ol.dialogue",
          found.turns.map((each) => turn(each, found, offset == null)),
        ),
        pager(found, found.offset),
      ),
      h(
        "aside",
        list("Commits that it made", found.linked, ({ id }) => commitLink(id)),
        list("Files that it edited", whole.files, (path) => fileLink(path, found.indexed)),
      ),
    ),
  ];
}

function turn({ position, speaker, at, parts, files }, found, startsAtHit) {
  const isHit = position === found.named;
  const text = h(
    "p.text",
    parts.map(([kind, line]) => h(TAGS[kind], pieces(line))),
  );
  return h(
    `li.turn.${speaker}${isHit ? ".wanted" : ""}`,
    {
      tabindex: -1,
      "data-item": true,
      "data-key": `turn ${position}`,
      "data-first": isHit && startsAtHit,
    },
    h(
      "header",
      h("b", speakerName(speaker)),
      h("span.muted", when(at)),
      parts.length > 0 && quoteButton(text, `${found.conversation.id}#${position}`),
    ),
    parts.length > 0 && text,
    files.length > 0 &&
      h(
        ".meta",
        "Edited",
        files.map((path) => fileLink(path, found.indexed)),
      ),
  );
}

/**
 * A button that starts a fact from a turn: from what is selected in it, or its only sentence.
 * If it has several, the button turns each into a choice.
 */
function quoteButton(text, turn) {
  const choices = [...text.querySelectorAll(".sentence, .fenced")];
  const quote = (words) => {
    setChoosing(false);
    button.focus();
    editor({ content: words.trim(), turn });
  };
  const quoteChoice = (choice) =>
    quote(choice.textContent.replace(choice.matches(".sentence") ? /\s+/g : /^```.*/gm, " "));

  function setChoosing(isOn) {
    text.classList.toggle("choosing", isOn);
    button.textContent = isOn ? "Choose a sentence, or cancel" : "Make a fact";
    for (const choice of choices) {
      choice.role = isOn ? "button" : null;
      if (isOn) choice.tabIndex = 0;
      else choice.removeAttribute("tabindex");
    }
    if (isOn) (choices.find((choice) => choice.querySelector("mark")) ?? choices[0]).focus();
  }

  function begin() {
    const selection = getSelection();
    const isInside = [selection.anchorNode, selection.focusNode].every((end) => text.contains(end));
    if (isInside && String(selection).trim()) quote(String(selection));
    else if (choices.length === 1) quoteChoice(choices[0]);
    else setChoosing(!text.matches(".choosing"));
  }

  text.onclick = ({ target }) => {
    const choice = target.closest("[role=button]");
    if (choice) quoteChoice(choice);
  };
  text.onkeydown = (event) => {
    const near = (by) => choices[choices.indexOf(event.target) + by]?.focus();
    const act = {
      Enter: () => event.target.click(),
      " ": () => event.target.click(),
      ArrowDown: () => near(1),
      ArrowUp: () => near(-1),
      Escape: () => (button.focus(), setChoosing(false)),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  };
  const button = h(
    "button.quiet.push",
    { onclick: begin, "data-key": `quote ${turn}` },
    "Make a fact",
  );
  return button;
}

function askToForget({ id, title, turns }) {
  const erase = async () => {
    try {
      const { may_remain_in: transcripts } = await post("forget_conversation", { id, turns });
      location.replace(link("search", { kind: "conversation" }));
      const left = transcripts.map((path) => `\`${path}\``).join(", ");
      return { said: `The conversation is forgotten.${left && ` Its client still has ${left}.`}` };
    } finally {
      dialog.close();
    }
  };
  const dialog = h(
    "dialog.asking",
    { "aria-labelledby": "forgetting", onclose: () => dialog.remove() },
    h("h2", { id: "forgetting" }, "Forget this conversation for good?"),
    h("blockquote.text", title || id),
    h(
      "p",
      `Its ${count(turns, "turn")} will be erased from the memory and its backups, and never read in again. `,
      "There is no undo. Facts that were made from it stay.",
    ),
    h(
      ".actions.end",
      h("button", { onclick: () => dialog.close(), autofocus: true }, "Cancel"),
      action("Forget for good", erase, { kind: "danger" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
