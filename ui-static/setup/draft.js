import { ApiError, call, path } from "../lib/api.js";
import { parse } from "../lib/json.js";
import { redraw } from "../lib/screen.js";

/**
 * @typedef {"source" | "destination" | "connection"} Kind
 * @typedef {Record<string, any>} Definition
 * @typedef {string[]} Place the keys that lead to a value, from the outside in
 */

/** @param {Kind} kind @param {string} id */
export const addressOf = (kind, id) => path`/${kind}s/${id}`;

/**
 * Replaces some keys of a stored definition, and leaves the others as they are by now.
 * @param {Kind} kind @param {string} id @param {Definition} changes undefined removes a key
 */
export async function amend(kind, id, changes) {
  const address = addressOf(kind, id);
  return call("PUT", address, { ...(await call("GET", address)), ...changes });
}

/** A whole definition that is being edited, so the keys that no form shows stay in it. */
export class Draft {
  /** What is wrong, by dotted key. The empty key is the id. @type {Map<string, string>} */
  problems = new Map();
  /** Why the last request failed, if not for a key. */
  failure = "";
  /** Input that cannot become a value. Nothing is sent while there is any. @type {Map<string, string>} */
  #unreadable = new Map();
  /** Input as it was typed, where the value would print differently. @type {Map<string, any>} */
  #typed = new Map();
  /** @type {Set<string>} */
  #shown = new Set();

  /** @param {Kind} kind @param {Definition} start has no id if it is new */
  constructor(kind, start) {
    const { id = "", ...values } = start;
    this.stored = start;
    this.kind = kind;
    /** @type {string} */
    this.id = id;
    this.isNew = !id;
    /** @type {Definition} */
    this.original = values;
    /** @type {Definition} */
    this.values = parse(JSON.stringify(values));
  }

  get address() {
    return addressOf(this.kind, this.id.trim());
  }

  /** The top-level keys that differ from the original, with their new values. */
  get changes() {
    const changed = Object.keys({ ...this.original, ...this.values }).filter(
      (key) => JSON.stringify(this.original[key]) !== JSON.stringify(this.values[key]),
    );
    return Object.fromEntries(changed.map((key) => [key, this.values[key]]));
  }

  get dirty() {
    return Object.keys(this.changes).length > 0;
  }

  get readable() {
    return this.#unreadable.size === 0;
  }

  /** @param {Place} place @param {Definition} [within] @returns {any} */
  get(place, within = this.values) {
    return place.reduce((value, key) => value?.[key], within);
  }

  /**
   * @param {Place} place
   * @param {unknown} value undefined removes the key
   * @param {{typed?: unknown, problem?: string}} [input] what the value was read from
   */
  set(place, value, { typed, problem } = {}) {
    const key = place.join(".");
    const parent = place.slice(0, -1).reduce((outer, name) => (outer[name] ??= {}), this.values);
    if (value === undefined) delete parent[place[place.length - 1]];
    else parent[place[place.length - 1]] = value;
    for (const notes of [this.problems, this.#unreadable, this.#typed]) {
      [...notes.keys()].filter((it) => within(it, key)).forEach((it) => notes.delete(it));
    }
    if (typed !== undefined) this.#typed.set(key, typed);
    if (problem) this.#unreadable.set(key, problem);
    redraw();
  }

  /** @param {string} id */
  rename(id) {
    this.id = id;
    this.problems.delete("");
    redraw();
  }

  /** @param {Place} place */
  typed(place) {
    return this.#typed.get(place.join("."));
  }

  /** For a field that shows it. @param {Place} place */
  problemAt(place) {
    const key = place.join(".");
    this.#shown.add(key);
    return this.#unreadable.get(key) ?? this.problems.get(key);
  }

  /** @param {Place} place */
  hasProblemWithin(place) {
    const keys = [...this.problems.keys(), ...this.#unreadable.keys()];
    return keys.some((key) => within(key, place.join(".")));
  }

  /** The problems that no field has shown in this drawing. Ask once, after the fields. */
  unshown() {
    const rest = [...this.problems, ...this.#unreadable].filter(([key]) => !this.#shown.has(key));
    this.#shown.clear();
    return rest;
  }

  /** Asks the server about the draft. Undefined if it is refused. @param {string} [action] */
  ask(action = "") {
    return this.#attempt(() => call("POST", `${this.address}/draft${action}`, this.values));
  }

  /** The saved definition, or undefined if it is refused. */
  async save() {
    const saved = await this.#attempt(() =>
      this.isNew ? call("PUT", this.address, this.values) : amend(this.kind, this.id, this.changes),
    );
    if (saved) this.original = parse(JSON.stringify(this.values));
    return saved;
  }

  /** A PUT would replace whatever has the id already. */
  async checkId() {
    if (!this.isNew) return true;
    const id = this.id.trim();
    const { items } = await call("GET", `/${this.kind}s`);
    if (!/^[A-Za-z][\w-]*$/.test(id)) {
      this.problems.set("", "Start with a letter, and use only letters, digits and underscores.");
    } else if (items.some((/** @type {Definition} */ it) => it.id === id)) {
      this.problems.set("", `There is a ${this.kind} of this name already.`);
    }
    return !this.problems.has("");
  }

  /** Takes the server's problems to their keys. @param {ApiError} [error] */
  blame(error) {
    const prefix = `${this.kind}s.${this.id.trim()}`;
    this.problems.clear();
    for (const { key, message } of error?.problems ?? []) {
      const own = within(key, prefix) ? key.slice(prefix.length + 1) : key;
      this.problems.set(own, [this.problems.get(own), message].filter(Boolean).join(" "));
    }
  }

  /** Moves the focus to what is wrong, once it is drawn. */
  pointOut() {
    redraw();
    queueMicrotask(() => {
      const first = document.querySelector(".invalid :is(input, select, textarea)");
      if (first instanceof HTMLElement) first.focus();
    });
  }

  /** @param {() => Promise<any>} request */
  async #attempt(request) {
    this.blame();
    this.failure = "";
    try {
      if (this.readable && (await this.checkId())) return await request();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.blame(error);
      this.failure = error.problems.length ? "" : error.message;
    } finally {
      this.pointOut();
    }
    return undefined;
  }
}

/** @param {string} key @param {string} outer */
const within = (key, outer) => key === outer || key.startsWith(`${outer}.`);
