import { h, setText } from "./dom.js";
import { whole } from "./format.js";
import { WINDOW_MILLIS, watch } from "./monitor.js";

/**
 * @typedef {import("./monitor.js").Sample} Sample
 * @typedef {{label: string, tone: string, value: (sample: Sample) => number}} Series its value is NaN if unknown
 */

/**
 * Draws throughput and lag side by side.
 * @param {string | null} view whose lag; null for the worst of all
 * @param {import("./visit.js").Visit} visit
 */
export function charts(view, visit) {
  /** @param {"grid" | "search"} part */
  const lag = (part) => (/** @type {Sample} */ sample) =>
    Math.max(0, ...sample.views
      ?.filter(({ name }) => view === null || name === view)
      .map((one) => one.lag[part] ?? NaN) ?? [NaN]);
  const throughput = [{ label: "events a second", tone: "good", value: (/** @type {Sample} */ { rate }) => rate }];
  const lags = [
    { label: "grid", tone: "good", value: lag("grid") },
    { label: "search", tone: "warn", value: lag("search") },
  ];
  return h("div", "halves",
    chart("Appended through this member", throughput, visit),
    chart(view === null ? "Greatest lag, in events" : "Lag, in events", lags, visit));
}

/**
 * @param {string} title
 * @param {Series[]} series
 * @param {import("./visit.js").Visit} visit
 */
function chart(title, series, visit) {
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
  plot.append(svg("path", { class: "rules", d: "M0 0H100M0 50H100M0 100H100" }));
  const drawn = series.map(({ label, tone, value }) => {
    const figure = h("span", "figure", "–");
    const area = plot.appendChild(svg("path", { class: `area ${tone}` }));
    const line = plot.appendChild(svg("path", { class: `line ${tone}` }));
    return { value, figure, area, line, reading: h("span", `reading ${tone}`, figure, h("span", "faint", label)) };
  });
  const scale = h("span", "faint");
  watch((latest, samples) => {
    const top = roundUp(Math.max(10, ...series.flatMap(({ value }) => samples.map(value)).filter(Number.isFinite)));
    /** @param {Sample} sample */
    const x = (sample) => 100 - (100 * (latest.at - sample.at)) / WINDOW_MILLIS;
    setText(scale, `0 to ${whole(top)}`);
    for (const { value, figure, area, line } of drawn) {
      const runs = knownRuns(samples, value);
      const trace = (/** @type {Sample[]} */ run) =>
        `M${run.map((sample) => `${x(sample)} ${100 - (100 * value(sample)) / top}`).join("L")}`;
      line.setAttribute("d", runs.map(trace).join(""));
      area.setAttribute("d", runs.map((run) => `${trace(run)}V100H${x(run[0])}Z`).join(""));
      setText(figure, Number.isFinite(value(latest)) ? whole(value(latest)) : "–");
    }
  }, visit);
  const readings = h("span", {}, ...drawn.map(({ reading }) => reading));
  return h("figure", "card chart",
    h("figcaption", {}, h("span", "label", title), readings, scale),
    plot,
    h("div", "axis", h("span", {}, "a minute ago"), h("span", {}, "now")));
}

/**
 * Splits the samples where the value is unknown, so that no line is drawn across an outage.
 * @param {Sample[]} samples
 * @param {Series["value"]} value
 */
function knownRuns(samples, value) {
  /** @type {Sample[][]} */
  const runs = [[]];
  samples.forEach((sample) => (Number.isFinite(value(sample)) ? runs[runs.length - 1].push(sample) : runs.push([])));
  return runs.filter((run) => run.length > 0);
}

/**
 * Rounds up to the next figure with one significant digit.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * Math.ceil(value / power);
}

/**
 * @param {"svg" | "path"} tag
 * @param {Record<string, string>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}
