import { button, copyButton } from "../components/controls.js";
import { has, jsonTree, marked } from "../components/json-tree.js";
import { badge, card } from "../components/layout.js";
import { path } from "../lib/api.js";
import { counted, duration, number } from "../lib/format.js";
import { parse } from "../lib/json.js";
import { html, nothing } from "../lib/lit.js";
import { here, navigate, query } from "../lib/router.js";
import { local } from "../lib/screen.js";
import { curl } from "./curl.js";
import { choice, searchBox } from "./filters.js";

/**
 * @typedef {import("./model.js").Exchange} Exchange
 * @typedef {import("./model.js").Message} Message
 */

const KEYS_SHOWN = 200;

/**
 * The debugger: a request beside its answer.
 * @param {import("./model.js").Run} run
 * @param {import("./model.js").RowDetail} row
 */
export function exchanges(run, row) {
  if (!row.exchange) return card("Debugger", html`<p class="body muted">${row.notes.exchange}</p>`);
  const all = [...row.earlier_exchanges, row.exchange];
  const exchange = all[Number(query("request")) - 1] ?? row.exchange;
  const id = `${row.position} ${all.indexOf(exchange)}`;
  const full = query("screen") === "full";
  const resize = () => navigate(here({ screen: full ? null : "full" }), { replace: true });
  const { request, response, status } = exchange;
  const whole = request.body !== null && !request.cut;
  /** @type {[string, string][]} */
  const options = all.map((it, at) => [
    it === row.exchange ? "" : String(at + 1),
    `Request ${at + 1} of ${all.length}: ${counted(it.rows, "row")}, ${it.status ?? "no answer"}`,
  ]);
  return html`<div
    class="debugger ${full ? "full" : ""}"
    @keydown=${(/** @type {KeyboardEvent} */ event) => full && event.key === "Escape" && resize()}
  >
    ${card(
      "Debugger",
      html`<div class="address">
          <code><b>${exchange.method}</b> ${exchange.url}</code>
          <small class="push"
            >Attempt ${exchange.attempt} · ${duration(exchange.duration_ms)}</small
          >
          ${status ? badge(`HTTP ${status}`, status < 300 ? "good" : "bad") : badge("No answer", "bad")}
        </div>
        <div class="panes">
          ${pane("Request", id, request)}
          ${
            response
              ? pane("Response", id, response)
              : html`<section aria-label="Response">
                  <header><h3>Response</h3></header>
                  <pre class="body">${exchange.failure}</pre>
                </section>`
          }
        </div>
        ${row.notes.exchange && html`<footer class="muted">${row.notes.exchange}</footer>`}
        ${exchange === row.exchange ? batch(run, row.batch) : nothing}`,
      [
        all.length > 1 ? choice("Which request", "request", options) : nothing,
        searchBox("Search the exchange", "find"),
        button(
          query("raw") ? "Show as tree" : "Show raw",
          here({ raw: query("raw") ? null : "1" }),
          { small: true },
        ),
        copyButton(
          "Copy as curl",
          () => curl(exchange),
          whole ? {} : { denied: "The whole request was not kept." },
        ),
        button(full ? "Leave full screen" : "Full screen", resize, {
          icon: full ? "close" : "expand",
          small: true,
        }),
      ],
    )}
  </div>`;
}

/** @param {string} title @param {string} id @param {Message} message */
function pane(title, id, { headers, body, bytes, cut }) {
  const search = query("find") ?? "";
  const json = local(`body ${title} ${id}`, () => parsed(body));
  const content = !body
    ? html`<p class="muted">${body === null ? "The body was not kept." : "No body."}</p>`
    : json === undefined || query("raw")
      ? html`<pre>${marked(body, search)}</pre>`
      : jsonTree(`${title} ${id}`, json, search);
  return html`<section aria-label=${title}>
    <header>
      <h3>${title}</h3>
      <small>${counted(bytes, "byte")}${cut ? ", of which only the start was kept" : ""}</small>
      ${search && !has([json ?? body, headers], search) ? badge("No match") : nothing}
      <span class="push"
        >${body ? copyButton(`Copy ${title.toLowerCase()}`, () => body, { iconOnly: true, kind: "quiet" }) : nothing}</span
      >
    </header>
    <div class="body" tabindex="0">
      <details ?open=${search !== "" && has(headers, search)}>
        <summary>${counted(Object.keys(headers).length, "header")}</summary>
        <pre>
${marked(
            Object.entries(headers)
              .map((pair) => pair.join(": "))
              .join("\n"),
            search,
          )}</pre>
      </details>
      ${content}
    </div>
  </section>`;
}

/** Undefined unless it is JSON. @param {string | null} body */
function parsed(body) {
  try {
    return parse(body ?? "");
  } catch {
    return undefined;
  }
}

/** @param {import("./model.js").Run} run @param {string[]} keys */
function batch(run, keys) {
  if (!keys.length) return html`<footer class="muted">This request carried no other row.</footer>`;
  const matching = keys.filter((key) => has(key, query("find") ?? ""));
  const listed = matching.length ? matching : keys;
  return html`<footer>
    <details>
      <summary>${counted(keys.length, "other row")} in this batch</summary>
      <div class="cluster mono keys">
        ${listed.slice(0, KEYS_SHOWN).map((key) => html`<a href=${path`/runs/${run.id}/row?key=${key}`}>${key}</a>`)}
        ${listed.length > KEYS_SHOWN ? html`<small>and ${number(listed.length - KEYS_SHOWN)} more, which the search finds</small>` : nothing}
      </div>
    </details>
  </footer>`;
}
