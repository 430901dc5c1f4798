import { call } from "./api.js";
import { local, redraw } from "./screen.js";

/** @type {Set<Resource<any>>} */
const onScreen = new Set();

/**
 * The answer to a GET. After a reload that fails, it has both the last data and the error.
 * @template T
 */
export class Resource {
  /** @type {T | undefined} */ data;
  /** @type {import("./api.js").ApiError | undefined} */ error;
  #address;
  #every;
  #timer = 0;
  #request = new AbortController();

  /**
   * @param {string} address
   * @param {(data: T) => number} every
   */
  constructor(address, every) {
    this.#address = address;
    this.#every = every;
  }

  async reload() {
    this.stop();
    const { signal } = (this.#request = new AbortController());
    const outcome = await call("GET", this.#address, undefined, signal).then(
      (data) => ({ data, error: undefined }),
      (error) => ({ error }),
    );
    if (signal.aborted) return;
    Object.assign(this, outcome);
    this.#schedule();
    redraw();
  }

  stop() {
    this.#request.abort();
    clearTimeout(this.#timer);
  }

  #schedule() {
    const delay = this.data === undefined ? 0 : this.#every(this.data);
    if (delay) {
      this.#timer = setTimeout(() => (document.hidden ? this.#schedule() : this.reload()), delay);
    }
  }
}

/**
 * Loads an address of the API once, and keeps it while a view goes on asking for it.
 * @template T
 * @param {string} address
 * @param {{every?: (data: T) => number, version?: unknown}} [options] the milliseconds until the
 *   next reload, 0 for never; and a value whose change makes it load afresh
 * @returns {Resource<T>}
 */
export function resource(address, { every = () => 0, version = "" } = {}) {
  return local(
    `GET ${address} ${version}`,
    () => {
      const created = new Resource(address, every);
      onScreen.add(created);
      created.reload();
      return created;
    },
    (dropped) => {
      onScreen.delete(dropped);
      dropped.stop();
    },
  );
}

/** Reloads all that is on the screen, as is due after a write. */
export const reloadAll = () => Promise.all([...onScreen].map((each) => each.reload()));
