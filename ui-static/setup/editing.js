// What every editor of a definition has.
import { button, copyButton, field, inputOf } from "../components/controls.js";
import { confirmed, openDialog } from "../components/dialogs.js";
import { notice, show } from "../components/states.js";
import { call } from "../lib/api.js";
import { html, live, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { navigate } from "../lib/router.js";
import { local, redraw } from "../lib/screen.js";
import { addressOf } from "./draft.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {import("./draft.js").Kind} Kind
 */

/** Asks before a changed draft is left behind. @param {Draft} draft */
export function guard(draft) {
  const watch = local(
    "unsaved",
    () => {
      const created = { draft, stop: new AbortController() };
      const options = { signal: created.stop.signal, capture: true };
      addEventListener("beforeunload", (it) => created.draft.dirty && it.preventDefault(), options);
      addEventListener("click", (it) => created.draft.dirty && confirmLeaving(it), options);
      return created;
    },
    ({ stop }) => stop.abort(),
  );
  watch.draft = draft;
}

/** @param {MouseEvent} event */
async function confirmLeaving(event) {
  const link = /** @type {Element} */ (event.target).closest("a[href]:not([target])");
  const leaves = link instanceof HTMLAnchorElement && link.pathname !== location.pathname;
  if (!leaves || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  if (
    await confirmed("Leave this page?", "Your changes are not saved.", "Discard them", "danger")
  ) {
    navigate(link.pathname + link.search);
  }
}

/** @param {Draft} draft @param {string} help */
export const idField = (draft, help) =>
  draft.isNew
    ? field(
        "Name",
        html`<input
          .value=${live(draft.id)}
          aria-required="true"
          autocomplete="off"
          spellcheck="false"
          @input=${(/** @type {Event} */ event) => draft.rename(inputOf(event).value)}
        />`,
        { help, error: draft.problemAt([]) },
      )
    : nothing;

/** What is wrong and has no field on the screen. Draw it after the fields. @param {Draft} draft */
export function otherProblems(draft) {
  const lines = draft
    .unshown()
    .map(([key, message]) => html`<p>${key ? html`<code>${key}</code>: ` : nothing}${message}</p>`);
  return lines.length || draft.failure ? notice("bad", [draft.failure, lines]) : nothing;
}

/**
 * Like `resource`, for a POST that only reads. It is sent again whenever its body changes.
 * @param {string} address
 * @param {unknown} body
 * @param {{delay?: number, settled?: (data: any, error?: import("../lib/api.js").ApiError) => void}} [options]
 *   the milliseconds for which the body must stay the same first
 * @returns {import("../lib/resource.js").Resource<any>}
 */
export function posted(address, body, { delay = 0, settled } = {}) {
  const create = () => {
    const request = new AbortController();
    /** @type {any} */
    const answer = {
      async reload() {
        const outcome = await call("POST", address, body, request.signal).then(
          (data) => ({ data, error: undefined }),
          (error) => ({ data: undefined, error }),
        );
        if (request.signal.aborted) return;
        Object.assign(answer, outcome);
        settled?.(outcome.data, outcome.error);
        redraw();
      },
      stop() {
        clearTimeout(timer);
        request.abort();
      },
    };
    const timer = setTimeout(answer.reload, delay);
    return answer;
  };
  return local(`POST ${address} ${JSON.stringify(body)}`, create, (answer) => answer.stop());
}

/** @param {string} text */
const yamlBody = (text) =>
  html`<pre class="listing" tabindex="0">${text}</pre>
    <footer>
      <small class="grow">For <code>backhaul apply</code>. Secrets are masked.</small>
      ${copyButton("Copy", () => text)}
    </footer>`;

/** @param {Draft} draft */
export const draftYamlButton = (draft) =>
  button("Show as YAML", async () => {
    const valid = await draft.ask();
    if (valid) openDialog("As YAML", () => yamlBody(valid.yaml));
  });

/** @param {string} address of a stored definition, or of a list of them */
export const yamlButton = (address) =>
  button("Show as YAML", () => {
    openDialog("As YAML", () => show(resource(`${address}?format=yaml`), yamlBody));
  });

/**
 * Deletes a definition if the user agrees, and gives the server's answer if so.
 * @param {Kind} kind @param {string} id @param {string} consequence
 */
export async function remove(kind, id, consequence) {
  const agreed = await confirmed(`Delete ${id}?`, consequence, `Delete ${kind}`, "danger");
  return agreed ? { ...(await call("DELETE", addressOf(kind, id))) } : undefined;
}

/** The button that Enter presses. @param {string} text @param {string} [denied] */
export const submit = (text, denied) =>
  denied
    ? button(text, () => {}, { kind: "primary", denied })
    : html`<button class="button primary">${text}</button>`;
