import { h, link, setText } from "../dom.js";
import { counted } from "../format.js";
import { buildPanel } from "./build.js";
import { Controls } from "./controls.js";
import { isBehind, race } from "./race.js";

/** @typedef {import("../monitor.js").Status} Status */

/**
 * Shows a view's state with its controls. It is updated in place, so that the keyboard's focus survives.
 * @param {string} view
 */
export function viewCard(view) {
  const controls = new Controls(view);
  const state = h("span");
  const problems = link("", "view", { view });
  problems.className = "badge bad";
  const generation = h("span", "faint");
  const rebuild = controls.weighty("rebuild");
  const reindex = controls.weighty("reindex");
  const rollback = controls.weighty("rollback");
  const waiting = h("p", "notice warn");
  const flow = race(controls);
  const build = buildPanel(controls);
  const top = h("div", "row", h("h2", {}, link(view, "view", { view })), state, problems, generation,
    h("div", "row end", rebuild, reindex, rollback));
  const element = h("article", { className: "card stack view", ariaLabel: view },
    top, controls.outcome, waiting, flow.element, build.element);
  /** @param {Status} status */
  const update = (status) => {
    const [word, tone] = stateOf(status);
    setText(state, word);
    state.className = `badge ${tone}`;
    setText(problems, status.problems > 0 ? counted(status.problems, "problem") : "");
    setText(generation, `version ${status.version} · generation ${status.generation}`);
    setText(waiting, status.error ?? "");
    rebuild.disabled = reindex.disabled = status.building !== null;
    reindex.hidden = !status.searchable;
    rollback.disabled = status.building !== null || status.previous === null;
    rollback.title = status.previous ? `To version ${status.previous.version}` : "There is no previous generation";
    flow.update(status);
    build.update(status.building);
  };
  return { element, update };
}

/** @param {Status} status */
function stateOf(status) {
  if (status.stalled || status.error !== null) {
    return [status.stalled ? "Stalled" : "Waiting", "bad"];
  }
  if (!status.loaded) {
    return ["Loading", "busy"];
  }
  if (status.paused.grid || status.paused.search) {
    return ["Paused", "warn"];
  }
  return isBehind(status, "grid") || isBehind(status, "search") ? ["Catching up", "warn"] : ["Live", "good"];
}
