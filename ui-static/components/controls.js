import { ApiError } from "../lib/api.js";
import { html, nothing } from "../lib/lit.js";
import { icon } from "./icons.js";
import { toast } from "./toasts.js";

/**
 * @typedef {object} ButtonOptions
 * @property {"primary" | "danger" | "quiet"} [kind]
 * @property {import("./icons.js").IconName} [icon]
 * @property {boolean} [small]
 * @property {boolean} [iconOnly]
 * @property {boolean} [download] whether its address is a file
 * @property {string} [denied] why it cannot be used, as `denial` words it. Shown on hover and focus
 */

/**
 * A button, or a link that looks like one. It is busy while its action runs, and a refusal by the
 * API that the action lets through is shown as a toast.
 * @param {string} label
 * @param {string | ((event: Event) => unknown)} action an address or a function
 * @param {ButtonOptions} [options]
 */
export function button(label, action, options = {}) {
  const classes = `button ${options.kind ?? ""} ${options.small ? "small" : ""}`;
  const name = options.iconOnly ? label : nothing;
  const content = html`${options.icon && icon(options.icon)}${options.iconOnly ? nothing : label}`;
  if (options.denied) {
    return html`<span class="explained">
      <button
        type="button"
        class=${classes}
        aria-disabled="true"
        aria-label=${name}
        aria-description=${options.denied}
      >
        ${content}
      </button>
      <span role="tooltip">${options.denied}</span>
    </span>`;
  }
  return typeof action === "string"
    ? html`<a
        class=${classes}
        href=${action}
        ?download=${options.download}
        aria-label=${name}
        title=${name}
        >${content}</a
      >`
    : html`<button
        type="button"
        class=${classes}
        aria-label=${name}
        title=${name}
        @click=${busy(action)}
      >
        ${content}
      </button>`;
}

/**
 * A handler for a click or a submit that ignores repeats until its action ends.
 * @param {(event: Event) => unknown} action
 */
export const busy = (action) => async (/** @type {Event} */ event) => {
  event.preventDefault();
  const control = /** @type {Element} */ (event.currentTarget);
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await action(event);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message, "bad");
  } finally {
    control.removeAttribute("aria-busy");
  }
};

/**
 * @param {string} label
 * @param {() => string} text
 * @param {ButtonOptions} [options]
 */
export function copyButton(label, text, options) {
  const copy = () =>
    navigator.clipboard.writeText(text()).then(
      () => toast("Copied"),
      () => toast("The browser refused access to the clipboard.", "bad"),
    );
  const denied = isSecureContext ? "" : "Browsers allow copying only over HTTPS or on localhost.";
  return button(label, copy, { icon: "copy", small: true, denied, ...options });
}

/**
 * A labelled input.
 * @param {string} label
 * @param {unknown} input
 * @param {{help?: unknown, error?: string}} [notes]
 */
export const field = (label, input, { help, error } = {}) =>
  html`<div class="field ${error ? "invalid" : ""}">
    <label><span>${label}</span>${input}</label>
    ${help ? html`<small>${help}</small>` : nothing}
    ${error ? html`<small class="bad" role="alert">${error}</small>` : nothing}
  </div>`;

/** The input that an event came from. @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** The values of the form that an event came from. @param {Event} event */
export const formOf = (event) =>
  /** @type {Record<string, string>} */ (
    Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)))
  );
