import { button, h, heading, setText } from "../dom.js";
import { EVENT_COLUMNS, eventRow } from "../events.js";
import { counted } from "../format.js";
import { pageForm } from "../forms.js";
import { parseExactly } from "../json.js";
import { frame, row } from "../table.js";
import { Tail } from "../tail.js";
import { filterBoxes } from "./streams.js";

const SHOWN_EVENTS = 100;
const DRAW_MILLIS = 200;

/** @type {import("../main.js").Page} */
export function livePage(parameters, until) {
  const state = h("span", { className: "badge good", role: "status" }, "Connecting");
  const list = recentEvents(until);
  const filter = { streams: parameters.get("streams"), types: parameters.get("types") };
  const tail = new Tail(filter, list.add, (text) => setText(state, text));
  let running = new AbortController();
  const follow = () => tail.follow(AbortSignal.any([until, running.signal]));
  const toggle = button("Hold", () => {
    if (running.signal.aborted) {
      running = new AbortController();
      follow();
    } else {
      running.abort();
      setText(state, "Held");
    }
    state.className = `badge ${running.signal.aborted ? "warn" : "good"}`;
    setText(toggle, running.signal.aborted ? "Go on" : "Hold");
  });
  follow();
  return [
    heading("Live", `Events as they are appended. The newest ${SHOWN_EVENTS} stay on the page.`),
    pageForm("live", "Follow", ...filterBoxes(parameters)),
    h("div", "row", state, list.count, h("div", "row end", toggle, button("Clear", list.clear))),
    list.element,
  ];
}

/**
 * Keeps the newest events. It parses and draws only those, a few times a second, however fast the log grows.
 * @param {AbortSignal} until
 */
function recentEvents(until) {
  const body = h("tbody");
  const count = h("span", "faint");
  /** @type {string[]} */
  let waiting = [];
  let seen = 0;
  const timer = setInterval(() => {
    body.prepend(...waiting.splice(0).reverse().map((text) => row(eventRow(parseExactly(text)))));
    [...body.rows].slice(SHOWN_EVENTS).forEach((old) => old.remove());
    setText(count, `${counted(seen, "event")} so far`);
  }, DRAW_MILLIS);
  until.addEventListener("abort", () => clearInterval(timer));
  return {
    element: frame("Live events", EVENT_COLUMNS, body),
    count,
    add: (/** @type {string[]} */ events) => {
      seen += events.length;
      waiting = waiting.concat(events).slice(-SHOWN_EVENTS);
    },
    clear: () => {
      seen = 0;
      waiting = [];
      body.replaceChildren();
    },
  };
}
