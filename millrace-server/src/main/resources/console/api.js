import { Json } from "./json.js";

/**
 * @typedef {Record<string, string | string[] | number | boolean | null | undefined>} Query empty values are left out,
 *   and a list repeats its parameter
 * @typedef {{method?: string, body?: string, headers?: Record<string, string>, signal?: AbortSignal}} Options
 */

const TOKEN = "millrace.token";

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

/** The lack of an answer. */
export class Silence extends Error {
  constructor() {
    super("The server does not answer.");
  }
}

/**
 * Says whether the same request may succeed later.
 * @param {unknown} error
 */
export const mayPass = (error) =>
  error instanceof Silence || (error instanceof Refusal && (error.status === 429 || error.status > 500));

/**
 * Turns the refusal of a read into null, if what it asked for is not there.
 * @param {unknown} error
 */
export const orAbsent = (error) => (error instanceof Refusal && error.status === 404 ? null : Promise.reject(error));

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/**
 * Loads the console anew, so that nothing is left of what the last token could read.
 * @param {string | null} token null to sign out
 */
export function useToken(token) {
  if (token === null) {
    sessionStorage.removeItem(TOKEN);
  } else {
    sessionStorage.setItem(TOKEN, token);
  }
  location.reload();
}

/**
 * A template tag that encodes each value as one segment of a path.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export function path(parts, ...values) {
  // The browser would resolve these, and the request would reach another route.
  if (values.some((value) => /^\.{0,2}$/.test(String(value)))) {
    throw new Error('A name cannot be empty, "." or "..".');
  }
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/**
 * Sends a request, and returns the whole reply if it succeeded.
 * @param {string} target relative to the console, which so works under a proxy's prefix too
 * @param {Query} query
 * @param {Options} options
 */
export async function send(target, query = {}, options = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(given.flatMap(([name, value]) => [value].flat().map((one) => [name, `${one}`])));
  const token = sessionStorage.getItem(TOKEN);
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(options.body && { "Content-Type": "application/json" }),
    ...options.headers,
  };
  const { response, text } = await fetch(`${target}?${search}`, { ...options, headers, cache: "no-store" })
    .then(async (reply) => ({ response: reply, text: await reply.text() }))
    .catch(() => Promise.reject(new Silence()));
  if (!response.ok) {
    const isOurs = response.headers.get("Content-Type") === "application/problem+json";
    const detail = isOurs ? JSON.parse(text).detail : `The server answered with status ${response.status}.`;
    throw new Refusal(response.status, detail);
  }
  return { text, headers: response.headers };
}

/**
 * Reads a reply that holds users' data.
 * @param {string} target
 * @param {Query} query
 * @param {AbortSignal} signal
 */
export const read = async (target, query, signal) => new Json((await send(target, query, { signal })).text);

/**
 * Reads a reply that holds only the server's own figures.
 * @param {Parameters<typeof read>} request
 */
export const get = async (...request) => (await read(...request)).parse();

/**
 * @param {string} sql
 * @param {unknown[]} parameters
 * @param {AbortSignal} signal
 */
export const select = async (sql, parameters, signal) =>
  new Json((await send("sql", {}, { method: "POST", body: JSON.stringify({ sql, parameters }), signal })).text);
