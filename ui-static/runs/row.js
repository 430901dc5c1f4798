import { copyButton } from "../components/controls.js";
import { jsonTree } from "../components/json-tree.js";
import { card, pageHeader, table } from "../components/layout.js";
import { denied, empty, notice, show } from "../components/states.js";
import { path, withQuery } from "../lib/api.js";
import { label, time } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { query } from "../lib/router.js";
import { denial } from "../lib/session.js";
import { exchanges } from "./exchange.js";
import { pager } from "./filters.js";
import { hint } from "./hints.js";
import { codeLabel, originLabel, rowBadge } from "./model.js";
import { crumbsTo, withRun } from "./run.js";

/**
 * @typedef {import("./model.js").Run} Run
 * @typedef {import("./model.js").RowDetail} RowDetail
 * @typedef {import("./model.js").Row & {run_id: string, started_at: string,
 *   changes: {field: string, before: unknown, after: unknown}[] | null}} KeyEvent
 */

/** @param {string} id the run's */
export const rowPage = (id) =>
  withRun(id, (run) => {
    const why = denial("viewer", run.source);
    const row = why ? undefined : detail(run, "skip");
    const { data } = row ?? {};
    return [
      pageHeader(
        data?.primary_key === null ? "Row with no key" : `Row ${data?.primary_key ?? ""}`,
        {
          crumbs: [
            ...crumbsTo(run),
            [`Run ${id}`, path`/runs/${id}?tab=${data?.status ?? "summary"}`],
          ],
          badge: data && rowBadge(data),
          detail:
            data &&
            html`<span
              >${label(data.operation)} ·
              ${time(data.failed_at ?? run.started_at ?? run.queued_at)}</span
            >`,
        },
      ),
      row ? show(row, (it) => body(run, it)) : denied(why),
    ];
  });

/**
 * @param {Run} run
 * @param {"skip" | "live"} source reading the source takes as long as the model's query
 * @returns {import("../lib/resource.js").Resource<RowDetail>}
 */
const detail = (run, source) =>
  resource(
    withQuery(path`/runs/${run.id}/row`, {
      key: query("key"),
      position: query("position"),
      source,
    }),
    { version: run.status },
  );

/** @param {Run} run @param {RowDetail} row */
const body = (run, row) => [
  ["rejected", "invalid"].includes(row.status)
    ? errorCard(row)
    : row.error_reason && notice("info", row.error_reason),
  exchanges(run, row),
  html`<div class="columns">
    ${values("Values in this run", row.row, row.notes.row)}
    ${card(
      "Source row, as it is now",
      show(detail(run, "live"), (now) => tree("source", now.source_row, now.notes.source_row)),
    )}
  </div>`,
  row.primary_key === null ? nothing : history(run, row.primary_key),
];

/** @param {RowDetail} row */
function errorCard(row) {
  const code = row.error_code ? ` · ${codeLabel(row.error_code, row.error_origin)}` : "";
  const reason = row.error_reason;
  return card(
    "Error recorded",
    html`<div class="body stack error">
      <b class="bad">${originLabel(row.error_origin)}${code}</b>
      ${reason ? html`<pre class="quote" tabindex="0">${reason}</pre>` : html`<p class="muted">No text was kept.</p>`}
      <p>${hint(row)}</p>
    </div>`,
    reason && copyButton("Copy error", () => reason),
  );
}

/** @param {string} title @param {object | null} value @param {string | null} note */
const values = (title, value, note) => card(title, tree(title, value, note));

/** @param {string} id @param {object | null} value @param {string | null} note */
const tree = (id, value, note) =>
  html`<div class="body">
    ${note && html`<p class="muted">${note}</p>`}${value && jsonTree(id, value)}
  </div>`;

/** @param {Run} run @param {string} key */
function history(run, key) {
  /** @type {import("../lib/resource.js").Resource<import("./model.js").Page<KeyEvent>>} */
  const events = resource(
    withQuery(path`/connections/${run.connection}/history`, {
      key,
      limit: 20,
      cursor: query("cursor"),
    }),
  );
  return card(
    "History of this key",
    show(events, (page) => [
      page.items.length
        ? table(
            [
              {
                title: "Run",
                class: "tight",
                cell: (it) =>
                  html`<a
                      class="row-link"
                      href=${path`/runs/${it.run_id}/row?position=${it.position}`}
                      >${time(it.started_at)}</a
                    >
                    ${it.run_id === run.id ? html`<small>this run</small>` : nothing}`,
              },
              { title: "Operation", cell: (it) => label(it.operation) },
              { title: "Outcome", cell: rowBadge },
              {
                title: "Code",
                class: "tight",
                cell: (it) =>
                  it.error_code &&
                  html`<span title=${it.error_reason ?? ""}
                    >${codeLabel(it.error_code, it.error_origin)}</span
                  >`,
              },
              { title: "What changed", class: "changes", cell: changed },
            ],
            page.items,
          )
        : empty("No history is kept for this key"),
      pager(page),
    ]),
  );
}

/** @param {KeyEvent} event */
function changed({ changes }) {
  if (!changes?.length) return html`<span class="muted">${changes ? "Same values" : "—"}</span>`;
  return changes.map(
    ({ field, before, after }) =>
      html`<div class="mono">
        ${field}: <del>${JSON.stringify(before)}</del> → <ins>${JSON.stringify(after)}</ins>
      </div>`,
  );
}
