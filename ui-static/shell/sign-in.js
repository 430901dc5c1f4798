import { busy, field, formOf } from "../components/controls.js";
import { tabs } from "../components/layout.js";
import { notice } from "../components/states.js";
import { html, nothing } from "../lib/lit.js";
import { here, query } from "../lib/router.js";
import { redraw } from "../lib/screen.js";
import { resume, session, signIn } from "../lib/session.js";

let failure = "";

/** Takes up the browser's session, or starts one with the one-time code in a link's fragment. */
export async function enter() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return attempt(resume());
  history.replaceState(null, "", here({}));
  // A spent link still opens in the browser that spent it.
  await attempt(
    signIn({ code }).catch((error) => resume().then(() => session.me ?? Promise.reject(error))),
  );
}

/** It stands in for any page, so that the address is still there afterwards. */
export function signInPage() {
  document.title = "Sign in · Backhaul";
  const byToken = query("sign-in") === "token";
  const submit = async (/** @type {Event} */ event) => {
    const { token, user, password } = formOf(event);
    await attempt(signIn(byToken ? { token: token.trim() } : { user: user.trim(), password }));
    if (!failure) history.replaceState(null, "", here({ "sign-in": null }));
  };
  return html`<main class="sign-in">
    <form class="card stack" @submit=${busy(submit)}>
      <img src="/static/logo.svg" alt="" width="36" height="36" />
      <h1>Sign in to Backhaul</h1>
      ${tabs([
        { label: "With a password", href: here({ "sign-in": null }), current: !byToken },
        { label: "With a token", href: here({ "sign-in": "token" }), current: byToken },
      ])}
      ${failure ? notice("bad", failure) : nothing}
      ${
        byToken
          ? field(
              "Token",
              html`<input name="token" type="password" autocomplete="off" required />`,
              {
                help: html`The server prints an admin token when it first starts. To make another,
                  run <code class="command">backhaul token create NAME --role admin</code>`,
              },
            )
          : [
              field("User", html`<input name="user" autocomplete="username" required />`),
              field(
                "Password",
                html`<input
                  name="password"
                  type="password"
                  autocomplete="current-password"
                  required
                />`,
                { help: "No user yet? Sign in with a token, and add one under Access." },
              ),
            ]
      }
      <button class="button primary">Sign in</button>
    </form>
  </main>`;
}

/** @param {Promise<unknown>} signingIn */
async function attempt(signingIn) {
  failure = await signingIn.then(
    () => "",
    (error) => error.message,
  );
  redraw();
}
