// Every page of the UI is registered here.
import { accessPage } from "./admin/access.js";
import { pluginsPage } from "./admin/plugins.js";
import { connectionPage } from "./runs/connection.js";
import { overviewPage } from "./runs/overview.js";
import { rowPage } from "./runs/row.js";
import { runsTab } from "./runs/run-list.js";
import { runPage } from "./runs/run.js";
import { endpointList, endpointPage } from "./setup/endpoints.js";
import { settingsTab } from "./setup/settings-tab.js";
import { connectionEditor } from "./setup/wizard.js";

/**
 * The navigation. A path belongs to the last section whose address it starts with.
 * @type {{label: string, href: string, icon: import("./components/icons.js").IconName}[]}
 */
export const sections = [
  { label: "Connections", href: "/", icon: "connection" },
  { label: "Sources", href: "/sources", icon: "source" },
  { label: "Destinations", href: "/destinations", icon: "destination" },
  { label: "Plugins", href: "/plugins", icon: "plugin" },
  { label: "Access", href: "/access", icon: "access" },
];

/**
 * A connection's tabs, at /connections/ID/SLUG. Each view gets the connection's definition.
 * @type {import("./runs/connection.js").Tab[]}
 */
const connectionTabs = [
  { slug: "runs", label: "Runs", view: runsTab },
  { slug: "settings", label: "Settings", view: settingsTab },
];

/**
 * The first pattern that fits the path wins.
 * @type {Record<string, (parameters: Record<string, string>) => unknown>}
 */
export const views = {
  "/": overviewPage,
  "/connections": overviewPage,
  "/runs/:id": ({ id }) => runPage(id),
  "/runs/:id/row": ({ id }) => rowPage(id),
  "/connections/:id": ({ id }) => connectionPage(id, connectionTabs),
  "/connections/:id/edit": ({ id }) => connectionEditor(id),
  "/connections/:id/:tab": ({ id, tab }) => connectionPage(id, connectionTabs, tab),
  "/new-connection": () => connectionEditor(),
  "/sources": () => endpointList("source"),
  "/sources/_new": () => endpointPage("source"),
  "/sources/:id": ({ id }) => endpointPage("source", id),
  "/destinations": () => endpointList("destination"),
  "/destinations/_new": () => endpointPage("destination"),
  "/destinations/:id": ({ id }) => endpointPage("destination", id),
  "/plugins": pluginsPage,
  "/access": () => accessPage(),
  "/access/:tab": ({ tab }) => accessPage(tab),
};
