import { button, failure, h, setText } from "./dom.js";
import { valuesOf } from "./forms.js";
import { whyNotDone } from "./orders.js";

/**
 * A question before an order. What it names is fixed when it opens, and the order is for exactly that.
 * @typedef {object} Question
 * @property {import("./dom.js").Child[]} title
 * @property {import("./dom.js").Child[]} text paragraphs
 * @property {HTMLElement[]} [fields]
 * @property {(values: Record<string, string>) => Promise<unknown>} act
 */

/**
 * Shows a modal dialog, which stays open if the order fails. The focus starts on a field, or else on the way out.
 * @param {string} accept
 * @param {Question} question
 */
export function ask(accept, { title, text, fields = [], act }) {
  const fault = h("div", "stack");
  const leave = button("Not now", () => dialog.close());
  const agree = h("button", "primary", accept);
  const name = h("h2", {}, ...title);
  const form = h("form", {}, name, ...text.filter(Boolean).map((paragraph) => h("p", {}, paragraph)), ...fields,
    fault, h("div", "row", leave, agree));
  const dialog = h("dialog", { ariaLabel: name.textContent, onclose: () => dialog.remove() }, form);
  const open = () => dialog.open || document.body.appendChild(dialog).showModal();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (agree.ariaBusy === "true") {
      return;
    }
    agree.ariaBusy = "true";
    setText(leave, "Close");
    try {
      await act(valuesOf(form));
      dialog.close();
    } catch (error) {
      fault.replaceChildren(failure(whyNotDone(error)));
      open();
    }
    agree.ariaBusy = "false";
  };
  open();
}
