import { h } from "./dom.js";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} value */
export const whole = (value) => WHOLE.format(value);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) {
    return `${Math.ceil(seconds)} s`;
  }
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${whole(seconds / 3600)} h`;
}

/**
 * Shows a time to the second, and all of it on hovering.
 * @param {string} time RFC 3339, in UTC
 */
export const moment = (time) => h("time", { dateTime: time, title: time }, time.slice(0, 19).replace("T", " "));

/** @param {Date} time */
export const timeOfDay = (time) => `${time.toISOString().slice(11, 19)} UTC`;

/** @param {number | null} throttle */
export const limited = (throttle) => throttle !== null && `at most ${throttle}/s`;
