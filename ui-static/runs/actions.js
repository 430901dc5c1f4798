import { button } from "../components/controls.js";
import { confirmed, openDialog } from "../components/dialogs.js";
import { toast } from "../components/toasts.js";
import { call, path } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { html } from "../lib/lit.js";
import { reloadAll } from "../lib/resource.js";
import { navigate } from "../lib/router.js";
import { denial } from "../lib/session.js";

/** @typedef {import("./model.js").Run} Run */

/** @param {import("./model.js").Overview} connection */
export function startButtons({ id, disabled }) {
  const denied = denial("runner") || (disabled.length ? "The pipeline is paused." : "");
  const start = async (/** @type {boolean} */ full) => {
    await call("POST", path`/connections/${id}/runs`, { full });
    navigate(path`/connections/${id}/runs`, { replace: location.pathname.endsWith("/runs") });
    await reloadAll();
  };
  const resync = async () => {
    const text =
      "Every row of the model is sent again, changed or not. This counts against the destination's limits.";
    if (await confirmed("Resend every row?", text, "Resend every row")) await start(true);
  };
  return [
    button("Full resync", resync, { denied }),
    button("Run now", () => start(false), { kind: "primary", icon: "play", denied }),
  ];
}

/** @param {import("./model.js").RecentRun} run */
export function cancelButton(run) {
  const cancel = async () => {
    const text = "Rows that were delivered stay delivered. The next run sends the rest.";
    if (await confirmed("Cancel this run?", text, "Cancel run", "danger")) {
      await call("POST", path`/runs/${run.id}/cancel`);
      await reloadAll();
    }
  };
  return button("Cancel run", cancel, { denied: denial("runner") });
}

/** @param {Run} run */
export function approveButton(run) {
  const approve = async () => {
    const rows = counted(run.held, "row");
    const text =
      "A new run deletes those of these rows that are still missing from the model. Backhaul cannot undo it.";
    if (await confirmed(`Delete ${rows} in the destination?`, text, `Delete ${rows}`, "danger")) {
      const started = await call("POST", path`/runs/${run.id}/approve`);
      navigate(path`/runs/${started.id}`);
    }
  };
  return button("Approve", approve, { kind: "primary", denied: denial("editor", run.source) });
}

/** @param {Run} run */
export function enableDetailsButton(run) {
  const enable = async () => {
    const text =
      "A destination's errors can repeat a row's values, personal data included. From the next run on, they are kept and shown to those with data access.";
    if (await confirmed("Enable error details?", text, "Enable")) {
      const address = path`/connections/${run.connection}`;
      const connection = await call("GET", address);
      await call("PUT", address, {
        ...connection,
        failures: { ...connection.failures, retain: true },
      });
      toast("Error details are on from the next run.");
      await reloadAll();
    }
  };
  return button("Enable error details", enable, { denied: denial("editor", run.source) });
}

/** @param {Run} run */
export const errorButton = (run) =>
  button(
    "See error message",
    () => {
      openDialog("Why the run stopped", () => html`<pre class="quote">${run.error}</pre>`);
    },
    { small: true },
  );
