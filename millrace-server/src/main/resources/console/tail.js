import { Refusal, get, mayPass, read } from "./api.js";
import { erasuresSeen } from "./erased.js";
import { poll } from "./poll.js";

const PAGE_EVENTS = 1000;
const PERIOD_MILLIS = 300;

/**
 * Follows the log from its head, and goes on where it was after a lost connection or a stop. It asks again and again,
 * since a stream of events would hold one of the six connections that a browser gives all its tabs together.
 */
export class Tail {
  /** @type {string | null} */
  #head = null;
  /** @type {string | null} */
  #next = null;
  #isBehind = false;

  /**
   * @param {import("./api.js").Query} filter
   * @param {(events: import("./json.js").Json[]) => void} receive
   * @param {(state: import("./dom.js").State, fault: unknown) => void} report
   */
  constructor(filter, receive, report) {
    this.filter = filter;
    this.receive = receive;
    this.report = report;
  }

  /** @param {AbortSignal} until */
  follow(until) {
    this.report(["Connecting", "idle"], null);
    poll((signal) => this.#read(signal), (page) => this.#take(page), (fault) => {
      const isFinal = fault instanceof Refusal && !mayPass(fault);
      this.#isBehind = false;
      this.report(isFinal ? ["Failed", "bad"] : ["Reconnecting", "warn"], fault);
    }, until, () => (this.#isBehind ? 0 : PERIOD_MILLIS));
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<import("./json.js").Json>}
   */
  async #read(signal) {
    this.#head ??= (await get("head", {}, signal)).position;
    const erasures = erasuresSeen();
    const page = await read("events", { ...this.filter, from: this.#next ?? this.#head, limit: PAGE_EVENTS }, signal);
    return erasures === erasuresSeen() ? page : this.#read(signal);
  }

  /** @param {import("./json.js").Json} page */
  #take(page) {
    const events = page.at("events").items();
    this.#next = page.at("next").parse();
    this.#isBehind = !page.at("end").parse();
    this.receive(events.slice(events[0]?.at("position").parse() === this.#head ? 1 : 0));
    this.report(this.#isBehind ? ["Catching up", "warn"] : ["Listening", "good"], null);
  }
}
