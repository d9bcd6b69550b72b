import { path, read } from "../api.js";
import { h, heading, later, link } from "../dom.js";
import { payload, tagList } from "../events.js";
import { jsonBlock } from "../json.js";

/** @type {import("../main.js").Page} */
export function eventPage(parameters) {
  const stream = parameters.get("stream") ?? "";
  const version = parameters.get("version") ?? "last";
  return [
    heading(`${stream} #${version}`, "An event of the stream ", link(stream, "streams", { stream }), "."),
    later(read(path`streams/${stream}/${version}`).then(describe)),
  ];
}

/** @param {import("../events.js").LogEvent} event */
function describe(event) {
  const { type, id, recordedAt, time = recordedAt, position, metadata = {} } = event;
  const facts = { type, id, time, recorded: recordedAt, position, ...(event.tags && { tags: tagList(event) }) };
  const terms = Object.entries(facts).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return h("div", "halves",
    h("section", "card stack", h("h2", {}, "Data"), payload(event, jsonBlock)),
    h("section", "card stack", h("dl", {}, ...terms), h("h2", {}, "Metadata"), jsonBlock(metadata)));
}
