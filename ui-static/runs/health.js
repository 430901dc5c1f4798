import { relativeTime } from "../lib/format.js";
import { html } from "../lib/lit.js";
import { active } from "./model.js";

/** @type {Record<string, {label: string, tone: import("./model.js").Tone}>} */
export const HEALTHS = {
  completed: { label: "Healthy", tone: "good" },
  completed_with_errors: { label: "Has errors", tone: "warn" },
  held: { label: "Needs approval", tone: "warn" },
  failed: { label: "Failing", tone: "bad" },
  lacking: { label: "Lacks a plugin", tone: "bad" },
  running: { label: "Running", tone: "info" },
  canceled: { label: "Canceled", tone: "neutral" },
  paused: { label: "Paused", tone: "neutral" },
  new: { label: "Not run yet", tone: "neutral" },
};

/** @param {import("./model.js").Overview} overview */
export function health({ runs, disabled, lacking }) {
  if (runs.some(active)) return HEALTHS.running;
  if (lacking.length) return HEALTHS.lacking;
  return disabled.length ? HEALTHS.paused : HEALTHS[runs[0]?.status ?? "new"];
}

/** @param {import("./model.js").Overview} overview */
export function nextRun({ disabled, next_run, after }) {
  if (disabled.length) return html`<span class="muted">When enabled</span>`;
  if (next_run) return relativeTime(next_run);
  return after ? `After ${after}` : html`<span class="muted">On request</span>`;
}
