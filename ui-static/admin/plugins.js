import { badge, pageHeader, table } from "../components/layout.js";
import { empty, show } from "../components/states.js";
import { label } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";

/** @typedef {{id: string, version: string, state: string, types: string[], error: string | null}} Plugin */

/** @type {Record<string, import("../components/layout.js").Tone>} */
const TONES = { started: "good", failed: "bad" };

export const pluginsPage = () => [
  pageHeader("Plugins", {
    detail: "To add one, put its JAR in the plugins folder of Backhaul's home, and restart.",
  }),
  html`<div class="card">
    ${show(resource("/plugins"), ({ items }) =>
      items.length
        ? pluginTable(items)
        : empty(
            "No plugins",
            "Sources and destinations cannot work without them.",
            nothing,
            "plugin",
          ),
    )}
  </div>`,
];

/** @param {Plugin[]} plugins */
const pluginTable = (plugins) =>
  table(
    [
      { title: "Plugin", cell: ({ id }) => html`<b>${id}</b>`, class: "tight" },
      { title: "Version", cell: ({ version }) => version, class: "tight" },
      { title: "State", cell: ({ state }) => badge(label(state), TONES[state]) },
      {
        title: "Provides",
        cell: ({ types, error }) =>
          error ? html`<span class="bad">${error}</span>` : html`<code>${types.join(", ")}</code>`,
      },
    ],
    plugins,
  );
