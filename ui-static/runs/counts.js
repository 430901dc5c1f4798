import { number } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { active, operations } from "./model.js";

/** @param {import("./model.js").Counts} counts */
export function changes({ added, changed, removed, resent }) {
  /** @type {(sign: string, count: number, word: string) => unknown} */
  const one = (sign, count, word) =>
    html`<span class=${count ? "" : "zero"} title="${number(count)} ${word}"
      ><i>${sign}</i>${number(count)}</span
    >`;
  return html`<span class="figures">
    ${one("+", added, "added")} ${one("△", changed, "changed")} ${one("−", removed, "removed")}
    ${resent ? one("↻", resent, "resent") : nothing}
  </span>`;
}

/** @param {import("./model.js").RecentRun} run */
export function results(run) {
  const { succeeded, rejected, invalid, skipped, unsent } = run.counts;
  /** @type {[number, string, string][]} */
  const all = [
    [succeeded, "successful", "good"],
    [rejected, "rejected", "bad"],
    [invalid, "invalid", "warn"],
    [run.held, "held", "warn"],
    [skipped, "skipped", "muted"],
    [unsent - run.held, active(run) ? "to go" : "unsent", "muted"],
  ];
  const some = all.filter(([count]) => count > 0);
  return html`<span class="figures">
    ${some.map(([count, word, tone]) => html`<span class=${tone}>${number(count)} ${word}</span> `)}
    ${some.length ? nothing : html`<span class="zero">${active(run) ? "…" : "Nothing sent"}</span>`}
  </span>`;
}

/** @param {[share: number, tone: string][]} parts each from 0 to 1 */
export const bar = (parts) =>
  html`<span class="bar" aria-hidden="true">
    ${parts.filter(([share]) => share > 0).map(([share, tone]) => html`<i class=${tone} .style=${`width: ${share * 100}%`}></i>`)}
  </span>`;

/** @param {import("./model.js").Counts} counts */
export const progressBar = (counts) =>
  bar([
    [counts.succeeded / operations(counts), "good"],
    [counts.rejected / operations(counts), "bad"],
  ]);
