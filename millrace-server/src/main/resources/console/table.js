import { button, failure, h } from "./dom.js";

/** @typedef {import("./dom.js").Child[]} Row */

/** @param {Row} cells */
export const row = (cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));

/**
 * Puts a table's body under its head, in a box that scrolls sideways by keyboard too.
 * @param {string} label
 * @param {string[]} columns
 * @param {HTMLTableSectionElement} body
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
 * @template Next
 * @param {string} label in the plural
 * @param {string[]} columns
 * @param {(from: Next | null) => Promise<{rows: Row[], next: Next | null}>} load
 */
export async function pagedTable(label, columns, load) {
  let page = await load(null);
  if (page.rows.length === 0 && page.next === null) {
    return h("p", "empty", `No ${label}.`);
  }
  const body = h("tbody", {}, ...page.rows.map(row));
  const fault = h("div", "stack");
  let loading = false;
  const more = button("Show more", async () => {
    if (loading) {
      return;
    }
    loading = true;
    try {
      page = await load(page.next);
      body.append(...page.rows.map(row));
      more.hidden = page.next === null;
      fault.replaceChildren();
    } catch (error) {
      fault.replaceChildren(failure(error));
    }
    loading = false;
  });
  more.hidden = page.next === null;
  return h("div", "stack", frame(label, columns, body), fault, h("div", "row", more));
}
