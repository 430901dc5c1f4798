import { button } from "../components/controls.js";
import { confirmed } from "../components/dialogs.js";
import { badge, pageHeader, table } from "../components/layout.js";
import { empty, show } from "../components/states.js";
import { call, path } from "../lib/api.js";
import { label } from "../lib/format.js";
import { html, nothing } from "../lib/lit.js";
import { reloadAll, resource } from "../lib/resource.js";
import { denial } from "../lib/session.js";

/** @typedef {{id: string, version: string, state: string, types: string[], error: string | null, file: string}} Plugin */

/** @type {Record<string, import("../components/layout.js").Tone>} */
const TONES = { started: "good", failed: "bad", starting: "info", disabled: "warn" };

export const pluginsPage = () => [
  pageHeader("Plugins", {
    detail: "To add or upgrade one, copy its JAR into the plugins folder of Backhaul's home.",
  }),
  html`<div class="card">
    ${show(resource("/plugins", { every: () => 2000 }), ({ items }) =>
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
      { title: "Plugin", cell: ({ id, file }) => html`<b title=${file}>${id}</b>`, class: "tight" },
      { title: "Version", cell: ({ version }) => version, class: "tight" },
      { title: "State", cell: ({ state }) => badge(label(state), TONES[state]) },
      {
        title: "Provides",
        cell: ({ types, error }) =>
          error ? html`<span class="bad">${error}</span>` : html`<code>${types.join(", ")}</code>`,
      },
      { title: "", cell: (plugin) => (plugin.version ? toggle(plugin) : nothing), class: "tight" },
    ],
    plugins,
  );

/** @param {Plugin} plugin */
function toggle({ id, state }) {
  const turn = async (/** @type {string} */ action) => {
    await call("POST", path`/plugins/${id}/${action}`);
    await reloadAll();
  };
  const disable = async () => {
    const text =
      "Runs in progress finish. Connections that need it cannot run until it is enabled, and lose nothing.";
    if (await confirmed(`Disable ${id}?`, text, "Disable plugin", "danger")) await turn("disable");
  };
  const options = { small: true, denied: denial("admin") };
  return state === "disabled"
    ? button("Enable", () => turn("enable"), options)
    : button("Disable", disable, options);
}
