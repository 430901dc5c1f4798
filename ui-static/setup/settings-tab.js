import { busy, button } from "../components/controls.js";
import { confirmed } from "../components/dialogs.js";
import { card } from "../components/layout.js";
import { notice, show } from "../components/states.js";
import { toast } from "../components/toasts.js";
import { call } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { reloadAll, resource } from "../lib/resource.js";
import { navigate } from "../lib/router.js";
import { local } from "../lib/screen.js";
import { denial } from "../lib/session.js";
import { Draft } from "./draft.js";
import { guard, otherProblems, remove, submit, yamlButton } from "./editing.js";
import { flagField, problem, textField } from "./fields.js";

/**
 * @typedef {import("./draft.js").Definition} Definition
 * @typedef {import("./fields.js").Key} Key
 */

/** Each has a switch, with its title and help, and then its other keys with their titles. */
const SECTIONS = [
  {
    flag: ["enabled", "Enabled", "While it is off, no run starts, by schedule or by hand."],
    keys: {},
  },
  {
    flag: [
      "retry_failed",
      "Retry rejected rows",
      "Every run sends them again. Otherwise they wait until they change.",
    ],
    keys: { max_rejected: "Failed rows to tolerate" },
  },
  {
    flag: ["sync_log.enabled", "Sync log", "Records each operation in a warehouse table."],
    keys: { "sync_log.days": "Days to keep the log" },
  },
  {
    flag: ["snapshots.enabled", "Snapshots", "Keeps the model's rows as each run saw them."],
    keys: { "snapshots.keep": "Snapshots to keep" },
  },
  {
    flag: [
      "failures.retain",
      "Error details",
      "Stores each failed row's error, request and answer. Otherwise only counts are kept.",
    ],
    keys: { "failures.days": "Days to keep errors" },
  },
  {
    flag: [
      "delete_guard.enabled",
      "Delete guard",
      "In mirror mode, a mass delete waits for approval.",
    ],
    keys: {
      "delete_guard.percent": "Above this percentage",
      "delete_guard.min_rows": "And at least this many",
      "delete_guard.small_percent": "Small models: percentage",
      "delete_guard.small_min_rows": "Small models: rows",
    },
  },
];

/** @param {Definition} connection */
export function settingsTab(connection) {
  const denied = denial("editor", connection.source);
  const state = local(`settings ${connection.id}`, () => ({
    draft: new Draft("connection", connection),
  }));
  if (!state.draft.dirty && state.draft.stored !== connection) {
    state.draft = new Draft("connection", connection);
  }
  const { draft } = state;
  guard(draft);
  return html`<div class="stack narrow">
    ${card("Definition", summary(connection), [
      yamlButton(draft.address),
      button("Edit", `${draft.address}/edit`, { denied }),
    ])}
    ${show(resource("/types"), ({ host }) => form(draft, host.connections, denied))}
    ${card("Reset or delete", dangers(draft, denied))}
  </div>`;
}

/** @param {Definition} connection */
function summary({ table, query, primary_key, mode = "upsert", mapping, schedule = {} }) {
  const when = Object.entries(schedule).map((entry) => entry.join(" "));
  return html`<dl class="body outline">
    <dt>Model</dt>
    <dd><pre>${table ?? query}</pre></dd>
    <dt>Primary key</dt>
    <dd class="mono">${primary_key.join(", ")}</dd>
    <dt>Mode</dt>
    <dd>${mode}</dd>
    <dt>Fields</dt>
    <dd>${mapping ? Object.keys(mapping).join(", ") : "Every column"}</dd>
    <dt>Schedule</dt>
    <dd>${when.join(", ") || "manual"}</dd>
  </dl>`;
}

