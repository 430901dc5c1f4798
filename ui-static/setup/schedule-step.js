import { field } from "../components/controls.js";
import { card } from "../components/layout.js";
import { empty, show } from "../components/states.js";
import { relativeTime, time } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { local } from "../lib/screen.js";
import { posted } from "./editing.js";
import { choices, fields, problem, select, textField } from "./fields.js";

/** @typedef {import("./draft.js").Draft} Draft */

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const WHEN = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

/** @type {Record<string, Record<string, string> | undefined>} */
const STARTS = {
  every: { every: "1h" },
  cron: { cron: "0 6 * * *", zone: ZONE },
  after: { after: "" },
};

/** @param {Record<string, string>} [schedule] */
const kindOf = (schedule) => Object.keys(STARTS).find((key) => schedule?.[key] !== undefined);

/** @param {import("./wizard.js").Wizard} wizard */
export function scheduleStep({ draft, types }) {
  const { schedule } = draft.values;
  // The choice outlasts its key, which is gone while its field is empty.
  const state = local("schedule", () => ({ kind: kindOf(schedule) ?? "manual" }));
  const choose = (/** @type {string} */ kind) => {
    const stored = draft.original.schedule;
    const start = kindOf(stored) === kind ? stored : STARTS[kind];
    state.kind = kind;
    draft.set(["schedule"], start && { ...start });
  };
  const timed = ["every", "cron"].includes(state.kind);
  return html`<div class="split">
    ${card(
      "When to run",
      html`<div class="body stack">
        ${choices(
          "Schedule",
          [
            ["manual", "Manual", "From here, the API or an orchestrator."],
            ["every", "Interval", "Every so many minutes, hours or days."],
            ["cron", "Cron", "At the times of a crontab line."],
            ["after", "After another", "When a run of that connection passes."],
          ],
          state.kind,
          choose,
        )}
        ${state.kind === "manual" ? nothing : html`<div class="fields">${inputs(draft, state.kind)}</div>`}
        ${problem(draft, ["schedule"])} ${webhook(draft, types)}
      </div>`,
    )}
    ${card(
      "Next runs",
      timed && kindOf(schedule) ? nextTimes(draft) : empty("No fixed times"),
      timed ? html`<small>In your zone, ${ZONE}</small>` : nothing,
    )}
  </div>`;
}

/** @param {Draft} draft @param {import("./fields.js").Types} types */
function webhook(draft, { host }) {
  const keys = host.connections.filter(({ name }) => name === "dbt_cloud");
  const address = `${location.origin}/api/v1/webhooks/dbt-cloud/${draft.id.trim() || "ID"}`;
  return html`${fields(draft, keys)}
  ${draft.values.dbt_cloud ? html`<small>The webhook's endpoint: <code>${address}</code></small>` : nothing}`;
}

/** @param {Draft} draft @param {string} kind */
function inputs(draft, kind) {
  if (kind === "after") {
    const place = ["schedule", "after"];
    return show(resource("/connections"), ({ items }) => {
      const others = items.flatMap((/** @type {{id: string}} */ { id }) =>
        id === draft.id ? [] : id,
      );
      const choose = (/** @type {string} */ id) => draft.set(place, id);
      return field("Connection", select(others, draft.get(place), choose, "Choose…"), {
        error: draft.problemAt(place),
      });
    });
  }
  return html`${
      kind === "cron"
        ? textField(draft, ["schedule", "cron"], "Crontab line", {
            help: "Minute, hour, day, month and weekday.",
          })
        : [
            textField(draft, ["schedule", "every"], "Every", { help: "Such as 15m, 6h or 7d." }),
            textField(draft, ["schedule", "start"], "Counted from", {
              help: "A time, or a date and a time.",
              placeholder: "00:00",
            }),
          ]
    }
    ${textField(draft, ["schedule", "zone"], "Time zone", { placeholder: "UTC", list: "zones" })}
    <datalist id="zones">${ZONES.map((zone) => html`<option value=${zone}></option>`)}</datalist>`;
}

/** @param {Draft} draft */
function nextTimes(draft) {
  const answer = posted("/schedules/preview", draft.values.schedule, {
    delay: 300,
    settled: (_, error) =>
      error?.problems.forEach(({ key, message }) =>
        draft.problems.set(key.slice(key.lastIndexOf("schedule")), message),
      ),
  });
  if (answer.error?.problems.length) return empty("No times yet", "Correct the schedule first.");
  return show(
    answer,
    ({ next }) =>
      html`<ol class="times">
        ${next.map(
          (/** @type {string} */ at) =>
            html`<li>
              ${time(at, WHEN.format(new Date(at)))}<span class="muted">${relativeTime(at)}</span>
            </li>`,
        )}
      </ol>`,
  );
}
