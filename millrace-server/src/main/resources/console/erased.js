import { get } from "./api.js";
import { poll } from "./poll.js";

const changes = new EventTarget();
let count = 0;

/** Returns a number that grows whenever something that was read before may have been erased. */
export const erasuresSeen = () => count;

/** Watches for erasures, whoever makes them, for as long as the console is open. A log that is made anew is one too. */
export function watchErasures() {
  /** @type {string | null} */
  let before = null;
  poll((signal) => get("head", { erasures: true }, signal), ({ log, erasures }) => {
    const now = `${log} ${erasures}`;
    if (before !== null && before !== now) {
      count++;
      changes.dispatchEvent(new Event("change"));
    }
    before = now;
  }, () => {}, new AbortController().signal);
}

/**
 * @param {() => void} drop is called after an erasure: at once if the page is shown, and else before it is shown again
 * @param {import("./visit.js").Visit} visit
 */
export function afterErasure(drop, visit) {
  let seen = count;
  const check = () => {
    if (seen !== count) {
      seen = count;
      drop();
    }
  };
  visit.whileShown((signal) => {
    check();
    changes.addEventListener("change", check, { signal });
  });
}
