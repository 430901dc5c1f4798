import { button } from "../components/controls.js";
import { card } from "../components/layout.js";
import { empty, notice, show } from "../components/states.js";
import { html, nothing } from "../lib/lit.js";
import { local } from "../lib/screen.js";
import { Schema, alike, fieldsOf, partlyAlike, progress, sameName } from "./discovery.js";
import { posted } from "./editing.js";
import { choices, problem } from "./fields.js";
import { PLACE, rowTable, rowsOf, store } from "./mapping-rows.js";
import { preview } from "./model-step.js";
import { sampleRequest } from "./requests.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {import("./mapping-rows.js").Row} Row
 */

/** The drafts whose mapping has been proposed once, and is now the user's. @type {WeakSet<Draft>} */
const proposed = new WeakSet();

/** @param {string} field @param {string} [column] @returns {Row} */
const rowFor = (field, column = "") => ({ field, column, constant: "" });
/** @param {string} column */
const own = (column) => rowFor(column, column);

/** @param {import("./wizard.js").Wizard} wizard */
export function mappingStep({ draft }) {
  const { table, query, target } = draft.values;
  const model = preview(draft, table ? { table } : { query });
  const listing = fieldsOf(draft);
  const schema = listing?.data?.items.length ? new Schema(listing.data.items, target) : undefined;
  const columns = model.data?.columns.map((/** @type {{name: string}} */ it) => it.name) ?? [];
  if (schema && model.data) propose(draft, columns, schema);
  const present = sent(draft, columns);
  const flawed =
    schema && (schema.unmatched(present) || present.some((it) => schema.flaw(it.field)));
  // Each payload costs the destination some calls, so none is asked for that is bound to fail.
  const waiting = listing && !listing.error && !(listing.data && model.data);
  const sample = payload(draft, !flawed && !waiting);
  return html`${progress("fields", listing)}
    <div class="split">
      ${card(
        "Fields",
        show(model, (found) => mapping(draft, found, schema, sample.accepted)),
        listing && schema
          ? button("Read the fields again", () => listing.reload(), { small: true, kind: "quiet" })
          : undefined,
      )}
      ${card("Payload", sample.view, html`<small>The first rows. Nothing is sent.</small>`)}
    </div>`;
}

/** @param {Draft} draft @param {string[]} columns */
const sent = (draft, columns) => (draft.values.mapping ? rowsOf(draft) : columns.map(own));

/** A model's columns are seldom all fields of an object. @param {Draft} draft @param {string[]} columns @param {Schema} schema */
function propose(draft, columns, schema) {
  if (!draft.isNew || draft.values.mapping || proposed.has(draft)) return;
  proposed.add(draft);
  const rows = wanted(draft, columns, schema).filter(({ column }) => column);
  if (rows.length) store(draft, rows);
}

/**
 * @param {Draft} draft @param {import("./model-step.js").Preview} found
 * @param {Schema | undefined} schema
 * @param {boolean} accepted by the destination, which may take another field for a required one
 */
