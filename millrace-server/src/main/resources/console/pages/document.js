import { path, read } from "../api.js";
import { h, heading, later, link } from "../dom.js";
import { eventCard } from "../events.js";
import { jsonBlock } from "../json.js";

const SHOWN_EVENTS = 100;

/** @type {import("../main.js").Page} */
export function documentPage(parameters) {
  const view = parameters.get("view") ?? "";
  const key = parameters.get("key") ?? "";
  const target = path`views/${view}/documents/${key}`;
  return [
    heading(key, "A document of ", link(view, "view", { view }), "."),
    h("div", "halves",
      h("section", "stack", h("h2", {}, "Document"), later(current(target))),
      h("section", "stack", h("h2", {}, "The events that made it, newest first"), later(history(target)))),
  ];
}

/** @param {string} target */
async function current(target) {
  const found = await read(target);
  return h("div", "card stack",
    h("p", "faint", `Revision ${found.revision}, at position `, h("code", {}, found.position)),
    jsonBlock(found.document));
}

/** @param {string} target */
async function history(target) {
  /** @type {{events: import("../events.js").LogEvent[]}} */
  const { events } = await read(`${target}/events`, { limit: SHOWN_EVENTS + 1 });
  return h("div", "stack",
    ...events.slice(0, SHOWN_EVENTS).map(eventCard),
    events.length === 0 && h("p", "empty", "No events."),
    events.length > SHOWN_EVENTS && h("p", "faint", `Only the newest ${SHOWN_EVENTS} are shown.`));
}
