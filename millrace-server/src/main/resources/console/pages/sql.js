import { select } from "../api.js";
import { h, heading, id } from "../dom.js";
import { counted } from "../format.js";
import { labelled, pageForm } from "../forms.js";
import { freshness } from "../freshness.js";
import { watch } from "../monitor.js";
import { Pane } from "../pane.js";
import { quoted } from "../search/criteria.js";
import { problemNote } from "../search/results.js";
import { localPages, pagedTable } from "../table.js";
import { visibleJson } from "../text.js";

/** @type {import("../router.js").Page} */
export function sqlPage(parameters, visit) {
  const sql = parameters.get("sql");
  const statement = h("textarea", { name: "sql", rows: 4, required: true, spellcheck: false });
  statement.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      statement.form?.requestSubmit();
    }
  };
  const top = [
    heading("SQL", "One SELECT from views and collections. Ctrl+Enter runs it."),
    pageForm("sql", "Run", labelled("Statement", statement)),
  ];
  if (!sql) {
    // A box's default shows only until something is typed.
    watch(({ views }) => {
      statement.defaultValue ||= views?.length ? `SELECT * FROM ${quoted(views[0].name)} LIMIT 100` : "";
    }, visit);
    return top;
  }
  statement.defaultValue = sql;
  const pane = new Pane(visit);
  const run = () => pane.show((signal) => answer(sql, visit, signal));
  run();
  const words = new Set(sql.toLowerCase().match(/[\w-]+/g));
  return [...top, freshness(({ name }) => (words.has(name.toLowerCase()) ? "grid" : null), run, visit), pane.element];
}

/**
 * @param {string} sql
 * @param {import("../visit.js").Visit} visit
 * @param {AbortSignal} signal
 */
async function answer(sql, visit, signal) {
  const reply = await select(sql, [], signal);
  const rows = reply.at("rows").items();
  const pages = localPages(rows, (cells) => cells.items().map(cell));
  const shown = await pagedTable("rows", reply.at("columns").parse(), pages, visit)(signal);
  const summary = [counted(rows.length, "row"), problemNote(reply.at("problems").parse())].filter(Boolean).join(" · ");
  return h("div", "stack verbatim", h("p", { className: "faint", role: "status" }, summary), shown);
}

/** @param {import("../json.js").Json} value */
function cell(value) {
  if (value.text === "null") {
    return h("i", "faint", "null");
  }
  return value.text.startsWith('"') ? id(value.parse()) : visibleJson(value.text);
}
