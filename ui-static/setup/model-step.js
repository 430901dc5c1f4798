import { button, field, inputOf } from "../components/controls.js";
import { card, table } from "../components/layout.js";
import { denied, empty, notice, show } from "../components/states.js";
import { counted } from "../lib/format.js";
import { plain } from "../lib/json.js";
import { html, live, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { local, redraw } from "../lib/screen.js";
import { denial } from "../lib/session.js";
import { addressOf } from "./draft.js";
import { idField, posted } from "./editing.js";
import { choices, lines, optionalGroup, problem, select } from "./fields.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {{name: string, type: string}} Column
 * @typedef {{columns: Column[], unique_keys: string[][], rows: Record<string, unknown>[]}} Preview
 */

/**
 * The start of a model. It gives a draft that has no key the likeliest one.
 * @param {Draft} draft @param {{table?: string, query?: string}} model
 */
export function preview(draft, model) {
  const settled = (/** @type {Preview | undefined} */ found) => {
    const named = found?.columns.find(({ name }) => name.toLowerCase() === "id");
    const key = found?.unique_keys[0] ?? (named && [named.name]);
    if (key && !draft.values.primary_key) draft.set(["primary_key"], key);
  };
  return posted(`${addressOf("source", draft.values.source)}/preview`, model, { settled });
}

/** The server would also complain of the steps that are still to come. @param {Draft} draft */
export async function checkModel(draft) {
  const { source, table, query, primary_key } = draft.values;
  draft.blame();
  draft.failure = "";
  if ((await draft.checkId()) && !/^[a-z][a-z0-9_]{0,39}$/.test(draft.id.trim())) {
    draft.problems.set("", "Use up to 40 lower-case letters, digits and underscores.");
  }
  if (!source) draft.problems.set("source", "Choose a source.");
  else if (!table && !query) draft.problems.set("table", "Choose a table, or write a query.");
  else if (!primary_key) draft.problems.set("primary_key", "Choose the primary key.");
}

/** @param {import("./wizard.js").Wizard} wizard */
export function modelStep({ draft, sources, types }) {
  const { source, table, query } = draft.values;
  const state = local("model", () => ({ kind: query ? "query" : "table", written: query, query }));
  const hidden = source && denial("editor", source);
  const chooseKind = (/** @type {string} */ kind) => {
    Object.assign(state, { kind, written: query ?? state.written, query: undefined });
    draft.set(["table"], kind === "table" ? draft.original.table : undefined);
    draft.set(["query"], kind === "query" ? state.written : undefined);
  };
  const chooseSource = (/** @type {string} */ id) => draft.set(["source"], id || undefined);
  const model = state.kind === "table" ? table && { table } : state.query && { query: state.query };
  const start = source && !hidden && model ? preview(draft, model) : undefined;
  const ids = sources.map(({ id }) => id);
  const cursor = types.host.connections.find(({ name }) => name === "cursor");
  return [
    card(
      "What to read",
      html`<div class="body stack">
        <div class="fields">
          ${idField(draft, "Such as crm_contacts. It cannot change.")}
          ${field("Source", select(ids, source, chooseSource, source ? undefined : "Choose…"), {
            error: draft.problemAt(["source"]),
          })}
        </div>
        ${choices(
          "Model",
          [
            ["table", "Table or view", "Pick one from the warehouse."],
            ["query", "SQL query", "Write one read-only SELECT."],
          ],
          state.kind,
          chooseKind,
        )}
        ${hidden ? denied(hidden) : nothing}
        ${
          source && !hidden
            ? state.kind === "table"
              ? tablePicker(draft)
              : queryEditor(draft, () => {
                  if (state.query === query) return start?.reload();
                  state.query = query;
                  return redraw();
                })
            : nothing
        }
      </div>`,
    ),
    start ? previewCard(start) : nothing,
    start?.data || draft.values.primary_key || draft.hasProblemWithin(["primary_key"])
      ? card(
          "Primary key",
          html`<div class="body stack">
            ${keyPicker(draft, start?.data)} ${cursor && optionalGroup(draft, cursor, ["cursor"])}
          </div>`,
        )
      : nothing,
  ];
}

/** @param {Draft} draft */
function tablePicker(draft) {
  const choose = (/** @type {string} */ name) => {
    draft.set(["table"], name || undefined);
    if (draft.isNew) ["primary_key", "mapping"].forEach((key) => draft.set([key], undefined));
  };
  return show(resource(`${addressOf("source", draft.values.source)}/tables`), ({ items }) => {
    const names = items.map((/** @type {{name: string}} */ it) => it.name);
    const help = names.length
      ? "Those that the source's login can read."
      : "Its login can read no table. Grant it SELECT on one.";
    return html`<div class="fields">
      ${field("Table", select(names, draft.values.table, choose, "Choose…"), {
        help,
        error: draft.problemAt(["table"]),
      })}
    </div>`;
  });
}

/** @param {Draft} draft @param {() => unknown} run */
function queryEditor(draft, run) {
  const write = (/** @type {string} */ sql) => {
    draft.problems.delete("table");
    draft.set(["query"], sql || undefined);
  };
  const shortcut = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  };
  return html`<div @keydown=${shortcut}>
      ${field("Query", lines(draft.values.query ?? "", write, "select id, email from customers"), {
        error: draft.problemAt(["query"]) ?? draft.problemAt(["table"]),
      })}
    </div>
    <div class="cluster">
      ${button("Preview", run, { icon: "play" })}<small>or press Ctrl+Enter</small>
    </div>`;
}

