import { setText } from "./dom.js";

const THEME = "millrace.theme";

/**
 * Follows the system's theme, unless the button has chosen the other.
 * @param {HTMLElement} toggle
 */
export function followTheme(toggle) {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const system = prefersDark.matches ? "dark" : "light";
    const theme = (document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? system);
    const other = theme === "dark" ? "light" : "dark";
    setText(toggle, other === "dark" ? "Dark" : "Light");
    toggle.title = `Use the ${other} theme`;
    toggle.onclick = () => {
      if (other === system) {
        localStorage.removeItem(THEME);
      } else {
        localStorage.setItem(THEME, other);
      }
      apply();
    };
  };
  prefersDark.addEventListener("change", apply);
  apply();
}
