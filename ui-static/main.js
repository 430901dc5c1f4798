import { dialogs } from "./components/dialogs.js";
import { toasts } from "./components/toasts.js";
import { html } from "./lib/lit.js";
import { followLinks } from "./lib/router.js";
import { mount } from "./lib/screen.js";
import { session } from "./lib/session.js";
import { frame } from "./shell/frame.js";
import { enter, signInPage } from "./shell/sign-in.js";

followLinks();
await enter();
mount(() => html`${session.me ? [frame(session.me), dialogs()] : signInPage()}${toasts()}`);
