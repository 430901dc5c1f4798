import { button, inputOf } from "../components/controls.js";
import { card, table } from "../components/layout.js";
import { empty, notice, show } from "../components/states.js";
import { parse } from "../lib/json.js";
import { html, live, nothing } from "../lib/lit.js";
import { local } from "../lib/screen.js";
import { posted } from "./editing.js";
import { choices, problem } from "./fields.js";
import { preview, sampleValue } from "./model-step.js";
import { sampleRequest } from "./requests.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {{field: string, column: string, constant: string}} Row a constant's has no column
 */

const PLACE = ["mapping"];

/** @param {import("./wizard.js").Wizard} wizard */
export function mappingStep({ draft }) {
  const { table, query } = draft.values;
  const model = preview(draft, table ? { table } : { query });
  return html`<div class="split">
    ${card(
      "Fields",
      show(model, (found) => mapping(draft, found)),
    )}
    ${card("Payload", payload(draft), html`<small>The first rows. Nothing is sent.</small>`)}
  </div>`;
}

/** @param {Draft} draft @param {import("./model-step.js").Preview} found */
function mapping(draft, found) {
  const columns = found.columns.map(({ name }) => name);
  /** @type {Row[]} */
  const rows = draft.typed(PLACE) ?? Object.entries(draft.values.mapping ?? {}).map(rowOf);
  const chosen = draft.values.mapping !== undefined;
  const own = (/** @type {string} */ column) => ({ field: column, column, constant: "" });
  const aside = local("mapping aside", () => ({ rows: columns.map(own) }));
  const choose = (/** @type {string} */ how) => {
    if (how === "chosen") return store(draft, aside.rows);
    aside.rows = rows;
    return draft.set(PLACE, undefined);
  };
  const add = (/** @type {Row} */ row) => store(draft, [...(chosen ? rows : aside.rows), row]);
  const present = chosen ? rows : columns.map(own);
  const suggested = [
    ...wanted(draft, columns).filter((it) => !present.some(({ field }) => field === it.field)),
    ...columns.filter((name) => !present.some(({ column }) => column === name)).map(own),
  ];
  const small = /** @type {const} */ ({ small: true, icon: "plus" });
  const camel = rows.map((row) => ({ ...row, field: camelCase(row.field) }));
  return html`<div class="body stack">
    ${choices(
      "Mapping",
      [
        ["all", "Every column", "Each under its own name."],
        ["chosen", "Choose fields", "Rename, nest with dots, or add constants."],
      ],
      chosen ? "chosen" : "all",
      choose,
    )}
    ${
      chosen
        ? html`<div class="mapping">${rowTable(draft, rows, found)}</div>
            ${problem(draft, PLACE)}
            <div class="cluster">
              ${button("Add field", () => add({ field: "", column: "", constant: "" }), small)}
              ${
                camel.some(({ field }, at) => field !== rows[at].field)
                  ? button("Use camelCase", () => store(draft, camel), { small: true })
                  : nothing
              }
            </div>`
        : html`<p class="mono">${columns.join(", ")}</p>
            <small>A column that appears later is pointed out, and not sent.</small>`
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

/** @param {Draft} draft @param {Row[]} rows @param {import("./model-step.js").Preview} found */
function rowTable(draft, rows, found) {
  const edit =
    (/** @type {number} */ at, /** @type {keyof Row} */ part) => (/** @type {Event} */ event) =>
      store(draft, rows.with(at, { ...rows[at], [part]: inputOf(event).value }));
  const input = (
    /** @type {number} */ at,
    /** @type {keyof Row} */ part,
    /** @type {string} */ name,
  ) =>
    html`<input
      aria-label="${name} ${at + 1}"
      spellcheck="false"
      .value=${live(rows[at][part])}
      @input=${edit(at, part)}
    />`;
  const names = found.columns.map(({ name }) => name);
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
      : input(at, "constant", "Constant");
  const remove = /** @type {const} */ ({
    icon: "close",
    iconOnly: true,
    kind: "quiet",
    small: true,
  });
  return table(
    [
      { title: "Column", cell: column },
      {
        title: "Field",
        cell: (at) => [input(at, "field", "Field"), problem(draft, [...PLACE, rows[at].field])],
      },
      { title: "Value", cell: value },
      {
        title: "",
        cell: (at) =>
          button(`Remove field ${at + 1}`, () => store(draft, rows.toSpliced(at, 1)), remove),
      },
    ],
    [...rows.keys()],
  );
}

/** @param {Draft} draft @param {Row[]} typed */
function store(draft, typed) {
  const entries = typed.map(({ field, column, constant }) => [
    field,
    column || { value: readConstant(constant) },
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
  if (from.value === undefined) return { field, column: String(from), constant: "" };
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

/** @param {string} name */
const camelCase = (name) => name.replace(/(?<=[a-z0-9])_([a-z])/g, (_, next) => next.toUpperCase());

/** The fields that the target names, each with the column that is most like it. @param {Draft} draft @param {string[]} columns */
function wanted(draft, columns) {
  const { target = {} } = draft.values;
  const placeholders = [...JSON.stringify(target).matchAll(/\{\{ *row\.([^ }]+) *\}\}/g)];
  const bare = (/** @type {string} */ name) => name.toLowerCase().replace(/^.*\.|[^a-z0-9]/g, "");
  return [...new Set([...placeholders.map((it) => it[1]), target.match_on ?? []].flat())].map(
    (field) => ({
      field,
      column:
        columns.find((name) => bare(name) === bare(field)) ??
        columns.find((name) => bare(name) && bare(field).includes(bare(name))) ??
        "",
      constant: "",
    }),
  );
}

/** @param {Draft} draft */
function payload(draft) {
  const last = local("payload", () => ({ data: /** @type {any} */ (undefined) }));
  const unready = empty("No payload yet", "It appears once the mistakes are corrected.");
  if (!draft.readable) return unready;
  const answer = posted(`${draft.address}/draft/payload`, draft.values, {
    delay: last.data ? 400 : 0,
    settled(data, error) {
      last.data = data ?? last.data;
      draft.blame(error);
    },
  });
  const requests = (/** @type {any} */ { items }) =>
    items.length
      ? html`<div class="body stack">${items.map(sampleRequest)}</div>`
      : empty("No request to show", "The model has no row that could be sent.");
  if (answer.error?.problems.length) return unready;
  if (answer.error) return html`<div class="body">${notice("bad", answer.error.message)}</div>`;
  return last.data && !answer.data
    ? html`<div class="outdated">${requests(last.data)}</div>`
    : show(answer, requests);
}
