import { get, send } from "./api.js";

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
 * @typedef {object} Status
 * @property {string} name
 * @property {number} version
 * @property {number} generation
 * @property {number} documents
 * @property {number} problems
 * @property {{grid: number | null, search: number | null}} lag null while it cannot be known
 * @property {{grid: number | null, search: number | null}} lagSeconds
 * @property {{grid: boolean, search: boolean}} paused
 * @property {{grid: number | null, search: number | null}} throttles
 * @property {Build | null} building
 * @property {{generation: number, version: number} | null} previous
 * @property {{name: string, type: string, indexed: boolean}[]} fields
 * @property {boolean} searchable
 * @property {boolean} loaded
 * @property {boolean} cached
 * @property {boolean} stalled
 * @property {string | null} error
 *
 * @typedef {object} Sample
 * @property {number} at in milliseconds
 * @property {Status[]} views
 * @property {number} appended events that this member has appended since it started
 * @property {number} rate of those, per second
 */

export const WINDOW_MILLIS = 60_000;
const PERIOD_MILLIS = 1000;
const SILENCE_MILLIS = 10_000;
const SILENT = "The server is slow to answer.";
const APPENDED = /^millrace_events_appended_total\S* (\S+)/m;

/** @type {Sample[]} */
let samples = [];

/** @type {Set<(latest: Sample, all: Sample[]) => void>} */
const watchers = new Set();

let wake = () => {};

/**
 * Tells a watcher of the newest sample, if there is one, and of each later one.
 * @param {(latest: Sample, all: Sample[]) => void} watcher
 * @param {AbortSignal} until
 */
export function watch(watcher, until) {
  watchers.add(watcher);
  until.addEventListener("abort", () => watchers.delete(watcher));
  const latest = samples.at(-1);
  if (latest) {
    watcher(latest, samples);
  }
}

/** Takes the next sample now. */
export const refresh = () => wake();

/**
 * Samples the server for as long as the console is open, one request at a time and only while it can be seen.
 * @param {(error: unknown) => void} report is given null after a success
 */
export async function monitor(report) {
  document.addEventListener("visibilitychange", refresh);
  for (;;) {
    if (!document.hidden) {
      // A request that waits for a token in a dialog is not the server's silence.
      const silence = setTimeout(() => document.querySelector("dialog") ?? report(new Error(SILENT)), SILENCE_MILLIS);
      await sample().then(() => report(null), report);
      clearTimeout(silence);
    }
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(wake, PERIOD_MILLIS);
    });
  }
}

async function sample() {
  const { views } = await get("views");
  const appended = Number(APPENDED.exec(await (await send("metrics")).text())?.[1] ?? 0);
  const at = performance.now();
  // Two samples in quick succession would make a spike of one append.
  const base = samples.findLast((old) => at - old.at >= PERIOD_MILLIS);
  const rate = base ? Math.max(0, appended - base.appended) / ((at - base.at) / 1000) : 0;
  const latest = { at, views, appended, rate };
  samples = [...samples.filter((old) => at - old.at <= WINDOW_MILLIS), latest];
  watchers.forEach((watcher) => watcher(latest, samples));
}
