import { button, inputOf } from "../components/controls.js";
import { html, live, nothing } from "../lib/lit.js";
import { here, navigate, query } from "../lib/router.js";

/** Changes a filter, and goes back to the first page. @param {import("../lib/router.js").QueryChanges} changes */
export const filter = (changes) => navigate(here({ ...changes, cursor: null }));

/**
 * A list of choices for one parameter of the URL.
 * @param {string} title
 * @param {string} parameter
 * @param {[value: string, label: string][]} options
 */
export const choice = (title, parameter, options) =>
  html`<select
    aria-label=${title}
    @change=${(/** @type {Event} */ event) => filter({ [parameter]: inputOf(event).value })}
  >
    ${options.map(([value, label]) => html`<option value=${value} .selected=${live(value === (query(parameter) ?? ""))}>${label}</option>`)}
  </select>`;

/** A box that changes a parameter of the URL as one types. @param {string} title @param {string} parameter */
export function searchBox(title, parameter) {
  const search = (/** @type {Event} */ event) =>
    navigate(here({ [parameter]: inputOf(event).value, cursor: null }), { replace: true });
  return html`<input
    type="search"
    aria-label=${title}
    placeholder=${title}
    .value=${live(query(parameter) ?? "")}
    @input=${search}
  />`;
}

/** @param {{next: string | null}} page */
export const pager = ({ next }) =>
  next || query("cursor")
    ? html`<footer class="cluster">
        ${query("cursor") ? button("First page", here({ cursor: null }), { small: true }) : nothing}
        ${next ? button("Next page", here({ cursor: next }), { small: true }) : nothing}
      </footer>`
    : nothing;
