/** The client works these out for itself. */
const COMPUTED = ["content-length", "host", "connection", "transfer-encoding", "accept-encoding"];

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * A request as a command for a POSIX shell. Its secrets were masked before it was stored.
 * @param {import("./model.js").Exchange} exchange
 */
export function curl({ method, url, request }) {
  const headers = Object.entries(request.headers)
    .filter(([name]) => !COMPUTED.includes(name.toLowerCase()))
    .map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`);
  const body = request.body ? [`--data-raw ${quoted(request.body)}`] : [];
  return [`curl --globoff -X ${quoted(method)} ${quoted(url)}`, ...headers, ...body].join(
    " \\\n  ",
  );
}
