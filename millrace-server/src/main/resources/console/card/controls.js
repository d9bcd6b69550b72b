import { path, send } from "../api.js";
import { ask } from "../dialogs.js";
import { button, failure, h, setText } from "../dom.js";
import { refresh } from "../monitor.js";

/** The orders that ask first, each with its label and what it leads to. */
const WEIGHTY = {
  rebuild: ["Rebuild", "The whole log is folded again into new documents and a new index, while the live ones serve."],
  reindex: ["Reindex", "A new search index is made from the stored documents, while the live one serves."],
  rollback: ["Roll back", "The previous generation catches up with the log, and then goes live again."],
  switch: ["Switch", "The build goes live as soon as it has caught up, even if it has new problems."],
  cancel: ["Cancel build", "What has been built so far is deleted. The live generation is untouched."],
};

/** Makes the buttons that operate one view. */
export class Controls {
  /** Shows why the last order was refused. */
  outcome = h("div", "stack");

  /** @param {string} view */
  constructor(view) {
    this.view = view;
  }

  /** @param {keyof typeof WEIGHTY} verb */
  weighty(verb, className = "") {
    const [label, consequence] = WEIGHTY[verb];
    return button(label, async () => {
      if (await ask(`${label}: ${this.view}`, consequence, label)) {
        await this.#order(verb);
      }
    }, className);
  }

  /**
   * Makes one button that pauses and resumes a part, and so keeps the focus.
   * @param {"grid" | "search" | "build"} part
   * @param {string} work
   */
  sluice(part, work) {
    let shut = false;
    const element = button("", () => this.#order(shut ? "resume" : "pause", part));
    /** @param {boolean} paused */
    const update = (paused) => {
      shut = paused;
      setText(element, `${paused ? "Resume" : "Pause"} ${work}`);
    };
    return { element, update };
  }

  /**
   * @param {string} verb
   * @param {string} [part]
   */
  async #order(verb, part) {
    this.outcome.replaceChildren();
    await send(path`views/${this.view}/${verb}`, { part }, { method: "POST" })
      .catch((error) => this.outcome.replaceChildren(failure(error)));
    refresh();
  }
}
