// The Content-Security-Policy forbids import maps, so the library's address is written only here.
export { html, noChange, nothing, render, svg } from "/static/lit-html/lit-html.js";
export { keyed } from "/static/lit-html/directives/keyed.js";
export { live } from "/static/lit-html/directives/live.js";
export { ref } from "/static/lit-html/directives/ref.js";
export { repeat } from "/static/lit-html/directives/repeat.js";
