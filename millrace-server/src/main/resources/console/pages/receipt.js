import { get, path } from "../api.js";
import { factList, h, heading, link, section, setBadge } from "../dom.js";
import { moment, whole } from "../format.js";
import { later, redrawn } from "../pane.js";
import { localPages, pagedTable } from "../table.js";

/**
 * @typedef {object} Receipt
 * @property {string} id
 * @property {string} position
 * @property {"hidden" | "done"} state
 * @property {string} requestedAt
 * @property {number} events
 * @property {Record<string, number[]>} streams
 * @property {string[]} sources
 * @property {string[]} waitingFor
 */

/**
 * @param {Receipt} receipt
 * @returns {import("../dom.js").State}
 */
export const stateOf = ({ state }) => (state === "done" ? ["Done", "good"] : ["Hidden", "warn"]);

/** @type {import("../router.js").Page} */
export function receiptPage(parameters, visit) {
  /** @type {(signal: AbortSignal) => Promise<Receipt>} */
  const load = async (signal) => get(path`erasures/${parameters.get("id") ?? ""}`, {}, signal);
  const streams = later(async (signal) => {
    const rows = localPages(Object.entries((await load(signal)).streams),
      ([stream, versions]) => [link(stream, "streams", { stream }), ranges(versions)]);
    return pagedTable("streams", ["Stream", "Erased versions"], rows, visit)(signal);
  }, visit);
  return [
    heading("Receipt", "Of one of the ", link("erasures", "erasures", {}), "."),
    redrawn(async (signal) => describe(await load(signal)), visit),
    section("Streams", streams),
  ];
}

/** @param {Receipt} receipt */
const describe = (receipt) =>
  h("div", "card stack",
    receipt.sources.length > 0 && h("p", "notice idle",
      `The rows' earlier states are cleared in ${receipt.sources.join(", ")}, and those sources' views are rebuilt.`),
    receipt.events === 0 && receipt.sources.length === 0 &&
      h("p", "notice warn", "It matched no event that was not erased already. Check the name."),
    factList({
      state: setBadge(h("span"), stateOf(receipt)),
      "waits for": receipt.waitingFor.join("\n"),
      events: whole(receipt.events),
      "requested (UTC)": moment(receipt.requestedAt),
      position: receipt.position,
      id: receipt.id,
    }));

/** @param {number[]} versions ascending */
const ranges = (versions) =>
  versions.map((version, at) => {
    const follows = versions[at - 1] === version - 1;
    return follows && versions[at + 1] === version + 1 ? "" : `${follows ? "–" : at > 0 ? ", " : ""}${version}`;
  }).join("");
