const answer = await fetch("/api/v1/openapi.json");
if (answer.ok) {
  // The validator is a service on the internet, so it stays off.
  SwaggerUIBundle({ spec: await answer.json(), dom_id: "#docs", validatorUrl: null });
} else {
  document.querySelector("#sign-in").hidden = false;
}
