import { h, link, setText } from "../dom.js";
import { counted, duration, whole } from "../format.js";

const DOING = { rebuild: "Building", reindex: "Reindexing into", rollback: "Rolling back to" };

/**
 * Shows the generation that is on its way to going live.
 * @param {import("./controls.js").Controls} controls
 */
export function buildPanel(controls) {
  const title = h("h3");
  const problems = link("", "view", { view: controls.view });
  problems.className = "badge bad";
  const progress = h("progress", { max: 1, ariaLabel: "Progress of the build" });
  const detail = h("p", "faint");
  const sluice = controls.sluice("build", "build");
  const buttons = h("div", "row end", sluice.element,
    controls.weighty("cancel"), controls.weighty("switch", "primary"));
  const element = h("section", "build stack busy", h("div", "row", title, problems, buttons), progress, detail);
  /** @param {import("../monitor.js").Build | null} build */
  const update = (build) => {
    element.hidden = build === null;
    if (build === null) {
      return;
    }
    setText(title, `${DOING[build.kind]} generation ${build.generation}, version ${build.version}`);
    setText(problems, build.problems > 0 ? counted(build.problems, "problem") : "");
    progress.value = build.progress;
    const moving = !build.ready && !build.paused;
    setText(detail, [
      build.ready ? "Caught up" : `${Math.floor(build.progress * 100)}%`,
      build.paused && "paused",
      moving && `${whole(build.rate)} a second`,
      moving && build.secondsLeft !== null && `${duration(build.secondsLeft)} left`,
      build.held,
    ].filter(Boolean).join(" · "));
    sluice.update(build.paused);
  };
  return { element, update };
}
