import { html, nothing, ref } from "../lib/lit.js";
import { redraw } from "../lib/screen.js";
import { button } from "./controls.js";

/** @type {{title: string, body: () => unknown, closed: () => void} | undefined} */
let current;

/**
 * Opens a modal dialog, and resolves with what its body passes to `close`, or with undefined if it
 * is dismissed. The body is drawn like a view, so it may use `local` and `resource`.
 * @template T
 * @param {string} title
 * @param {(close: (result?: T) => void) => unknown} body
 * @returns {Promise<T | undefined>}
 */
export function openDialog(title, body) {
  return new Promise((resolve) => {
    /** @type {T | undefined} */
    let result;
    const close = (/** @type {T | undefined} */ value) => {
      result = value;
      dismiss();
    };
    const closed = () => {
      current = undefined;
      redraw();
      resolve(result);
    };
    current = { title, body: () => body(close), closed };
    redraw();
  });
}

/**
 * @param {string} title
 * @param {unknown} text
 * @param {string} verb the label of the button that agrees
 * @param {"primary" | "danger"} [kind]
 * @returns {Promise<boolean | undefined>}
 */
export const confirmed = (title, text, verb, kind = "primary") =>
  openDialog(
    title,
    (close) =>
      html`<p>${text}</p>
        <footer>
          ${button("Not now", () => close(false))}${button(verb, () => close(true), { kind })}
        </footer>`,
  );

export const dialogs = () =>
  current
    ? html`<dialog aria-labelledby="dialog-title" ${ref(showModal)} @close=${current.closed}>
        <header>
          <h2 id="dialog-title">${current.title}</h2>
          ${button("Close", dismiss, { icon: "close", iconOnly: true, kind: "quiet", small: true })}
        </header>
        ${current.body()}
      </dialog>`
    : nothing;

function dismiss() {
  document.querySelector("dialog")?.close();
}

/** An element is not yet in the document when its ref is called. @param {Element} [element] */
function showModal(element) {
  if (element instanceof HTMLDialogElement) queueMicrotask(() => element.showModal());
}
