import { button, h } from "./dom.js";
import { STRING } from "./json.js";
import { shorten, visibleJson } from "./text.js";

/** @typedef {import("./json.js").Json} Json */

const PREVIEW_CHARACTERS = 200;
const BLOCK_CHARACTERS = 5_000;
const COLOURED_CHARACTERS = 100_000;
const LAYOUT = new RegExp(`${STRING.source}|\\{\\}|\\[\\]|[{}[\\],:]|\\s+`, "g");
// A string that was cut short lacks its closing quote.
const COLOURED = new RegExp(`(${STRING.source}?:?|[\\w.+-]+)`);

/** @param {Json} json */
export function indented(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  return visibleJson(json.text).replace(LAYOUT, (token) => {
    switch (token) {
      case "{":
      case "[":
        depth++;
        return token + newLine();
      case "}":
      case "]":
        depth--;
        return newLine() + token;
      case ",":
        return token + newLine();
      case ":":
        return ": ";
      default:
        return token.trim();
    }
  });
}

/**
 * Shows a value indented, and a long one in full only when asked to.
 * @param {Json} json
 */
export function jsonBlock(json) {
  const text = indented(json);
  const block = h("pre", {}, ...colour(shorten(text, BLOCK_CHARACTERS)));
  const rest = h("div", "row", button("Show all", () => {
    block.replaceChildren(...colour(text));
    rest.remove();
  }));
  return h("div", "stack", block, text.length > BLOCK_CHARACTERS && rest);
}

/**
 * Shows the start of a value, for a table.
 * @param {Json} json
 */
export const jsonPreview = (json) => h("code", {}, ...colour(visibleJson(shorten(json.text, PREVIEW_CHARACTERS))));

/** @param {string} text */
function colour(text) {
  if (text.length > COLOURED_CHARACTERS) {
    return [text];
  }
  return text.split(COLOURED).map((part, index) => {
    const kind = part.endsWith('":') ? "name" : part.startsWith('"') ? "text" : "literal";
    return index % 2 === 0 ? part : h("span", `json-${kind}`, part);
  });
}
