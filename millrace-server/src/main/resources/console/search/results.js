import { read, select } from "../api.js";
import { h, id, setText } from "../dom.js";
import { counted } from "../format.js";
import { jsonPreview } from "../json-view.js";
import { pagedTable } from "../table.js";
import { quoted } from "./criteria.js";

/** @typedef {{text: string, marks: [from: number, to: number][]}} Highlight */

const PAGE_DOCUMENTS = 50;

/**
 * Lists the documents of a query, or the hits of a search.
 * @param {string} target
 * @param {import("../api.js").Query} query
 * @param {(key: string) => Node} linkTo
 * @param {import("../visit.js").Visit} visit
 * @returns {import("../pane.js").Load}
 */
export const documentList = (target, query, linkTo, visit) => async (signal) => {
  const summary = h("p", { className: "faint", role: "status" });
  const documents = await pagedTable("documents", ["Key", "Document"], async (cursor, until) => {
    const page = await read(target, { ...query, cursor, limit: PAGE_DOCUMENTS }, until);
    const items = page.at(query.q ? "hits" : "documents").items().map((one) => [
      linkTo(one.at("key").parse()),
      h("div", "hit", ...highlights(one.at("highlights").parse() ?? {}), jsonPreview(one.at("document"))),
    ]);
    setText(summary, summarise(page));
    return { items, next: page.at("cursor").parse() };
  }, visit)(signal);
  return h("div", "stack", summary, documents);
};

/**
 * Counts the documents of a query.
 * @param {string} source a view or a collection
 * @param {import("./criteria.js").Criteria} criteria
 * @returns {import("../pane.js").Load}
 */
export const documentCount = (source, { where, parameters }) => async (signal) => {
  const sql = `SELECT count(*) FROM ${quoted(source)}${where && ` WHERE ${where}`}`;
  const answer = await select(sql, parameters, signal);
  return h("p", { className: "faint", role: "status" }, counted(answer.parse().rows[0][0], "document"));
};

/**
 * Says which fields a condition, an order or a search can name.
 * @param {import("../monitor.js").Field[]} fields
 */
export const fieldList = (fields) =>
  h("p", "row fields", h("span", "label", "Fields"),
    ...[{ name: "__key", type: "keyword" }, ...fields].map(({ name, type }) =>
      h("span", {}, h("code", {}, id(name)), h("span", "faint", ` ${type}`))));

/** @param {number} problems */
export const problemNote = (problems) => problems > 0 && `${counted(problems, "problem")} may keep documents out`;

/** @param {import("../json.js").Json} page */
function summarise(page) {
  const [total, corrected, relaxed, shifted, problems] =
    ["total", "corrected", "relaxed", "shifted", "problems"].map((name) => page.at(name).parse());
  return [
    total !== null && counted(total, "hit"),
    ...Object.entries(corrected ?? {}).map(([typed, found]) => `“${typed}” was read as “${found.join("” or “")}”`),
    relaxed && "no document has all the words, so these have some",
    shifted && "the index has changed between pages, so hits may be missing or repeated",
    problemNote(problems),
  ].filter(Boolean).join(" · ");
}

/** @param {Record<string, Highlight[]>} byField */
const highlights = (byField) =>
  Object.entries(byField).flatMap(([field, passages]) =>
    passages.map((passage) => h("p", {}, h("span", "faint", id(field), ": "), h("bdi", {}, ...marked(passage)))));

/** @param {Highlight} highlight */
function marked({ text, marks }) {
  const edges = [0, ...marks.flat(), text.length];
  return edges.slice(1).map((end, at) => {
    const part = text.slice(edges[at], end);
    return at % 2 === 0 ? part : h("mark", {}, part);
  });
}
