import { heading } from "../dom.js";
import { filterBoxes, filterOf } from "../events.js";
import { pageForm } from "../forms.js";
import { directionChoice, eventTable } from "./streams.js";

/** @type {import("../router.js").Page} */
export const logPage = (parameters, visit) => [
  heading("Log", "The events of all streams."),
  pageForm("log", "Filter", ...filterBoxes(parameters), directionChoice(parameters)),
  eventTable("events", filterOf(parameters), parameters, visit),
];
