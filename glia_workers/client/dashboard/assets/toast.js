// The message at the foot of the page. There is one at a time.

import { fill, h } from "./dom.js";
import { message } from "./format.js";

const SECONDS = 12;

/** `more` are controls, and `details` go below. Only a plain message goes away by itself. */
export function toast(text, { tone = "plain", more, details } = {}) {
  const close = h("button.quiet", { "aria-label": "Close", onclick: () => box.remove() }, "✕");
  const box = h(`.toast.${tone}`, h("span.grow", message(text)), more, close, details);
  fill(document.getElementById("toasts"), box);
  const expire = () =>
    box.matches(":hover, :focus-within") ? setTimeout(expire, 1000) : box.remove();
  if (tone === "plain") setTimeout(expire, SECONDS * 1000);
}
