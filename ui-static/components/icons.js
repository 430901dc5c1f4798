import { html } from "../lib/lit.js";

const PATHS = {
  connection: "M2 5h11m-3-3 3 3-3 3M14 11H3m3-3-3 3 3 3",
  source: "M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0",
  destination: "M14 2 2 6.5l5 2.5 2.5 5zM7 9l3-3",
  plugin: "M6 2v3m4-3v3M4 5h8v3a4 4 0 0 1-8 0zM8 12v2.5",
  access: "M8 8a2.75 2.75 0 1 0 0-5.5A2.75 2.75 0 0 0 8 8M2.5 14c.7-4.7 10.3-4.7 11 0",
  book: "M8 4C6.5 2.7 4 2.7 2 3v9.5c2-.3 4.5-.3 6 1 1.5-1.3 4-1.3 6-1V3c-2-.3-4.5-.3-6 1v9.5",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7",
  leave: "M6 2.5H3v11h3M7 8h7m-3-3 3 3-3 3",
  play: "M4.5 3v10l8-5z",
  plus: "M8 3v10M3 8h10",
  close: "m4 4 8 8m0-8-8 8",
  check: "m3 8.5 3.5 3.5L13 4.5",
  copy: "M6 6h8v8H6zM10 3.5V2H2v8h1.5",
  download: "M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11",
  expand: "M9.5 2.5h4v4m0-4-4 4m-3 7h-4v-4m0 4 4-4",
  lock: "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7",
  alert: "M8 2 1.5 13.5h13zM8 6.5v3m0 2v.01",
  info: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12M8 7.5V11m0-6v.01",
  inbox: "M2 9l2-6h8l2 6v4H2zh3.5l1 1.5h3l1-1.5H14",
  arrow: "M3 8h10M9.5 4.5 13 8l-3.5 3.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
