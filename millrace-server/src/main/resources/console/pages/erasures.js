import { get, path } from "../api.js";
import { cardList, plainCard, polledCards } from "../cards.js";
import { ask } from "../dialogs.js";
import { h, heading, id, link, section, setBadge } from "../dom.js";
import { counted, moment } from "../format.js";
import { choice, formOf, textBox } from "../forms.js";
import { enable, order, orderButton } from "../orders.js";
import { changingList, polled } from "../pane.js";
import { pagedTable } from "../table.js";
import { PURGE, askToErase } from "./erase.js";
import { stateOf } from "./receipt.js";

/**
 * @typedef {import("./receipt.js").Receipt} Receipt
 *
 * @typedef {object} Site
 * @property {string} name
 * @property {string} store
 * @property {boolean} isOwn
 * @property {string[]} waitingFor
 * @property {{streams: string, after: string, by: string | null}[]} holdsBack
 */

const PAGE_RECEIPTS = 20;

/** @type {import("../router.js").Page} */
export const erasuresPage = (parameters, visit) => [
  heading("Erasures", "An erasure hides events at once. A purge then clears them, and all that was folded from them."),
  formOf(orderButton("Erase", () => {}, { className: "primary" }), (values) => askToErase(values, visit),
    choice(parameters, "by", "Events of", [["stream", "One stream"], ["tag", "One tag"]]),
    textBox(parameters, "name", "Its whole name", { required: true }),
    choice(parameters, "purge", "Purge", [["later", "When it is due"], ["now", "At once"]])),
  receipts(visit),
  section("Sites", polledCards(loadSites,
    cardList(siteCard, h("p", "empty", "No site has reported yet."), ({ name, store }) => `${name} ${store}`), visit)),
];

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Site[]>}
 */
async function loadSites(signal) {
  const { sites, own } = await get("sites", {}, signal);
  return sites.map((/** @type {Site} */ site) => ({ ...site, isOwn: site.store === own }));
}

/** @param {import("../visit.js").Visit} visit */
function receipts(visit) {
  /** @type {(cursor: unknown, signal: AbortSignal) => Promise<{erasures: Receipt[], cursor: string | null}>} */
  const load = (cursor, signal) => get("erasures", { cursor: String(cursor ?? ""), limit: PAGE_RECEIPTS }, signal);
  const list = changingList(visit);
  const pages = pagedTable("erasures", ["Requested (UTC)", "State", "Erased", "Waits for"], async (cursor, signal) => {
    const page = await load(cursor, signal);
    return { items: page.erasures.map(receiptRow), next: page.cursor };
  }, visit);
  const purge = orderButton("Purge now", () => ask("Purge now", {
    title: ["Purge all erasures so far"],
    text: [PURGE],
    act: () => order("erasures/purge"),
  }));
  const content = polled((signal) => load(null, signal), (page) => {
    enable(purge, page?.erasures.some(({ state }) => state === "hidden") ?? false);
    if (page !== null) {
      list.update("receipts", page.erasures.map((each) => [each.id, each.state, each.waitingFor]).join(), pages);
    }
  }, list.element, visit);
  return h("section", { className: "stack", ariaLabel: "Receipts" },
    h("div", "row", h("h2", {}, "Receipts"), h("div", "end", purge)), content);
}

/** @param {Receipt} receipt */
const receiptRow = (receipt) => [
  link(moment(receipt.requestedAt), "receipt", { id: receipt.id }),
  setBadge(h("span"), stateOf(receipt)),
  h("span", "cause",
    `${counted(receipt.events, "event")} in ${counted(Object.keys(receipt.streams).length, "stream")}`,
    receipt.sources.length > 0 && `, and the earlier rows of ${receipt.sources.join(", ")}`),
  h("span", "cause", receipt.waitingFor.join("\n") || "–"),
];

/**
 * @param {Site} first
 * @returns {import("../cards.js").Card<Site>}
 */
function siteCard({ name, store, isOwn }) {
  const forget = orderButton("Forget", () => ask("Forget", {
    title: [`Forget the site ${name}`],
    text: [
      "Purges and retention no longer wait for it, in any store that it has had.",
      "Do this only for a site that is gone for good, once its tables and indexes have been deleted.",
    ],
    act: () => order(path`sites/${name}`, {}, { method: "DELETE" }),
  }));
  const { element, update } = plainCard(id(name), isOwn ? [] : [forget]);
  const needs = (/** @type {Site} */ site) =>
    site.holdsBack.map(({ streams, after, by }) => `${streams}… after ${after}${by === null ? "" : `, for ${by}`}`);
  return {
    element,
    update: (site) => update(site && {
      state: site.waitingFor.length > 0 ? ["Purging", "warn"] : [isOwn ? "This server's site" : "", "idle"],
      figures: { store, "retention keeps": needs(site).join("\n") || "nothing for it" },
      warning: site.waitingFor.join("\n"),
    }),
  };
}
