// What the API answers about runs, and the words for it.
import { badge } from "../components/layout.js";
import { label } from "../lib/format.js";

/**
 * @typedef {import("../components/layout.js").Tone} Tone
 * @typedef {Record<"queried" | "unchanged" | "added" | "changed" | "invalid" | "removed" | "resent" | "succeeded" | "rejected" | "skipped" | "unsent", number>} Counts
 * @typedef {{id: string, status: string, queued_at: string, counts: Counts, held: number}} RecentRun
 * @typedef {{id: string, source: string, destination: string, disabled: {kind: string, id: string}[],
 *   lacking: string[], next_run: string | null, after: string | null, runs: RecentRun[]}} Overview
 * @typedef {{name: string, started_at: string, finished_at: string | null}} Phase
 * @typedef {RecentRun & {connection: string, source: string, trigger: string, triggered_by: string,
 *   scope: string, approves: string | null, started_at: string | null, finished_at: string | null,
 *   error: string | null, phases: Phase[], notes: string[]}} Run
 * @typedef {{position: number, primary_key: string | null, operation: string, status: string,
 *   error_code: string | null, error_origin: string | null, error_reason: string | null,
 *   row: object | null}} Row
 * @typedef {{headers: Record<string, string>, body: string | null, bytes: number, cut: boolean}} Message
 * @typedef {{method: string, url: string, request: Message, status: number | null,
 *   response: Message | null, failure: string | null, started_at: string, duration_ms: number,
 *   attempt: number, rows: number}} Exchange
 * @typedef {Row & {failed_at: string | null, exchange: Exchange | null, earlier_exchanges: Exchange[],
 *   batch: string[], source_row: object | null,
 *   notes: Record<"row" | "exchange" | "source_row", string | null>}} RowDetail
 */

/**
 * @template T
 * @typedef {{items: T[], next: string | null}} Page
 */

const UNFINISHED = ["queued", "querying", "processing", "interrupted"];

/** @type {Record<string, Tone>} */
const TONES = {
  queued: "info",
  querying: "info",
  processing: "info",
  interrupted: "info",
  completed: "good",
  completed_with_errors: "warn",
  held: "warn",
  failed: "bad",
  canceled: "neutral",
};

/** @type {Record<string, Tone>} */
const ROW_TONES = { succeeded: "good", rejected: "bad", invalid: "warn" };

/** @type {Record<string, string>} */
const ORIGINS = { destination: "Destination response", abort: "Backhaul abort" };

export const RUN_STATUSES = Object.keys(TONES);

/** @param {RecentRun} run */
export const active = (run) => UNFINISHED.includes(run.status);

/** How many milliseconds until these are worth loading again. @param {RecentRun[]} runs */
export const pace = (runs) => (runs.some(active) ? 1000 : 5000);

/** @param {RecentRun} run */
export const tone = (run) => TONES[run.status];

/** @param {RecentRun} run */
export const runBadge = (run) => badge(label(run.status), tone(run));

/** @param {{status: string}} row */
export const rowBadge = (row) => badge(label(row.status), ROW_TONES[row.status]);

/** @param {Counts} counts */
export const operations = (counts) =>
  counts.added + counts.changed + counts.removed + counts.resent;

/** In milliseconds, up to now if it has not ended. @param {{started_at: string | null, finished_at: string | null}} span */
export const elapsed = ({ started_at, finished_at }) =>
  started_at
    ? Math.max(0, (finished_at ? Date.parse(finished_at) : Date.now()) - Date.parse(started_at))
    : 0;

/** @param {string | null} origin */
export const originLabel = (origin) => ORIGINS[origin ?? ""] ?? "Pre-delivery failure";

/** @param {string | null} code @param {string | null} origin */
export function codeLabel(code, origin) {
  if (!code) return "No code";
  if (origin === "abort") return `Code ${code}`;
  return /^[1-5]\d\d$/.test(code) ? `HTTP ${code}` : code;
}
