// What a destination says of its own objects and fields, and how a mapping fares against that.
import { button } from "../components/controls.js";
import { notice } from "../components/states.js";
import { path } from "../lib/api.js";
import { html, nothing } from "../lib/lit.js";
import { resource } from "../lib/resource.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {{name: string, label: string}} Named
 * @typedef {Named & {type: string, writable: boolean, required: boolean, matchable: boolean}} Field
 */
/**
 * @template T
 * @typedef {import("../lib/resource.js").Resource<{items: T[]}>} Listing
 */

/** @param {Draft} draft @returns {Listing<Named>} */
export const objectsOf = ({ values }) =>
  resource(path`/destinations/${values.destination}/objects`);

/** @param {Draft} draft @returns {Listing<Field> | undefined} */
export const fieldsOf = ({ values: { destination, target } }) =>
  destination && target?.object
    ? resource(path`/destinations/${destination}/fields?object=${target.object}`)
    : undefined;

/** Says why there is no list to choose from. @param {string} what @param {Listing<any>} [listing] */
export function progress(what, listing) {
  if (listing?.error) {
    return notice(
      "warn",
      html`<b>The ${what} could not be read, so type their names.</b> ${listing.error.message}`,
      button("Try again", () => listing.reload(), { small: true }),
    );
  }
  return listing && !listing.data
    ? html`<small role="status">Asking the destination for its ${what}…</small>`
    : nothing;
}

/** @param {string} one @param {string} [other] */
export const sameName = (one, other) => one.toLowerCase() === other?.toLowerCase();

/** Makes first_name, FirstName and First_Name__c alike. @param {string} name */
const bare = (name) => name.toLowerCase().replace(/^.*\.|__c$|[^\p{L}\p{N}]/gu, "");

/** The column that has one of a field's names. @param {string[]} columns @param {string[]} names */
export const alike = (columns, ...names) =>
  names
    .map((name) => columns.find((column) => bare(column) && bare(column) === bare(name)))
    .find(Boolean);

/** For a field that must be mapped, part of its name will do. @param {string[]} columns @param {string} name */
export const partlyAlike = (columns, name) =>
  columns.find((column) => bare(column) && bare(name).includes(bare(column)));

/** An object's fields, as one target can use them. */
export class Schema {
  #fields;
  #target;

  /** @param {Field[]} fields @param {{object: string, match_on?: string, create?: boolean}} target */
  constructor(fields, target) {
    this.#fields = new Map(fields.map((it) => [it.name.toLowerCase(), it]));
    this.#target = target;
    this.usable = fields.filter((it) => it.writable || this.#matches(it));
    this.required = this.usable.filter((it) => it.required && target.create !== false);
  }

  /** @param {string} name */
  find(name) {
    return this.#fields.get(name.toLowerCase());
  }

  /** @param {Field} field */
  describe(field) {
    const role = this.#matches(field) ? "match field" : this.required.includes(field) && "required";
    return [field.label, field.type, role].filter(Boolean).join(" · ");
  }

  /** Why it cannot be mapped. Only the destination can judge a parent's field. @param {string} name */
  flaw(name) {
    const field = this.find(name);
    if (field) return this.usable.includes(field) ? "" : `${field.name} is read-only.`;
    return !name || name.includes(".") ? "" : `${this.#target.object} has no field ${name}.`;
  }

  /** Says so if the rows lack the match field. @param {{field: string}[]} rows */
  unmatched(rows) {
    const match = this.#target.match_on;
    return match && !rows.some(({ field }) => sameName(field, match))
      ? `The match field ${match} is not mapped.`
      : "";
  }

  /** @param {Field} field */
  #matches(field) {
    return sameName(field.name, this.#target.match_on);
  }
}