/** @param {import("../lib/resource.js").Resource<Preview>} start */
function previewCard(start) {
  if (start.error?.status === 422) return notice("bad", html`<pre>${start.error.message}</pre>`);
  const grid = (/** @type {Preview} */ { columns, rows }) =>
    rows.length
      ? html`<div class="sample">
          ${table(
            columns.map(({ name }) => ({
              title: name,
              cell: (/** @type {any} */ row) => sampleValue(row[name]),
            })),
            rows,
          )}
        </div>`
      : empty("The model has no rows yet");
  const count = start.data && html`<small>First ${counted(start.data.rows.length, "row")}</small>`;
  return card("Preview", show(start, grid), count);
}

/** @param {unknown} value */
export const sampleValue = (value) =>
  value == null ? html`<span class="muted">null</span>` : plain(value).slice(0, 200);

/** @param {Draft} draft @param {Preview} [found] */
function keyPicker(draft, found) {
  /** @type {string[]} */
  const key = draft.values.primary_key ?? [];
  const types = new Map(found?.columns.map(({ name, type }) => [name, type]));
  const toggle = (/** @type {string} */ name, /** @type {Event} */ event) => {
    const next = inputOf(event).checked ? [...key, name] : key.filter((it) => it !== name);
    draft.set(["primary_key"], next.length ? next : undefined);
  };
  const unique = found?.unique_keys ?? [];
  const kept = unique.some((columns) => columns.every((name) => key.includes(name)));
  const rekeyed = !draft.isNew && "primary_key" in draft.changes;
  return html`<div class="field ${draft.hasProblemWithin(["primary_key"]) ? "invalid" : ""}">
      <div class="chips" role="group" aria-label="Key columns">
        ${[...new Set([...types.keys(), ...key])].map(
          (name) =>
            html`<label>
              <input
                type="checkbox"
                aria-label=${name}
                .checked=${live(key.includes(name))}
                @change=${(/** @type {Event} */ event) => toggle(name, event)}
              />
              ${name}<small>${types.get(name) ?? (found ? "not in the model" : "")}</small>
            </label>`,
        )}
      </div>
      <small>
        ${found ? "The columns that identify a row." : "Preview the model to see its columns."}
        ${
          kept
            ? "The warehouse keeps these unique."
            : "A row whose key is NULL or repeated is reported, and not sent."
        }
        ${
          unique.length && !kept
            ? `Unique in the warehouse: ${unique.map((it) => it.join(" + ")).join("; ")}.`
            : ""
        }
      </small>
      ${problem(draft, ["primary_key"])}
    </div>
    ${
      rekeyed
        ? notice("warn", "With another key, runs fail until you reset the connection in Settings.")
        : nothing
    }`;
}
