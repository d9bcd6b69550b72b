import { h, link, setBadge, setText } from "../dom.js";
import { counted, duration, limited, whole } from "../format.js";
import { enable } from "../orders.js";

/** @typedef {import("../monitor.js").Build} Build */

const DOING = { rebuild: "Building", reindex: "Reindexing into", rollback: "Rolling back to" };

/**
 * Shows the generation that is on its way to going live.
 * @param {import("./controls.js").Controls} controls
 */
export function buildPanel(controls) {
  const title = h("h3");
  const state = h("span");
  const problems = link("", "view", { view: controls.view });
  const progress = h("progress", { max: 1, ariaLabel: "Progress of the build" });
  const detail = h("p", "faint");
  const sluice = controls.sluice("build", "build");
  const decisions = [controls.weighty("cancel"), controls.weighty("switch", "primary")];
  const element = h("section", "build stack busy",
    h("div", "row", title, state, problems, h("div", "row end", sluice.element, ...decisions)), progress, detail);
  /** @param {import("../monitor.js").Status | null} status */
  const update = (status) => {
    const build = status?.building ?? null;
    element.hidden = status === null ? element.hidden : build === null;
    decisions.forEach((each) => enable(each, build !== null));
    sluice.update(build && build.paused);
    const isHeld = Boolean(build?.ready && build.held);
    setBadge(state, [isHeld ? "Held" : build?.paused ? "Paused" : "", "warn"]);
    setText(detail, status && build ? describe(build, status.throttles.build) : "progress unknown");
    if (build !== null) {
      const doing = isHeld ? "Built" : DOING[build.kind];
      setText(title, `${doing} generation ${build.generation}, version ${build.version}`);
      setBadge(problems, [build.problems > 0 ? counted(build.problems, "problem") : "", "bad"]);
      progress.value = build.progress;
    }
  };
  return { element, update };
}

/**
 * @param {Build} build
 * @param {number | null} throttle
 */
function describe({ kind, ready, paused, progress, rate, secondsLeft, held }, throttle) {
  const moving = !ready && !paused;
  return [
    ready ? "Caught up" : `${Math.floor(progress * 100)}%`,
    // The rate is of all events that it passes, and the throttle of those that the view takes.
    moving && `passes ${whole(rate)} ${kind === "reindex" ? "documents" : "events"} a second`,
    throttle !== null && `takes in ${limited(throttle)}`,
    moving && secondsLeft !== null && `${duration(secondsLeft)} left`,
    held !== null && (ready ? `held because ${held}` : moving && `it will be held, because ${held}`),
  ].filter(Boolean).join(" · ");
}
