import { get, path } from "../api.js";
import { cardList, plainCard, polledCards } from "../cards.js";
import { ask } from "../dialogs.js";
import { h, heading, id, link, section } from "../dom.js";
import { eventLink, eventName } from "../events.js";
import { counted, duration, limited, whole } from "../format.js";
import { labelled } from "../forms.js";
import { order, orderButton, rateBox, sluice } from "../orders.js";
import { polled } from "../pane.js";
import { problemList } from "../problems.js";

/**
 * @typedef {object} Consumer
 * @property {string} name
 * @property {string} position
 * @property {number} lag
 * @property {number} lagSeconds
 * @property {number} heldStreams
 * @property {boolean} paused
 * @property {number | null} throttle
 * @property {string | null} error
 */

/** @type {(signal: AbortSignal) => Promise<Consumer[]>} */
const load = async (signal) => (await get("consumers", {}, signal)).consumers;

/** @type {import("../router.js").Page} */
export const consumersPage = (_, visit) => [
  heading("Consumers", "The applications' own followers of the log."),
  polledCards(load, cardList(card, h("p", "empty",
    "There are no consumers. Applications start them, on the log and document store of this server.")), visit),
];

/** @type {import("../router.js").Page} */
export function consumerPage(parameters, visit) {
  const name = parameters.get("name") ?? "";
  const cards = cardList(card, h("p", "empty", "There is no such consumer."));
  const list = problemList(path`consumers/${name}/problems`, {}, {
    Held: ({ key }) => id(key ?? ""),
    Event: eventLink,
    Cause: ({ message }) => h("span", "cause", message),
    // An event that only waits has not failed, and cannot be skipped.
    Action: (problem) => !problem.message.startsWith("it waits") && skipButton(name, problem),
  }, visit);
  const problems = section("Problems", list.element);
  const content = polled(load, (all) => {
    const found = all && all.filter((each) => each.name === name);
    cards.update(found);
    if (found !== null) {
      problems.hidden = found.length === 0;
      list.update(0, found[0]?.heldStreams ?? 0);
    }
  }, h("div", "stack", cards.element, problems), visit);
  return [heading(name, "A consumer. Each stream on which it fails is held, and tried again."), content];
}

/**
 * @param {Consumer} first
 * @returns {import("../cards.js").Card<Consumer>}
 */
function card({ name }) {
  const outcome = h("div", "stack");
  const pause = sluice("", (verb) => order(path`consumers/${name}/${verb}`), outcome);
  const plain = plainCard(link(name, "consumer", { name }), [pause.element, ...weighty(name)], outcome);
  const update = (/** @type {Consumer | null} */ status) => {
    plain.update(status && {
      state: stateOf(status),
      figures: {
        lag: status.lag === 0 ? "none" : `${counted(status.lag, "event")} · ${duration(status.lagSeconds)}`,
        "held streams": whole(status.heldStreams),
        throttle: limited(status.throttle) || "off",
        position: status.position,
      },
      warning: status.error,
    });
    pause.update(status && status.paused);
  };
  return { element: plain.element, update };
}

/**
 * @param {Consumer} status
 * @returns {import("../dom.js").State}
 */
function stateOf({ paused, heldStreams, error, lag }) {
  if (paused) {
    return ["Paused", "warn"];
  }
  if (heldStreams > 0 || error !== null) {
    return [heldStreams > 0 ? "Failing" : "Waiting", "bad"];
  }
  return lag === 0 ? ["Caught up", "good"] : ["Behind", "warn"];
}

/** @param {string} name */
const weighty = (name) => [
  orderButton("Throttle", () => ask("Throttle", {
    title: [`Throttle the consumer ${name}`],
    text: ["The limit is for the whole cluster, and lasts until it is set to off."],
    fields: [labelled("Events a second", rateBox())],
    act: ({ rate }) => order(path`consumers/${name}/throttle`, { rate: rate.trim() }),
  })),
  orderButton("Reset", () => ask("Reset", {
    title: [`Reset the consumer ${name}`],
    text: ["Going back hands it those events again. Going forward gives up all in between, and what is held."],
    fields: [
      labelled("Go on after", h("input", { name: "to", required: true, placeholder: "start, head or a position" })),
    ],
    act: ({ to }) => order(path`consumers/${name}/reset`, { to: to.trim() }),
  })),
  orderButton("Drop", () => ask("Drop", {
    title: [`Drop the consumer ${name}`],
    text: ["Its checkpoints, holds and settings are deleted. An application that starts it again begins anew."],
    act: () => order(path`consumers/${name}`, {}, { method: "DELETE" }),
  })),
];

/**
 * @param {string} name
 * @param {import("../problems.js").Problem} problem
 */
const skipButton = (name, { key, stream, version }) =>
  orderButton("Skip", () => ask("Skip", {
    title: ["Skip ", eventName({ stream, version })],
    text: [`The consumer ${name} will never handle this event. Those that wait behind it are handled.`],
    act: () => order(path`consumers/${name}/skip`, { stream: key, eventStream: stream, eventVersion: version }),
  }), { className: "small" });
