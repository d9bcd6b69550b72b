import { Refusal, Silence, send } from "./api.js";
import { afterOutage, may } from "./connection.js";
import { button, failure, h, messageOf, setText } from "./dom.js";
import { timeOfDay } from "./format.js";
import { refresh } from "./poll.js";

const PATIENCE_MILLIS = 1000;

/**
 * Sends a change, by default as a POST, and then has the page read its state again.
 * @param {Parameters<typeof send>} request
 */
export const order = (...[target, query, options]) =>
  sayingIfLate(send(target, query, { method: "POST", ...options }), board(),
    `An order was sent at ${timeOfDay(new Date())}, no answer yet. Leaving the page does not cancel it.`)
    .finally(refresh);

/** Returns the place for news of orders, which is in view on every page. */
export const board = () => /** @type {HTMLElement} */ (document.querySelector("#orders"));

/**
 * Shows a notice for as long as an answer is late.
 * @template Answer
 * @param {Promise<Answer>} answer
 * @param {HTMLElement} place
 * @param {string} text
 */
export function sayingIfLate(answer, place, text) {
  const notice = h("p", { className: "notice busy", role: "status" }, text);
  const timer = setTimeout(() => place.append(notice), PATIENCE_MILLIS);
  return answer.finally(() => {
    clearTimeout(timer);
    notice.remove();
  });
}

/**
 * Says what became of an order, in words that are still true when the server is back.
 * @param {unknown} error
 */
export function whyNotDone(error) {
  const now = timeOfDay(new Date());
  if (error instanceof Silence) {
    return `No answer came at ${now}, so it is not known whether this was done.`;
  }
  return `${error instanceof Refusal && error.status >= 500 ? "Failed" : "Refused"} at ${now}: ${messageOf(error)}`;
}

/**
 * Makes a button that is disabled for good unless the token covers it.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{needs?: import("./connection.js").Role, className?: string}} options
 */
export function orderButton(label, onclick, { needs = "admin", className = "" } = {}) {
  const element = button(label, onclick, className);
  if (!may(needs)) {
    element.disabled = true;
    element.title = element.dataset.lacks = `This needs the ${needs} token`;
  }
  return element;
}

/**
 * @param {HTMLButtonElement} element made by {@link orderButton}
 * @param {boolean} isPossible
 */
export function enable(element, isPossible) {
  element.disabled = !isPossible || element.dataset.lacks !== undefined;
}

/**
 * Makes one button that pauses and resumes, and so keeps the focus.
 * @param {string} work what it says after the verb
 * @param {(verb: "pause" | "resume") => Promise<unknown>} act
 * @param {HTMLElement} outcome where a failure shows
 */
export function sluice(work, act, outcome) {
  let shut = false;
  const element = orderButton("", () => {
    const label = element.textContent;
    outcome.replaceChildren();
    act(shut ? "resume" : "pause").catch((error) => {
      const notice = failure(`${label}: ${whyNotDone(error)} `, button("Dismiss", () => notice.remove(), "small"));
      outcome.replaceChildren(notice);
      afterOutage(() => notice.remove());
    });
  });
  /** @param {boolean | null} paused null if that is not known */
  const update = (paused) => {
    shut = paused ?? shut;
    setText(element, `${shut ? "Resume" : "Pause"} ${work}`.trim());
    enable(element, paused !== null);
  };
  return { element, update };
}

/** Makes the box of a throttle's dialog. */
export const rateBox = () =>
  h("input", { name: "rate", required: true, placeholder: "a number, or off", autocomplete: "off" });
