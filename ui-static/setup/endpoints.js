// Sources and destinations, which differ only in their words.
import { busy, button, field } from "../components/controls.js";
import { badge, card, pageHeader, table } from "../components/layout.js";
import { denied as cannotSee, empty, notice, show } from "../components/states.js";
import { toast } from "../components/toasts.js";
import { call } from "../lib/api.js";
import { label } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { reloadAll, resource } from "../lib/resource.js";
import { navigate } from "../lib/router.js";
import { local, redraw } from "../lib/screen.js";
import { denial } from "../lib/session.js";
import { Draft, addressOf, amend } from "./draft.js";
import {
  draftYamlButton,
  guard,
  idField,
  otherProblems,
  remove,
  submit,
  yamlButton,
} from "./editing.js";
import { fields, flagField, folded, select, sentence } from "./fields.js";

/**
 * @typedef {"source" | "destination"} Kind
 * @typedef {import("./draft.js").Definition} Definition
 * @typedef {import("./fields.js").Key} Key
 * @typedef {import("./fields.js").Types} Types
 * @typedef {{ok: boolean, message: string}} Finding
 */

const ABOUT = {
  source: "A source is a warehouse login that connections read from.",
  destination: "A destination is a service, with its credentials, that connections send to.",
};

/** @param {Kind} kind */
export function endpointList(kind) {
  const denied = denial("admin");
  const add = button(`Add ${kind}`, `/${kind}s/_new`, { kind: "primary", icon: "plus", denied });
  const hidden = denial("editor");
  const title = `${label(kind)}s`;
  if (hidden) return [pageHeader(title, { detail: ABOUT[kind], actions: add }), cannotSee(hidden)];
  const list = resource(`/${kind}s`);
  const types = resource("/types");
  const connections = resource("/connections");
  const actions = [list.data?.items.length ? yamlButton(`/${kind}s`) : nothing, add];
  return [
    pageHeader(title, { detail: ABOUT[kind], actions }),
    html`<div class="card">
      ${show(list, ({ items }) =>
        items.length
          ? endpointTable(kind, items, types.data, connections.data?.items)
          : empty(`No ${kind}s yet`, `Add one, and test it before you save it.`, nothing, kind),
      )}
    </div>`,
  ];
}

/** @param {Kind} kind @param {Definition[]} items @param {Types} [types] @param {Definition[]} [connections] */
function endpointTable(kind, items, types, connections = []) {
  /** @type {Map<string, Finding>} */
  const findings = local(`findings ${kind}`, () => new Map());
  const users = (/** @type {string} */ id) => connections.filter((it) => it[kind] === id);
  const where = (/** @type {Definition} */ item) =>
    (types?.[`${kind}s`].find(({ name }) => name === item.type)?.settings ?? [])
      .filter((key) => key.address && key.shape !== "secret" && item[key.name] !== undefined)
      .map((key) => item[key.name])
      .join(" · ") ||
    (types && html`<span class="muted">Hidden</span>`);
  const actions = (/** @type {Definition} */ { id, enabled }) => {
    const options = { small: true, denied: denial("admin") };
    const test = async () => {
      findings.set(id, (await call("POST", `${addressOf(kind, id)}/check`)).findings[0]);
      redraw();
    };
    const flip = async () => {
      await amend(kind, id, { enabled: !enabled });
      toast(enabled ? `Disabled ${id}. Its connections are paused.` : `Enabled ${id}`);
      await reloadAll();
    };
    const drop = async () => {
      if (await remove(kind, id, "Its settings and secrets are erased.")) await reloadAll();
    };
    const used = users(id).length ? "Delete or change the connections that use it first." : "";
    return html`<div class="row-actions">
      ${button("Test", test, options)}${button(enabled ? "Disable" : "Enable", flip, options)}
      ${button("Edit", addressOf(kind, id), options)}
      ${button("Delete", drop, { ...options, denied: options.denied || used })}
    </div>`;
  };
  const tested = (/** @type {Finding | undefined} */ found) =>
    found &&
    html`<div role="status">
      <small class=${found.ok ? "passed" : "bad"}>${sentence(found.message)}</small>
    </div>`;
  return table(
    [
      {
        title: "Name",
        cell: ({ id }) => html`<a class="row-link" href=${addressOf(kind, id)}>${id}</a>`,
      },
      { title: "Type", cell: (it) => it.type },
      {
        title: "Address",
        cell: (it) => html`<span class="mono">${where(it)}</span>${tested(findings.get(it.id))}`,
      },
      {
        title: "Used by",
        cell: ({ id }) =>
          users(id).length
            ? users(id).map(
                (it, index) =>
                  html`${index ? ", " : ""}<a href=${addressOf("connection", it.id)}>${it.id}</a>`,
              )
            : html`<span class="muted">No connection</span>`,
      },
      { title: "State", cell: enabledBadge },
      { title: "", cell: actions, class: "tight" },
    ],
    items,
  );
}

