import { h, id, link } from "./dom.js";
import { counted, moment } from "./format.js";
import { textBox } from "./forms.js";
import { STRING } from "./json.js";
import { jsonBlock, jsonPreview } from "./json-view.js";

/**
 * @typedef {import("./json.js").Json} Json
 *
 * @typedef {object} LogEvent
 * @property {string} stream
 * @property {number} version
 * @property {string} position
 * @property {string} id
 * @property {string} type
 * @property {string[]} [tags]
 * @property {string} [time]
 * @property {string} recordedAt
 * @property {Json} data
 * @property {string} [dataBase64]
 * @property {Json} metadata
 * @property {true} [erased]
 * @property {true} [expired]
 */

const TYPE = new RegExp(`\\s*(${STRING.source})\\s*(?=,|$)|[^,]+`, "g");

export const EVENT_COLUMNS = ["Time (UTC)", "Event", "Type", "Tags", "Data"];

/**
 * @param {Json} json
 * @returns {LogEvent}
 */
export const eventOf = (json) => ({ ...json.parse(), data: json.at("data"), metadata: json.at("metadata") });

/** @param {{stream: string, version: number | string}} event */
export const eventName = ({ stream, version }) => h("span", {}, id(stream), ` #${version}`);

/** @param {{stream: string, version: number}} event */
export const eventLink = (event) =>
  link(eventName(event), "event", { stream: event.stream, version: String(event.version) });

/** @param {Json} json */
export function eventRow(json) {
  const event = eventOf(json);
  const time = moment(event.time ?? event.recordedAt);
  return [time, eventLink(event), id(event.type), tagList(event), payload(event, jsonPreview)];
}

/** @param {LogEvent} event */
export const tagList = ({ tags = [] }) => h("span", "tags", ...tags.map((tag) => h("code", {}, id(tag))));

/**
 * @param {LogEvent} event
 * @param {import("./dom.js").Child} remark
 */
export const eventCard = (event, remark) =>
  h("article", "card stack",
    h("div", "row", h("h3", {}, id(event.type)), eventLink(event),
      h("span", "faint end", moment(event.time ?? event.recordedAt))),
    remark,
    event.tags !== undefined && tagList(event),
    payload(event, jsonBlock));

/**
 * @param {LogEvent} event
 * @param {(value: Json) => HTMLElement} show
 */
export function payload(event, show) {
  if (event.erased) {
    return h("span", "faint", event.expired ? "Expired" : "Erased");
  }
  return event.dataBase64 === undefined
    ? show(event.data)
    : h("span", "faint", `${counted(atob(event.dataBase64).length, "byte")} of binary data`);
}

/** @param {URLSearchParams} parameters */
export const filterBoxes = (parameters) => [
  textBox(parameters, "streams", "Stream prefix", { placeholder: "any" }),
  textBox(parameters, "types", "Types", { placeholder: 'any, or A, B, "C,D"' }),
  textBox(parameters, "tag", "Tag", { placeholder: "any" }),
];

/**
 * Reads those boxes. A type may begin or end with a space, so each is looked for both with and without.
 * One in double quotes is taken exactly, with any commas; there a backslash escapes the next character.
 * @param {URLSearchParams} parameters
 */
export function filterOf(parameters) {
  const types = [...(parameters.get("types") ?? "").matchAll(TYPE)]
    .filter(([type]) => type.trim() !== "")
    .flatMap(([type, quoted]) => (quoted ? [quoted.slice(1, -1).replace(/\\(.)/g, "$1")] : [type, type.trim()]));
  return { streams: parameters.get("streams"), type: [...new Set(types)], tag: parameters.get("tag") };
}
