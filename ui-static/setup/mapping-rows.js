// A mapping as a table of rows that can be edited.
import { button, inputOf } from "../components/controls.js";
import { table } from "../components/layout.js";
import { parse } from "../lib/json.js";
import { html, live, nothing } from "../lib/lit.js";
import { alike } from "./discovery.js";
import { problem } from "./fields.js";
import { sampleValue } from "./model-step.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {import("./discovery.js").Schema} Schema
 * @typedef {{field: string, column: string, constant: string, skipNulls?: boolean}} Row a constant's has no column
 */

export const PLACE = ["mapping"];

/** @param {Draft} draft @returns {Row[]} */
export const rowsOf = (draft) =>
  draft.typed(PLACE) ?? Object.entries(draft.values.mapping ?? {}).map(rowOf);

/**
 * @param {Draft} draft @param {Row[]} rows @param {import("./model-step.js").Preview} found
 * @param {Schema} [schema]
 */
export function rowTable(draft, rows, found, schema) {
  const names = found.columns.map(({ name }) => name);
  const change = (/** @type {number} */ at, /** @type {Partial<Row>} */ parts) =>
    store(draft, rows.with(at, { ...rows[at], ...parts }));
  const edit =
    (/** @type {number} */ at, /** @type {keyof Row} */ part) => (/** @type {Event} */ event) =>
      change(at, { [part]: inputOf(event).value });
  const rename = (/** @type {number} */ at, /** @type {string} */ field) => {
    const known = !rows[at].column && !rows[at].constant && schema?.find(field);
    const column = known && alike(names, known.name, known.label);
    change(at, column ? { field, column } : { field });
  };
  const field = (/** @type {number} */ at) => {
    const name = rows[at].field;
    const known = schema?.find(name);
    const flaw = schema?.flaw(name);
    return html`<input
        aria-label="Field ${at + 1}"
        aria-invalid=${flaw ? "true" : nothing}
        list=${schema ? "remote-fields" : nothing}
        autocomplete="off"
        spellcheck="false"
        .value=${live(name)}
        @input=${(/** @type {Event} */ event) => rename(at, inputOf(event).value)}
      />
      ${
        flaw
          ? html`<small class="bad" role="alert">${flaw}</small>`
          : known && html`<small>${schema?.describe(known)}</small>`
      }
      ${problem(draft, [...PLACE, name])}`;
  };
  const skipNulls = (/** @type {number} */ at) =>
    rows[at].column
      ? html`<input
          type="checkbox"
          aria-label="Skip NULL ${at + 1}"
          title="Leave the field out when the column is NULL"
          .checked=${live(rows[at].skipNulls ?? false)}
          @change=${(/** @type {Event} */ event) => change(at, { skipNulls: inputOf(event).checked })}
        />`
      : nothing;
  const column = (/** @type {number} */ at) =>
    html`<select aria-label="Column ${at + 1}" @change=${edit(at, "column")}>
      ${[...new Set([...names, rows[at].column, ""])].map(
        (name) =>
          html`<option value=${name} .selected=${live(name === rows[at].column)}>
            ${name || "A constant"}
          </option>`,
      )}
    </select>`;
  const value = (/** @type {number} */ at) =>
    rows[at].column
      ? html`<span class="mono muted">${sampleValue(found.rows[0]?.[rows[at].column])}</span>`
      : html`<input
          aria-label="Constant ${at + 1}"
          spellcheck="false"
          .value=${live(rows[at].constant)}
          @input=${edit(at, "constant")}
        />`;
  const remove = /** @type {const} */ ({
    icon: "close",
    iconOnly: true,
    kind: "quiet",
    small: true,
  });
  const grid = table(
    [
      { title: "Column", cell: column },
      { title: "Field", cell: field },
      { title: "Value", cell: value },
      { title: "Skip NULL", cell: skipNulls },
      {
        title: "",
        cell: (at) =>
          button(`Remove field ${at + 1}`, () => store(draft, rows.toSpliced(at, 1)), remove),
      },
    ],
    [...rows.keys()],
  );
  const offered = schema?.usable.map(
    (it) => html`<option value=${it.name} label=${schema.describe(it)}></option>`,
  );
  return html`<div class="mapping">${grid}<datalist id="remote-fields">${offered}</datalist></div>`;
}

/** @param {Draft} draft @param {Row[]} typed */
export function store(draft, typed) {
  const entries = typed.map(({ field, column, constant, skipNulls }) => [
    field,
    column && skipNulls
      ? { column, skip_nulls: true }
      : column || { value: readConstant(constant) },
  ]);
  const names = new Set(typed.map(({ field }) => field));
  const problem = !typed.length
    ? "Add at least one field."
    : names.has("") || names.size < typed.length
      ? "Give each field a name of its own."
      : "";
  draft.set(PLACE, Object.fromEntries(entries), { typed, problem });
}

/** @param {[string, any]} entry @returns {Row} */
function rowOf([field, from]) {
  if (from.value === undefined) {
    const skipNulls = /^true$/i.test(from.skip_nulls);
    return { field, column: String(from.column ?? from), constant: "", skipNulls };
  }
  const bare = readConstant(from.value) === from.value && typeof from.value === "string";
  return { field, column: "", constant: bare ? from.value : JSON.stringify(from.value) };
}

/** JSON if it is that, and otherwise text. @param {string} text */
function readConstant(text) {
  try {
    return parse(text);
  } catch {
    return text;
  }
}
