/** One stay on a page. It ends when the reader leaves, and goes on if they come back. */
export class Visit {
  /** @type {((until: AbortSignal) => void)[]} */
  #work = [];
  #shown = new AbortController();

  /** Is aborted when the reader next leaves. */
  get signal() {
    return this.#shown.signal;
  }

  /** @param {(until: AbortSignal) => void} start is called now, and again at each return */
  whileShown(start) {
    this.#work.push(start);
    if (!this.signal.aborted) {
      start(this.signal);
    }
  }

  leave() {
    this.#shown.abort();
  }

  resume() {
    this.#shown = new AbortController();
    [...this.#work].forEach((start) => start(this.signal));
  }
}
