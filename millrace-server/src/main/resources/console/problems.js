import { get } from "./api.js";
import { h } from "./dom.js";
import { changingList } from "./pane.js";
import { poll } from "./poll.js";
import { pagedTable } from "./table.js";

/**
 * @typedef {{key: string | null, stream: string, version: number, message: string}} Problem
 * @typedef {{problems: Problem[], cursor: string | null}} ProblemPage
 */

const PAGE_PROBLEMS = 50;
const MOST_COMPARED = 4096;

/**
 * Lists all problems of a view's generation, or of a consumer, a page at a time.
 * @param {string} target
 * @param {import("./api.js").Query} query
 * @param {Record<string, (problem: Problem) => import("./dom.js").Child>} columns
 * @param {import("./visit.js").Visit} visit
 */
export function problemList(target, query, columns, visit) {
  const list = changingList(visit);
  /** @type {Problem[]} */
  let shown = [];
  let changes = 0;
  /** @type {(cursor: unknown, limit: number, signal: AbortSignal) => Promise<ProblemPage>} */
  const read = (cursor, limit, signal) => get(target, { ...query, cursor: String(cursor ?? ""), limit }, signal);
  const load = pagedTable("problems", Object.keys(columns), async (cursor, signal) => {
    const page = await read(cursor, PAGE_PROBLEMS, signal);
    shown = [...(cursor === null ? [] : shown), ...page.problems];
    const items = page.problems.map((problem) => Object.values(columns).map((cell) => cell(problem)));
    return { items, next: page.cursor };
  }, visit);
  const none = async () => {
    shown = [];
    return h("p", "empty", "No problems.");
  };
  // One problem can end as another begins, which changes no count. So those on show are compared with the server's.
  let tookMillis = 0;
  const differs = async (/** @type {AbortSignal} */ signal) => {
    const [before, began] = [shown, performance.now()];
    const now = before.length === 0 ? [] : (await read(null, Math.min(before.length, MOST_COMPARED), signal)).problems;
    tookMillis = performance.now() - began;
    return before === shown && JSON.stringify(now) !== JSON.stringify(before.slice(0, now.length));
  };
  visit.whileShown((until) =>
    poll(differs, (isOld) => (changes += Number(isOld)), () => {}, until, () => Math.max(1000, 5 * tookMillis)));
  /**
   * @param {number} generation whose problems they are
   * @param {number} count
   */
  const update = (generation, count) =>
    list.update(`${generation} ${count > 0}`, `${count} ${changes}`, count > 0 ? load : none);
  return { element: list.element, update };
}