function mapping(draft, found, schema, accepted) {
  const columns = found.columns.map(({ name }) => name);
  const rows = rowsOf(draft);
  const chosen = draft.values.mapping !== undefined;
  const aside = local("mapping aside", () => ({ rows: columns.map(own) }));
  const choose = (/** @type {string} */ how) => {
    if (how === "chosen") return store(draft, aside.rows);
    aside.rows = rows;
    return draft.set(PLACE, undefined);
  };
  const add = (/** @type {Row} */ row) => store(draft, [...(chosen ? rows : aside.rows), row]);
  const present = sent(draft, columns);
  const absent = (/** @type {string} */ name) =>
    !present.some(({ field }) => (schema ? sameName(field, name) : field === name));
  const unused = columns.filter((name) => !schema && !present.some((it) => it.column === name));
  const suggested = [
    ...wanted(draft, columns, schema).filter(({ field }) => absent(field)),
    ...unused.map(own),
  ];
  const missing = schema?.required.map(({ name }) => name).filter(absent) ?? [];
  const flaws = columns.map((name) => schema?.flaw(name)).filter(Boolean);
  const small = /** @type {const} */ ({ small: true, icon: "plus" });
  const camel = rows.map((row) => ({ ...row, field: camelCase(row.field) }));
  return html`<div class="body stack">
    ${choices(
      "Mapping",
      [
        ["all", "Every column", "Each under its own name."],
        [
          "chosen",
          "Choose fields",
          schema ? "From those of the object." : "Rename, nest with dots, or add constants.",
        ],
      ],
      chosen ? "chosen" : "all",
      choose,
    )}
    ${
      chosen
        ? html`${rowTable(draft, rows, found, schema)} ${problem(draft, PLACE)}
            <div class="cluster">
              ${button("Add field", () => add(rowFor("")), small)}
              ${
                !schema && camel.some(({ field }, at) => field !== rows[at].field)
                  ? button("Use camelCase", () => store(draft, camel), { small: true })
                  : nothing
              }
            </div>`
        : html`<p class="mono">${columns.join(", ")}</p>
            <small>A column that appears later is pointed out, and not sent.</small>
            ${flaws.length ? notice("bad", `${flaws.join(" ")} Choose fields instead.`) : nothing}`
    }
    ${schema?.unmatched(present) ? notice("bad", schema.unmatched(present)) : nothing}
    ${
      missing.length && !accepted
        ? notice("bad", `Required for a new record, and not mapped: ${missing.join(", ")}.`)
        : nothing
    }
    ${
      suggested.length
        ? html`<div class="cluster" role="group" aria-label="Suggestions">
            <small>Suggestions</small>
            ${suggested.map((row) =>
              button(
                row.column && row.column !== row.field ? `${row.column} → ${row.field}` : row.field,
                () => add(row),
                small,
              ),
            )}
          </div>`
        : nothing
    }
  </div>`;
}

/** @param {string} name */
const camelCase = (name) => name.replace(/(?<=[a-z0-9])_([a-z])/g, (_, next) => next.toUpperCase());

/**
 * The fields that the target names or the object requires, each with the column that is most like
 * it, and then the object's other fields that have a column of their name.
 * @param {Draft} draft @param {string[]} columns @param {Schema} [schema]
 */
function wanted(draft, columns, schema) {
  const { target = {} } = draft.values;
  const placeholders = [...JSON.stringify(target).matchAll(/\{\{ *row\.([^ }]+) *\}\}/g)];
  /** @type {string[]} */
  const named = [...placeholders.map((it) => it[1]), target.match_on ?? []].flat();
  const like = (/** @type {string} */ name) =>
    alike(columns, name, schema?.find(name)?.label ?? "");
  const others = (/** @type {{name: string}[]} */ fields = []) =>
    fields.map(({ name }) => name).filter((name) => !named.some((it) => sameName(it, name)));
  const all = [...named, ...others(schema?.required), ...others(schema?.usable).filter(like)];
  return [...new Set(all)].map((name) => rowFor(name, like(name) ?? partlyAlike(columns, name)));
}

/** @param {Draft} draft @param {boolean} ready */
function payload(draft, ready) {
  const last = local("payload", () => ({ data: /** @type {any} */ (undefined), accepted: false }));
  const unready = empty("No payload yet", "It appears once the mistakes are corrected.");
  if (!draft.readable || !ready) return { view: unready, accepted: false };
  const answer = posted(`${draft.address}/draft/payload`, draft.values, {
    delay: last.data ? 400 : 0,
    settled(data, error) {
      last.data = data ?? last.data;
      last.accepted = !error;
      draft.blame(error);
    },
  });
  const requests = (/** @type {any} */ { items }) =>
    items.length
      ? html`<div class="body stack">${items.map(sampleRequest)}</div>`
      : empty("No request to show", "The model has no row that could be sent.");
  const view = () => {
    if (answer.error?.problems.length) return unready;
    const lines = answer.error?.message.split("\n").map((line) => notice("bad", line));
    if (lines) return html`<div class="body stack">${lines}</div>`;
    return last.data && !answer.data
      ? html`<div class="outdated">${requests(last.data)}</div>`
      : show(answer, requests);
  };
  return { view: view(), accepted: last.accepted };
}
