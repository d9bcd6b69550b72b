import { changeToken, wantsToken } from "./api.js";
import { failure, messageOf, setText } from "./dom.js";
import { monitor, refresh } from "./monitor.js";
import { documentPage } from "./pages/document.js";
import { eventPage } from "./pages/event.js";
import { livePage } from "./pages/live.js";
import { membersPage } from "./pages/members.js";
import { searchPage } from "./pages/search.js";
import { sqlPage } from "./pages/sql.js";
import { streamsPage } from "./pages/streams.js";
import { viewPage } from "./pages/view.js";
import { viewsPage } from "./pages/views.js";

/**
 * Makes a page's content. Whatever it starts must end with the signal.
 * @typedef {(parameters: URLSearchParams, until: AbortSignal) => Node[] | Promise<Node[]>} Page
 */

/** @type {Map<string, {page: Page, under?: string}>} */
const PAGES = new Map(Object.entries({
  views: { page: viewsPage },
  view: { page: viewPage, under: "views" },
  document: { page: documentPage, under: "search" },
  streams: { page: streamsPage },
  event: { page: eventPage, under: "streams" },
  live: { page: livePage },
  search: { page: searchPage },
  sql: { page: sqlPage },
  members: { page: membersPage },
}));
const THEME = "millrace.theme";

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

let visit = new AbortController();

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  const { page, under = name } = PAGES.get(name) ?? { page: viewsPage, under: "views" };
  const content = await Promise.resolve(page(new URLSearchParams(query), signal)).catch((error) => [failure(error)]);
  if (signal.aborted) {
    return;
  }
  const main = part("main");
  // A form that is sent draws its page anew, and whoever was typing in it goes on typing.
  const typing = document.activeElement?.closest("main [name]")?.getAttribute("name");
  main.replaceChildren(...content);
  ((typing && part(`main [name=${typing}]`)) || main).focus({ preventScroll: true });
  scrollTo(0, 0);
  document.title = `${main.querySelector("h1")?.textContent ?? "Console"} · Millrace`;
  for (const anchor of part("nav").querySelectorAll("a")) {
    anchor.ariaCurrent = anchor.hash === `#${under}` ? "page" : null;
  }
}

/** @param {unknown} error null if the server answered */
function showConnection(error) {
  part("#connection").className = error === null ? "good" : "bad";
  setText(part("#connection"), error === null ? "Connected" : "Not connected");
  setText(part("#outage"), error === null ? "" : `What you see may be out of date. ${messageOf(error)}`);
  part("#token").hidden = !wantsToken();
}

function applyTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? system);
  const other = theme === "dark" ? "light" : "dark";
  setText(part("#theme"), other === "dark" ? "Dark" : "Light");
  part("#theme").title = `Use the ${other} theme`;
  part("#theme").onclick = () => {
    if (other === system) {
      localStorage.removeItem(THEME);
    } else {
      localStorage.setItem(THEME, other);
    }
    applyTheme();
  };
}

part("#token").onclick = async () => {
  if (await changeToken("")) {
    refresh();
    show();
  }
};
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
addEventListener("hashchange", show);
applyTheme();
monitor(showConnection);
show();
