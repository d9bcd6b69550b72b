import { hasToken, useToken } from "./api.js";
import { watchConnection } from "./connection.js";
import { setText } from "./dom.js";
import { watchErasures } from "./erased.js";
import { keepFocus } from "./focus.js";
import { timeOfDay } from "./format.js";
import { monitor } from "./monitor.js";
import { ROUTES } from "./pages/routes.js";
import { signInPage } from "./pages/sign-in.js";
import { route } from "./router.js";
import { followTheme } from "./theme.js";

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {import("./connection.js").Role | null} */
let role = null;
let answeredAt = new Date();

/** @param {import("./connection.js").Connection} connection */
function showConnection(connection) {
  if (!connection.isUp) {
    report("bad", "Not connected", `${connection.reason} Nothing here is newer than ${timeOfDay(answeredAt)}.`);
    return;
  }
  answeredAt = new Date();
  if (connection.notReady === null) {
    report("good", "Connected", "");
  } else {
    report("warn", "Not ready", `The server is not ready: ${connection.notReady}`);
  }
  if (role === null) {
    start(connection.role);
  } else if (role !== connection.role) {
    location.reload();
  }
}

/**
 * @param {string} tone
 * @param {string} word
 * @param {string} warning
 */
function report(tone, word, warning) {
  part("#connection").className = tone;
  setText(part("#connection"), word);
  part("#outage").className = `notice ${tone}`;
  setText(part("#outage"), warning);
}

/** @param {import("./connection.js").Role} held */
function start(held) {
  role = held;
  part("nav").hidden = held === "none";
  part("#sign-out").hidden = held === "none" || !hasToken();
  setText(part("#role"), part("#sign-out").hidden ? "" : `With the ${held} token`);
  if (held === "none") {
    part("main").replaceChildren(...signInPage());
    part("main input").focus();
  } else {
    watchErasures();
    monitor();
    route(ROUTES, part("main"));
  }
}

part("#sign-out").onclick = () => useToken(null);
followTheme(part("#theme"));
keepFocus(part("main"));
watchConnection(showConnection);
