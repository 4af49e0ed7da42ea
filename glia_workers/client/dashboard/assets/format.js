// Numbers, names and times, for a person.

import { h } from "./dom.js";

const UNITS = { year: 31536000, month: 2592000, day: 86400, hour: 3600, minute: 60 };
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const number = (n) => n.toLocaleString("en");
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const baseName = (path) => path.split("/").pop();
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function size(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.round(bytes / 1e3)} kB`;
}

export function when(moment) {
  const date = new Date(/T[\d:.]+$/.test(moment) ? `${moment}Z` : moment); // with no zone, UTC
  const seconds = (date - Date.now()) / 1000;
  const [unit, length] = Object.entries(UNITS).find(([, n]) => Math.abs(seconds) >= n) ?? [];
  const text = unit ? relative.format(Math.trunc(seconds / length), unit) : "just now";
  return h("time", { datetime: moment, title: date.toLocaleString() }, text);
}

/** One of our own messages, with its `commands` set as code. A path or an id keeps its case. */
export const message = (text) =>
  (/^[a-z]+[,:]? /.test(text) ? capital(text) : text)
    .split("`")
    .map((part, n) => (n % 2 ? h("code", part) : part));
