import { html, nothing } from "../lib/lit.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

export const loading = () =>
  html`<div class="loading" role="status" aria-label="Loading"><i></i><i></i><i></i></div>`;

/**
 * @param {string} title
 * @param {unknown} [text]
 * @param {unknown} [action]
 * @param {import("./icons.js").IconName} [picture]
 */
export const empty = (title, text, action, picture = "inbox") =>
  html`<div class="empty">
    ${icon(picture)}
    <h3>${title}</h3>
    <p>${text}</p>
    ${action}
  </div>`;

/** In place of what a role may not see. @param {string} why */
export const denied = (why) => empty("You cannot see this", why, nothing, "lock");

/**
 * @param {"info" | "good" | "warn" | "bad"} tone
 * @param {unknown} content
 * @param {unknown} [action]
 */
export const notice = (tone, content, action) =>
  html`<div class="notice ${tone}" role=${tone === "bad" ? "alert" : "status"}>
    ${icon(tone === "info" ? "info" : tone === "good" ? "check" : "alert")}
    <div>${content}</div>
    ${action}
  </div>`;

/**
 * A resource's data, or else its loading or error state.
 * @template T
 * @param {import("../lib/resource.js").Resource<T>} resource
 * @param {(data: T) => unknown} template
 */
export function show(resource, template) {
  const { data, error } = resource;
  const retry = button("Try again", () => resource.reload());
  if (data !== undefined) {
    const stale = error && notice("warn", `This may be out of date. ${error.message}`, retry);
    return html`${stale}${template(data)}`;
  }
  if (!error) return loading();
  if (error.status === 403) return denied(error.message);
  if (error.status === 404) return empty("Not found", error.message);
  if (error.status === 410) return empty("No longer kept", error.message);
  return html`<div role="alert">${empty("This did not load", error.message, retry, "alert")}</div>`;
}
