import { busy, button, copyButton, field, inputOf } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { notice, show } from "../components/states.js";
import { toast } from "../components/toasts.js";
import { ApiError, call, path } from "../lib/api.js";
import { html, live, nothing } from "../lib/lit.js";
import { reloadAll, resource } from "../lib/resource.js";
import { redraw } from "../lib/screen.js";
import { resume } from "../lib/session.js";
import { choices } from "../setup/fields.js";

/**
 * @typedef {{name: string, role: string, sources: string[], connections: string[] | null, created_at: string}} Account
 * @typedef {Record<string, any>} Asked the body of a request, while it is being filled in
 */

/** @type {[string, string, string][]} */
const ROLES = [
  ["viewer", "Viewer", "Sees runs and counts."],
  ["runner", "Runner", "Also starts and cancels runs."],
  ["editor", "Editor", "Also changes connections."],
  ["admin", "Admin", "Does everything, and sees all data."],
];

export async function addUser() {
  const asked = { name: "", password: "", role: "viewer", sources: [] };
  await ask(
    "Add a user",
    "Add user",
    () => [nameField(asked), passwordField(asked), rights(asked)],
    () => call("POST", "/users", asked),
  );
}

/** @param {Account} user */
export async function changeRights({ name, role, sources }) {
  const asked = { role, sources };
  const save = () => call("PUT", path`/users/${name}`, asked);
  // They may be the rights of whoever is signed in.
  if (await ask(`Rights of ${name}`, "Save", () => rights(asked), save)) await resume();
}

/** @param {Account} user */
export async function changePassword({ name }) {
  const asked = { password: "" };
  const save = () => call("PUT", path`/users/${name}/password`, asked);
  if (await ask(`Password of ${name}`, "Set password", () => passwordField(asked), save)) {
    toast(`Password set. ${name} is signed out everywhere.`);
  }
}

export async function addToken() {
  /** @type {Asked} */
  const asked = { name: "", role: "runner", sources: [], connections: [] };
  const limit = () =>
    ticks(asked, "connections", "Only these connections", "With none ticked, it can use them all.");
  const made = await ask(
    "Create a token",
    "Create token",
    () => [nameField(asked), rights(asked), asked.role === "admin" ? nothing : limit()],
    () => {
      const limited = asked.role !== "admin" && asked.connections.length;
      return call("POST", "/tokens", { ...asked, connections: limited ? asked.connections : null });
    },
  );
  if (!made) return;
  openDialog(
    `Token ${asked.name}`,
    (close) =>
      html`${notice("warn", "Copy it now. It is not shown again.")}
        <pre class="listing" data-testid="token">${made.answer.token}</pre>
        <footer>
          ${copyButton("Copy", () => made.answer.token, { small: false })}
          ${button("Done", () => close(), { kind: "primary" })}
        </footer>`,
  );
}

/**
 * A form in a dialog, which stays open until its request succeeds or it is dismissed.
 * @param {string} title @param {string} verb
 * @param {() => unknown} body @param {() => Promise<any>} request
 * @returns {Promise<{answer: any} | undefined>}
 */
async function ask(title, verb, body, request) {
  let refusal = "";
  const done = await openDialog(title, (close) => {
    const send = async () => {
      try {
        close({ answer: await request() });
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        refusal = error.message;
        redraw();
      }
    };
    return html`<form class="stack" @submit=${busy(send)}>
      ${body()} ${refusal ? notice("bad", refusal) : nothing}
      <footer>
        ${button("Cancel", () => close())}<button class="button primary">${verb}</button>
      </footer>
    </form>`;
  });
  if (done) reloadAll();
  return done;
}

/** @param {Asked} asked @param {string} key */
const into = (asked, key) => (/** @type {Event} */ event) => (asked[key] = inputOf(event).value);

/** @param {Asked} asked */
const nameField = (asked) =>
  field(
    "Name",
    html`<input required autofocus autocomplete="off" @input=${into(asked, "name")} />`,
  );

/** @param {Asked} asked */
const passwordField = (asked) =>
  field(
    "Password",
    html`<input
      type="password"
      required
      autofocus
      autocomplete="new-password"
      @input=${into(asked, "password")}
    />`,
    { help: "At least 8 characters." },
  );

/** @param {Asked} asked */
function rights(asked) {
  const choose = (/** @type {string} */ role) => {
    asked.role = role;
    redraw();
  };
  return [
    html`<div class="field"><b>Role</b>${choices("Role", ROLES, asked.role, choose)}</div>`,
    asked.role === "admin"
      ? nothing
      : ticks(
          asked,
          "sources",
          "Data access",
          "The sources whose keys, errors and rows it may see.",
        ),
  ];
}

/** @param {Asked} asked @param {"sources" | "connections"} key @param {string} title @param {string} help */
function ticks(asked, key, title, help) {
  const tick = (/** @type {string} */ id) => {
    const flip = (/** @type {Event} */ event) => {
      const others = asked[key].filter((/** @type {string} */ it) => it !== id);
      asked[key] = inputOf(event).checked ? [...others, id] : others;
    };
    return html`<label>
      <input type="checkbox" .checked=${live(asked[key].includes(id))} @change=${flip} />${id}
    </label>`;
  };
  return html`<div class="field" role="group" aria-label=${title}>
    <b>${title}</b>
    ${show(resource(`/${key}`), ({ items }) => {
      const ids = new Set([...items.map((/** @type {any} */ it) => it.id), ...asked[key]]);
      return ids.size
        ? html`<div class="chips">${[...ids].map(tick)}</div>`
        : html`<span class="muted">There are no ${key} yet.</span>`;
    })}
    <small>${help}</small>
  </div>`;
}
