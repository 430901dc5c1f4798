// Makes a connection step by step, and edits one in any order.
import { busy, button } from "../components/controls.js";
import { pageHeader } from "../components/layout.js";
import { denied, empty, show } from "../components/states.js";
import { toast } from "../components/toasts.js";
import { html, keyed, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { here, navigate, query } from "../lib/router.js";
import { local } from "../lib/screen.js";
import { denial } from "../lib/session.js";
import { destinationStep, startingTarget } from "./destination-step.js";
import { Draft, addressOf } from "./draft.js";
import { draftYamlButton, guard, otherProblems, submit } from "./editing.js";
import { mappingStep } from "./mapping-step.js";
import { checkModel, modelStep } from "./model-step.js";
import { reviewStep } from "./review-step.js";
import { scheduleStep } from "./schedule-step.js";

/**
 * @typedef {import("./draft.js").Definition} Definition
 * @typedef {object} Wizard
 * @property {Draft} draft
 * @property {import("./fields.js").Types} types
 * @property {Definition[]} sources
 * @property {Definition[]} destinations
 */

/** Each with the keys whose problems it shows. The empty key is the id. */
const STEPS = [
  {
    slug: "model",
    label: "Model",
    view: modelStep,
    keys: ["", "source", "table", "query", "primary_key", "cursor"],
  },
  {
    slug: "destination",
    label: "Destination",
    view: destinationStep,
    keys: ["destination", "mode", "target"],
  },
  { slug: "mapping", label: "Mapping", view: mappingStep, keys: ["mapping"] },
  { slug: "schedule", label: "Schedule", view: scheduleStep, keys: ["schedule", "dbt_cloud"] },
  { slug: "review", label: "Review", view: reviewStep, keys: [] },
];

/** @param {string} [id] left out for a new connection */
export function connectionEditor(id) {
  /** @type {[string, string][]} */
  const crumbs = [["Connections", "/"]];
  if (id) crumbs.push([id, addressOf("connection", id)]);
  const header = pageHeader(id ? `Edit ${id}` : "New connection", { crumbs });
  if (denial("editor")) return [header, denied(denial("editor"))];
  const stored = id ? resource(addressOf("connection", id)) : undefined;
  const [types, sources, destinations] = ["/types", "/sources", "/destinations"].map((address) =>
    resource(address),
  );
  const waiting = [types, sources, destinations, stored].find((it) => it && !it.data);
  if (waiting) return [header, show(waiting, () => nothing)];
  const parts = {
    types: types.data,
    sources: sources.data.items,
    destinations: destinations.data.items,
  };
  return [header, obstacle(parts, stored?.data) ?? steps(parts, stored?.data)];
}

/** @param {Omit<Wizard, "draft">} parts @param {Definition} [stored] */
function obstacle({ sources, destinations }, stored) {
  if (stored && denial("editor", stored.source)) return denied(denial("editor", stored.source));
  if (sources.length && destinations.length) return undefined;
  const kind = sources.length ? "destination" : "source";
  return html`<div class="card">
    ${empty(
      `First add a ${kind}`,
      "A connection sends rows from a source to a destination.",
      button(`Add ${kind}`, `/${kind}s/_new`, { kind: "primary", denied: denial("admin") }),
      kind,
    )}
  </div>`;
}

/** @param {Omit<Wizard, "draft">} parts @param {Definition} [stored] */
function steps(parts, stored) {
  const only = (/** @type {Definition[]} */ all) => (all.length === 1 ? all[0].id : undefined);
  const destination = only(parts.destinations);
  const type = parts.destinations.find(({ id }) => id === destination)?.type;
  const target = startingTarget(parts.types.destinations.find(({ name }) => name === type)?.target);
  const start = stored ?? { source: only(parts.sources), destination, target };
  const draft = local(`edit connection ${start.id}`, () => new Draft("connection", start));
  guard(draft);
  const asked = STEPS.findIndex(({ slug }) => slug === query("step"));
  // The later steps have nothing to show without a model, as after a reload.
  const ready = !draft.isNew || (draft.id && draft.values.primary_key);
  const index = ready ? Math.max(0, asked) : 0;
  const last = index === STEPS.length - 1;
  const faulty = () =>
    STEPS.findIndex(({ keys }) => keys.some((key) => draft.hasProblemWithin([key])));
  const go = (/** @type {number} */ to) => {
    if (to !== asked) navigate(here({ step: STEPS[to].slug }));
    if (to !== index) {
      document.querySelector("main")?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    draft.pointOut();
  };
  const next = async () => {
    await (index === 0 ? checkModel(draft) : draft.ask());
    const first = faulty();
    if (!draft.failure) go(first >= 0 && first <= index ? first : index + 1);
  };
  const save = async () => {
    if (await draft.save()) {
      toast(`Saved ${draft.id}`);
      navigate(draft.address);
    } else if (faulty() >= 0) go(faulty());
  };
  const body = STEPS[index].view({ ...parts, draft });
  const finish = draft.isNew ? "Create connection" : "Save";
  const link = (/** @type {(typeof STEPS)[0]} */ { slug, label, keys }, /** @type {number} */ at) =>
    html`<a
      href=${ready || at === 0 ? here({ step: slug }) : nothing}
      aria-current=${at === index ? "step" : nothing}
      class=${keys.some((key) => draft.hasProblemWithin([key])) ? "faulty" : nothing}
      ><span aria-hidden="true">${at + 1}</span>${label}</a
    >`;
  return html`<nav class="steps" aria-label="Steps">${STEPS.map(link)}</nav>
    <form class="stack" novalidate @submit=${busy(last ? save : next)}>
      ${keyed(index, body)} ${otherProblems(draft)}
      <div class="form-actions">
        ${submit(last ? finish : "Continue")}
        ${draft.isNew || last ? nothing : button(finish, save)}
        ${index ? button("Back", here({ step: STEPS[index - 1].slug })) : nothing}
        ${index || !draft.isNew ? draftYamlButton(draft) : nothing}
        <span class="push">
          ${button("Cancel", draft.isNew ? "/" : draft.address, { kind: "quiet" })}
        </span>
      </div>
    </form>`;
}
