import { path } from "./api.js";
import { lossOfRollback, named } from "./card/controls.js";
import { ask } from "./dialogs.js";
import { failure, h, link } from "./dom.js";
import { counted, timeOfDay, whole } from "./format.js";
import { enable, order, orderButton, whyNotDone } from "./orders.js";
import { later } from "./pane.js";
import { localPages, pagedTable } from "./table.js";

/**
 * @typedef {import("./monitor.js").Status} Status
 * @typedef {import("./visit.js").Visit} Visit
 *
 * @typedef {object} Verification
 * @property {number} checked
 * @property {number} unchecked
 * @property {number} found
 * @property {{key: string, copy: string, kind: string}[]} differences
 * @property {boolean} repaired
 */

/**
 * Verifies and repairs a view, and shows the result.
 * @param {string} view
 * @param {Visit} visit
 */
export function verifyPanel(view, visit) {
  /** @type {Status | null} */
  let status = null;
  let isRunning = false;
  const result = h("div", "stack");
  const update = (/** @type {Status | null} */ latest) => {
    status = latest;
    [verify, repair].forEach((each) => enable(each, status !== null && !isRunning));
  };
  const run = async (/** @type {boolean} */ repairs) => {
    const subject = status === null ? view : named(status);
    isRunning = true;
    update(status);
    result.replaceChildren(h("p", { className: "notice busy", role: "status" },
      `${repairs ? "Repairing" : "Verifying"} ${subject}. That reads the whole log, and goes on if you leave.`));
    await order(path`views/${view}/verify`, { repair: repairs }).then(({ text }) => {
      /** @type {Verification} */
      const found = JSON.parse(text);
      repair.hidden = found.found === 0 || found.repaired;
      result.replaceChildren(...describe(view, subject, found, repairs, visit));
    }, (error) => result.replaceChildren(failure(whyNotDone(error))));
    isRunning = false;
    update(status);
  };
  const verify = orderButton("Verify", () => run(false));
  const repair = orderButton("Repair", () => status && askToRepair(status, () => status, () => run(true)));
  repair.hidden = true;
  const element = h("section", { className: "card stack", ariaLabel: "Verification" },
    h("div", "row", h("span", "faint", "Compare the documents, the grid and the index with a replay of the log."),
      h("div", "row end", repair, verify)),
    result);
  return { element, update };
}

/**
 * @param {Status} meant
 * @param {() => Status | null} present
 * @param {() => void} start
 */
const askToRepair = (meant, present, start) => ask("Repair", {
  title: [`Repair: ${meant.name}, ${named(meant)}`],
  text: [
    "Whatever differs is replaced by what the log folds to.",
    meant.searchable && `That may take a reindex. ${lossOfRollback(meant)}`,
  ],
  act: async () => {
    if (present()?.generation !== meant.generation) {
      throw new Error(`${named(meant)} is no longer known to be live, so nothing was done`);
    }
    start();
  },
});

/**
 * @param {string} view
 * @param {string} subject
 * @param {Verification} result
 * @param {boolean} repairs
 * @param {Visit} visit
 */
function describe(view, subject, { checked, unchecked, found, differences, repaired }, repairs, visit) {
  const summary = h("p", { className: `notice ${found === 0 || repaired ? "good" : "bad"}`, role: "status" }, [
    `At ${timeOfDay(new Date())}, ${subject} had ${found === 0 ? "no differences" : counted(found, "difference")}`,
    ` in ${counted(checked, "key")}.`,
    unchecked > 0 && ` Another ${whole(unchecked)} could not be checked, since retention has deleted their events.`,
    found > 0 && repairs && (repaired ? " All were repaired." : " Not all could be repaired."),
    found > differences.length && ` The first ${whole(differences.length)} are listed.`,
  ].filter(Boolean).join(""));
  const rows = localPages(differences, ({ key, copy, kind }) => [link(key, "document", { view, key }), copy, kind]);
  const listed = () => later(pagedTable("differences", ["Key", "Copy", "Fault"], rows, visit), visit);
  return found === 0 ? [summary] : [summary, listed()];
}
