import { path, read } from "../api.js";
import { factList, h, heading, id, link } from "../dom.js";
import { eventName, eventOf, payload, tagList } from "../events.js";
import { jsonBlock } from "../json-view.js";
import { later } from "../pane.js";

/** @type {import("../router.js").Page} */
export function eventPage(parameters, visit) {
  const stream = parameters.get("stream") ?? "";
  const version = parameters.get("version") ?? "last";
  return [
    heading(eventName({ stream, version }), "An event of the stream ", link(stream, "streams", { stream }), "."),
    later(async (signal) => describe(eventOf(await read(path`streams/${stream}/${version}`, {}, signal))), visit),
  ];
}

/** @param {import("../events.js").LogEvent} event */
function describe(event) {
  const facts = factList({
    type: id(event.type),
    id: id(event.id),
    time: event.time ?? null,
    recorded: event.recordedAt,
    position: event.position,
    tags: event.tags !== undefined && tagList(event),
  });
  return h("div", "halves",
    h("section", "card stack", h("h2", {}, "Data"), payload(event, jsonBlock)),
    h("section", "card stack", facts, ...(event.erased ? [] : [h("h2", {}, "Metadata"), jsonBlock(event.metadata)])));
}
