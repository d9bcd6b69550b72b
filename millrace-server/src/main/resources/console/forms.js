import { address, h } from "./dom.js";

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const labelled = (label, control) => h("label", {}, h("span", "label", label), control);

/**
 * Makes a text box that starts with the page's parameter of the same name.
 * @param {URLSearchParams} parameters
 * @param {string} name
 * @param {string} label
 * @param {string} placeholder
 */
export const textBox = (parameters, name, label, placeholder) =>
  labelled(label, h("input", { name, placeholder, value: parameters.get(name) ?? "", spellcheck: false }));

/**
 * Makes a form that puts its values into the page's address, so that a result can be bookmarked and gone back to.
 * @param {string} page
 * @param {string} action
 * @param {...HTMLElement} fields
 */
export function pageForm(page, action, ...fields) {
  const form = h("form", "card", ...fields, h("button", "primary", action));
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const before = location.hash;
    location.hash = address(page, Object.fromEntries(values));
    if (location.hash === before) {
      dispatchEvent(new HashChangeEvent("hashchange"));
    }
  };
  return form;
}
