import { button, h } from "./dom.js";
import { labelled } from "./forms.js";

/**
 * Shows a modal dialog, and says whether it was accepted. The focus starts on the field, or else on the way out.
 * @param {string} title
 * @param {string} text
 * @param {string} accept
 * @param {HTMLElement | null} field
 * @returns {Promise<boolean>}
 */
export function ask(title, text, accept, field = null) {
  const dialog = h("dialog", { ariaLabel: title });
  const buttons = h("div", "row", button("Not now", () => dialog.close()),
    h("button", { className: "primary", value: "yes" }, accept));
  dialog.append(h("form", { method: "dialog" }, h("h2", {}, title), h("p", {}, text), field, buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/**
 * @param {string} reason
 * @returns {Promise<string | null>} null if none was given
 */
export async function askForToken(reason) {
  const input = h("input", { type: "password", name: "token", required: true, pattern: "\\s*[!-~]+\\s*" });
  const text = `${reason} Reading takes the read token, and operating a view the admin token. Only this tab keeps it.`;
  return (await ask("Token", text, "Use token", labelled("Token", input))) ? input.value.trim() : null;
}
