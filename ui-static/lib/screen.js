// A view is a function from the URL and what it has loaded to a template. The whole page is drawn
// again after any change, and lit-html touches only what differs.
import { render } from "./lit.js";

/** @type {Map<string, {value: any, drawn: number, dispose?: (value: any) => void}>} */
const kept = new Map();
/** @type {() => unknown} */
let page = () => "";
let drawing = 0;
let pending = false;

/** @param {() => unknown} template */
export function mount(template) {
  page = template;
  redraw();
}

/** Call it after changing anything that a view shows. */
export function redraw() {
  if (!pending) queueMicrotask(draw);
  pending = true;
}

/**
 * A view's own state. It lasts for as long as every drawing asks for its key.
 * @template T
 * @param {string} key
 * @param {() => T} create
 * @param {(value: T) => void} [dispose]
 * @returns {T}
 */
export function local(key, create, dispose) {
  const entry = kept.get(key) ?? { value: create(), drawn: 0, dispose };
  entry.drawn = drawing;
  kept.set(key, entry);
  return entry.value;
}

function draw() {
  pending = false;
  drawing++;
  render(page(), document.body);
  for (const [key, entry] of kept) {
    if (entry.drawn !== drawing) {
      kept.delete(key);
      entry.dispose?.(entry.value);
    }
  }
}
