import { orAbsent, path, read } from "../api.js";
import { named } from "../card/controls.js";
import { h, heading, id, link, section } from "../dom.js";
import { jsonBlock } from "../json-view.js";
import { watch } from "../monitor.js";
import { changingList, doubtNotice, setDoubt } from "../pane.js";
import { table } from "../table.js";

const PROGRAMS = ["key", "fold", "newest", "map"];

/** @type {import("../router.js").Page} */
export function definitionPage(parameters, visit) {
  const view = parameters.get("view") ?? "";
  const content = changingList(visit);
  const notice = doubtNotice();
  watch(({ views, fault }) => {
    setDoubt(notice, fault);
    const status = views?.find(({ name }) => name === view);
    if (views !== null) {
      content.update(JSON.stringify([status?.generation, status?.version, status?.fields]), "", async (signal) =>
        (status ? describe(status, signal) : h("p", "empty", "There is no such view.")));
    }
  }, visit);
  return [heading(view, "The definition of ", link(view, "view", { view }), "."), notice, content.element];
}

/**
 * @param {import("../monitor.js").Status} status
 * @param {AbortSignal} signal
 */
async function describe(status, signal) {
  const definition = await read(path`views/${status.name}/definition`, {}, signal).catch(orAbsent);
  const programs = PROGRAMS.flatMap((name) => {
    const program = definition?.at(name).parse();
    return program ? [h("h3", "label", name), h("pre", {}, program)] : [];
  });
  const fields = status.fields.map(({ name, type, indexed }) => [id(name), type, indexed ? "yes" : "no"]);
  return h("div", "halves",
    h("div", "stack",
      programs.length > 0 && section("Programs", h("div", "card stack", ...programs)),
      section("Fields",
        fields.length === 0 ? h("p", "empty", "No fields.") : table("Fields", ["Field", "Type", "Indexed"], fields))),
    section(`The live ${named(status)}`,
      definition ? h("div", "card", jsonBlock(definition)) : h("p", "empty", "This view is written in Java.")));
}
