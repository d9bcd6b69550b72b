import { get, path, read } from "../api.js";
import { h, heading, later, link, setText } from "../dom.js";
import { counted } from "../format.js";
import { labelled, pageForm, textBox } from "../forms.js";
import { jsonPreview } from "../json.js";
import { pagedTable } from "../table.js";

const PAGE_DOCUMENTS = 50;

/** @type {import("../main.js").Page} */
export async function searchPage(parameters) {
  /** @type {{views: import("../monitor.js").Status[]}} */
  const { views } = await get("views");
  const title = heading("Search", 'Words, "phrases" and field:value ask the index. A condition alone does not.');
  if (views.length === 0) {
    return [title, h("p", "empty", "There are no views to search.")];
  }
  const view = parameters.get("view") ?? (views.find(({ searchable }) => searchable) ?? views[0]).name;
  const choices = views.map(({ name }) => h("option", { selected: name === view }, name));
  const form = pageForm("search", "Search",
    labelled("View", h("select", { name: "view" }, ...choices)),
    textBox(parameters, "q", "Words", "any"),
    textBox(parameters, "where", "Condition", "as after WHERE"),
    textBox(parameters, "order", "Order", "field, or field desc"));
  return [title, form, later(results(view, parameters))];
}

/**
 * @param {string} view
 * @param {URLSearchParams} parameters
 */
async function results(view, parameters) {
  const q = parameters.get("q")?.trim();
  const query = { q, where: parameters.get("where"), order: parameters.get("order"), limit: PAGE_DOCUMENTS };
  const summary = h("p", { className: "faint", role: "status" });
  const documents = await pagedTable("documents", ["Key", "Document"], async (/** @type {string | null} */ cursor) => {
    const page = await read(path`views/${view}/${q ? "search" : "documents"}`, { ...query, cursor });
    /** @type {{key: string, document: unknown}[]} */
    const found = page.hits ?? page.documents;
    setText(summary, [q && counted(page.total, "hit"), problemNote(page.problems)].filter(Boolean).join(" · "));
    const rows = found.map((one) => [link(one.key, "document", { view, key: one.key }), jsonPreview(one.document)]);
    return { rows, next: page.cursor };
  });
  return h("div", "stack", summary, documents);
}

/** @param {number} problems */
export const problemNote = (problems) => problems > 0 && `${counted(problems, "problem")} may keep documents out`;
