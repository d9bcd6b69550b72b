import { path } from "../api.js";
import { viewCard } from "../card/card.js";
import { named } from "../card/controls.js";
import { charts } from "../charts.js";
import { h, heading, link, setText } from "../dom.js";
import { eventLink } from "../events.js";
import { counted } from "../format.js";
import { watch } from "../monitor.js";
import { doubtNotice, setDoubt } from "../pane.js";
import { problemList } from "../problems.js";
import { verifyPanel } from "../verify.js";

/** @type {import("../router.js").Page} */
export function viewPage(parameters, visit) {
  const view = parameters.get("view") ?? "";
  const card = viewCard(view);
  const verify = verifyPanel(view, visit);
  const ofBuild = problemSection(view, "build", visit);
  const ofLive = problemSection(view, "live", visit);
  const content = h("div", { className: "stack", hidden: true },
    card.element, charts(view, visit), verify.element, ofBuild.element, ofLive.element);
  const absent = h("p", { className: "empty", hidden: true }, "There is no such view.");
  const notice = doubtNotice();
  watch(({ views, fault }) => {
    const status = views?.find(({ name }) => name === view) ?? null;
    setDoubt(notice, fault);
    content.classList.toggle("stale", views === null);
    card.update(status);
    verify.update(status);
    if (views !== null) {
      content.hidden = status === null;
      absent.hidden = status !== null;
      ofBuild.update(status?.building ?? null);
      ofLive.update(status);
    }
  }, visit);
  const lead = [link("Search its documents", "search", { view }), " · ", link("Definition", "definition", { view })];
  return [heading(view, ...lead), notice, content, absent];
}

/**
 * @param {string} view
 * @param {"live" | "build"} of
 * @param {import("../visit.js").Visit} visit
 */
function problemSection(view, of, visit) {
  const title = of === "live" ? "Problems" : "Problems of the build";
  const list = problemList(path`views/${view}/problems`, { of }, {
    Key: ({ key }) => (key === null ? "–" : link(key, "document", { view, key })),
    Event: eventLink,
    Cause: ({ message }) => h("span", "cause", message),
  }, visit);
  const detail = h("span", "faint");
  const element = h("section", { className: "stack", ariaLabel: title },
    h("div", "row", h("h2", {}, title), detail), list.element);
  /** @param {{generation: number, version: number, problems: number} | null} status */
  const update = (status) => {
    element.hidden = status === null || (of === "build" && status.problems === 0);
    setText(detail, status?.problems ? `${counted(status.problems, "problem")} in ${named(status)}` : "");
    list.update(status?.generation ?? 0, status?.problems ?? 0);
  };
  return { element, update };
}
