import { counted, number } from "../lib/format.js";
import { isNested } from "../lib/json.js";
import { html, nothing } from "../lib/lit.js";
import { local, redraw } from "../lib/screen.js";
import { button } from "./controls.js";

/** How many children of a node are drawn at first, and added by each "Show more". */
const STEP = 100;
/** In a longer list, items start closed. */
const FEW = 5;

/**
 * A collapsible tree. A search leaves only the branches that have a match, and opens them.
 * @param {string} id tells this tree's open nodes from another's
 * @param {unknown} value
 * @param {string} [search]
 */
export function jsonTree(id, value, search = "") {
  const state = local(`tree ${id} ${search}`, () => ({
    /** @type {Map<string, boolean>} */ open: new Map(),
    /** @type {Map<string, number>} */ drawn: new Map(),
  }));

  /** @type {(name: string | undefined, item: unknown, at: string, opens: boolean) => unknown} */
  const node = (name, item, at, opens) => {
    const key =
      name === undefined ? nothing : html`<span class="key">${marked(name, search)}:</span> `;
    const all = isNested(item) ? Object.entries(item) : [];
    if (!all.length) {
      const text = marked(JSON.stringify(item), escaped(search));
      return html`<div class="leaf">
        ${key}<span class=${typeof item === "string" ? "text" : "literal"}>${text}</span>
      </div>`;
    }
    const list = Array.isArray(item);
    const matching = search ? all.filter(([, child]) => list && has(child, search)) : [];
    const children = matching.length ? matching : all;
    const open = state.open.get(at) ?? (opens || (search !== "" && has(item, search)));
    const drawn = state.drawn.get(at) ?? STEP;
    const toggle = () => {
      state.open.set(at, !open);
      redraw();
    };
    const more = () => {
      state.drawn.set(at, drawn + STEP);
      redraw();
    };
    const size =
      (children === all ? "" : `${number(children.length)} of `) +
      counted(all.length, list ? "item" : "field");
    return html`<button type="button" class="branch" aria-expanded=${open} @click=${toggle}>
        ${key}<span class="muted">${open ? size : JSON.stringify(item).slice(0, 160)}</span>
      </button>
      ${
        open
          ? html`<div class="children">
              ${children.slice(0, drawn).map(([each, child], index) => node(each, child, `${at}/${list ? each : index}`, !list || all.length <= FEW))}
              ${children.length > drawn ? button("Show more", more, { small: true }) : nothing}
            </div>`
          : nothing
      }`;
  };
  return html`<div class="json">${node(undefined, value, "", true)}</div>`;
}

/** Text with each match of a search marked, whatever its case. @param {string} text @param {string} search */
export function marked(text, search) {
  if (!search) return text;
  const pattern = new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part));
}

/** Whether a value's JSON has the text. @param {unknown} value @param {string} search */
export const has = (value, search) =>
  JSON.stringify(value).toLowerCase().includes(escaped(search).toLowerCase());

/** @param {string} text */
const escaped = (text) => JSON.stringify(text).slice(1, -1);
