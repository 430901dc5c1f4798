import { html } from "./lit.js";

const NUMBER = new Intl.NumberFormat();
const PERCENT = new Intl.NumberFormat(undefined, { style: "percent", maximumFractionDigits: 1 });
const SHORT = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  second: "2-digit",
});
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long" });
const RELATIVE = new Intl.RelativeTimeFormat("en");

/** @param {number} value */
export const number = (value) => NUMBER.format(value);

/** @param {number} share from 0 to 1 */
export const percent = (share) => PERCENT.format(share);

/** "1 row", "2,000 rows". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "Not found" from "not_found". @param {string} word */
export const label = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** "ada" from "user:ada". @param {string} caller */
export const account = (caller) =>
  caller.replace(/^\w+:/, "").replace("BACKHAUL_ADMIN_TOKEN", "admin");

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.round(ms / 1000);
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** In the reader's zone. @param {string} instant */
export const timeText = (instant) => SHORT.format(new Date(instant));

/** @param {string} instant @param {string} [text] */
export const time = (instant, text = timeText(instant)) =>
  html`<time datetime=${instant} title=${FULL.format(new Date(instant))}>${text}</time>`;

/** "5 minutes ago", "in 2 hours". @param {string} instant */
export function relativeTime(instant) {
  const minutes = (Date.parse(instant) - Date.now()) / 60_000;
  const size = Math.abs(minutes);
  if (size < 1) return time(instant, minutes > 0 ? "in under a minute" : "just now");
  if (size < 60) return time(instant, RELATIVE.format(Math.round(minutes), "minute"));
  if (size < 1440) return time(instant, RELATIVE.format(Math.round(minutes / 60), "hour"));
  return time(instant, RELATIVE.format(Math.round(minutes / 1440), "day"));
}