/** @param {Draft} draft @param {Key[]} keys @param {string} denied */
function form(draft, keys, denied) {
  const declared = (/** @type {string} */ dotted) => {
    const [outer, inner] = dotted.split(".");
    const key = keys.find(({ name }) => name === outer);
    return inner ? key?.members.find(({ name }) => name === inner) : key;
  };
  const valueOf = (/** @type {string} */ dotted, /** @type {Definition} */ within = draft.values) =>
    draft.get(dotted.split("."), within) ?? declared(dotted)?.fallback;
  const section = (/** @type {(typeof SECTIONS)[0]} */ { flag: [key, title, help], keys }) => {
    const place = key.split(".");
    return html`<div class="setting">
      <div>
        ${flagField(draft, place, title, declared(key)?.fallback, help)}
        ${place.length > 1 ? problem(draft, place.slice(0, 1)) : nothing}
      </div>
      <div class="fields">
        ${Object.entries(keys)
          .filter(([it]) => valueOf(key) || place.length === 1 || draft.hasProblemWithin([it]))
          .map(([it, text]) =>
            textField(draft, it.split("."), String(text), {
              placeholder: String(declared(it)?.fallback ?? ""),
              help: place.length === 1 ? "Such as 10, or 0.5%." : undefined,
            }),
          )}
      </div>
    </div>`;
  };
  const save = async () => {
    const [retain, days] = ["failures.retain", "failures.days"].map((key) => ({
      before: valueOf(key, draft.original),
      after: valueOf(key),
    }));
    if (!(await agreesToRetention(retain, days)) || !(await draft.save())) return;
    toast("Settings saved");
    await reloadAll();
  };
  const body = html`<fieldset ?disabled=${Boolean(denied)}>${SECTIONS.map(section)}</fieldset>`;
  return html`<form class="stack" novalidate @submit=${busy(save)}>
    ${denied ? notice("info", `You can look, but not change these. ${denied}`) : nothing}
    ${card("Behaviour", body)} ${otherProblems(draft)}
    <div class="form-actions">
      ${submit("Save settings", denied)}
      ${draft.dirty ? html`<small>You have unsaved changes.</small>` : nothing}
    </div>
  </form>`;
}

/** @param {{before: any, after: any}} retain @param {{before: any, after: any}} days */
async function agreesToRetention(retain, days) {
  if (retain.after !== retain.before) {
    return retain.after
      ? confirmed(
          "Keep error details?",
          `From the next run on, failed rows' keys and errors, and the requests and answers, are stored for ${days.after} days. They may hold personal data, and anyone with data access to the source can read them.`,
          "Keep details",
        )
      : confirmed(
          "Stop keeping error details?",
          "Later runs will show how many rows failed, but not why. That cannot be recovered afterwards.",
          "Keep only counts",
          "danger",
        );
  }
  return Number(days.after) < Number(days.before)
    ? confirmed(
        "Keep errors for less time?",
        `Errors older than ${days.after} days will be deleted for good.`,
        "Shorten it",
        "danger",
      )
    : true;
}

/** @param {Draft} draft @param {string} denied */
function dangers({ id, address }, denied) {
  const forgets =
    "The next run sends every row as new. Deletes that are still owed are never sent.";
  const erases = "Removes it with its state. Records in the destination stay as they are.";
  const reset = async () => {
    if (!(await confirmed(`Reset ${id}?`, forgets, "Reset state", "danger"))) return;
    const { owed_upserts, owed_deletes } = await call("POST", `${address}/reset`);
    const owed = `${counted(owed_upserts, "row")} and ${counted(owed_deletes, "delete")} were owed.`;
    toast(`State forgotten. ${owed_upserts + owed_deletes ? owed : "Nothing was owed."}`);
    await reloadAll();
  };
  const drop = async () => {
    const deleted = await remove("connection", id, erases);
    if (!deleted) return;
    toast(deleted.note ?? `Deleted ${id}`, deleted.note ? "bad" : "good");
    navigate("/");
  };
  const line = (
    /** @type {string} */ title,
    /** @type {string} */ text,
    /** @type {unknown} */ control,
  ) =>
    html`<div class="setting">
      <div class="field"><b>${title}</b><small>${text}</small></div>
      <div class="push">${control}</div>
    </div>`;
  return html`<div>
    ${line("Forget what was sent", forgets, button("Reset", reset, { denied }))}
    ${line("Delete this connection", erases, button("Delete", drop, { denied }))}
  </div>`;
}
