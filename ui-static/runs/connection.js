import { icon } from "../components/icons.js";
import { badge, pageHeader, tabs } from "../components/layout.js";
import { empty, notice, show } from "../components/states.js";
import { path } from "../lib/api.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";
import { cancelButton, startButtons } from "./actions.js";
import { health, nextRun } from "./health.js";
import { active, pace } from "./model.js";

/**
 * @typedef {{id: string, source: string, destination: string} & Record<string, any>} Connection
 * @typedef {{slug: string, label: string, view: (connection: Connection) => unknown}} Tab
 * @typedef {import("./model.js").Overview} Overview
 */

/** @param {string} id @param {Tab[]} all @param {string} [slug] */
export function connectionPage(id, all, slug = all[0].slug) {
  /** @type {import("../lib/resource.js").Resource<Overview>} */
  const { data: overview } = resource(path`/connections/${id}/overview`, {
    every: (it) => pace(it.runs),
  });
  const view = all.find((tab) => tab.slug === slug)?.view ?? (() => empty("There is no such tab"));
  return [
    pageHeader(id, { crumbs: [["Connections", "/"]], ...(overview && heading(overview)) }),
    overview?.disabled.length ? paused(overview) : nothing,
    overview?.lacking.map((text) => notice("bad", html`${text} <a href="/plugins">Plugins</a>`)),
    tabs(
      all.map((tab) => ({
        label: tab.label,
        href: path`/connections/${id}/${tab.slug}`,
        current: tab.slug === slug,
      })),
    ),
    show(resource(path`/connections/${id}`), view),
  ];
}

/** @param {Overview} overview */
function heading(overview) {
  const { source, destination } = overview;
  const running = overview.runs.findLast(active);
  return {
    badge: badge(health(overview).label, health(overview).tone),
    detail: html`<a href=${path`/sources/${source}`}>${source}</a>${icon("arrow")}
      <a href=${path`/destinations/${destination}`}>${destination}</a>
      <span>·</span><span>Next run: ${nextRun(overview)}</span>`,
    actions: [running ? cancelButton(running) : nothing, startButtons(overview)],
  };
}

/** @param {Overview} overview */
const paused = ({ disabled }) =>
  notice(
    "warn",
    html`<b>This pipeline is paused.</b> ${disabled.map(({ kind, id }) => {
        const address =
          kind === "connection" ? path`/connections/${id}/settings` : path`/${kind}s/${id}`;
        return html`The <a href=${address}>${kind} ${id}</a> is disabled. `;
      })}`,
  );
