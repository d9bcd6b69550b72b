import { Refusal, Silence, get } from "./api.js";
import { messageOf } from "./dom.js";
import { abandonReads, poll, refresh } from "./poll.js";

/**
 * @typedef {"none" | "read" | "write" | "admin"} Role
 * @typedef {{isUp: true, role: Role, notReady: string | null} | {isUp: false, reason: string}} Connection
 */

/** @type {Role[]} */
const ROLES = ["none", "read", "write", "admin"];

/** @type {Role} */
let role = "none";
let wasUp = true;

/** @type {(() => void)[]} */
const waiting = [];

/** @param {Role} needed */
export const may = (needed) => ROLES.indexOf(role) >= ROLES.indexOf(needed);

/** @param {() => void} action is run once, at the end of the next outage or of this one */
export const afterOutage = (action) => waiting.push(action);

/**
 * Asks only what needs no store, so that a database that hangs is not taken for a server that does.
 * @param {(connection: Connection) => void} report
 */
export function watchConnection(report) {
  document.addEventListener("visibilitychange", refresh);
  poll(probe, (answer) => {
    role = answer.role;
    if (!wasUp) {
      waiting.splice(0).forEach((action) => action());
      refresh();
    }
    wasUp = true;
    report({ isUp: true, ...answer });
  }, (error) => {
    wasUp = false;
    if (!(error instanceof Refusal)) {
      abandonReads();
    }
    report({ isUp: false, reason: messageOf(error instanceof Refusal ? error : new Silence()) });
  }, new AbortController().signal);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<{role: Role, notReady: string | null}>}
 */
async function probe(signal) {
  /** @type {(status: number, error: unknown) => Promise<string>} */
  const expect = async (status, error) =>
    (error instanceof Refusal && error.status === status ? error.message : Promise.reject(error));
  return {
    role: await get("access", {}, signal).then((held) => held.role, (error) => expect(401, error).then(() => "none")),
    notReady: await get("health/ready", {}, signal).then(() => null, (error) => expect(503, error)),
  };
}
