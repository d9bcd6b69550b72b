import { Silence } from "../api.js";
import { button, h, heading, messageOf, setBadge, setText } from "../dom.js";
import { afterErasure } from "../erased.js";
import { EVENT_COLUMNS, eventRow, filterBoxes, filterOf } from "../events.js";
import { counted } from "../format.js";
import { pageForm } from "../forms.js";
import { doubtNotice } from "../pane.js";
import { frame, row } from "../table.js";
import { Tail } from "../tail.js";

const SHOWN_EVENTS = 100;

/** @type {import("../router.js").Page} */
export function livePage(parameters, visit) {
  const state = h("span", { role: "status" });
  const notice = doubtNotice();
  const list = recentEvents(visit);
  /** @type {Tail["report"]} */
  const report = (now, fault) => {
    setBadge(state, now);
    setText(notice, fault === null || fault instanceof Silence ? "" : messageOf(fault));
  };
  const tail = new Tail(filterOf(parameters), list.add, report);
  let running = new AbortController();
  const follow = () => running.signal.aborted || tail.follow(AbortSignal.any([visit.signal, running.signal]));
  const toggle = button("Hold", () => {
    if (running.signal.aborted) {
      running = new AbortController();
      follow();
    } else {
      running.abort();
      report(["Held", "warn"], null);
    }
    setText(toggle, running.signal.aborted ? "Go on" : "Hold");
  });
  visit.whileShown(follow);
  return [
    heading("Live", `Events as they are appended. The newest ${SHOWN_EVENTS} stay on the page.`),
    pageForm("live", "Follow", ...filterBoxes(parameters)),
    h("div", "row", state, list.count, h("div", "row end", toggle, button("Clear", list.clear))),
    notice,
    list.element,
  ];
}

/**
 * Keeps the newest events. It draws only those, however fast the log grows.
 * @param {import("../visit.js").Visit} visit
 */
function recentEvents(visit) {
  const body = h("tbody");
  const count = h("span", "faint");
  const erased = h("p", { className: "notice warn", role: "status", hidden: true });
  let seen = 0;
  const add = (/** @type {import("../json.js").Json[]} */ events) => {
    seen += events.length;
    body.prepend(...events.slice(-SHOWN_EVENTS).reverse().map((event) => row(eventRow(event))));
    [...body.rows].slice(SHOWN_EVENTS).forEach((old) => old.remove());
    setText(count, `${counted(seen, "event")} so far`);
  };
  const clear = () => {
    seen = 0;
    body.replaceChildren();
    setText(erased, "");
    add([]);
  };
  afterErasure(() => {
    if (body.hasChildNodes()) {
      body.replaceChildren();
      setText(erased, "There has been an erasure, so earlier events were taken off this page. The Log has the rest.");
    }
  }, visit);
  return { element: h("div", "stack", erased, frame("Live events", EVENT_COLUMNS, body)), count, add, clear };
}
