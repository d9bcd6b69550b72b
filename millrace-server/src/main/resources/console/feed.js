import { get } from "./api.js";
import { duration } from "./format.js";

/**
 * @typedef {import("./monitor.js").Status} Status
 * @typedef {import("./pages/sources.js").Source} Source
 *
 * @typedef {object} Feed the source of a view
 * @property {string} name
 * @property {Source["state"] | "dropped" | "unknown"} state
 * @property {number | null} [lagSeconds]
 * @property {string | null} [error]
 */

/** A source's lag is the time since it last had everything, which is never quite 0. */
const FAR_SECONDS = 10;

const PHRASES = {
  paused: "is paused",
  waiting: "is waiting",
  scanning: "is scanning",
  dropped: "has been dropped",
  unknown: "is in an unknown state",
};

/**
 * Adds to each view the state of its source.
 * @param {{views: Status[], sources: Record<string, string>}} answer
 * @param {AbortSignal} signal
 * @returns {Promise<Status[]>}
 */
export async function withFeeds({ views, sources }, signal) {
  const names = new Map(Object.entries(sources));
  /** @type {Source[] | null} */
  const all = names.size === 0 ? [] : await get("sources", {}, signal).then((answer) => answer.sources, () => null);
  /** @type {(name: string) => Feed} */
  const feedOf = (name) => all?.find((each) => each.name === name) ?? { name, state: all ? "dropped" : "unknown" };
  return views.map((view) => {
    const name = names.get(view.name);
    return { ...view, feed: name === undefined ? null : feedOf(name) };
  });
}

/**
 * Says why the log may lack what a view's source has, if it may.
 * @param {Status} status
 * @returns {{word: string, warning: string} | null}
 */
export function feedTrouble({ feed }) {
  if (feed === null) {
    return null;
  }
  const { name, state, lagSeconds = null, error } = feed;
  if (state !== "following") {
    return { word: `Source ${state}`, warning: `The source ${name} ${PHRASES[state]}${error ? `: ${error}` : ""}.` };
  }
  const lag = lagSeconds === null ? "may be" : lagSeconds >= FAR_SECONDS && `is ${duration(lagSeconds)}`;
  return lag ? { word: "Source behind", warning: `The source ${name} ${lag} behind.` } : null;
}
