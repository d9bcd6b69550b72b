import { visible } from "./text.js";

/** @typedef {Node | string | null | false} Child */

const ODD_SPACES = /(^\s+|\s+$|\s{2,}|[^\S ])/;
const RIGHT_TO_LEFT = /([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]+)/u;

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
  element.append(...children
    .filter((child) => child !== null && child !== false)
    .map((child) => (typeof child === "string" ? visible(child) : child)));
  return element;
}

/**
 * Changes an element's text only if it differs, so that a refresh keeps a selection and is not announced again.
 * @param {HTMLElement} element
 * @param {string} text without any, the element is hidden
 */
export function setText(element, text) {
  element.hidden = text === "";
  if (element.textContent !== visible(text)) {
    element.textContent = visible(text);
  }
}

/** @typedef {[word: string, tone: "good" | "warn" | "bad" | "busy" | "idle"]} State */

/** @type {State} */
export const UNKNOWN = ["Unknown", "idle"];

/**
 * Sets a badge's word and colour together, so that they cannot disagree.
 * @param {HTMLElement} element
 * @param {State} state
 */
export function setBadge(element, [word, tone]) {
  setText(element, word);
  element.className = `badge ${tone}`;
  return element;
}

/**
 * Shows an id, a key, a type or a tag so that it can be told from any other: spaces that are easily missed are marked,
 * and its parts stand from left to right, even beside a word that is written the other way.
 * @param {string} text
 */
export const id = (text) =>
  h("bdi", { dir: "ltr" }, ...visible(text).split(ODD_SPACES)
    .flatMap((part, at) => (at % 2 === 0 ? isolated(part) : [h("span", "space", part)])));

/** @param {string} text */
const isolated = (text) => text.split(RIGHT_TO_LEFT).map((part, at) => (at % 2 === 0 ? part : h("bdi", {}, part)));

/**
 * @param {string} page
 * @param {Record<string, string> | URLSearchParams} parameters
 */
export const address = (page, parameters) => `#${page}?${new URLSearchParams(parameters)}`;

/**
 * @param {string | Node} text
 * @param {string} page
 * @param {Record<string, string>} parameters
 */
export const link = (text, page, parameters) =>
  h("a", { href: address(page, parameters) }, typeof text === "string" ? id(text) : text);

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const button = (label, onclick, className = "") => h("button", { type: "button", className, onclick }, label);

/**
 * @param {string | Node} title
 * @param {...Child} lead
 */
export const heading = (title, ...lead) =>
  h("header", {}, h("h1", {}, typeof title === "string" ? id(title) : title), h("p", "faint", ...lead));

/**
 * @param {string} title
 * @param {...Child} content
 */
export const section = (title, ...content) =>
  h("section", { className: "stack", ariaLabel: title }, h("h2", {}, title), ...content);

/** @param {Record<string, Child>} facts those that are null or false are left out */
export const factList = (facts) =>
  h("dl", {}, ...Object.entries(facts)
    .filter(([, value]) => value)
    .flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {unknown} error
 * @param {...Child} more
 */
export const failure = (error, ...more) =>
  h("p", { className: "notice bad", role: "alert" }, messageOf(error), ...more);
