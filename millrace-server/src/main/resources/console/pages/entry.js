import { Refusal, orAbsent, path, send } from "../api.js";
import { Conflict, ask } from "../dialogs.js";
import { h, heading, id, link } from "../dom.js";
import { moment } from "../format.js";
import { labelled, textBox } from "../forms.js";
import { indented, jsonBlock } from "../json-view.js";
import { Json } from "../json.js";
import { order, orderButton } from "../orders.js";
import { Pane } from "../pane.js";
import { forgetPages, go } from "../router.js";

/** @typedef {{entry: Json, etag: string} | null} Seen a document as it was read; null if there was none */

const NONE = new URLSearchParams();

/** @type {import("../router.js").Page} */
export function entryPage(parameters, visit) {
  const collection = parameters.get("collection") ?? "";
  const key = parameters.get("key") ?? "";
  const pane = new Pane(visit);
  const load = () =>
    pane.show(async (signal) => describe(collection, key, await look(targetOf(collection, key), signal), load));
  load();
  return [heading(key, "A document of ", link(collection, "collection", { collection }), "."), pane.element];
}

/** @param {string} collection */
export const newEntryButton = (collection) =>
  orderButton("New document", () => {
    let key = "";
    ask("Save", {
      title: [`A new document in ${collection}`],
      text: ["A document that has this key already is left as it is."],
      fields: [textBox(NONE, "key", "Key", { required: true }), ...entryFields("{}")],
      act: async (values) => {
        key = values.key;
        await change(targetOf(collection, key), null, values,
          () => "A document with this key exists already, so nothing was saved. Choose another key.");
      },
      next: () => go("entry", { collection, key }),
    });
  }, { needs: "write" });

/** @type {(collection: string, key: string) => string} */
const targetOf = (collection, key) => path`collections/${collection}/documents/${key}`;

/**
 * @param {string} target
 * @param {AbortSignal} [signal]
 * @returns {Promise<Seen>}
 */
const look = (target, signal) =>
  send(target, { fresh: true }, { signal })
    .then(({ text, headers }) => ({ entry: new Json(text), etag: headers.get("ETag") ?? "" }), orAbsent);

/**
 * @param {string} collection
 * @param {string} key
 * @param {Seen} seen
 * @param {() => void} reload
 */
function describe(collection, key, seen, reload) {
  if (seen === null) {
    return h("p", "empty", `There is no document with this key in ${collection}.`);
  }
  const target = targetOf(collection, key);
  const guard = "Nothing is done if the document has changed since this page read it.";
  /**
   * Makes a dialog's order. After a conflict, agreeing again is for the document that the dialog then shows.
   * @param {"Save" | "Delete"} verb
   */
  const guarded = (verb) => {
    /** @type {Seen} */
    let meant = seen;
    return (/** @type {Record<string, string>} */ values) =>
      change(target, meant, verb === "Save" ? values : null, (now) => {
        meant = now ?? (verb === "Save" ? null : meant);
        return now === null
          ? `The document has been deleted meanwhile.${verb === "Save" ? " Save again to make it anew." : ""}`
          : `The document has changed, so nothing was done. ${verb} again to do so all the same. It is now:`;
      }).finally(reload);
  };
  const edit = orderButton("Edit", () => ask("Save", {
    title: ["Edit ", id(key), ` in ${collection}`],
    text: [`Saving sets its expiry anew. ${guard}`],
    fields: entryFields(indented(seen.entry.at("document"))),
    act: guarded("Save"),
  }), { needs: "write" });
  const remove = orderButton("Delete", () => ask("Delete", {
    title: ["Delete ", id(key), ` from ${collection}`],
    text: [`This cannot be undone. ${guard}`],
    act: guarded("Delete"),
    next: () => go("collection", { collection }),
  }), { needs: "write" });
  const expiresAt = seen.entry.at("expiresAt").parse();
  const expiry = expiresAt === null ? ["It does not expire."] : ["It expires at ", moment(expiresAt), " UTC."];
  return h("div", "card stack",
    h("div", "row", h("span", "faint", ...expiry), h("div", "row end", edit, remove)),
    jsonBlock(seen.entry.at("document")));
}

/** @param {string} value */
const entryFields = (value) => [
  labelled("Document", h("textarea", { name: "document", rows: 10, required: true, spellcheck: false, value })),
  textBox(NONE, "ttl", "Expires after", { placeholder: "the collection's ttl, such as 12h, or never" }),
];

/**
 * Saves or deletes a document, unless it is no longer as it was seen.
 * @param {string} target
 * @param {Seen} seen
 * @param {Record<string, string> | null} values null to delete it
 * @param {(now: Seen) => string} explain words a conflict
 */
async function change(target, seen, values, explain) {
  /** @type {Record<string, string>} */
  const headers = seen === null ? { "If-None-Match": "*" } : { "If-Match": seen.etag };
  const ttl = values?.ttl.trim();
  try {
    await order(target, ttl === "never" ? { expiresAt: ttl } : { ttl },
      { method: values ? "PUT" : "DELETE", body: values?.document, headers });
  } catch (error) {
    if (error instanceof Refusal && error.status === 412) {
      const now = await look(target).catch(() => Promise.reject(error));
      throw new Conflict(explain(now), now === null ? [] : [jsonBlock(now.entry.at("document"))]);
    }
    throw error;
  }
  forgetPages();
}
