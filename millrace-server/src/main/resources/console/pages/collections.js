import { get, path } from "../api.js";
import { cardList, plainCard, polledCards } from "../cards.js";
import { h, heading, link } from "../dom.js";
import { whole } from "../format.js";
import { liveForm, pageForm, textBox } from "../forms.js";
import { Pane, later } from "../pane.js";
import { asQuery, criteriaOf } from "../search/criteria.js";
import { documentCount, documentList, fieldList } from "../search/results.js";
import { newEntryButton } from "./entry.js";
import { conditionBoxes } from "./search.js";

/**
 * @typedef {object} Collection
 * @property {string} name
 * @property {import("../monitor.js").Field[]} fields
 * @property {boolean} cached
 * @property {number | null} documents
 * @property {string | null} error
 */

/** @type {(signal: AbortSignal) => Promise<Collection[]>} */
const load = async (signal) => (await get("collections", {}, signal)).collections;

/** @type {import("../router.js").Page} */
export const collectionsPage = (_, visit) => [
  heading("Collections", "Documents that are written directly."),
  polledCards(load, cardList(card, h("p", "empty", "There are no collections. Declare them in millrace.yaml.")), visit),
];

/**
 * @param {Collection} first
 * @returns {import("../cards.js").Card<Collection>}
 */
function card({ name }) {
  const { element, update } = plainCard(link(name, "collection", { collection: name }), []);
  return {
    element,
    update: (status) => update(status && {
      state: status.error !== null ? ["Waiting", "bad"]
        : status.cached ? ["In the grid", "good"] : ["In the store", "idle"],
      figures: {
        documents: status.documents === null ? "not counted" : whole(status.documents),
        fields: whole(status.fields.length),
      },
      warning: status.error,
    }),
  };
}

/** @type {import("../router.js").Page} */
export function collectionPage(parameters, visit) {
  const collection = parameters.get("collection") ?? "";
  const [count, documents] = [new Pane(visit), new Pane(visit)];
  const run = () => {
    const criteria = criteriaOf(parameters);
    const query = { ...asQuery(criteria), order: parameters.get("order") };
    const list = documentList(path`collections/${collection}/documents`, query,
      (key) => link(key, "entry", { collection, key }), visit);
    count.clear();
    documents.show(async (signal) => {
      const found = await list(signal);
      count.show(documentCount(collection, criteria));
      return found;
    });
  };
  run();
  const fields = async (/** @type {AbortSignal} */ signal) =>
    fieldList((await load(signal)).find(({ name }) => name === collection)?.fields ?? []);
  return [
    h("div", "row", heading(collection, "A collection."), h("div", "end", newEntryButton(collection))),
    h("div", "halves",
      liveForm("collection", parameters, "Filter", run, ...conditionBoxes(parameters)),
      pageForm("entry", "Open", h("input", { type: "hidden", name: "collection", value: collection }),
        textBox(parameters, "key", "One document", { required: true, placeholder: "its whole key" }))),
    later(fields, visit),
    count.element,
    documents.element,
  ];
}
