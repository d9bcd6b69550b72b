import { path } from "../api.js";
import { ask } from "../dialogs.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { choice, labelled } from "../forms.js";
import { order, orderButton, rateBox, sluice } from "../orders.js";

/**
 * @typedef {import("../monitor.js").Status} Status
 * @typedef {{generation: number, version: number}} Generation
 *
 * @typedef {object} Weighty an order that asks first
 * @property {string} label
 * @property {(status: Status) => Generation | null} target what it would act on; null if it does not apply
 * @property {(target: string, status: Status) => (string | false)[]} text
 */

/** @param {Generation} of */
export const named = ({ generation, version }) => `generation ${generation} (version ${version})`;

/**
 * Says what a switch does to the one generation that is kept for a rollback.
 * @param {Status} status
 */
export const lossOfRollback = (status) => (status.previous === null
  ? `Afterwards you can roll back to ${named(status)}.`
  : `When the new generation goes live, ${named(status.previous)} is deleted, and you can no longer roll back to it. ` +
    `The target of a rollback is then ${named(status)}.`);

/** @param {Status} status */
const idle = (status) => (status.building === null ? status : null);

/** @type {Record<"rebuild" | "reindex" | "rollback" | "switch" | "cancel", Weighty>} */
const WEIGHTY = {
  rebuild: {
    label: "Rebuild",
    target: idle,
    text: (live, status) => [`The whole log is folded again, while ${live} serves.`, lossOfRollback(status)],
  },
  reindex: {
    label: "Reindex",
    target: idle,
    text: (live, status) =>
      [`A new search index is made from the documents of ${live}, which serves meanwhile.`, lossOfRollback(status)],
  },
  rollback: {
    label: "Roll back",
    target: (status) => idle(status)?.previous ?? null,
    text: (previous, status) =>
      [`The previous ${previous} catches up, and then goes live in place of ${named(status)}.`],
  },
  switch: {
    label: "Switch",
    target: ({ building }) => building,
    text: (build, status) => [
      `Once it has caught up, ${build} goes live in place of ${named(status)}, whatever holds it.`,
      Boolean(status.building?.problems) && `It has ${counted(status.building?.problems ?? 0, "problem")}.`,
      status.building?.kind !== "rollback" && lossOfRollback(status),
    ],
  },
  cancel: {
    label: "Cancel build",
    target: ({ building }) => building,
    text: (build, status) => [
      status.building?.kind === "rollback" ? `The rollback to ${build} is given up.` : `All of ${build} is deleted.`,
      `The live ${named(status)} is untouched.`,
    ],
  },
};

/** Makes the buttons that operate one view. */
export class Controls {
  /** Shows why the last pause or resumption failed. */
  outcome = h("div", "stack");

  /** @type {Status | null} */
  status = null;

  /** @param {string} view */
  constructor(view) {
    this.view = view;
  }

  /** @param {keyof typeof WEIGHTY} verb */
  applies(verb) {
    return this.status !== null && WEIGHTY[verb].target(this.status) !== null;
  }

  /** @param {keyof typeof WEIGHTY} verb */
  weighty(verb, className = "") {
    const { label, target, text } = WEIGHTY[verb];
    return orderButton(label, () => {
      const { status } = this;
      const meant = status && target(status);
      if (meant) {
        ask(label, {
          title: [`${label}: ${this.view}, ${named(meant)}`],
          text: text(named(meant), status),
          act: () => this.#order(verb, { generation: meant.generation }),
        });
      }
    }, { className });
  }

  throttle() {
    /** @type {[string, string][]} */
    const parts = [["search", "Indexing"], ["grid", "Folding"], ["build", "Builds"]];
    return orderButton("Throttle", () => ask("Throttle", {
      title: [`Throttle ${this.view}`],
      text: ["The limit is for the whole cluster, and lasts until it is set to off. The backlog waits in the log."],
      fields: [
        choice(new URLSearchParams(), "part", "Work", parts.slice(this.status?.searchable ? 0 : 1)),
        labelled("Events a second", rateBox()),
      ],
      act: ({ part, rate }) => this.#order("throttle", { part, rate: rate.trim() }),
    }));
  }

  /**
   * @param {"grid" | "search" | "build"} part
   * @param {string} work
   */
  sluice(part, work) {
    return sluice(work, (verb) => this.#order(verb, { part }), this.outcome);
  }

  /**
   * @param {string} verb
   * @param {import("../api.js").Query} query
   */
  #order(verb, query) {
    return order(path`views/${this.view}/${verb}`, query);
  }
}
