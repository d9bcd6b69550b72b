import { get, orAbsent, path } from "../api.js";
import { ask } from "../dialogs.js";
import { h, id } from "../dom.js";
import { eventName } from "../events.js";
import { counted, moment } from "../format.js";
import { order } from "../orders.js";
import { later } from "../pane.js";
import { forgetPages, go } from "../router.js";

const COUNTED_EVENTS = 1000;

export const PURGE =
  "A purge rebuilds each view that took those events, and deletes what it could be rolled back to.";

/**
 * @param {Record<string, string>} values of the form
 * @param {import("../visit.js").Visit} visit
 */
export function askToErase({ by, name, purge }, visit) {
  let receipt = "";
  ask("Erase", {
    title: [`Erase the ${by} `, id(name)],
    text: [`This cannot be undone. The purge begins ${purge === "now" ? "at once" : "when it is due"}.`],
    fields: [later((signal) => effect(by, name, signal), visit)],
    act: async () => {
      const { text } = await order("erasures", {}, { body: JSON.stringify({ [by]: name, now: purge === "now" }) });
      receipt = JSON.parse(text).id;
      forgetPages();
    },
    next: () => go("receipt", { id: receipt }),
  });
}

/**
 * Says what the erasure would do.
 * @param {string} by
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function effect(by, name, signal) {
  /** @type {{name: string}[]} */
  const sources = by === "stream" && name.includes("/") ? (await get("sources", {}, signal)).sources : [];
  const source = sources.find((each) => name.startsWith(`${each.name}/`))?.name;
  const clearing = source !== undefined && h("p", {},
    `If the source ${source} follows a table or collection, the rows' earlier states are cleared in every source ` +
    "of its database that has keep: last, and those sources' views are rebuilt.");
  if (source !== undefined && name === `${source}/`) {
    return h("div", "stack", h("p", {}, "This names a whole source. Its present rows stay."), clearing);
  }
  return h("div", "stack", await present(by, name, signal),
    h("p", {}, `Every event ${by === "tag" ? "with this tag" : "of this stream"} is erased, also any that is ` +
      `appended before you agree. ${PURGE}`),
    clearing);
}

/** @param {Parameters<typeof effect>} request */
async function present(...[by, name, signal]) {
  const query = { direction: "backward", limit: COUNTED_EVENTS };
  /** @type {{events: import("../events.js").LogEvent[], end: boolean}} */
  const { events, end } = await (by === "tag"
    ? get("events", { ...query, tag: name }, signal)
    : get(path`streams/${name}`, query, signal).catch(orAbsent)) ?? { events: [], end: true };
  const left = events.filter(({ erased }) => !erased);
  if (left.length > 0) {
    return h("p", "notice idle", `It has ${end ? "" : "at least "}${counted(left.length, "event")} to erase. `,
      "The newest is ", eventName(left[0]), ", recorded at ", moment(left[0].recordedAt), " UTC.");
  }
  const absent = by === "tag" ? "No event has this tag." : "There is no such stream.";
  return h("p", "notice warn",
    events.length === 0 ? `${absent} Check the name.` : `Its ${end ? "" : "newest "}events are erased already.`);
}
