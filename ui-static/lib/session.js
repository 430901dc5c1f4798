import { call, credentials } from "./api.js";
import { redraw } from "./screen.js";

/**
 * @typedef {"viewer" | "runner" | "editor" | "admin"} Role
 * @typedef {{name: string, role: Role, sources: string[], connections: string[] | null, csrf_token: string}} Me
 */

/** @type {Role[]} */
export const ROLES = ["viewer", "runner", "editor", "admin"];

/** @type {{me: Me | null}} */
export const session = { me: null };

credentials.onRefused = () => become(null);

export async function resume() {
  become((await call("GET", "/session")).me);
}

/** @param {{user: string, password: string} | {token: string} | {code: string}} proof */
export async function signIn(proof) {
  become(await call("POST", "/session", proof));
}

export async function signOut() {
  await call("DELETE", "/session");
  become(null);
}

/**
 * Why the user may not do something, or "" if they may.
 * @param {Role} role the least that it takes
 * @param {string} [source] the source to whose data it takes access
 */
export function denial(role, source) {
  const { role: held = "viewer", sources = [] } = session.me ?? {};
  if (ROLES.indexOf(held) < ROLES.indexOf(role)) {
    return `This needs the ${role} role, and yours is ${held}.`;
  }
  return source && held !== "admin" && !sources.includes(source)
    ? `This needs data access to the source “${source}”. An admin can grant it.`
    : "";
}

/** @param {Me | null} me */
function become(me) {
  session.me = me;
  credentials.csrfToken = me?.csrf_token ?? "";
  redraw();
}
