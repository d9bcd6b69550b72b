import { get, send } from "./api.js";
import { withFeeds } from "./feed.js";
import { poll } from "./poll.js";

/**
 * @typedef {object} Build
 * @property {number} generation
 * @property {number} version
 * @property {"rebuild" | "reindex" | "rollback"} kind
 * @property {number} progress
 * @property {number} problems
 * @property {boolean} ready
 * @property {boolean} paused
 * @property {number} rate
 * @property {number | null} secondsLeft
 * @property {string | null} held
 *
 * @typedef {{name: string, type: string, indexed: boolean}} Field
 *
 * @typedef {object} Status
 * @property {string} name
 * @property {number} version
 * @property {number} generation
 * @property {number} documents
 * @property {number} problems
 * @property {{grid: number | null, search: number | null}} lag null while it cannot be known
 * @property {{grid: number | null, search: number | null}} lagSeconds
 * @property {{grid: boolean, search: boolean, build?: boolean}} paused
 * @property {{grid: number | null, search: number | null, build: number | null}} throttles
 * @property {Build | null} building
 * @property {{generation: number, version: number} | null} previous
 * @property {Field[]} fields
 * @property {boolean} searchable
 * @property {boolean} loaded
 * @property {boolean} cached
 * @property {boolean} stalled
 * @property {string | null} error
 * @property {import("./feed.js").Feed | null} feed its source, if it has one
 *
 * @typedef {object} Sample
 * @property {number} at in milliseconds
 * @property {Status[] | null} views null if the server did not say
 * @property {unknown} fault why it did not
 * @property {number} appended events that this member has appended since it started; NaN if unknown
 * @property {number} rate of those, per second; NaN if unknown
 */

export const WINDOW_MILLIS = 60_000;
const RATE_MILLIS = 1000;
const APPENDED = /^millrace_events_appended_total\S* (\S+)/m;

/** @type {Sample[]} */
let samples = [];

/** @type {Set<(latest: Sample, all: Sample[]) => void>} */
const watchers = new Set();

/**
 * Tells a watcher of the newest sample, if there is one, and of each later one.
 * @param {(latest: Sample, all: Sample[]) => void} watcher
 * @param {import("./visit.js").Visit} visit
 */
export function watch(watcher, visit) {
  visit.whileShown((until) => {
    watchers.add(watcher);
    until.addEventListener("abort", () => watchers.delete(watcher));
    const latest = samples.at(-1);
    if (latest) {
      watcher(latest, samples);
    }
  });
}

/** Samples the views for as long as the console is open. */
export function monitor() {
  poll(load, add, (fault) => add({ views: null, fault, appended: NaN }), new AbortController().signal);
}

/** @param {AbortSignal} signal */
async function load(signal) {
  const { text } = await send("metrics", {}, { signal });
  const views = await withFeeds(await get("views", { sources: true }, signal), signal);
  return { views, fault: null, appended: Number(APPENDED.exec(text)?.[1] ?? 0) };
}

/** @param {Omit<Sample, "at" | "rate">} seen */
function add(seen) {
  const at = performance.now();
  // Two samples in quick succession would make a spike of one append.
  const base = samples.findLast((old) => at - old.at >= RATE_MILLIS);
  const rate = base ? Math.max(0, seen.appended - base.appended) / ((at - base.at) / 1000) : NaN;
  const latest = { ...seen, at, rate };
  samples = [...samples.filter((old) => at - old.at <= WINDOW_MILLIS), latest];
  watchers.forEach((watcher) => watcher(latest, samples));
}
