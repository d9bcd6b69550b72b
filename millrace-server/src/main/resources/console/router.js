import { address, failure } from "./dom.js";
import { Visit } from "./visit.js";

/**
 * @typedef {(parameters: URLSearchParams, visit: Visit) => Node[]} Page
 *
 * @typedef {object} Route
 * @property {Page} page
 * @property {string} [under] the entry of the menu, if not its own
 * @property {boolean} [isReadAnew] whether going back to it asks again, rather than showing it as it was left
 *
 * @typedef {{visit: Visit, content: Node[], scroll: number, focus: Element | null}} Stay
 */

const KEPT_PAGES = 12;

/**
 * The latest pages by their entry in the browser's history, with all that was loaded and typed there.
 * @type {Map<number, Stay>}
 */
const kept = new Map();

/** @type {Stay | null} */
let current = null;

/** Makes Back read anew, after something was deleted that a kept page may show. */
export const forgetPages = () => kept.clear();

/**
 * @param {string} page
 * @param {Record<string, string> | URLSearchParams} parameters
 */
export function go(page, parameters) {
  const target = address(page, parameters);
  history[target === location.hash ? "replaceState" : "pushState"](null, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Changes the address of the page that is shown, without drawing it anew.
 * @param {string} page
 * @param {URLSearchParams} parameters
 */
export const amend = (page, parameters) => history.replaceState(history.state, "", address(page, parameters));

/**
 * Shows the page that the address names, from now on.
 * @param {Map<string, Route>} routes the first is for an address that names none
 * @param {HTMLElement} main
 */
export function route(routes, main) {
  const show = () => {
    const [given, query] = location.hash.slice(1).split(/\?(.*)/s);
    const [name, found] = [...routes].find(([each]) => each === given) ?? [...routes][0];
    // A form that is sent draws its page anew, and whoever was typing in it goes on typing.
    const typing = document.activeElement?.closest("main [name]")?.getAttribute("name");
    const stay = enter(found, new URLSearchParams(query));
    main.replaceChildren(...stay.content);
    const focus = main.contains(stay.focus) ? stay.focus : typing && main.querySelector(`[name=${typing}]`);
    (focus instanceof HTMLElement ? focus : main).focus({ preventScroll: true });
    scrollTo(0, stay.scroll);
    document.title = `${main.querySelector("h1")?.textContent ?? "Console"} · Millrace`;
    for (const anchor of document.querySelectorAll("nav a")) {
      anchor.ariaCurrent = anchor.getAttribute("href") === `#${found.under ?? name}` ? "page" : null;
    }
  };
  history.scrollRestoration = "manual";
  addEventListener("popstate", show);
  show();
}

/**
 * @param {Route} found
 * @param {URLSearchParams} parameters
 */
function enter({ page, isReadAnew }, parameters) {
  document.querySelector("dialog")?.close();
  if (current !== null) {
    current.visit.leave();
    Object.assign(current, { scroll: scrollY, focus: document.activeElement });
  }
  const entry = history.state ?? Math.random();
  history.replaceState(entry, "");
  current = kept.get(entry) ?? null;
  current?.visit.resume();
  current ??= begin(page, parameters);
  kept.delete(entry);
  if (!isReadAnew) {
    kept.set(entry, current);
  }
  [...kept.keys()].slice(0, -KEPT_PAGES).forEach((old) => kept.delete(old));
  return current;
}

/**
 * @param {Page} page
 * @param {URLSearchParams} parameters
 * @returns {Stay}
 */
function begin(page, parameters) {
  const stay = { visit: new Visit(), scroll: 0, focus: null };
  try {
    return { ...stay, content: page(parameters, stay.visit) };
  } catch (error) {
    return { ...stay, content: [failure(error)] };
  }
}
