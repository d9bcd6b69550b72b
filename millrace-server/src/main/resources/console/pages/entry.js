import { path, send } from "../api.js";
import { ask } from "../dialogs.js";
import { h, heading, id, link } from "../dom.js";
import { moment } from "../format.js";
import { labelled, textBox } from "../forms.js";
import { indented, jsonBlock } from "../json-view.js";
import { Json } from "../json.js";
import { order, orderButton } from "../orders.js";
import { later } from "../pane.js";
import { forgetPages, go } from "../router.js";

const NONE = new URLSearchParams();

/** @type {import("../router.js").Page} */
export function entryPage(parameters, visit) {
  const collection = parameters.get("collection") ?? "";
  const key = parameters.get("key") ?? "";
  return [
    heading(key, "A document of ", link(collection, "collection", { collection }), "."),
    later((signal) => describe(collection, key, signal), visit),
  ];
}

/** @param {string} collection */
export const newEntryButton = (collection) =>
  orderButton("New document", () => ask("Save", {
    title: [`A new document in ${collection}`],
    text: ["A document that has this key already is left as it is."],
    fields: [textBox(NONE, "key", "Key", { required: true }), ...entryFields("{}")],
    act: (values) => put(collection, values.key, values, { "If-None-Match": "*" }),
  }), { needs: "write" });

/**
 * @param {string} collection
 * @param {string} key
 * @param {AbortSignal} signal
 */
async function describe(collection, key, signal) {
  const target = path`collections/${collection}/documents/${key}`;
  const { text, headers } = await send(target, { fresh: true }, { signal });
  const entry = new Json(text);
  const unchanged = { "If-Match": headers.get("ETag") ?? "" };
  const guard = "Nothing is done if the document has changed since this page read it.";
  const edit = orderButton("Edit", () => ask("Save", {
    title: ["Edit ", id(key), ` in ${collection}`],
    text: [`Saving sets its expiry anew. ${guard}`],
    fields: entryFields(indented(entry.at("document"))),
    act: (values) => put(collection, key, values, unchanged),
  }), { needs: "write" });
  const remove = orderButton("Delete", () => ask("Delete", {
    title: ["Delete ", id(key), ` from ${collection}`],
    text: [`This cannot be undone. ${guard}`],
    act: async () => {
      await order(target, {}, { method: "DELETE", headers: unchanged });
      forgetPages();
      go("collection", { collection });
    },
  }), { needs: "write" });
  const expiresAt = entry.at("expiresAt").parse();
  const expiry = expiresAt === null ? ["It does not expire."] : ["It expires at ", moment(expiresAt), " UTC."];
  return h("div", "card stack",
    h("div", "row", h("span", "faint", ...expiry), h("div", "row end", edit, remove)),
    jsonBlock(entry.at("document")));
}

/** @param {string} value */
const entryFields = (value) => [
  labelled("Document", h("textarea", { name: "document", rows: 10, required: true, spellcheck: false, value })),
  textBox(NONE, "ttl", "Expires after", { placeholder: "the collection's ttl, or such as 12h" }),
];

/**
 * @param {string} collection
 * @param {string} key
 * @param {Record<string, string>} values
 * @param {Record<string, string>} headers
 */
async function put(collection, key, values, headers) {
  const request = { method: "PUT", body: values.document, headers };
  await order(path`collections/${collection}/documents/${key}`, { ttl: values.ttl.trim() }, request);
  forgetPages();
  go("entry", { collection, key });
}
