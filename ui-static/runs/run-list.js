import { button } from "../components/controls.js";
import { table } from "../components/layout.js";
import { empty, show } from "../components/states.js";
import { path, withQuery } from "../lib/api.js";
import { account, duration, label, number, time } from "../lib/format.js";
import { html, live, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { query } from "../lib/router.js";
import { errorButton } from "./actions.js";
import { trends } from "./charts.js";
import { changes, progressBar, results } from "./counts.js";
import { choice, filter, pager } from "./filters.js";
import { active, elapsed, pace, RUN_STATUSES, runBadge } from "./model.js";

/** @typedef {import("./model.js").Run} Run */

/** @param {import("./connection.js").Connection} connection */
export function runsTab({ id }) {
  const filters = { status: query("status"), hide: query("hide"), cursor: query("cursor") };
  /** @type {import("../lib/resource.js").Resource<import("./model.js").Page<Run>>} */
  const runs = resource(withQuery(path`/connections/${id}/runs`, { ...filters, limit: 50 }), {
    every: ({ items }) => pace(items),
  });
  /** @type {[string, string][]} */
  const statuses = RUN_STATUSES.map((status) => [status, label(status)]);
  const none = Object.values(filters).some(Boolean)
    ? empty("No run matches", "", button("Clear filters", location.pathname))
    : empty("No runs yet", "The first run sends every row. Later ones send only what has changed.");
  return html`<div class="cluster">
      ${hider("no_operations", "Hide runs with 0 operations")}
      ${hider("no_successes", "Hide runs with 0 successful operations")}
      <span class="push">${choice("Status", "status", [["", "Any status"], ...statuses])}</span>
    </div>
    ${show(
      runs,
      (page) =>
        html`${page.items.length > 1 ? trends(page.items) : nothing}
          <div class="card">
            ${page.items.length ? table(COLUMNS, page.items) : none}${pager(page)}
          </div>`,
    )}`;
}

/** @param {string} name @param {string} text */
function hider(name, text) {
  const hidden = query("hide")?.split(",") ?? [];
  const on = hidden.includes(name);
  const toggle = () =>
    filter({ hide: (on ? hidden.filter((it) => it !== name) : [...hidden, name]).join(",") });
  return html`<label class="check"
    ><input type="checkbox" .checked=${live(on)} @change=${toggle} />${text}</label
  >`;
}

/** What started a run, and what is unusual about it. @param {Run} run */
export function occasion(run) {
  const who = account(run.triggered_by);
  const by =
    { schedule: "on schedule", after: "after another run", dbt_cloud: `after dbt Cloud ${who}` }[
      run.trigger
    ] ?? `by ${who}`;
  const kind = run.approves ? "Approval" : { full: "Full resync", baseline: "Baseline" }[run.scope];
  return `${kind ?? "Run"} ${by}`;
}

/** @type {{title: string, class?: string, cell: (run: Run) => unknown}[]} */
const COLUMNS = [
  {
    title: "Started",
    cell: (run) =>
      html`<a class="row-link" href=${path`/runs/${run.id}`}
          >${time(run.started_at ?? run.queued_at)}</a
        ><br /><small>${occasion(run)}</small>`,
  },
  { title: "Status", cell: runBadge },
  { title: "Rows queried", class: "number", cell: (run) => number(run.counts.queried) },
  { title: "Operations", class: "tight", cell: (run) => changes(run.counts) },
  {
    title: "Results",
    cell: (run) =>
      html`<div class="cluster">${results(run)}${run.error ? errorButton(run) : nothing}</div>
        ${active(run) ? progressBar(run.counts) : nothing}`,
  },
  {
    title: "Duration",
    class: "number",
    cell: (run) => (run.started_at ? duration(elapsed(run)) : ""),
  },
];
