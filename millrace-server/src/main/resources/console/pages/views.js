import { hasToken } from "../api.js";
import { viewCard } from "../card/card.js";
import { cardList } from "../cards.js";
import { charts } from "../charts.js";
import { h, heading } from "../dom.js";
import { watch } from "../monitor.js";
import { doubtNotice, setDoubt } from "../pane.js";

/** @type {import("../router.js").Page} */
export function viewsPage(_, visit) {
  const server = new URL(".", location.href).href.slice(0, -1);
  const none = h("div", "empty stack",
    h("p", {}, "There are no views yet. Declare one in millrace.yaml, and run this in its directory",
      hasToken() ? ", with the admin token in MILLRACE_TOKEN:" : ":"),
    h("code", {}, `millrace apply millrace.yaml --url ${server}`));
  const list = cardList((/** @type {import("../monitor.js").Status} */ { name }) => viewCard(name), none);
  const notice = doubtNotice();
  watch(({ views, fault }) => {
    setDoubt(notice, fault);
    list.element.classList.toggle("stale", views === null);
    list.update(views);
  }, visit);
  return [heading("Views", "How closely each read model follows the log."), notice, charts(null, visit), list.element];
}
