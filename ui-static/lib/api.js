import { parse } from "./json.js";

export const API = "/api/v1";

/** A problem document. Its status is 0 when no answer came. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   * @param {{key: string, message: string}[]} [problems] each mistake in a refused definition
   */
  constructor(status, detail, problems = []) {
    super(detail);
    this.status = status;
    this.problems = problems;
  }
}

/** What the session sets. */
export const credentials = { csrfToken: "", onRefused() {} };

/**
 * A template tag that percent-encodes what is put in: path`/runs/${id}/row?key=${key}`.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * Adds a query, leaving out what is null or undefined.
 * @param {string} base
 * @param {Record<string, string | number | null | undefined>} parameters
 */
export function withQuery(base, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${base}?${query}` : base;
}

/**
 * Calls the API. A JSON answer is parsed, and any other is returned as text.
 * @param {"GET" | "POST" | "PUT" | "DELETE"} method
 * @param {string} address under /api/v1
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 * @throws {ApiError}
 */
export async function call(method, address, body, signal) {
  const unreachable = () => {
    throw new ApiError(0, "Backhaul does not answer. Check that it is running.");
  };
  const response = await fetch(API + address, {
    method,
    signal,
    headers: { "Content-Type": "application/json", "X-CSRF-Token": credentials.csrfToken },
    body: JSON.stringify(body),
  }).catch(unreachable);
  const text = await response.text().catch(unreachable);
  const answer =
    text && response.headers.get("Content-Type")?.includes("json") ? parse(text) : text;
  if (response.ok) return answer;
  if (response.status === 401) credentials.onRefused();
  const detail = answer.detail ?? `The server answered with HTTP ${response.status}.`;
  throw new ApiError(response.status, detail, answer.problems);
}
