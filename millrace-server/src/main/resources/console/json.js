import { h } from "./dom.js";

const PREVIEW_CHARACTERS = 200;
const COLOURED_CHARACTERS = 100_000;
const TOKEN = /("(?:[^"\\]|\\.)*":?|[\w.+-]+)/;

/**
 * Parses JSON. A number that a double would change stays as it was written, for printing.
 * @param {string} text
 */
export function parseExactly(text) {
  return JSON.parse(text, (_, value, /** @type {{source: string} | undefined} */ context = undefined) =>
    typeof value === "number" && context && context.source !== String(value)
      ? Reflect.get(JSON, "rawJSON")(context.source)
      : value);
}

/**
 * Shows all of a value, indented.
 * @param {unknown} value
 */
export const jsonBlock = (value) => h("pre", {}, ...colour(JSON.stringify(value, null, 2)));

/**
 * Shows the start of a value, for a table.
 * @param {unknown} value
 */
export function jsonPreview(value) {
  const text = JSON.stringify(value);
  const cut = text.length > PREVIEW_CHARACTERS;
  return h("code", {}, ...colour(text.slice(0, PREVIEW_CHARACTERS)), cut && "…");
}

/** @param {string} text */
function colour(text) {
  if (text.length > COLOURED_CHARACTERS) {
    return [text];
  }
  return text.split(TOKEN).map((part, index) => {
    const kind = part.endsWith(":") ? "name" : part.startsWith('"') ? "text" : "literal";
    return index % 2 === 0 ? part : h("span", `json-${kind}`, part);
  });
}
