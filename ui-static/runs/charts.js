import { path } from "../lib/api.js";
import { counted, duration, label, number, timeText } from "../lib/format.js";
import { html } from "../lib/lit.js";
import { elapsed, operations, tone } from "./model.js";

/** @typedef {import("./model.js").Run} Run */

/**
 * A bar for each run, oldest first. The bars are a shortcut for the pointer: the same runs are
 * links in a table.
 * @template {import("./model.js").RecentRun} R
 * @param {R[]} runs newest first
 * @param {(run: R) => number} measure
 * @param {(run: R) => string} toneOf
 * @param {(run: R) => string} describe
 */
function bars(runs, measure, toneOf, describe) {
  const most = Math.max(1, ...runs.map(measure));
  return html`<div class="bars" aria-hidden="true">
    ${runs.toReversed().map(
      (run) =>
        html`<a
          href=${path`/runs/${run.id}`}
          tabindex="-1"
          title="${timeText(run.queued_at)}: ${describe(run)}"
        >
          <i class=${toneOf(run)} .style=${`height: ${(measure(run) / most) * 100}%`}></i>
        </a>`,
    )}
  </div>`;
}

/** Heights are logarithmic, or a first sync would flatten the rest. @param {import("./model.js").RecentRun[]} runs */
export const recentRuns = (runs) =>
  bars(
    runs,
    (run) => Math.log1p(operations(run.counts)),
    tone,
    (run) => `${label(run.status)}, ${counted(operations(run.counts), "operation")}`,
  );

/** @type {{title: string, tone: string, measure: (run: Run) => number, format: (value: number) => string}[]} */
const TRENDS = [
  { title: "Operations", tone: "info", measure: (run) => operations(run.counts), format: number },
  { title: "Rejected rows", tone: "bad", measure: (run) => run.counts.rejected, format: number },
  { title: "Duration", tone: "neutral", measure: elapsed, format: duration },
];

/** @param {Run[]} runs newest first, at least one */
export const trends = (runs) =>
  html`<div class="trends">
    ${TRENDS.map(
      ({ title, tone, measure, format }) =>
        html`<figure class="card">
          <figcaption>
            <h2>${title}</h2>
            <small>up to ${format(Math.max(...runs.map(measure)))} a run</small>
          </figcaption>
          ${bars(
            runs,
            measure,
            (run) => (measure(run) ? tone : "neutral"),
            (run) => format(measure(run)),
          )}
          <div class="axis">
            <small>${timeText(runs[runs.length - 1].queued_at)}</small
            ><small>${timeText(runs[0].queued_at)}</small>
          </div>
        </figure>`,
    )}
  </div>`;
