import { path, read } from "../api.js";
import { h, heading, later } from "../dom.js";
import { EVENT_COLUMNS, eventRow } from "../events.js";
import { pageForm, textBox } from "../forms.js";
import { pagedTable } from "../table.js";

const PAGE_EVENTS = 50;

/** @type {import("../main.js").Page} */
export function streamsPage(parameters) {
  const stream = parameters.get("stream");
  const filter = stream ? {} : { streams: parameters.get("streams"), types: parameters.get("types") };
  const events = pagedTable("events", EVENT_COLUMNS, async (/** @type {string | number | null} */ from) => {
    const query = { ...filter, from, direction: "backward", limit: PAGE_EVENTS };
    const page = await read(stream ? path`streams/${stream}` : "events", query);
    return { rows: page.events.map(eventRow), next: page.end ? null : page.next };
  });
  return [
    heading("Streams", "One stream or the whole log, newest first."),
    h("div", "halves",
      pageForm("streams", "Open", textBox(parameters, "stream", "One stream", "its whole id")),
      pageForm("streams", "Filter", ...filterBoxes(parameters))),
    later(events),
  ];
}

/** @param {URLSearchParams} parameters */
export const filterBoxes = (parameters) => [
  textBox(parameters, "streams", "Stream prefix", "any"),
  textBox(parameters, "types", "Types", "any, or A,B"),
];
