const answer = await fetch("/api/v1/openapi.json");
if (answer.ok) {
  const me = await (await fetch("/api/v1/me")).json();
  SwaggerUIBundle({
    spec: await answer.json(),
    dom_id: "#docs",
    // The validator is a service on the internet, so it stays off.
    validatorUrl: null,
    requestInterceptor: (request) => {
      request.headers["X-CSRF-Token"] = me.csrf_token;
      return request;
    },
  });
} else {
  document.querySelector("#sign-in").hidden = false;
}
