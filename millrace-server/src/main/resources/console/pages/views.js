import { viewCard } from "../card/card.js";
import { charts } from "../charts.js";
import { h, heading } from "../dom.js";
import { watch } from "../monitor.js";

/** @type {import("../main.js").Page} */
export function viewsPage(_, until) {
  const list = h("div", "stack");
  const none = h("p", { className: "empty", hidden: true },
    "There are no views yet. Declare one in millrace.yaml, and run ", h("code", {}, "millrace apply"), ".");
  /** @type {Map<string, ReturnType<typeof viewCard>>} */
  let cards = new Map();
  watch(({ views }) => {
    if (views.length !== cards.size || views.some(({ name }) => !cards.has(name))) {
      cards = new Map(views.map(({ name }) => [name, cards.get(name) ?? viewCard(name)]));
      list.replaceChildren(...[...cards.values()].map(({ element }) => element));
    }
    views.forEach((status) => cards.get(status.name)?.update(status));
    none.hidden = views.length > 0;
  }, until);
  return [heading("Views", "How closely each read model follows the log."), charts(null, until), list, none];
}
