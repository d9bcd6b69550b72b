import { get, path } from "../api.js";
import { cardList, plainCard, polledCards } from "../cards.js";
import { ask } from "../dialogs.js";
import { h, heading, id } from "../dom.js";
import { duration, whole } from "../format.js";
import { order, orderButton, sluice } from "../orders.js";

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {keyof typeof STATES} state
 * @property {number} rows
 * @property {number} problems
 * @property {number | null} lagSeconds
 * @property {string | null} error
 */

/** @type {Record<"scanning" | "following" | "paused" | "waiting", import("../dom.js").State>} */
const STATES = {
  scanning: ["Scanning", "busy"],
  following: ["Following", "good"],
  paused: ["Paused", "warn"],
  waiting: ["Waiting", "bad"],
};

/** @type {import("../router.js").Page} */
export const sourcesPage = (_, visit) => [
  heading("Sources", "The tables, collections and topics that are followed into the log."),
  polledCards(async (signal) => (await get("sources", {}, signal)).sources,
    cardList(card, h("p", "empty", "There are no sources. Declare them in millrace.yaml.")), visit),
];

/**
 * @param {Source} first
 * @returns {import("../cards.js").Card<Source>}
 */
function card({ name }) {
  const target = path`sources/${name}`;
  const outcome = h("div", "stack");
  const pause = sluice("", (verb) => order(`${target}/${verb}`), outcome);
  const rescan = orderButton("Rescan", () => ask("Rescan", {
    title: [`Rescan the source ${name}`],
    text: [
      "Every row is read from its database and compared with the log, and those that differ are appended.",
      "For a topic, this accepts the loss of any records that the broker has deleted.",
    ],
    act: () => order(`${target}/rescan`),
  }));
  const drop = orderButton("Drop", () => ask("Drop", {
    title: [`Drop the source ${name}`],
    text: [
      "It stops, and what Millrace made for it in its database is removed. Its events and views stay.",
      "A start that still declares it brings it back.",
    ],
    act: () => order(target, {}, { method: "DELETE" }),
  }));
  const plain = plainCard(id(name), [pause.element, rescan, drop], outcome);
  const update = (/** @type {Source | null} */ status) => {
    plain.update(status && {
      state: STATES[status.state],
      figures: {
        rows: whole(status.rows),
        problems: whole(status.problems),
        lag: status.lagSeconds === null ? "unknown" : duration(status.lagSeconds),
      },
      warning: status.error,
    });
    pause.update(status && status.state === "paused");
  };
  return { element: plain.element, update };
}
