import { redraw } from "./screen.js";

/** @typedef {Record<string, string | null>} QueryChanges null or "" removes a parameter */

/** @param {string} name */
export const query = (name) => new URLSearchParams(location.search).get(name);

/** This page's address with some of its query changed. @param {QueryChanges} changes */
export function here(changes) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/**
 * @param {string} address
 * @param {{replace?: boolean}} [options] whether to leave no entry in the history
 */
export function navigate(address, { replace = false } = {}) {
  const before = location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  redraw();
  if (location.pathname !== before) {
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}

/**
 * The parameters of the current path, if it fits a pattern such as /runs/:id.
 * @param {string} pattern
 * @returns {Record<string, string> | undefined}
 */
export function match(pattern) {
  const named = pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)");
  const found = new RegExp(`^${named}/?$`).exec(location.pathname);
  if (!found) return undefined;
  const parameters = Object.entries(found.groups ?? {});
  return Object.fromEntries(parameters.map(([name, value]) => [name, decodeURIComponent(value)]));
}

/** Follows plain links without a reload. One with `download` or `target` is left to the browser. */
export function followLinks() {
  addEventListener("popstate", redraw);
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[href^='/']");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (link && !modified && !event.defaultPrevented && !link.matches("[download], [target]")) {
      event.preventDefault();
      navigate(String(link.getAttribute("href")));
    }
  });
}
