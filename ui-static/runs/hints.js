/** @type {Record<string, string>} */
const HINTS = {
  3: "The destination redirected the request. Set its base URL to the final address.",
  4: "The destination refused the request. Its answer should say why.",
  400: "The destination could not accept the data. Compare the request's values with what its API expects.",
  401: "The destination did not accept the credentials. Check that they are current.",
  403: "The destination knows the credentials, but does not allow this. Check their permissions, and any rule it has about this record.",
  404: "The destination has nothing at this address. Check the path, and the values that are filled into it.",
  405: "The destination does not take this method at this path. Check the connection's target.",
  408: "The destination gave up waiting for the request. Smaller batches may help.",
  409: "The row conflicts with a record that the destination has, often over a value that must be unique.",
  410: "The destination says that this record is gone for good.",
  413: "The request is too large for the destination. Send smaller batches, or fewer fields.",
  415: "The destination expects another content type. Check the connection's target.",
  422: "The destination understood the request, but a value breaks one of its rules. Correct the value in the source or the mapping.",
  429: "The destination asked for fewer requests. Lower its rate limit or concurrency in Backhaul.",
  5: "Something failed inside the destination. Check its status page: the row may be fine.",
};

/** What an error means, and what to try. @param {import("./model.js").Row} row */
export function hint({ status, error_code: code, error_origin: origin }) {
  if (status === "invalid")
    return "A row needs a primary key that no other row has. Correct it in the source, and the next run sends it.";
  if (origin === "abort")
    return "Backhaul stopped retrying, so the code is its own. The last attempt shows what the destination did.";
  if (!code)
    return "The row never reached the destination. Correct the value or the mapping that the error names.";
  return (
    (/^\d{3}$/.test(code) && (HINTS[code] ?? HINTS[code[0]])) ||
    "This code is the destination's own. Look it up in its documentation."
  );
}
