import { UNKNOWN, h, link, setBadge, setText } from "../dom.js";
import { feedTrouble } from "../feed.js";
import { counted, limited } from "../format.js";
import { enable } from "../orders.js";
import { buildPanel } from "./build.js";
import { Controls } from "./controls.js";
import { isBehind, race } from "./race.js";

/** @typedef {import("../monitor.js").Status} Status */

/**
 * Shows a view's state with its controls.
 * @param {string} view
 * @returns {import("../cards.js").Card<Status>}
 */
export function viewCard(view) {
  const controls = new Controls(view);
  const state = h("span");
  const problems = link("", "view", { view });
  const generation = h("span", "faint");
  const throttle = controls.throttle();
  const rebuild = controls.weighty("rebuild");
  const reindex = controls.weighty("reindex");
  const rollback = controls.weighty("rollback");
  const waiting = h("p", "notice warn");
  const nextBuild = h("p", "faint");
  const flow = race(controls);
  const build = buildPanel(controls);
  const top = h("div", "row", h("h2", {}, link(view, "view", { view })), state, problems, generation,
    h("div", "row end", throttle, rebuild, reindex, rollback));
  const element = h("article", { className: "card stack status", ariaLabel: view },
    top, controls.outcome, waiting, flow.element, build.element, nextBuild);
  /** @param {Status | null} status */
  const update = (status) => {
    controls.status = status;
    setBadge(state, stateOf(status));
    setText(waiting, [status?.error, status && feedTrouble(status)?.warning].filter(Boolean).join("\n"));
    enable(throttle, status !== null);
    enable(rebuild, controls.applies("rebuild"));
    enable(reindex, controls.applies("reindex"));
    enable(rollback, controls.applies("rollback"));
    flow.update(status);
    build.update(status);
    if (status !== null) {
      setBadge(problems, [status.problems > 0 ? counted(status.problems, "problem") : "", "bad"]);
      setText(generation, `version ${status.version} · generation ${status.generation}`);
      const awaiting = [status.paused.build && "paused", limited(status.throttles.build)].filter(Boolean).join(" · ");
      setText(nextBuild, status.building === null && awaiting ? `The next build: ${awaiting}` : "");
      reindex.hidden = !status.searchable;
    }
  };
  return { element, update };
}

/**
 * @param {Status | null} status
 * @returns {import("../dom.js").State}
 */
function stateOf(status) {
  if (status === null) {
    return UNKNOWN;
  }
  if (status.stalled || status.error !== null) {
    return [status.stalled ? "Stalled" : "Waiting", "bad"];
  }
  if (!status.loaded) {
    return ["Loading", "busy"];
  }
  if (status.paused.grid || (status.searchable && status.paused.search)) {
    return ["Paused", "warn"];
  }
  const trouble = feedTrouble(status);
  if (trouble !== null) {
    return [trouble.word, "warn"];
  }
  return isBehind(status, "grid") || isBehind(status, "search") ? ["Catching up", "warn"] : ["Live", "good"];
}
