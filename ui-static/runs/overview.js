import { button } from "../components/controls.js";
import { badge, pageHeader, table } from "../components/layout.js";
import { empty, show } from "../components/states.js";
import { path } from "../lib/api.js";
import { counted, relativeTime } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { query } from "../lib/router.js";
import { denial } from "../lib/session.js";
import { recentRuns } from "./charts.js";
import { results } from "./counts.js";
import { choice, searchBox } from "./filters.js";
import { health, HEALTHS, nextRun } from "./health.js";
import { pace } from "./model.js";

/** @typedef {import("./model.js").Overview} Overview */

export function overviewPage() {
  /** @type {import("../lib/resource.js").Resource<import("./model.js").Page<Overview>>} */
  const all = resource("/overview", {
    every: ({ items }) => 2 * pace(items.flatMap((it) => it.runs)),
  });
  const add = button("New connection", "/new-connection", {
    kind: "primary",
    icon: "plus",
    denied: denial("editor"),
  });
  const items = all.data?.items ?? [];
  return [
    pageHeader("Connections", items.length ? { actions: add, detail: summary(items) } : {}),
    show(all, () =>
      items.length
        ? list(items)
        : html`<div class="card">
            ${empty("No connections yet", "A connection sends a table or a query from your warehouse to a destination, and then only what changes.", add, "connection")}
          </div>`,
    ),
  ];
}

/** @param {Overview[]} items */
function summary(items) {
  const ailing = items.filter((it) => ["warn", "bad"].includes(health(it).tone)).length;
  return `${counted(items.length, "connection")}${ailing ? `, ${ailing} to look at` : ""}`;
}

/** @param {Overview[]} items */
function list(items) {
  const search = (query("search") ?? "").trim().toLowerCase();
  const shown = items
    .filter((it) => [it.id, it.source, it.destination].join(" ").toLowerCase().includes(search))
    .filter((it) => !query("health") || HEALTHS[query("health") ?? ""] === health(it));
  /** @type {[string, string][]} */
  const healths = Object.entries(HEALTHS).map(([name, { label }]) => [name, label]);
  return html`<div class="cluster">
      ${searchBox("Search connections", "search")}
      ${choice("Health", "health", [["", "Any health"], ...healths])}
    </div>
    <div class="card">
      ${shown.length ? table(COLUMNS, shown) : empty("No connection matches", "", button("Clear filters", "/"))}
    </div>`;
}

/** @type {{title: string, cell: (item: Overview) => unknown}[]} */
const COLUMNS = [
  {
    title: "Connection",
    cell: (it) =>
      html`<a class="row-link" href=${path`/connections/${it.id}`}>${it.id}</a><br /><small
          >${it.source} → ${it.destination}</small
        >`,
  },
  { title: "Health", cell: (it) => badge(health(it).label, health(it).tone) },
  {
    title: "Last run",
    cell: ({ runs: [last] }) =>
      last
        ? html`<a href=${path`/runs/${last.id}`}>${relativeTime(last.queued_at)}</a>`
        : html`<span class="muted">Never</span>`,
  },
  { title: "Results", cell: ({ runs: [last] }) => (last ? results(last) : nothing) },
  { title: "Next run", cell: nextRun },
  { title: "Recent runs", cell: (it) => recentRuns(it.runs) },
];
