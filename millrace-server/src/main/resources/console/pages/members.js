import { get, path } from "../api.js";
import { failure, h, heading, later } from "../dom.js";
import { pageForm, textBox } from "../forms.js";
import { watch } from "../monitor.js";
import { table } from "../table.js";

/** @typedef {{address: string, partitions: number, self: boolean}} Member */

/** @type {import("../main.js").Page} */
export function membersPage(parameters, until) {
  const list = h("div", "stack");
  let shown = "";
  watch(async () => {
    const content = await get("cluster").then(({ members }) => memberTable(members), failure);
    if (content.textContent !== shown) {
      shown = content.textContent ?? "";
      list.replaceChildren(content);
    }
  }, until);
  const id = parameters.get("id");
  return [
    heading("Members", "The members of this site, and the partitions that each owns."),
    list,
    pageForm("members", "Find owner", textBox(parameters, "id", "Who owns this key?", "a key or a stream's id")),
    ...(id ? [later(owner(id))] : []),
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

/** @param {string} id */
async function owner(id) {
  const { partition, address } = await get(path`cluster/owner/${id}`);
  return h("p", { className: "notice good", role: "status" },
    h("code", {}, id), ` lies in partition ${partition}, which ${address} owns.`);
}
