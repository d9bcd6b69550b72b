import { askForToken } from "./dialogs.js";
import { parseExactly } from "./json.js";

/** @typedef {Record<string, string | number | null | undefined>} Query empty values are left out */

const TOKEN = "millrace.token";

/** @type {Promise<boolean> | null} */
let asking = null;
let declined = false;

/** The server's refusal, as opposed to its silence. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const wantsToken = () => declined || sessionStorage.getItem(TOKEN) !== null;

/**
 * Asks for a token, once for all the requests that wait for one, and says whether one was given.
 * @param {string} reason
 */
export function changeToken(reason) {
  asking ??= askForToken(reason).then((token) => {
    asking = null;
    declined = token === null;
    if (token !== null) {
      sessionStorage.setItem(TOKEN, token);
    }
    return token !== null;
  });
  return asking;
}

/**
 * A template tag that encodes each value as one segment of a path.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * Sends a request, and returns the response if it succeeded.
 * @param {string} target relative to the console, which so works under a proxy's prefix too
 * @param {Query} query
 * @param {RequestInit} options
 * @returns {Promise<Response>}
 */
export async function send(target, query = {}, options = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const token = sessionStorage.getItem(TOKEN);
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(options.body && { "Content-Type": "application/json" }),
  };
  const response = await fetch(`${target}?${search}`, { ...options, headers, cache: "no-store" }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) {
    return response;
  }
  if (response.status === 401 && !declined) {
    const reason = token === null ? "This server wants a token." : "The server does not know that token.";
    if (token !== sessionStorage.getItem(TOKEN) || (await changeToken(reason))) {
      return send(target, query, options);
    }
  }
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `The server answered with status ${response.status}.`);
}

/**
 * Reads a reply that holds only the server's own figures.
 * @param {string} target
 * @param {Query} query
 */
export const get = async (target, query = {}) => (await send(target, query)).json();

/**
 * Reads a reply that holds users' data, whose numbers must keep every digit.
 * @param {Parameters<typeof send>} request
 */
export const read = async (...request) => parseExactly(await (await send(...request)).text());
