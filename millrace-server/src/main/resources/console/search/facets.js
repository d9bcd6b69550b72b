import { get, path } from "../api.js";
import { button, h, id } from "../dom.js";
import { whole } from "../format.js";
import { chosenIn } from "./criteria.js";

/** @typedef {import("./criteria.js").Chosen} Chosen */

const MOST_FACETS = 50;
const SHOWN_VALUES = 8;

/**
 * Returns the fields whose values a search can count, and whose names a list of facets can hold.
 * @param {import("../monitor.js").Status} status
 */
export const facetFields = ({ searchable, fields }) =>
  fields
    .filter(({ name, type }) => searchable && ["keyword", "boolean"].includes(type) && !/[,:]|^\s|\s$/.test(name))
    .map(({ name }) => name)
    .slice(0, MOST_FACETS);

/**
 * Lists the most frequent values among all hits.
 * @param {import("../monitor.js").Status} status
 * @param {import("../api.js").Query} search
 * @param {URLSearchParams} parameters
 * @param {(facet: Chosen) => void} toggle
 * @returns {import("../pane.js").Load}
 */
export const facetList = (status, search, parameters, toggle) => async (signal) => {
  const fields = facetFields(status);
  const query = { ...search, facets: fields.join(), facetLimit: SHOWN_VALUES, limit: 1 };
  /** @type {{facets: Record<string, {value: string | boolean, count: number}[]>, truncatedFacets?: string[]}} */
  const { facets, truncatedFacets = [] } = await get(path`views/${status.name}/search`, query, signal);
  return h("div", "facets", ...fields.map((field) =>
    h("section", { className: "card facet", ariaLabel: field }, h("h3", {}, id(field)),
      ...facets[field].map(({ value, count }) => {
        const element = button("", () => toggle([field, value]));
        element.dataset.key = JSON.stringify([field, value]);
        element.ariaPressed = String(parameters.has("facet", element.dataset.key));
        element.append(shown(value), h("span", "faint", whole(count)));
        return element;
      }),
      facets[field].length === 0 && h("p", "faint", "No values."),
      truncatedFacets.includes(field) && h("p", "faint", "There are more values."))));
};

/**
 * Shows the values that were chosen, each as a button that takes it away.
 * @param {URLSearchParams} parameters
 * @param {(facet: Chosen) => void} toggle
 */
export const chosenButtons = (parameters, toggle) =>
  chosenIn(parameters).map(([field, value]) =>
    h("button", { type: "button", className: "chosen", title: "Remove", onclick: () => toggle([field, value]) },
      id(field), ": ", shown(value), " ×"));

/** @param {string | boolean} value */
const shown = (value) => (value === "" ? h("i", {}, "empty") : id(String(value)));
