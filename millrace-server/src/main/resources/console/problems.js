import { get } from "./api.js";
import { h } from "./dom.js";
import { changingList } from "./pane.js";
import { pagedTable } from "./table.js";

/** @typedef {{key: string | null, stream: string, version: number, message: string}} Problem */

const PAGE_PROBLEMS = 50;

/**
 * Lists all problems of a view's generation, or of a consumer, a page at a time.
 * @param {string} target
 * @param {import("./api.js").Query} query
 * @param {Record<string, (problem: Problem) => import("./dom.js").Child>} columns
 * @param {import("./visit.js").Visit} visit
 */
export function problemList(target, query, columns, visit) {
  const list = changingList(visit);
  const load = pagedTable("problems", Object.keys(columns), async (cursor, signal) => {
    /** @type {{problems: Problem[], cursor: string | null}} */
    const page = await get(target, { ...query, cursor, limit: PAGE_PROBLEMS }, signal);
    const items = page.problems.map((problem) => Object.values(columns).map((cell) => cell(problem)));
    return { items, next: page.cursor };
  }, visit);
  /**
   * @param {number} generation whose problems they are
   * @param {number} count
   * @param {string} state anything else that changes with them
   */
  const update = (generation, count, state = "") =>
    list.update(`${generation} ${count > 0}`, `${count} ${state}`,
      count > 0 ? load : async () => h("p", "empty", "No problems."));
  return { element: list.element, update };
}
