import { get, path } from "../api.js";
import { h, heading, id } from "../dom.js";
import { pageForm, textBox } from "../forms.js";
import { redrawn } from "../pane.js";
import { table } from "../table.js";

/** @typedef {{address: string, partitions: number, self: boolean}} Member */

/** @type {import("../router.js").Page} */
export function membersPage(parameters, visit) {
  const key = parameters.get("id");
  return [
    heading("Members", "The members of this site, and the partitions that each owns."),
    redrawn(async (signal) => memberTable((await get("cluster", {}, signal)).members), visit),
    pageForm("members", "Find owner",
      textBox(parameters, "id", "Who owns this key?", { placeholder: "a key or a stream's id" })),
    ...(key ? [redrawn((signal) => owner(key, signal), visit)] : []),
  ];
}

/** @param {Member[]} members */
function memberTable(members) {
  const all = members.reduce((sum, { partitions }) => sum + partitions, 0);
  return table("Members", ["Address", "Partitions", "Share"], members.map(({ address, partitions, self }) => [
    h("div", "row", address, self && h("span", "badge good", "this member")),
    `${partitions} of ${all}`,
    h("progress", { max: Math.max(all, 1), value: partitions, ariaLabel: `Share of ${address}` }),
  ]));
}

/**
 * @param {string} key
 * @param {AbortSignal} signal
 */
async function owner(key, signal) {
  const { partition, address } = await get(path`cluster/owner/${key}`, {}, signal);
  return h("p", { className: "notice good", role: "status" },
    h("code", {}, id(key)), ` lies in partition ${partition}, which ${address} owns.`);
}
