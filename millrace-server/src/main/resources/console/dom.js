/** @typedef {Node | string | null | false} Child */

/**
 * Makes an element. A string child becomes a text node, so nothing that a user wrote is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties a string is the class
 * @param {...Child} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * Changes an element's text only if it differs, so that a refresh keeps a selection and is not announced again.
 * @param {HTMLElement} element
 * @param {string} text without any, the element is hidden
 */
export function setText(element, text) {
  element.hidden = text === "";
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * @param {string} page
 * @param {Record<string, string>} parameters
 */
export const address = (page, parameters) => `#${page}?${new URLSearchParams(parameters)}`;

/**
 * @param {string} text
 * @param {string} page
 * @param {Record<string, string>} parameters
 */
export const link = (text, page, parameters) => h("a", { href: address(page, parameters) }, text);

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const button = (label, onclick, className = "") => h("button", { type: "button", className, onclick }, label);

/**
 * @param {string} title
 * @param {...Child} lead
 */
export const heading = (title, ...lead) => h("header", {}, h("h1", {}, title), h("p", "faint", ...lead));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const failure = (error) => h("p", { className: "notice bad", role: "alert" }, messageOf(error));

/**
 * Returns a place that shows what a request gives, or why it failed.
 * @param {Promise<Node>} content
 */
export function later(content) {
  const place = h("div", "stack", h("p", "faint", "Loading…"));
  content.catch(failure).then((node) => place.replaceChildren(node));
  return place;
}
