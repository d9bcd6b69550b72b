import { button, failure, h } from "./dom.js";
import { focusOn } from "./focus.js";
import { retrying } from "./pane.js";
import { patiently } from "./poll.js";

/**
 * @typedef {import("./dom.js").Child[]} Row
 * @typedef {import("./visit.js").Visit} Visit
 * @typedef {string | number | null} Place where a page begins: null for the first, and after the last
 */

/**
 * @template Item
 * @typedef {(from: Place, signal: AbortSignal) => Promise<{items: Item[], next: Place}>} Pages
 */

const LOCAL_ROWS = 200;

/** @param {Row} cells */
export const row = (cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));

/**
 * Puts a table's body under its head, in a box that scrolls sideways by keyboard too.
 * @param {string} label
 * @param {string[]} columns
 * @param {HTMLElement} body
 */
export function frame(label, columns, body) {
  const head = h("thead", {}, h("tr", {}, ...columns.map((column) => h("th", { scope: "col" }, column))));
  return h("div", { className: "scroll", role: "region", ariaLabel: label, tabIndex: 0 }, h("table", {}, head, body));
}

/**
 * @param {string} label
 * @param {string[]} columns
 * @param {Row[]} rows
 */
export const table = (label, columns, rows) => frame(label, columns, h("tbody", {}, ...rows.map(row)));

/**
 * Makes a table that grows a page at a time.
 * @param {string} label in the plural
 * @param {string[]} columns
 * @param {Pages<Row>} load
 * @param {Visit} visit
 * @returns {import("./pane.js").Load}
 */
export const pagedTable = (label, columns, load, visit) => (signal) => {
  const body = h("tbody");
  /** @type {Pages<HTMLElement>} */
  const rows = (from, until) => load(from, until).then(({ items, next }) => ({ items: items.map(row), next }));
  return pagedList(label, { list: body, box: frame(label, columns, body) }, rows, visit)(signal);
};

/**
 * Pages through what has been read already, since drawing all of it could take long.
 * @template Item
 * @param {Item[]} all
 * @param {(item: Item) => Row} draw
 * @returns {Pages<Row>}
 */
export const localPages = (all, draw) => async (from) => {
  const end = Number(from) + LOCAL_ROWS;
  return { items: all.slice(Number(from), end).map(draw), next: end < all.length ? end : null };
};

/**
 * Makes a list that grows a page at a time. The focus moves on to the first new item.
 * @param {string} label in the plural
 * @param {{list: HTMLElement, box: HTMLElement}} parts what takes the items, and what is around that
 * @param {Pages<HTMLElement>} load
 * @param {Visit} visit
 * @returns {import("./pane.js").Load}
 */
export const pagedList = (label, { list, box }, load, visit) => async (signal) => {
  let page = await load(null, signal);
  if (page.items.length === 0 && page.next === null) {
    return h("p", "empty", `No ${label}.`);
  }
  list.replaceChildren(...page.items);
  const fault = h("div", "stack");
  const more = button("Show more", async () => {
    if (more.ariaBusy === "true") {
      return;
    }
    more.ariaBusy = box.dataset.paged = "true";
    const until = visit.signal;
    try {
      page = await patiently((now) => load(page.next, now), (error) => fault.replaceChildren(retrying(error)), until);
      list.append(...page.items);
      if (document.activeElement === more && page.items.length > 0) {
        focusOn(page.items[0].querySelector("a") ?? page.items[0]);
      }
      footer.hidden = page.next === null;
      fault.replaceChildren();
    } catch (error) {
      fault.replaceChildren(...(until.aborted ? [] : [failure(error)]));
    }
    more.ariaBusy = "false";
  });
  const footer = h("div", { className: "row", hidden: page.next === null }, more);
  return h("div", "stack", box, fault, footer);
};
