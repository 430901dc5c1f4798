import { button } from "../components/controls.js";
import { confirmed } from "../components/dialogs.js";
import { card } from "../components/layout.js";
import { empty, notice, show } from "../components/states.js";
import { number } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { local, redraw } from "../lib/screen.js";
import { posted } from "./editing.js";
import { message, sampleRequest } from "./requests.js";

/** @typedef {import("./draft.js").Draft} Draft */

const FIGURES = {
  queried: "Rows read",
  added: "New",
  changed: "Changed",
  removed: "Removed",
  resent: "Sent again",
  skipped: "Skipped",
  invalid: "Invalid keys",
};

/** @param {import("./wizard.js").Wizard} wizard */
export function reviewStep({ draft }) {
  const unready = empty("The connection is not complete", "Correct the steps that are marked.");
  if (!draft.readable) return card("Dry run", unready);
  const plan = posted(`${draft.address}/draft/plan`, draft.values, {
    settled: (_, error) => draft.blame(error),
  });
  if (plan.error?.problems.length) return card("Dry run", unready);
  return [
    card(
      "Dry run",
      show(plan, dryRun),
      html`<small>What the next run would do. Nothing is sent.</small>`,
    ),
    plan.data ? testCard(draft, plan.data) : nothing,
  ];
}

/** @param {any} plan */
const dryRun = ({ counts, notes, requests }) =>
  html`<div class="body stack">
    <dl class="tally">
      ${Object.entries(FIGURES).map(
        ([key, title]) =>
          html`<div class=${counts[key] ? (key === "invalid" ? "bad" : "") : "muted"}>
            <dt>${title}</dt>
            <dd>${number(counts[key])}</dd>
          </div>`,
      )}
    </dl>
    ${notes.map((/** @type {string} */ note) => notice("warn", note))}
    ${
      requests.length
        ? html`<details class="more">
            <summary>Sample requests</summary>
            <div class="columns">${requests.map(sampleRequest)}</div>
          </details>`
        : nothing
    }
  </div>`;

/** @param {Draft} draft @param {any} plan */
function testCard(draft, plan) {
  const state = local("test row", () => ({ tested: /** @type {any} */ (undefined) }));
  const { destination, mode, target } = draft.values;
  const mirrored =
    target?.object && (target.on_remove ?? "delete_created") === "delete_created"
      ? "Its record will count as having been there before, so the mirror will keep it when the row leaves."
      : "If the row leaves the model before then, the mirror will not know to delete it.";
  const caveat = `Backhaul does not count it as delivered. The next run sends it again, which makes a duplicate if the destination only adds records. ${
    mode === "mirror" ? mirrored : "If you never run this connection, the record stays there."
  }`;
  const send = async () => {
    const text = `This writes a real record to ${destination}. ${caveat}`;
    if (!(await confirmed("Send one row?", text, "Send the row"))) return;
    state.tested = await draft.ask("/test-row");
    redraw();
  };
  const any = plan.requests.some((/** @type {any} */ it) => it.operation !== "delete");
  return card(
    "Test row",
    html`<div class="body stack">
      ${
        state.tested
          ? result(state.tested)
          : html`<p class="muted">
              Sends one row of the next run to <b>${destination}</b> for real, and shows the answer.
              ${caveat}
            </p>`
      }
    </div>`,
    button("Send one test row", send, {
      small: true,
      denied: any ? "" : "The next run has no new or changed row to test with.",
    }),
  );
}

/** @param {any} tested */
function result({ primary_key, outcome, reason, exchanges }) {
  const verdict =
    outcome === "unconfirmed" ? "was not confirmed, and may have been applied" : `was ${outcome}`;
  return [
    notice(
      outcome === "delivered" ? "good" : outcome === "rejected" ? "bad" : "warn",
      html`The row with the key <code>${primary_key}</code> ${verdict}. ${reason}`,
    ),
    exchanges.map(
      (/** @type {any} */ { method, url, request, status, response, failure }) =>
        html`<div class="columns">
          ${message(html`<b>${method}</b> ${url}`, request.headers, request.body)}
          ${
            response
              ? message(html`<b>HTTP ${status}</b>`, response.headers, response.body)
              : message(html`<b>No answer</b>`, {}, failure)
          }
        </div>`,
    ),
  ];
}