/** @param {Definition} definition */
const enabledBadge = ({ enabled }) => (enabled ? badge("Enabled", "good") : badge("Disabled"));

/** @param {Kind} kind @param {string} [id] left out for a new one */
export function endpointPage(kind, id) {
  const hidden = denial(id ? "editor" : "admin");
  const stored = id && !hidden ? resource(addressOf(kind, id)) : undefined;
  const header = pageHeader(id ?? `New ${kind}`, {
    crumbs: [[`${label(kind)}s`, `/${kind}s`]],
    badge: stored?.data && enabledBadge(stored.data),
  });
  if (hidden) return [header, cannotSee(hidden)];
  return [
    header,
    show(resource("/types"), (/** @type {Types} */ types) =>
      stored
        ? show(stored, (definition) => editor(kind, definition, types))
        : editor(kind, { type: types[`${kind}s`][0]?.name }, types),
    ),
  ];
}

/** @param {Kind} kind @param {Definition} start @param {Types} types */
function editor(kind, start, types) {
  const state = local(`edit ${kind} ${start.id}`, () => ({
    draft: new Draft(kind, start),
    /** @type {Finding & {of: string} | undefined} */ finding: undefined,
  }));
  const { draft, finding } = state;
  guard(draft);
  const denied = denial("admin");
  const own = types[`${kind}s`].find(({ name }) => name === draft.values.type)?.settings ?? [];
  const host = types.host[`${kind}s`].filter(({ name }) => !["type", "enabled"].includes(name));
  const basics = own.findLastIndex(essential) + 1 || own.length;
  const retype = (/** @type {string} */ type) => {
    own.forEach(({ name }) => draft.set([name], undefined));
    draft.set(["type"], type);
  };
  const test = async () => {
    const of = JSON.stringify(draft.values);
    const found = await draft.ask("/check");
    state.finding = found && { ...found, of };
    redraw();
  };
  const save = async () => {
    if (!(await draft.save())) return;
    toast(`Saved ${draft.id}`);
    navigate(`/${kind}s`);
  };
  const names = types[`${kind}s`].map(({ name }) => name);
  const body = html`<fieldset class="body stack" ?disabled=${Boolean(denied)}>
    <div class="fields">
      ${idField(draft, "What connections call it. It cannot be changed later.")}
      ${field("Type", select(names, draft.values.type, retype), {
        help: "The plugin that it uses.",
        error: draft.problemAt(["type"]),
      })}
    </div>
    ${fields(draft, own.slice(0, basics))} ${folded("More settings", draft, own.slice(basics))}
    ${folded("Limits and retries", draft, host)}
    ${flagField(draft, ["enabled"], "Enabled", true, "While it is off, its connections are paused.")}
  </fieldset>`;
  const current = finding?.of === JSON.stringify(draft.values) ? finding : undefined;
  return html`<form class="stack narrow" novalidate @submit=${busy(save)}>
    ${denied ? notice("info", `You can look, but not change it. ${denied}`) : nothing}
    ${card("Settings", body)} ${otherProblems(draft)}
    ${current ? notice(current.ok ? "good" : "bad", sentence(current.message)) : nothing}
    <div class="form-actions">
      ${submit("Save", denied)} ${button(`Test ${kind}`, test, { denied })}
      ${denied ? yamlButton(draft.address) : draftYamlButton(draft)}
      <span class="push">${button("Cancel", `/${kind}s`, { kind: "quiet" })}</span>
    </div>
  </form>`;
}

/** Plugins declare what it takes to sign in before what tunes it. @param {Key} key @returns {boolean} */
const essential = (key) => key.required || key.address || key.members.some(essential);
