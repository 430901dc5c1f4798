import { pageHeader, tabs } from "../components/layout.js";
import { empty, show } from "../components/states.js";
import { path } from "../lib/api.js";
import { resource } from "../lib/resource.js";

/**
 * @typedef {{id: string, source: string, destination: string} & Record<string, any>} Connection
 * @typedef {{slug: string, label: string, view: (connection: Connection) => unknown}} Tab
 */

/** @param {string} id @param {Tab[]} all @param {string} [slug] */
export function connectionPage(id, all, slug = all[0]?.slug) {
  const view = all.find((tab) => tab.slug === slug)?.view ?? (() => empty("There is no such tab"));
  return [
    pageHeader(id, { crumbs: [["Connections", "/"]] }),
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
