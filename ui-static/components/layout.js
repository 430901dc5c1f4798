import { number } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";

/**
 * The top of a page. It also names the browser's tab.
 * @param {string} title
 * @param {{crumbs?: [label: string, address: string][], badge?: unknown, detail?: unknown, actions?: unknown}} [parts]
 */
export function pageHeader(title, { crumbs = [], badge, detail, actions } = {}) {
  document.title = `${title} · Backhaul`;
  return html`<header class="page-header">
    <div>
      ${
        crumbs.length
          ? html`<nav class="crumbs" aria-label="Breadcrumb">
              ${crumbs.map(([label, address]) => html`<a href=${address}>${label}</a>`)}
            </nav>`
          : nothing
      }
      <div class="cluster">
        <h1>${title}</h1>
        ${badge}
      </div>
      ${detail ? html`<div class="detail">${detail}</div>` : nothing}
    </div>
    <div class="cluster">${actions}</div>
  </header>`;
}

/** @param {{label: string, href: string, current: boolean, count?: number}[]} items */
export const tabs = (items) =>
  html`<nav class="tabs" aria-label="Tabs">
    ${items.map(
      ({ label, href, current, count }) =>
        html`<a href=${href} aria-current=${current ? "page" : nothing}>
          ${label}
          ${count === undefined ? nothing : html`<span class="count">${number(count)}</span>`}
        </a>`,
    )}
  </nav>`;

/** @typedef {"neutral" | "info" | "good" | "warn" | "bad"} Tone */

/** @param {string} text @param {Tone} [tone] */
export const badge = (text, tone = "neutral") => html`<span class="badge ${tone}">${text}</span>`;

/**
 * @param {string} title
 * @param {unknown} body padded if it is in an element of the class "body"
 * @param {unknown} [actions]
 */
export const card = (title, body, actions) =>
  html`<section class="card" aria-label=${title}>
    <header>
      <h2>${title}</h2>
      <div class="cluster">${actions}</div>
    </header>
    ${body}
  </section>`;

/**
 * A click anywhere on a row follows its link of the class "row-link".
 * @template T
 * @param {{title: string, cell: (item: T) => unknown, class?: string}[]} columns
 * @param {T[]} items
 */
export const table = (columns, items) =>
  html`<div class="scrolls">
    <table>
      <thead>
        <tr>
          ${columns.map((it) => html`<th scope="col" class=${it.class ?? nothing}>${it.title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${items.map(
          (item) =>
            html`<tr @click=${followRowLink}>
              ${columns.map((it) => html`<td class=${it.class ?? nothing}>${it.cell(item)}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;

/** @param {Event} event */
function followRowLink(event) {
  const onControl = /** @type {Element} */ (event.target).closest("a, button, input, select");
  const link = /** @type {Element} */ (event.currentTarget).querySelector("a.row-link");
  if (!onControl && !getSelection()?.toString() && link instanceof HTMLElement) link.click();
}
