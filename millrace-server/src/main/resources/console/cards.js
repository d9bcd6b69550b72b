import { UNKNOWN, h, setBadge, setText } from "./dom.js";
import { enable } from "./orders.js";
import { polled } from "./pane.js";

/**
 * A card is updated in place, so that the keyboard's focus survives. It is given null when the state is not known.
 * @template Status
 * @typedef {{element: HTMLElement, update: (status: Status | null) => void}} Card
 */

/**
 * What a plain card says.
 * @typedef {object} Summary
 * @property {import("./dom.js").State} state
 * @property {Record<string, string>} figures by their labels
 * @property {string | null} warning
 */

/**
 * Keeps one card for each of some things.
 * @template {{name: string}} Status
 * @param {(first: Status) => Card<Status>} make
 * @param {HTMLElement} none shown when there is none
 * @param {(status: Status) => string} keyOf
 * @returns {Card<Status[]>}
 */
export function cardList(make, none, keyOf = ({ name }) => name) {
  const loading = h("p", "faint", "Loading…");
  const element = h("div", "stack", loading);
  /** @type {Map<string, Card<Status>>} */
  let cards = new Map();
  const update = (/** @type {Status[] | null} */ all) => {
    if (all === null) {
      cards.forEach((card) => card.update(null));
      return;
    }
    cards = new Map(all.map((status) => [keyOf(status), cards.get(keyOf(status)) ?? make(status)]));
    all.forEach((status) => cards.get(keyOf(status))?.update(status));
    const wanted = all.length === 0 ? [none] : [...cards.values()].map((card) => card.element);
    [...element.children].filter((old) => !wanted.some((each) => each === old)).forEach((old) => old.remove());
    wanted.forEach((each, at) => each.parentNode === element || element.insertBefore(each, element.children[at]));
  };
  return { element, update };
}

/**
 * @template Status
 * @param {(signal: AbortSignal) => Promise<Status[]>} load
 * @param {Card<Status[]>} list
 * @param {import("./visit.js").Visit} visit
 */
export const polledCards = (load, list, visit) => polled(load, list.update, list.element, visit);

/**
 * Makes a card with a state, some figures and buttons.
 * @param {HTMLElement} title
 * @param {HTMLButtonElement[]} buttons
 * @param {...HTMLElement} more
 * @returns {Card<Summary>}
 */
export function plainCard(title, buttons, ...more) {
  const state = h("span");
  const figures = h("div", "figures");
  const warning = h("p", "notice warn");
  const element = h("article", { className: "card stack status", ariaLabel: title.textContent },
    h("div", "row", h("h2", {}, title), state, h("div", "row end", ...buttons)), ...more, warning, figures);
  /** @type {Map<string, HTMLElement>} */
  const values = new Map();
  const update = (/** @type {Summary | null} */ summary) => {
    setBadge(state, summary?.state ?? UNKNOWN);
    setText(warning, summary?.warning ?? "");
    buttons.forEach((each) => enable(each, summary !== null));
    for (const label of Object.keys(summary?.figures ?? {}).filter((each) => !values.has(each))) {
      const value = h("span");
      values.set(label, value);
      figures.append(h("div", {}, h("span", "label", label), value));
    }
    values.forEach((value, label) => setText(value, summary?.figures[label] ?? "unknown"));
  };
  return { element, update };
}
