import { get, path } from "../api.js";
import { viewCard } from "../card/card.js";
import { charts } from "../charts.js";
import { h, heading, later, link } from "../dom.js";
import { eventLink } from "../events.js";
import { counted } from "../format.js";
import { watch } from "../monitor.js";
import { table } from "../table.js";

/**
 * @typedef {import("../monitor.js").Status} Status
 * @typedef {{key: string | null, stream: string | null, version: number | null, message: string}} Problem
 */

const SHOWN_PROBLEMS = 200;

/** @type {import("../main.js").Page} */
export function viewPage(parameters, until) {
  const view = parameters.get("view") ?? "";
  const card = viewCard(view);
  const details = h("div", "stack");
  const content = h("div", { className: "stack", hidden: true }, card.element, charts(view, until), details);
  const absent = h("p", { className: "empty", hidden: true }, "There is no such view.");
  let shown = "";
  watch(({ views }) => {
    const status = views.find(({ name }) => name === view);
    content.hidden = !status;
    absent.hidden = Boolean(status);
    if (status) {
      card.update(status);
      const state = [status.generation, status.problems, status.building?.problems ?? 0].join();
      if (state !== shown) {
        shown = state;
        details.replaceChildren(...describe(status));
      }
    }
  }, until);
  return [heading(view, link("Browse and search its documents", "search", { view })), content, absent];
}

/** @param {Status} status */
function describe({ name, problems, building, fields }) {
  const declared = fields.map((field) => [field.name, field.type, field.indexed ? "yes" : "no"]);
  return [
    h("h2", {}, "Problems"),
    problems === 0 ? h("p", "empty", "No problems.") : later(problemTable(name, "live", problems)),
    ...(building?.problems
      ? [h("h2", {}, "Problems of the build"), later(problemTable(name, "build", building.problems))]
      : []),
    h("h2", {}, "Fields"),
    fields.length === 0 ? h("p", "empty", "No fields.") : table("Fields", ["Field", "Type", "Indexed"], declared),
  ];
}

/**
 * @param {string} view
 * @param {"live" | "build"} of
 * @param {number} count
 */
async function problemTable(view, of, count) {
  /** @type {{problems: Problem[]}} */
  const { problems } = await get(path`views/${view}/problems`, { of, limit: SHOWN_PROBLEMS });
  const rows = problems.map(({ key, stream, version, message }) => [
    key ? link(key, "document", { view, key }) : "–",
    stream ? eventLink({ stream, version: version ?? 0 }) : "–",
    message,
  ]);
  return h("div", "stack", table("Problems", ["Key", "Event", "Cause"], rows),
    count > SHOWN_PROBLEMS && h("p", "faint", `The first ${SHOWN_PROBLEMS} of ${counted(count, "problem")}.`));
}
