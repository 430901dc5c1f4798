/** A JSON number that JavaScript would round or spell differently. It prints as it was written. */
export class Exact {
  /** @param {string} digits */
  constructor(digits) {
    this.digits = digits;
  }
  valueOf() {
    return Number(this.digits);
  }
  toString() {
    return this.digits;
  }
  toJSON() {
    return /** @type {any} */ (JSON).rawJSON(this.digits);
  }
}

/**
 * Like JSON.parse, but JSON.stringify gives back every number's digits.
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepDigits = (_key, value, context) =>
    typeof value === "number" && context && context.source !== String(value)
      ? new Exact(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>} whether it is an object or an array
 */
export const isNested = (value) =>
  typeof value === "object" && value !== null && !(value instanceof Exact);

/** A value on one line: text as it is, anything else as JSON. @param {unknown} value */
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));
