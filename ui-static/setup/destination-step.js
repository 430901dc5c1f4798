import { field } from "../components/controls.js";
import { card } from "../components/layout.js";
import { notice } from "../components/states.js";
import { html, nothing } from "../lib/lit.js";
import { fieldsOf, objectsOf, progress, sameName } from "./discovery.js";
import { choices, fields, folded, optionalGroup, problem, select } from "./fields.js";

/** @typedef {import("./fields.js").Key} Key */

/** @type {[string, string, string][]} */
const MODES = [
  ["upsert", "Upsert", "Sends new and changed rows."],
  ["mirror", "Mirror", "Also deletes the rows that leave the model."],
  ["insert", "Insert", "Sends each new key once. Suits events."],
  ["all", "All", "Sends every row in every run."],
];

/** @param {import("./wizard.js").Wizard} wizard */
export function destinationStep({ draft, destinations, types }) {
  const { destination, mode = "upsert" } = draft.values;
  const typeOf = (/** @type {string} */ id) => destinations.find((it) => it.id === id)?.type;
  const keysOf = (/** @type {string} */ id) =>
    types.destinations.find(({ name }) => name === typeOf(id))?.target;
  const keys = keysOf(destination);
  const choose = (/** @type {string} */ id) => {
    if (typeOf(id) !== typeOf(destination)) draft.set(["target"], startingTarget(keysOf(id)));
    draft.set(["destination"], id || undefined);
  };
  const ids = destinations.map(({ id }) => id);
  const none = destination ? undefined : "Choose…";
  return [
    card(
      "Where to send",
      html`<div class="body stack">
        <div class="fields">
          ${field("Destination", select(ids, destination, choose, none), {
            error: draft.problemAt(["destination"]),
          })}
        </div>
        ${
          !draft.isNew && "destination" in draft.changes
            ? notice(
                "warn",
                "If it is another service or account, reset the connection in Settings.",
              )
            : nothing
        }
        <div class="field">
          <b>Mode</b>
          ${choices("Mode", MODES, mode, (word) => draft.set(["mode"], word))}
          ${problem(draft, ["mode"])}
        </div>
      </div>`,
    ),
    keys?.length ? card("Target", target(draft, keys)) : nothing,
  ];
}

/** Nearly every target that can have an upsert endpoint needs one. @param {Key[]} [keys] */
export function startingTarget(keys) {
  return keys?.some(({ name }) => name === "upsert") ? { upsert: {} } : undefined;
}

/** Makes a choice of a key, if there is any. @param {Key} key @param {import("./discovery.js").Named[]} [items] */
function listed(key, items) {
  if (!items?.length) return key;
  const labels = new Map(
    items
      .toSorted((one, other) => one.label.localeCompare(other.label))
      .map(({ name, label }) => [name, sameName(name, label) ? name : `${label} (${name})`]),
  );
  return { ...key, shape: "choice", choices: [...labels.keys()], labels };
}

/** Has the destination list what `object` and `match_on` can be. @param {import("./draft.js").Draft} draft @param {Key[]} keys */
function discovered(draft, keys) {
  if (!keys.some(({ name }) => name === "object")) return { keys, notes: nothing };
  const objects = objectsOf(draft);
  // Not while an object is typed by hand, when each letter would be a question.
  const all = objects.data?.items.length ? fieldsOf(draft) : undefined;
  const matchable = all?.data?.items.filter((it) => it.matchable);
  const { object, match_on: match } = draft.values.target ?? {};
  const unfit = match && matchable && !matchable.some(({ name }) => sameName(name, match));
  /** @type {Record<string, import("./discovery.js").Named[] | undefined>} */
  const lists = { object: objects.data?.items, match_on: matchable };
  return {
    keys: keys.map((key) => listed(key, lists[key.name])),
    notes: [
      progress("objects", objects),
      progress("fields", all),
      unfit ? notice("bad", `${match} cannot identify a record of ${object}.`) : nothing,
    ],
  };
}

/** @param {import("./draft.js").Draft} draft @param {Key[]} declared */
function target(draft, declared) {
  const { keys, notes } = discovered(draft, declared);
  const structured = (/** @type {Key} */ { shape }) => ["json", "text_map"].includes(shape);
  const group = (/** @type {Key} */ key) => {
    const place = ["target", key.name];
    const present = draft.get(place) !== undefined;
    const more = key.members.filter(structured);
    const content = present && [
      fields(
        draft,
        key.members.filter((it) => !structured(it)),
        place,
      ),
      folded(`More: ${more.map(({ name }) => name).join(", ")}`, draft, more, place),
    ];
    return optionalGroup(draft, key, place, content);
  };
  const groups = keys.filter(({ shape }) => shape === "group");
  return html`<div class="body stack">
    ${problem(draft, ["target"])}
    ${fields(
      draft,
      keys.filter((key) => !groups.includes(key)),
      ["target"],
    )}
    ${notes} ${groups.length ? html`<div>${groups.map(group)}</div>` : nothing}
  </div>`;
}
