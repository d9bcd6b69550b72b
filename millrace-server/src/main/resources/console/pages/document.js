import { orAbsent, path, read } from "../api.js";
import { h, heading, link, section, setBadge } from "../dom.js";
import { eventCard, eventOf } from "../events.js";
import { freshness } from "../freshness.js";
import { jsonBlock } from "../json-view.js";
import { Pane } from "../pane.js";
import { pagedList } from "../table.js";

const PAGE_EVENTS = 50;

/** @type {Record<string, import("../dom.js").State | undefined>} */
const EFFECTS = {
  deleted: ["Deleted the document", "busy"],
  unchanged: ["Ignored: the fold changed nothing", "warn"],
  outdated: ["Ignored: not the newest", "warn"],
  failed: ["The fold failed on this", "bad"],
  parked: ["Ignored: the key was parked", "warn"],
  unknown: ["Effect unknown: earlier events have expired", "idle"],
};

/** @type {import("../router.js").Page} */
export function documentPage(parameters, visit) {
  const view = parameters.get("view") ?? "";
  const key = parameters.get("key") ?? "";
  const target = path`views/${view}/documents/${key}`;
  const present = new Pane(visit);
  const events = new Pane(visit);
  const load = () => {
    present.show((signal) => current(target, signal));
    events.show(history(target, visit));
  };
  load();
  return [
    heading(key, "A document of ", link(view, "view", { view }), "."),
    freshness(({ name }) => (name === view ? "grid" : null), load, visit),
    h("div", "halves", section("Document", present.element), section("Its events, newest first", events.element)),
  ];
}

/**
 * @param {string} target
 * @param {AbortSignal} signal
 */
async function current(target, signal) {
  const found = await read(target, {}, signal).catch(orAbsent);
  if (found === null) {
    return h("p", "empty", "There is no document with this key.");
  }
  return h("div", "card stack",
    h("p", "faint", `Revision ${found.at("revision").text}, at position `, h("code", {}, found.at("position").parse())),
    jsonBlock(found.at("document")));
}

/**
 * @param {string} target
 * @param {import("../visit.js").Visit} visit
 */
function history(target, visit) {
  const list = h("div", "stack");
  return pagedList("events", { list, box: list }, async (cursor, signal) => {
    const page = await read(`${target}/history`, { cursor, limit: PAGE_EVENTS }, signal);
    const items = page.at("steps").items().map((step) => {
      const effect = EFFECTS[step.at("effect").parse()];
      return eventCard(eventOf(step.at("event")), effect ? h("p", {}, setBadge(h("span"), effect)) : null);
    });
    return { items, next: page.at("cursor").parse() };
  }, visit);
}
