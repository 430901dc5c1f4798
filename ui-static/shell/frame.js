import { button } from "../components/controls.js";
import { icon } from "../components/icons.js";
import { pageHeader } from "../components/layout.js";
import { empty } from "../components/states.js";
import { account } from "../lib/format.js";
import { html, keyed, nothing } from "../lib/lit.js";
import { match } from "../lib/router.js";
import { signOut } from "../lib/session.js";
import { sections, views } from "../routes.js";

/** The navigation, around the view that the address names. @param {import("../lib/session.js").Me} me */
export function frame(me) {
  const section = sections.findLast(({ href }) => location.pathname.startsWith(href));
  const tool = /** @type {const} */ ({ iconOnly: true, kind: "quiet", small: true });
  return html`<div class="frame">
    <a class="skip button" href="#content">Skip to content</a>
    <aside>
      <a class="brand" href="/"
        ><img src="/static/logo.svg" alt="" width="24" height="24" />Backhaul</a
      >
      <nav aria-label="Main">
        ${sections.map((it) => html`<a href=${it.href} aria-current=${it === section ? "page" : nothing}>${icon(it.icon)}${it.label}</a>`)}
        <a href="/docs" target="_blank">${icon("book")}API reference</a>
      </nav>
      <footer>
        <div><b title=${me.name}>${account(me.name)}</b><small>${me.role}</small></div>
        ${button("Switch theme", switchTheme, { icon: "theme", ...tool })}
        ${button("Sign out", signOut, { icon: "leave", ...tool })}
      </footer>
    </aside>
    <main id="content" class="stack" tabindex="-1">${keyed(location.pathname, view())}</main>
  </div>`;
}

function view() {
  for (const [pattern, template] of Object.entries(views)) {
    const parameters = match(pattern);
    if (parameters) return template(parameters);
  }
  return [
    pageHeader("Page not found"),
    empty("There is no page at this address", "", button("Go to connections", "/")),
  ];
}

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}
