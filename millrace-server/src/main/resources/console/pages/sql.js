import { get, read } from "../api.js";
import { h, heading, later } from "../dom.js";
import { counted } from "../format.js";
import { labelled, pageForm } from "../forms.js";
import { pagedTable } from "../table.js";
import { problemNote } from "./search.js";

const PAGE_ROWS = 200;

/** @type {import("../main.js").Page} */
export async function sqlPage(parameters) {
  const sql = parameters.get("sql");
  const value = sql ?? (await example());
  const statement = h("textarea", { name: "sql", rows: 4, required: true, spellcheck: false, value });
  statement.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      statement.form?.requestSubmit();
    }
  };
  return [
    heading("SQL", "One SELECT from one view or collection. Ctrl+Enter runs it."),
    pageForm("sql", "Run", labelled("Statement", statement)),
    ...(sql ? [later(answer(sql))] : []),
  ];
}

async function example() {
  /** @type {{views: import("../monitor.js").Status[]}} */
  const { views } = await get("views");
  return views.length === 0 ? "" : `SELECT * FROM "${views[0].name}" LIMIT 100`;
}

/** @param {string} sql */
async function answer(sql) {
  /** @type {{columns: string[], rows: unknown[][], problems: number}} */
  const { columns, rows, problems } = await read("sql", {}, { method: "POST", body: JSON.stringify({ sql }) });
  const shown = await pagedTable("rows", columns, async (/** @type {number | null} */ from) => {
    const end = (from ?? 0) + PAGE_ROWS;
    return { rows: rows.slice(from ?? 0, end).map((cells) => cells.map(cell)), next: end < rows.length ? end : null };
  });
  const summary = [counted(rows.length, "row"), problemNote(problems)].filter(Boolean).join(" · ");
  return h("div", "stack verbatim", h("p", { className: "faint", role: "status" }, summary), shown);
}

/** @param {unknown} value */
function cell(value) {
  if (value === null) {
    return h("i", "faint", "null");
  }
  return typeof value === "string" ? value : JSON.stringify(value);
}
