import { h, link } from "./dom.js";
import { counted, moment } from "./format.js";
import { jsonBlock, jsonPreview } from "./json.js";

/**
 * @typedef {object} LogEvent
 * @property {string} stream
 * @property {number} version
 * @property {string} position
 * @property {string} id
 * @property {string} type
 * @property {string[]} [tags]
 * @property {string} [time]
 * @property {string} recordedAt
 * @property {unknown} [data]
 * @property {string} [dataBase64]
 * @property {object} [metadata]
 * @property {true} [erased]
 * @property {true} [expired]
 */

export const EVENT_COLUMNS = ["Time (UTC)", "Event", "Type", "Tags", "Data"];

/** @param {{stream: string, version: number}} event */
export const eventLink = ({ stream, version }) =>
  link(`${stream} #${version}`, "event", { stream, version: String(version) });

/** @param {LogEvent} event */
export const eventRow = (event) =>
  [moment(event.time ?? event.recordedAt), eventLink(event), event.type, tagList(event), payload(event, jsonPreview)];

/** @param {LogEvent} event */
export const tagList = ({ tags = [] }) => h("span", "tags", ...tags.map((tag) => h("code", {}, tag)));

/** @param {LogEvent} event */
export const eventCard = (event) =>
  h("article", "card stack",
    h("div", "row", h("h3", {}, event.type), eventLink(event),
      h("span", "faint end", moment(event.time ?? event.recordedAt))),
    event.tags !== undefined && tagList(event),
    payload(event, jsonBlock));

/**
 * @param {LogEvent} event
 * @param {(value: unknown) => HTMLElement} show
 */
export function payload(event, show) {
  if (event.erased) {
    return h("span", "faint", event.expired ? "Expired" : "Erased");
  }
  return event.dataBase64 === undefined
    ? show(event.data)
    : h("span", "faint", `${counted(atob(event.dataBase64).length, "byte")} of binary data`);
}
