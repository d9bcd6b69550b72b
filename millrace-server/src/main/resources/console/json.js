export const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/;
const STRUCTURE = new RegExp(`${STRING.source}|[{}[\\],:]`, "g");

/** JSON that stays text, since parsing would round its numbers and move the properties whose names are numbers. */
export class Json {
  /** @type {Json[] | undefined} */
  #parts;

  /** @param {string} text */
  constructor(text) {
    this.text = text.trim();
  }

  /** Parses it, which is right for all that the server itself has written. */
  parse() {
    return JSON.parse(this.text);
  }

  /** Returns an array's elements, or an object's names and values in turn. */
  items() {
    return (this.#parts ??= split(this.text));
  }

  /**
   * Returns an object's property, or JSON's null.
   * @param {string} name
   */
  at(name) {
    const parts = this.items();
    const found = parts.findIndex((part, at) => at % 2 === 0 && part.parse() === name);
    return found < 0 ? new Json("null") : parts[found + 1];
  }
}

/** @param {string} text */
function split(text) {
  const parts = [];
  let depth = 0;
  let start = 1;
  for (const { 0: token, index } of text.matchAll(STRUCTURE)) {
    depth += "{[".includes(token) ? 1 : "}]".includes(token) ? -1 : 0;
    if (depth === 0 || (depth === 1 && ",:".includes(token))) {
      parts.push(new Json(text.slice(start, index)));
      start = index + 1;
    }
  }
  return parts.filter((part) => part.text !== "");
}
