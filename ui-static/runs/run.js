import { button } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { pageHeader, tabs } from "../components/layout.js";
import { notice, show } from "../components/states.js";
import { API, path } from "../lib/api.js";
import { counted, duration, time } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { query } from "../lib/router.js";
import { denial } from "../lib/session.js";
import { approveButton, cancelButton } from "./actions.js";
import { breakdown, causes } from "./breakdown.js";
import { active, elapsed, runBadge } from "./model.js";
import { rowList } from "./row-list.js";
import { occasion } from "./run-list.js";
import { timeline } from "./timeline.js";

/** @typedef {import("./model.js").Run} Run */

const EXPORTS_LAST_MS = 7 * 24 * 3600 * 1000;

/**
 * Draws a page about a run once the run has loaded, and follows it until it ends.
 * @param {string} id
 * @param {(run: Run) => unknown} template
 */
export function withRun(id, template) {
  /** @type {import("../lib/resource.js").Resource<Run>} */
  const run = resource(path`/runs/${id}`, { every: (it) => (active(it) ? 1000 : 0) });
  return show(run, template);
}

/** @param {Run} run @returns {[string, string][]} */
export const crumbsTo = (run) => [
  ["Connections", "/"],
  [run.connection, path`/connections/${run.connection}/runs`],
];

/** @param {string} id */
export const runPage = (id) =>
  withRun(id, (run) => {
    const tab = query("tab") ?? "summary";
    return [
      pageHeader(`Run ${run.id}`, {
        crumbs: crumbsTo(run),
        badge: runBadge(run),
        detail: html`<span
          >${time(run.started_at ?? run.queued_at)} · ${occasion(run)}
          ${run.started_at ? `· ${duration(elapsed(run))}` : nothing}
          ${run.approves ? html`· <a href=${path`/runs/${run.approves}`}>See the held run</a>` : nothing}</span
        >`,
        actions: active(run)
          ? cancelButton(run)
          : [exportButton(run, "errors"), exportButton(run, "all")],
      }),
      run.error
        ? notice(
            "bad",
            html`<b>The run stopped.</b>
              <pre>${run.error}</pre>`,
          )
        : nothing,
      run.held && !active(run) ? held(run) : nothing,
      tabs(
        tabsOf(run).map(([name, label, count]) => ({
          label,
          count,
          href: path`/runs/${id}` + (name === "summary" ? "" : `?tab=${name}`),
          current: name === tab,
        })),
      ),
      tab === "summary"
        ? summary(run)
        : [tab === "rejected" ? breakdown(run) : nothing, rowList(run, tab)],
    ];
  });

/** @param {Run} run @returns {[name: string, label: string, count?: number][]} */
function tabsOf({ counts, held }) {
  /** @type {[string, string, number][]} */
  const rare = [
    ["unsent", held === counts.unsent ? "Held" : "Unsent", counts.unsent],
    ["skipped", "Skipped", counts.skipped],
  ];
  return [
    ["summary", "Summary"],
    ["succeeded", "Successful", counts.succeeded],
    ["rejected", "Rejected", counts.rejected],
    ["invalid", "Invalid", counts.invalid],
    ...rare.filter(([, , count]) => count > 0),
  ];
}

/** @param {Run} run */
const summary = (run) => [
  timeline(run),
  run.held && !active(run)
    ? html`<h2>Rows that it would delete</h2>
        ${rowList(run, "unsent")}`
    : nothing,
  breakdown(run),
  causes(run),
];

/** Any later run holds the same deletes again, or has settled them. @param {Run} run */
function held(run) {
  /** @type {import("../lib/resource.js").Resource<import("./model.js").Overview>} */
  const { data } = resource(path`/connections/${run.connection}/overview`);
  const newer = data?.runs.find((it) => it.id > run.id && it.status.startsWith("completed"));
  const deletes = counted(run.held, "delete");
  return newer
    ? notice(
        "info",
        `This run held ${deletes}. A later run completed with none waiting.`,
        button("See that run", path`/runs/${newer.id}`),
      )
    : notice(
        "warn",
        html`<b>Waiting for approval of ${deletes}.</b> Check that these rows were meant to leave
          the model. Other changes were sent.`,
        approveButton(run),
      );
}

/** @param {Run} run @param {"all" | "errors"} rows */
function exportButton(run, rows) {
  const title = rows === "all" ? "Export rows" : "Export errors";
  const expired = Date.now() - Date.parse(run.finished_at ?? "") > EXPORTS_LAST_MS;
  const denied =
    denial("editor", run.source) || (expired ? "A run can be exported for seven days." : "");
  const link = (/** @type {string} */ format) =>
    button(format.toUpperCase(), API + path`/runs/${run.id}/export?format=${format}&rows=${rows}`, {
      icon: "download",
      download: true,
    });
  const choose = () => {
    openDialog(
      title,
      (close) =>
        html`<p>
            ${rows === "all" ? "Every row that this run acted on" : "Every rejected or invalid row"},
            with its outcome, error and values.
          </p>
          <footer @click=${() => close()}>${link("csv")}${link("json")}</footer>`,
    );
  };
  return button(title, choose, { icon: "download", denied });
}
