// The frame: which view is drawn, the counts in the bar, the theme and the keys.

import { editor } from "./actions.js";
import { get } from "./api.js";
import { codePage } from "./code.js";
import { commit } from "./commit.js";
import { conversation } from "./conversation.js";
import { deliveries } from "./deliveries.js";
import { fill, h } from "./dom.js";
import { fact } from "./fact.js";
import { facts } from "./facts.js";
import { items, rowOf } from "./focus.js";
import { capital, number } from "./format.js";
import { map } from "./map.js";
import { operations } from "./operations.js";
import { empty, notice } from "./parts.js";
import { keepingPosition } from "./position.js";
import { review } from "./review.js";
import { current, link, refresh } from "./route.js";
import { search } from "./search.js";

const VIEWS = new Map(
  Object.entries({
    search,
    facts,
    review,
    map,
    operations,
    deliveries,
    fact,
    code: codePage,
    commit,
    conversation,
  }),
);
const PARENTS = {
  deliveries: "operations",
  fact: "facts",
  code: "search",
  commit: "search",
  conversation: "search",
};
const THEMES = ["auto", "light", "dark"];
const COUNT_SECONDS = 30;
const main = document.querySelector("main");
const tabs = [...document.querySelectorAll(".top nav a")];
const byId = (id) => document.getElementById(id);
let drawing = new AbortController();

/** A view is given its state and a signal that it has been left, and returns its elements. */
async function draw() {
  drawing.abort();
  const { signal } = (drawing = new AbortController());
  const { view, given } = current();
  for (const tab of tabs)
    tab.ariaCurrent = tab.hash === link(PARENTS[view] ?? view) ? "page" : null;
  main.ariaBusy = "true";
  let content;
  try {
    content = await (VIEWS.get(view) ?? search)(given, signal);
  } catch (error) {
    content = empty(
      "This could not be shown",
      error.message,
      h("button", { onclick: refresh }, "Try again"),
    );
  }
  if (signal.aborted) return;
  main.ariaBusy = null;
  keepingPosition(() => fill(main, content));
  document.title = `${capital(VIEWS.has(view) ? view : "search")} · ${byId("project").textContent || "glia"}`;
}

function show(id, n) {
  byId(id).hidden = !n;
  fill(byId(id), number(n));
}

async function showProject() {
  const project = await get("project");
  fill(byId("project"), project.name);
  byId("project").title = project.path;
  fill(
    byId("notes"),
    project.notes.map((note) => notice(note)),
  );
}

async function count() {
  await showProject();
  show("failed", (await get("status")).jobs.failed);
  // Review keeps its own count, and should not wait for the whole list to be made again.
  if (current().view !== "review") show("to-review", await get("to_review"));
}

// A fault here shows in the view too, where there is room to say what it is.
const recount = () => count().catch(() => {});

async function keepCounting() {
  if (!document.hidden) await recount();
  setTimeout(keepCounting, COUNT_SECONDS * 1000);
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  fill(byId("theme"), `Theme: ${theme}`);
  localStorage.setItem("glia-theme", theme);
}

function step(by) {
  const all = items();
  const at = all.findLastIndex((item) => rowOf(item).contains(document.activeElement));
  (all[at + by] ?? (by < 0 ? main.querySelector("input[type=search]") : null))?.focus();
}

function toSearch() {
  if (current().view === "search") main.querySelector("input[type=search]")?.focus();
  else location.hash = link("search");
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const inList = target.matches("[data-item]");
  const typing = {
    Escape: () => main.focus(),
    ArrowDown: target.type === "search" && (() => step(1)),
  };
  const elsewhere = {
    "/": toSearch,
    "?": () => byId("keys").showModal(),
    j: () => step(1),
    k: () => step(-1),
    n: () => editor(),
    ArrowDown: inList && (() => step(1)),
    ArrowUp: inList && (() => step(-1)),
    ...Object.fromEntries(tabs.map((tab, n) => [n + 1, () => tab.click()])),
  };
  const act = (target.matches("input, textarea, select") ? typing : elsewhere)[key];
  if (act) {
    event.preventDefault();
    act();
  }
}

setTheme(THEMES.find((theme) => theme === localStorage.getItem("glia-theme")) ?? THEMES[0]);
byId("theme").onclick = () =>
  setTheme(THEMES[(THEMES.indexOf(document.documentElement.dataset.theme) + 1) % THEMES.length]);
byId("help").onclick = () => byId("keys").showModal();
addEventListener("keydown", onKey);
addEventListener("popstate", draw);
addEventListener("to-review", ({ detail }) => show("to-review", detail));
addEventListener("refresh", () => draw().then(recount));
// The project's notes stand above the view, and would move it if they came later.
showProject()
  .catch(() => {})
  .then(draw)
  .then(keepCounting);
