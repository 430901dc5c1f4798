import { html } from "../lib/lit.js";
import { redraw } from "../lib/screen.js";

/** @type {Set<{text: string, tone: string}>} */
const shown = new Set();

/** @param {string} text @param {"good" | "bad"} [tone] */
export function toast(text, tone = "good") {
  const entry = { text, tone };
  shown.add(entry);
  redraw();
  setTimeout(
    () => {
      shown.delete(entry);
      redraw();
    },
    tone === "bad" ? 12_000 : 3000,
  );
}

export const toasts = () =>
  html`<div class="toasts" aria-live="polite">
    ${[...shown].map(({ text, tone }) => html`<div class="toast ${tone}">${text}</div>`)}
  </div>`;
