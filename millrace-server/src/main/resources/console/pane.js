import { Silence } from "./api.js";
import { button, failure, h, messageOf, setText } from "./dom.js";
import { afterErasure } from "./erased.js";
import { patiently, poll } from "./poll.js";

/**
 * @typedef {import("./visit.js").Visit} Visit
 * @typedef {(signal: AbortSignal) => Promise<Node>} Load
 */

/** @param {unknown} error */
export const retrying = (error) => failure(error, h("span", "faint", " · trying again"));

/**
 * A place that shows what a request gives, or why it failed. A failure that may pass is tried again until it has.
 * After an erasure it is emptied and read anew.
 */
export class Pane {
  element = h("div", "stack pane");
  /** @type {Load | null} */
  #pending = null;
  /** @type {Load | null} */
  #latest = null;
  #attempt = new AbortController();
  #visit;

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
    visit.whileShown(() => this.#run());
    afterErasure(() => {
      if (this.#latest !== null) {
        this.element.replaceChildren();
        this.show(this.#latest);
      }
    }, visit);
  }

  get isLoading() {
    return this.#pending !== null;
  }

  /**
   * Shows what is there until the answer comes. The answer to an earlier request is dropped.
   * @param {Load} load
   */
  show(load) {
    this.#pending = this.#latest = load;
    if (!this.element.hasChildNodes()) {
      this.element.append(h("p", "faint", "Loading…"));
    }
    this.#run();
  }

  clear() {
    this.#pending = this.#latest = null;
    this.#run();
    this.element.replaceChildren();
  }

  async #run() {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    const until = AbortSignal.any([this.#visit.signal, this.#attempt.signal]);
    this.element.ariaBusy = String(this.isLoading);
    if (this.#pending !== null) {
      const content = await patiently(this.#pending, (error) => this.#draw(retrying(error)), until).catch(failure);
      if (!until.aborted) {
        this.#pending = null;
        this.#draw(content);
      }
    }
  }

  /** @param {Node} content */
  #draw(content) {
    this.element.ariaBusy = "false";
    this.element.replaceChildren(content);
  }
}

/**
 * @param {Load} load
 * @param {Visit} visit
 */
export function later(load, visit) {
  const pane = new Pane(visit);
  pane.show(load);
  return pane.element;
}

/**
 * Shows a list that is read anew when it changes. One that the reader has paged through is only marked as old.
 * @param {Visit} visit
 */
export function changingList(visit) {
  const pane = new Pane(visit);
  let shown = { subject: "", state: "" };
  let reload = () => {};
  const old = h("p", { className: "notice warn", hidden: true }, "This list has changed since it was read. ",
    button("Refresh", () => reload(), "small"));
  /**
   * @param {string} subject what the list is of. Nothing is shown of an earlier one
   * @param {string} state changes when the list does
   * @param {Load} load
   */
  const update = (subject, state, load) => {
    reload = () => {
      shown = { subject, state };
      old.hidden = true;
      pane.show(load);
    };
    if (subject !== shown.subject) {
      pane.clear();
      reload();
    } else if (state !== shown.state && !pane.isLoading) {
      old.hidden = false;
      if (!pane.element.querySelector("[data-paged]")) {
        reload();
      }
    }
  };
  return { element: h("div", "stack", old, pane.element), update };
}

/**
 * Says why the present state is not known, unless the warning about the connection does.
 * @param {HTMLElement} notice
 * @param {unknown} fault null if it is known
 */
export const setDoubt = (notice, fault) =>
  setText(notice, fault === null || fault instanceof Silence ? "" : `The state is not known. ${messageOf(fault)}`);

export const doubtNotice = () => h("p", { className: "notice bad", role: "alert", hidden: true });

/**
 * Keeps some content current while its page is shown, and greys it out whenever that fails.
 * @template Answer
 * @param {(signal: AbortSignal) => Promise<Answer>} load
 * @param {(answer: Answer | null) => void} update is given null when the state is not known
 * @param {HTMLElement} content
 * @param {Visit} visit
 */
export function polled(load, update, content, visit) {
  const notice = doubtNotice();
  /** @type {(answer: Answer | null, fault: unknown) => void} */
  const tell = (answer, fault) => {
    setDoubt(notice, fault);
    content.classList.toggle("stale", answer === null);
    update(answer);
  };
  visit.whileShown((until) => poll(load, (answer) => tell(answer, null), (fault) => tell(null, fault), until));
  return h("div", "stack", notice, content);
}

/**
 * Keeps content current that has nothing to press, by drawing it anew when it changes.
 * @param {(signal: AbortSignal) => Promise<HTMLElement>} load
 * @param {Visit} visit
 */
export function redrawn(load, visit) {
  const place = h("div", "stack", h("p", "faint", "Loading…"));
  return polled(load, (answer) => {
    const content = answer ?? h("p", "empty", "Unknown.");
    if (content.textContent !== place.textContent) {
      place.replaceChildren(content);
    }
  }, place, visit);
}
