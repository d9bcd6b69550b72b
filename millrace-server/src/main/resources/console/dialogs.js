import { button, failure, h, setText } from "./dom.js";
import { valuesOf } from "./forms.js";
import { board, sayingIfLate, whyNotDone } from "./orders.js";

/**
 * A question before an order. What it names is fixed when it opens, and the order is for exactly that.
 * @typedef {object} Question
 * @property {import("./dom.js").Child[]} title
 * @property {import("./dom.js").Child[]} text paragraphs
 * @property {HTMLElement[]} [fields]
 * @property {(values: Record<string, string>) => Promise<unknown>} act
 * @property {() => void} [next] goes on to another page, and is called only if the reader has waited for the answer
 */

/** Says that what an order was for has changed, with what is there now. */
export class Conflict extends Error {
  /**
   * @param {string} message
   * @param {HTMLElement[]} present
   */
  constructor(message, present) {
    super(message);
    this.present = present;
  }
}

/**
 * Shows a modal dialog, which stays open if the order fails. The focus starts on a field, or else on the way out.
 * @param {string} accept
 * @param {Question} question
 */
export function ask(accept, { title, text, fields = [], act, next }) {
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
    fault.replaceChildren();
    try {
      await sayingIfLate(act(valuesOf(form)), fault, "Sent, no answer yet. Closing this does not cancel it.");
      if (dialog.open) {
        dialog.close();
        next?.();
      } else {
        const done = h("p", "notice good", "Done: ", ...title, " ");
        done.append(button("Dismiss", () => done.remove(), "small"));
        board().append(done);
      }
    } catch (error) {
      const present = error instanceof Conflict ? error.present : null;
      fault.replaceChildren(failure(present ? error : whyNotDone(error)), ...(present ?? []));
      open();
    }
    agree.ariaBusy = "false";
  };
  open();
}
