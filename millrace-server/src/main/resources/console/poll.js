import { mayPass } from "./api.js";

const PERIOD_MILLIS = 1000;
const RETRY_MILLIS = 2000;
const LATE_SECONDS = 5;
const GIVE_UP_MILLIS = 60_000;

/** @type {Set<() => void>} */
const sleepers = new Set();
let reads = new AbortController();

/** Makes all that waits to ask again do so now. */
export const refresh = () => sleepers.forEach((wake) => wake());

/** Ends the reads under way, which would hold the browser's few connections while the server is frozen. */
export function abandonReads() {
  reads.abort();
  reads = new AbortController();
}

/**
 * Asks again and again, one request at a time and only while the console can be seen.
 * @template Answer
 * @param {(signal: AbortSignal) => Promise<Answer>} load
 * @param {(answer: Answer) => void} show
 * @param {(error: unknown) => void} doubt is told when the last answer can no longer be taken for the present state
 * @param {AbortSignal} until
 * @param {() => number} period how many milliseconds to wait before the next time
 */
export async function poll(load, show, doubt, until, period = () => PERIOD_MILLIS) {
  const fail = (/** @type {unknown} */ error) => until.aborted || doubt(error);
  while (!until.aborted) {
    if (!document.hidden) {
      const late = setTimeout(fail, LATE_SECONDS * 1000, new Error(`There was no answer within ${LATE_SECONDS} s.`));
      await load(AbortSignal.any([until, reads.signal, AbortSignal.timeout(GIVE_UP_MILLIS)]))
        .then((answer) => until.aborted || show(answer), fail);
      clearTimeout(late);
    }
    await sleep(document.hidden ? PERIOD_MILLIS : period());
  }
}

/**
 * Reads until that succeeds, or fails for good.
 * @template Answer
 * @param {(signal: AbortSignal) => Promise<Answer>} load
 * @param {(error: unknown) => void} report is told of each failure that may pass
 * @param {AbortSignal} until
 */
export async function patiently(load, report, until) {
  for (;;) {
    try {
      until.throwIfAborted();
      return await load(AbortSignal.any([until, reads.signal]));
    } catch (error) {
      if (until.aborted || !mayPass(error)) {
        throw error;
      }
      report(error);
    }
    await sleep(RETRY_MILLIS);
  }
}

/** @param {number} millis */
function sleep(millis) {
  return new Promise((resolve) => {
    const wake = () => resolve(sleepers.delete(wake));
    sleepers.add(wake);
    setTimeout(wake, millis);
  });
}
