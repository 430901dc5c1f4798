import { parse } from "../lib/json.js";
import { html, nothing } from "../lib/lit.js";

/**
 * A request or an answer.
 * @param {unknown} heading @param {Record<string, string>} headers @param {string | null} body
 */
export const message = (heading, headers, body) =>
  html`<div class="http-message">
    <div class="mono">${heading}</div>
    ${Object.entries(headers).map(
      ([name, value]) => html`<div class="mono muted">${name}: ${value}</div>`,
    )}
    ${body ? html`<pre class="listing" tabindex="0">${indented(body)}</pre>` : nothing}
  </div>`;

/** @param {{method: string, url: string, headers: Record<string, string>, body: string}} sample */
export const sampleRequest = ({ method, url, headers, body }) =>
  message(html`<b>${method}</b> ${url}`, headers, body);

/** @param {string} body */
function indented(body) {
  try {
    return JSON.stringify(parse(body), null, 2);
  } catch {
    return body;
  }
}
