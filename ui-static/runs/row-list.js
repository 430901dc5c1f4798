import { button, formOf, inputOf } from "../components/controls.js";
import { table } from "../components/layout.js";
import { denied, empty, show } from "../components/states.js";
import { path, withQuery } from "../lib/api.js";
import { label, number } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { here, query } from "../lib/router.js";
import { denial } from "../lib/session.js";
import { errorsOf } from "./breakdown.js";
import { choice, filter, pager } from "./filters.js";
import { active, codeLabel } from "./model.js";

/**
 * @typedef {import("./model.js").Run} Run
 * @typedef {import("./model.js").Row} Row
 */

/** A run's rows of one status. @param {Run} run @param {string} status */
export function rowList(run, status) {
  const why = denial("viewer", run.source);
  if (why) return html`<div class="card">${denied(why)}</div>`;
  const filters = { key: query("key"), code: query("code"), cursor: query("cursor") };
  /** @type {import("../lib/resource.js").Resource<import("./model.js").Page<Row>>} */
  const rows = resource(withQuery(path`/runs/${run.id}/rows`, { status, ...filters, limit: 50 }), {
    version: run.status,
  });
  const none = Object.values(filters).some(Boolean)
    ? empty(
        "No row matches",
        "The search takes a whole primary key. Unchanged rows are not part of a run.",
        button("Clear filters", here({ key: null, code: null, cursor: null })),
      )
    : empty(
        `No ${status === "succeeded" ? "successful" : status} rows${active(run) ? " yet" : ""}`,
      );
  return html`<div class="card">
    <header>
      <div class="cluster">${keySearch()}${status === "rejected" ? codeFilter(run) : nothing}</div>
      ${active(run) ? button("Refresh rows", () => rows.reload(), { small: true }) : nothing}
    </header>
    ${show(rows, (page) => [page.items.length ? table(columns(run, status), page.items) : none, pager(page)])}
  </div>`;
}

function keySearch() {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    filter({ key: formOf(event).key });
  };
  const clear = (/** @type {Event} */ event) =>
    !inputOf(event).value && query("key") && filter({ key: null });
  return html`<form class="cluster" role="search" @submit=${submit}>
    <input
      type="search"
      name="key"
      aria-label="Primary key"
      placeholder="Primary key"
      .value=${query("key") ?? ""}
      @input=${clear}
    />
    <button class="button">Search</button>
  </form>`;
}

/** @param {Run} run */
function codeFilter(run) {
  /** @type {[string, string][]} */
  const codes = (errorsOf(run)?.data?.items ?? []).map(({ code, origin, count }) => [
    code,
    `${codeLabel(code, origin)} (${number(count)})`,
  ]);
  return choice("Error code", "code", [["", "Any code"], ...codes, ["none", "No code"]]);
}

/** @param {Run} run @param {string} status */
function columns(run, status) {
  /** @type {(title: string, text: (row: Row) => string) => {title: string, class: string, cell: (row: Row) => unknown}} */
  const long = (title, text) => ({
    title,
    class: "wide message",
    cell: (row) => html`<span title=${text(row).slice(0, 1000)}>${text(row)}</span>`,
  });
  const key = {
    title: "Primary key",
    class: "key",
    cell: (/** @type {Row} */ row) =>
      html`<a class="row-link mono" href=${path`/runs/${run.id}/row?position=${row.position}`}
        >${row.primary_key ?? html`<i>No key</i>`}</a
      >`,
  };
  const operation = { title: "Operation", cell: (/** @type {Row} */ row) => label(row.operation) };
  const code = {
    title: "Code",
    class: "tight",
    cell: (/** @type {Row} */ row) => codeLabel(row.error_code, row.error_origin),
  };
  const error = long("Error", (row) => row.error_reason ?? "");
  const values = long("Values", (row) =>
    row.row ? JSON.stringify(row.row) : (row.error_reason ?? ""),
  );
  if (status === "rejected") return [key, operation, code, error];
  const reason = long(
    "Reason",
    (row) => row.error_reason ?? "The mode or the target leaves out such changes.",
  );
  if (status === "skipped") return [key, operation, reason];
  return status === "invalid" ? [key, error] : [key, operation, values];
}
