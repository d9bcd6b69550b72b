import { get, path } from "./api.js";
import { isBehind } from "./card/race.js";
import { h, setText } from "./dom.js";
import { feedTrouble } from "./feed.js";
import { counted } from "./format.js";
import { watch } from "./monitor.js";

/** @typedef {import("./monitor.js").Status} Status */

/**
 * Warns while the copies that an answer comes from lack events, and has it read anew once that is over.
 * @param {(status: Status) => "grid" | "search" | null} partOf which copy of a view is read, if any
 * @param {() => void} reload
 * @param {import("./visit.js").Visit} visit
 */
export function freshness(partOf, reload, visit) {
  const element = h("p", { className: "notice warn", role: "status", hidden: true });
  /** @type {{lagged: boolean, generations: string} | null} */
  let before = null;
  watch(({ views }) => {
    if (views === null) {
      setText(element, "It is not known just now whether this is up to date.");
      return;
    }
    const read = views.filter(partOf);
    const warnings = read.map((status) => warning(status, partOf(status) ?? "grid")).filter(Boolean);
    const now = { lagged: warnings.length > 0, generations: read.map(({ generation }) => generation).join() };
    setText(element, now.lagged ? `${warnings.join(" ")} Results may be missing or out of date.` : "");
    if (before !== null && ((before.lagged && !now.lagged) || before.generations !== now.generations)) {
      // An index may have taken events in and not yet show them, until a read waits for them.
      Promise.allSettled(read.filter((status) => partOf(status) === "search")
        .map(({ name }) => get(path`views/${name}/search`, { after: "head", limit: 1 }, visit.signal))).then(reload);
    }
    before = now;
  }, visit);
  return element;
}

/**
 * @param {Status} status
 * @param {"grid" | "search"} part
 */
function warning(status, part) {
  const paused = status.paused.grid ? "Folding" : status.paused[part] && "Indexing";
  const copy = part === "search" ? `The index of ${status.name}` : `The view ${status.name}`;
  const lag = status.lag[part];
  return [
    feedTrouble(status)?.warning,
    paused && `${paused} of ${status.name} is paused.`,
    (isBehind(status, part) || (paused && lag !== 0)) &&
      (lag === null ? `${copy} may be behind.` : `${copy} is ${counted(lag, "event")} behind.`),
  ].filter(Boolean).join(" ");
}
