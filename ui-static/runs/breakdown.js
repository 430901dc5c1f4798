import { card, table } from "../components/layout.js";
import { notice, show } from "../components/states.js";
import { path } from "../lib/api.js";
import { counted, number, percent } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { query } from "../lib/router.js";
import { enableDetailsButton } from "./actions.js";
import { bar } from "./counts.js";
import { active, codeLabel, originLabel } from "./model.js";

/**
 * @typedef {import("./model.js").Run} Run
 * @typedef {{message: string, count: number, example_key: string | null}} Cause
 * @typedef {{code: string, origin: string, count: number, share: number, causes: Cause[]}} Item
 * @typedef {{items: Item[], total: number, no_code: {count: number, causes: Cause[]},
 *   withheld: {reason: string, message: string} | null}} Breakdown
 */

const CARDS = 4;
const CAUSES = 10;

/**
 * Undefined for a run in which nothing failed.
 * @param {Run} run
 * @returns {import("../lib/resource.js").Resource<Breakdown> | undefined}
 */
export const errorsOf = (run) =>
  run.counts.rejected + run.counts.invalid
    ? resource(path`/runs/${run.id}/errors`, {
        every: () => (active(run) ? 2000 : 0),
        version: active(run),
      })
    : undefined;

/** Cards for the commonest codes, and the reason if there are only counts. @param {Run} run */
export function breakdown(run) {
  const errors = errorsOf(run);
  return (
    errors &&
    show(errors, ({ items, total, withheld }) => [
      items.length
        ? html`<div class="codes">
            ${items.slice(0, CARDS).map((item) => codeCard(run, item, total))}
          </div>`
        : nothing,
      items.length > CARDS
        ? html`<small
            >The Rejected tab's filter has ${counted(items.length - CARDS, "more code")}.</small
          >`
        : nothing,
      withheld ? countsOnly(run, withheld) : nothing,
    ])
  );
}

/** Like messages together, commonest first. @param {Run} run */
export function causes(run) {
  const errors = errorsOf(run)?.data;
  if (!errors) return nothing;
  const all = [...errors.items, { ...errors.no_code, code: null, origin: null }]
    .flatMap(({ causes, code, origin }) =>
      causes.map((cause) => ({ ...cause, code: codeLabel(code, origin) })),
    )
    .sort((a, b) => b.count - a.count);
  if (!all.length) return nothing;
  return card(
    "Commonest causes",
    table(
      [
        { title: "Rows", class: "number", cell: (it) => number(it.count) },
        { title: "Code", class: "tight", cell: (it) => it.code },
        {
          title: "Message",
          class: "wide message",
          cell: (it) => html`<span title=${it.message}>${it.message}</span>`,
        },
        {
          title: "Example",
          class: "tight",
          cell: ({ example_key: key }) =>
            key === null
              ? nothing
              : html`<a class="row-link mono" href=${path`/runs/${run.id}/row?key=${key}`}
                  >${key}</a
                >`,
        },
      ],
      all.slice(0, CAUSES),
    ),
    html`<small>* stands for what differs between messages</small>`,
  );
}

/** @param {Run} run @param {Item} item @param {number} total */
function codeCard(run, { code, origin, count, share }, total) {
  const chosen = query("code") === code;
  const address = path`/runs/${run.id}?tab=rejected` + (chosen ? "" : path`&code=${code}`);
  return html`<a class="card code" href=${address} aria-current=${chosen}>
    <b>${codeLabel(code, origin)}</b><small>${originLabel(origin)}</small>
    <strong>${number(count)}</strong>
    <span title="${number(count)} of ${counted(total, "failed row")} with a code"
      >${percent(share)}</span
    >
    ${bar([[share, "bad"]])}
  </a>`;
}

/** @param {Run} run @param {{reason: string, message: string}} withheld */
function countsOnly(run, { reason, message }) {
  const stillOff =
    reason === "setting_off" &&
    /** @type {any} */ (resource(path`/connections/${run.connection}`).data)?.failures?.retain ===
      false;
  return notice(
    "info",
    html`<b>Counts only.</b> ${message}`,
    stillOff ? enableDetailsButton(run) : nothing,
  );
}
