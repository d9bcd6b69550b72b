import { path } from "../api.js";
import { h, heading, link } from "../dom.js";
import { choice, liveForm, textBox } from "../forms.js";
import { freshness } from "../freshness.js";
import { watch } from "../monitor.js";
import { Pane, doubtNotice, setDoubt } from "../pane.js";
import { amend, go } from "../router.js";
import { asQuery, criteriaOf } from "../search/criteria.js";
import { chosenButtons, facetFields, facetList } from "../search/facets.js";
import { documentCount, documentList, fieldList } from "../search/results.js";

/** @typedef {import("../monitor.js").Status} Status */

/** @type {[string, string][]} */
const MODES = [["best", "Best, with typos"], ["all", "All words"], ["any", "Any word"]];

/** @type {import("../router.js").Page} */
export function searchPage(parameters, visit) {
  const notice = doubtNotice();
  const top = h("div", "stack", h("p", "faint", "Loading…"));
  const results = resultPanes(parameters, visit);
  /** @type {Status | undefined} */
  let status;
  let shown = "";
  const run = () => status && results.show(status);
  watch(({ views, fault }) => {
    setDoubt(notice, shown ? null : fault);
    if (views === null) {
      return;
    }
    const view = parameters.get("view") ?? (views.find(({ searchable }) => searchable) ?? views[0])?.name;
    status = views.find(({ name }) => name === view);
    const form = JSON.stringify([views.map(({ name }) => name), status?.searchable, status?.fields]);
    if (form !== shown) {
      shown = form;
      results.element.hidden = !status;
      top.replaceChildren(...(status
        ? [searchForm(status, views, parameters, run), fieldList(status.fields)]
        : [h("p", "empty", views.length === 0 ? "There are no views to search." : "There is no such view.")]));
      run();
    }
  }, visit);
  const partOf = (/** @type {Status} */ each) =>
    (each.name !== status?.name ? null : each.searchable ? "search" : "grid");
  return [
    heading("Search", 'Words, "phrases" and field:value ask the index as you type. A condition alone does not.'),
    notice,
    top,
    freshness(partOf, run, visit),
    results.element,
  ];
}

/**
 * @param {Status} status
 * @param {Status[]} views
 * @param {URLSearchParams} parameters
 * @param {() => void} run
 */
function searchForm({ name, searchable }, views, parameters, run) {
  parameters.set("view", name);
  const view = choice(parameters, "view", "View", views.map((each) => [each.name, each.name]));
  view.oninput = (event) => {
    // A condition names the fields of one view, so only the words are taken along.
    event.stopPropagation();
    const { value } = /** @type {HTMLSelectElement} */ (event.target);
    /** @type {HTMLSelectElement} */ (event.target).value = name;
    go("search", { view: value, q: parameters.get("q") ?? "" });
  };
  const words = textBox(parameters, "q", "Words",
    { type: "search", disabled: !searchable, placeholder: searchable ? "any" : "this view has no search index" });
  words.className = "wide";
  return liveForm("search", parameters, "Search", run, view, words,
    ...(searchable ? [choice(parameters, "match", "Match", MODES)] : []),
    h("div", "break"),
    ...conditionBoxes(parameters));
}

/** @param {URLSearchParams} parameters */
export const conditionBoxes = (parameters) => [
  textBox(parameters, "where", "Condition", { placeholder: "as after WHERE" }),
  textBox(parameters, "order", "Order", { placeholder: "field, or field desc" }),
];

/**
 * @param {URLSearchParams} parameters
 * @param {import("../visit.js").Visit} visit
 */
function resultPanes(parameters, visit) {
  const [facets, count, documents] = [new Pane(visit), new Pane(visit), new Pane(visit)];
  const chosen = h("div", "row");
  const show = (/** @type {Status} */ status) => {
    const view = status.name;
    const q = status.searchable ? parameters.get("q")?.trim() : "";
    const criteria = criteriaOf(parameters);
    const search = { ...asQuery(criteria), ...(q && { q, match: parameters.get("match") ?? MODES[0][0] }) };
    const toggle = (/** @type {import("../search/criteria.js").Chosen} */ facet) => {
      const value = JSON.stringify(facet);
      parameters[parameters.has("facet", value) ? "delete" : "append"]("facet", value);
      amend("search", parameters);
      show(status);
    };
    chosen.replaceChildren(...chosenButtons(parameters, toggle));
    const query = { ...search, order: parameters.get("order"), ...(q && { highlight: true }) };
    const list = documentList(path`views/${view}/${q ? "search" : "documents"}`, query,
      (key) => link(key, "document", { view, key }), visit);
    count.clear();
    facets.element.hidden = facetFields(status).length === 0;
    // The rest waits for the documents, so that a wrong condition is reported once.
    documents.show(async (signal) => {
      const found = await list(signal).catch((error) => {
        if (!signal.aborted) {
          facets.clear();
        }
        throw error;
      });
      if (!q) {
        count.show(documentCount(view, criteria));
      }
      if (!facets.element.hidden) {
        facets.show(facetList(status, search, parameters, toggle));
      }
      return found;
    });
  };
  const element = h("div", "results", h("div", "stack", chosen, count.element, documents.element), facets.element);
  return { element, show };
}
