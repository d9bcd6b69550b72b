/** @param {HTMLElement} element */
export function focusOn(element) {
  if (element.tabIndex < 0) {
    element.tabIndex = -1;
  }
  element.focus({ preventScroll: true });
}

/**
 * Keeps the keyboard's place when the element that has the focus is removed, hidden or disabled. The focus goes to a
 * new element with the same `data-key`, or else to the nearest one that is still around it.
 * @param {HTMLElement} main
 */
export function keepFocus(main) {
  /** @type {HTMLElement[]} */
  let chain = [];
  document.addEventListener("focusin", (event) => {
    const around = event.composedPath().filter((each) => each instanceof HTMLElement);
    if (!around.some((each) => each instanceof HTMLDialogElement)) {
      chain = around.includes(main) ? around : [];
    }
  });
  const isUsable = (/** @type {HTMLElement} */ element) => element.checkVisibility() && !element.matches(":disabled");
  new MutationObserver(() => {
    const [lost] = chain;
    const nearest = lost && !isUsable(lost) && !document.querySelector("dialog") && chain.find(isUsable);
    if (nearest) {
      const { key = "" } = lost.dataset;
      const twin = [...nearest.querySelectorAll("button")].find((each) => each.dataset.key === key);
      focusOn(twin && isUsable(twin) ? twin : nearest);
    }
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] });
}
