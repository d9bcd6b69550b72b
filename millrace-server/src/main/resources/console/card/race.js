import { h, setText } from "../dom.js";
import { feedTrouble } from "../feed.js";
import { counted, duration, limited, whole } from "../format.js";

/**
 * @typedef {import("../monitor.js").Status} Status
 * @typedef {import("./controls.js").Controls} Controls
 */

/** A lag younger than this is only the batch in hand. */
const CURRENT_SECONDS = 2;

/**
 * Draws the way of events from the log to the grid and on to the search index.
 * @param {Controls} controls
 */
export function race(controls) {
  const folding = reach(controls, "grid", "folding");
  const indexing = reach(controls, "search", "indexing");
  const documents = h("span", "figure");
  const fields = h("span", "figure");
  const index = basin(h("span", "label", "Search"), fields, "fields");
  const holder = h("span", "label");
  const element = h("div", "race", h("div", "basin source", h("span", "label", "Log")),
    folding.element, basin(holder, documents, "documents"), indexing.element, index);
  /** @param {Status | null} status */
  const update = (status) => {
    folding.update(status);
    indexing.update(status);
    if (status === null) {
      return;
    }
    setText(holder, status.loaded && !status.cached ? "Store" : "Grid");
    setText(documents, whole(status.documents));
    setText(fields, whole(status.fields.length));
    index.hidden = indexing.element.hidden = !status.searchable;
  };
  return { element, update };
}

/**
 * @param {Status} status
 * @param {"grid" | "search"} part
 */
export const isBehind = (status, part) =>
  status.lag[part] !== 0 && (status.lagSeconds[part] ?? CURRENT_SECONDS) >= CURRENT_SECONDS;

/**
 * @param {HTMLElement} name
 * @param {HTMLElement} figure
 * @param {string} unit
 */
const basin = (name, figure, unit) => h("div", "basin", name, figure, h("span", "faint", unit));

/**
 * @param {Controls} controls
 * @param {"grid" | "search"} part
 * @param {string} work
 */
function reach(controls, part, work) {
  const lag = h("span");
  const sluice = controls.sluice(part, work);
  const element = h("div", {}, lag, h("div", "channel"), sluice.element);
  /** @param {Status | null} status */
  const update = (status) => {
    sluice.update(status && status.paused[part]);
    if (status === null) {
      setText(lag, "lag unknown");
      element.className = "reach idle";
      return;
    }
    const paused = status.paused[part];
    const behind = isBehind(status, part);
    const events = status.lag[part];
    const seconds = status.lagSeconds[part];
    const level = feedTrouble(status) === null ? "up to date" : "level with the log";
    setText(lag, [
      paused && "paused",
      events === null ? "lag unknown" : events === 0 ? level : `${counted(events, "event")} behind`,
      behind && seconds !== null && duration(seconds),
      limited(status.throttles[part]),
    ].filter(Boolean).join(" · "));
    element.className = `reach ${paused || behind ? "warn" : "good"}${paused ? " shut" : ""}`;
  };
  return { element, update };
}
