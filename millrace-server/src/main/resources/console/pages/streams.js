import { get, path, read } from "../api.js";
import { h, heading, link } from "../dom.js";
import { EVENT_COLUMNS, eventRow } from "../events.js";
import { choice, liveForm, pageForm, textBox } from "../forms.js";
import { Pane, later } from "../pane.js";
import { pagedTable } from "../table.js";

/** @typedef {import("../visit.js").Visit} Visit */

const PAGE_ITEMS = 50;

/** @type {import("../router.js").Page} */
export function streamsPage(parameters, visit) {
  const stream = parameters.get("stream");
  if (stream) {
    return oneStream(stream, parameters, visit);
  }
  const pane = new Pane(visit);
  const run = () => {
    const query = { containing: parameters.get("containing"), prefix: parameters.get("prefix"), limit: PAGE_ITEMS };
    pane.show(pagedTable("streams", ["Stream", "Last event"], async (cursor, signal) => {
      /** @type {{streams: {stream: string, version: number}[], cursor: string | null}} */
      const page = await get("streams", { ...query, cursor }, signal);
      const items = page.streams.map(({ stream: name, version }) => [
        link(name, "streams", { stream: name }),
        link(`#${version}`, "event", { stream: name, version: String(version) }),
      ]);
      return { items, next: page.cursor };
    }, visit));
  };
  run();
  return [
    heading("Streams", "All streams, in order of id."),
    liveForm("streams", parameters, "Find", run,
      textBox(parameters, "containing", "Any part of the id", { type: "search", placeholder: "in any letter case" }),
      textBox(parameters, "prefix", "Begins with", { type: "search", placeholder: "faster among many" })),
    pane.element,
  ];
}

/**
 * @param {string} stream
 * @param {URLSearchParams} parameters
 * @param {Visit} visit
 */
const oneStream = (stream, parameters, visit) => [
  heading(stream, "A stream. ", link("Erase it…", "erasures", { by: "stream", name: stream })),
  pageForm("streams", "Read", h("input", { type: "hidden", name: "stream", value: stream }),
    directionChoice(parameters),
    textBox(parameters, "from", "From version", { type: "number", min: "0", placeholder: "any" })),
  eventTable(path`streams/${stream}`, {}, parameters, visit),
];

/** @param {URLSearchParams} parameters */
export const directionChoice = (parameters) =>
  choice(parameters, "direction", "Order", [["backward", "Newest first"], ["forward", "Oldest first"]]);

/**
 * Lists the events of a stream or of the log, from the place and in the direction that the parameters give.
 * @param {string} target
 * @param {import("../api.js").Query} filter
 * @param {URLSearchParams} parameters
 * @param {Visit} visit
 */
export const eventTable = (target, filter, parameters, visit) =>
  later(pagedTable("events", EVENT_COLUMNS, async (next, signal) => {
    const from = next ?? parameters.get("from");
    const direction = parameters.get("direction") ?? "backward";
    const page = await read(target, { ...filter, from, direction, limit: PAGE_ITEMS }, signal);
    const items = page.at("events").items().map(eventRow);
    return { items, next: page.at("end").parse() ? null : page.at("next").parse() };
  }, visit), visit);
