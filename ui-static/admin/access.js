import { button } from "../components/controls.js";
import { confirmed } from "../components/dialogs.js";
import { pageHeader, table, tabs } from "../components/layout.js";
import { denied, empty, show } from "../components/states.js";
import { call, path, withQuery } from "../lib/api.js";
import { label, time } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { reloadAll, resource } from "../lib/resource.js";
import { here, query } from "../lib/router.js";
import { denial } from "../lib/session.js";
import { addToken, addUser, changePassword, changeRights } from "./account-dialogs.js";

/** @typedef {import("./account-dialogs.js").Account} Account */

const TABS = [
  { slug: "users", label: "Users", view: users, add: { text: "Add user", action: addUser } },
  {
    slug: "tokens",
    label: "Tokens",
    view: tokens,
    add: { text: "Create token", action: addToken },
  },
  { slug: "audit", label: "Audit trail", view: audit },
];

export function accessPage(slug = "users") {
  const tab = TABS.find((it) => it.slug === slug);
  const why = denial("admin");
  return [
    pageHeader("Access", {
      detail: "People sign in as users. Scripts and orchestrators use tokens.",
      actions:
        tab?.add &&
        button(tab.add.text, tab.add.action, { kind: "primary", icon: "plus", denied: why }),
    }),
    tabs(TABS.map((it) => ({ label: it.label, href: `/access/${it.slug}`, current: it === tab }))),
    html`<div class="card">
      ${why ? denied(why) : (tab?.view() ?? empty("There is no such tab"))}
    </div>`,
  ];
}

function users() {
  const actions = (/** @type {Account} */ user) => [
    button("Edit", () => changeRights(user), { small: true }),
    button("Set password", () => changePassword(user), { small: true }),
    removal("Remove", path`/users/${user.name}`, user, "They are signed out, and cannot return."),
  ];
  return show(resource("/users"), ({ items }) =>
    items.length
      ? accounts(items, [], actions)
      : empty(
          "No users yet",
          "Add one for each person, so that the audit trail names them.",
          nothing,
          "access",
        ),
  );
}

function tokens() {
  const limit = {
    title: "Connections",
    cell: (/** @type {Account} */ it) => it.connections?.join(", ") ?? "All",
  };
  const revoke = (/** @type {Account} */ token) =>
    removal(
      "Revoke",
      path`/tokens/${token.name}`,
      token,
      "Whatever uses it stops working at once.",
    );
  return show(resource("/tokens"), ({ items }) =>
    items.length
      ? accounts(items, [limit], revoke)
      : empty("No tokens yet", "Create one for each script that calls the API.", nothing, "access"),
  );
}

/**
 * @param {Account[]} items
 * @param {{title: string, cell: (account: Account) => unknown}[]} more
 * @param {(account: Account) => unknown} actions
 */
const accounts = (items, more, actions) =>
  table(
    [
      { title: "Name", cell: ({ name }) => html`<b>${name}</b>` },
      { title: "Role", cell: ({ role }) => label(role) },
      {
        title: "Data access",
        cell: ({ role, sources }) =>
          role === "admin" ? "All" : sources.join(", ") || html`<span class="muted">None</span>`,
      },
      ...more,
      { title: "Created", cell: (it) => time(it.created_at) },
      { title: "", cell: (it) => html`<div class="row-actions">${actions(it)}</div>` },
    ],
    items,
  );

/** @param {string} verb @param {string} address @param {Account} account @param {string} text */
function removal(verb, address, { name }, text) {
  const remove = async () => {
    if (!(await confirmed(`${verb} ${name}?`, text, verb, "danger"))) return;
    await call("DELETE", address);
    await reloadAll();
  };
  return button(verb, remove, { small: true });
}

function audit() {
  const cursor = query("cursor");
  return show(resource(withQuery("/audit", { cursor, limit: 50 })), ({ items, next }) => [
    items.length
      ? table(
          [
            { title: "When", cell: (/** @type {any} */ it) => time(it.at) },
            { title: "Who", cell: (it) => it.actor },
            { title: "Action", cell: (it) => html`<code>${it.action}</code>` },
            { title: "Target", cell: (it) => it.target },
            { title: "Detail", cell: (it) => html`<span class="muted">${it.detail}</span>` },
          ],
          items,
        )
      : empty("Nothing has happened yet", "Changes, and looks at rows, are recorded here."),
    cursor || next
      ? html`<footer class="cluster">
          ${cursor ? button("Newest", here({ cursor: null }), { small: true }) : nothing}
          ${next ? button("Older", here({ cursor: next }), { small: true }) : nothing}
        </footer>`
      : nothing,
  ]);
}
