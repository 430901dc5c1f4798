import { card } from "../components/layout.js";
import { counted, duration, label, number } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { bar, changes, progressBar, results } from "./counts.js";
import { active, elapsed, operations } from "./model.js";

/** @typedef {import("./model.js").Run} Run */

/** @type {Record<string, (run: Run) => unknown>} */
const PHASES = {
  preparing: () => "Waiting its turn and connecting",
  querying_source: ({ counts }) =>
    html`${counted(counts.queried, "row")}, ${number(counts.unchanged)} unchanged ${changes(counts)}`,
  syncing_to_destination: (run) =>
    html`${results(run)}${active(run) && operations(run.counts) ? progressBar(run.counts) : nothing}`,
  wrapping_up: () => "Saving state and logs",
};

/** The four phases, each placed on the run's length. @param {Run} run */
export function timeline(run) {
  const whole = Math.max(1, elapsed({ started_at: run.queued_at, finished_at: run.finished_at }));
  const steps = Object.entries(PHASES).map(([name, describe]) => {
    const phase = run.phases.find((it) => it.name === name);
    if (!phase) {
      return html`<li class="neutral">
        <b>${label(name)}</b>
        <div>${active(run) ? "Not started" : "Not reached"}</div>
        ${bar([])}
      </li>`;
    }
    const before = elapsed({ started_at: run.queued_at, finished_at: phase.started_at });
    const tone = toneOf(run, phase);
    return html`<li class=${tone}>
      <b>${label(name)}</b>
      <div>${describe(run)}</div>
      ${bar([
        [before / whole, "gap"],
        [Math.max(0.001, elapsed(phase) / whole), tone],
      ])}
      <span>${duration(elapsed(phase))}</span>
    </li>`;
  });
  const notes = run.notes.length
    ? html`<footer class="muted">${run.notes.map((note) => html`<p>${note}</p>`)}</footer>`
    : nothing;
  return card(
    "Phases",
    html`<ol class="timeline">
        ${steps}
      </ol>
      ${notes}`,
  );
}

/** @param {Run} run @param {import("./model.js").Phase} phase */
function toneOf(run, phase) {
  if (!phase.finished_at) return "info";
  const lastOfWork = run.phases.findLast((it) => it.name !== "wrapping_up");
  if (phase === lastOfWork && run.status === "failed") return "bad";
  if (phase === lastOfWork && run.status === "canceled") return "neutral";
  if (phase.name === "querying_source" && run.counts.invalid) return "warn";
  if (phase.name !== "syncing_to_destination") return "good";
  return run.counts.rejected ? "bad" : run.held ? "warn" : "good";
}
