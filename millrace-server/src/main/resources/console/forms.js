import { h } from "./dom.js";
import { amend, go } from "./router.js";

const TYPING_MILLIS = 150;

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const labelled = (label, control) => h("label", {}, h("span", "label", label), control);

/**
 * Makes a text box that starts with the parameter of the same name.
 * @param {URLSearchParams} parameters
 * @param {string} name
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 */
export const textBox = (parameters, name, label, properties) =>
  labelled(label, h("input",
    { name, defaultValue: parameters.get(name) ?? "", spellcheck: false, autocomplete: "off", ...properties }));

/**
 * Makes a choice that starts with the parameter of the same name, or else with the first option.
 * @param {URLSearchParams} parameters
 * @param {string} name
 * @param {string} label
 * @param {[value: string, text: string][]} options
 */
export const choice = (parameters, name, label, options) =>
  labelled(label, h("select", { name },
    ...options.map(([value, text]) => h("option", { value, defaultSelected: value === parameters.get(name) }, text))));

/** @param {HTMLFormElement} form */
export const valuesOf = (form) =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/**
 * @param {HTMLButtonElement} action
 * @param {(values: Record<string, string>) => void} submit
 * @param {...HTMLElement} fields
 */
export function formOf(action, submit, ...fields) {
  const form = h("form", "card", ...fields, Object.assign(action, { type: "submit" }));
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(valuesOf(form));
  };
  return form;
}

/**
 * Makes a form that puts its values into the page's address, so that a result can be bookmarked and gone back to.
 * @param {string} page
 * @param {string} action
 * @param {...HTMLElement} fields
 */
export function pageForm(page, action, ...fields) {
  const form = formOf(h("button", "primary", action), (values) => {
    // Back shows this page again, whose form must then say what its results are for.
    form.reset();
    go(page, values);
  }, ...fields);
  return form;
}

/**
 * Makes a form whose box for searching takes effect with each key, and all else once it is sent or chosen.
 * @param {string} page
 * @param {URLSearchParams} parameters which it keeps up, in the page's address too
 * @param {string} action
 * @param {() => void} run
 * @param {...HTMLElement} fields
 */
export function liveForm(page, parameters, action, run, ...fields) {
  let timer = 0;
  /** @type {(values: Record<string, string>, millis: number) => void} */
  const take = (values, millis) => {
    Object.entries(values).forEach(([name, value]) => parameters.set(name, value));
    amend(page, parameters);
    clearTimeout(timer);
    timer = setTimeout(run, millis);
  };
  const form = formOf(h("button", "primary", action), (values) => take(values, 0), ...fields);
  form.oninput = ({ target }) => {
    if (target instanceof HTMLSelectElement) {
      form.requestSubmit();
    } else if (target instanceof HTMLInputElement && target.type === "search") {
      take({ [target.name]: target.value }, TYPING_MILLIS);
    }
  };
  return form;
}
