import { Refusal, get, send } from "./api.js";
import { messageOf } from "./dom.js";

const RETRY_MILLIS = 2000;

/** Follows the log from its head, and goes on where it was after a lost connection or a stop. */
export class Tail {
  /** @type {string | null} */
  #position = null;

  /**
   * @param {import("./api.js").Query} filter
   * @param {(events: string[]) => void} receive is given each event's JSON text
   * @param {(state: string) => void} report
   */
  constructor(filter, receive, report) {
    this.filter = filter;
    this.receive = receive;
    this.report = report;
  }

  /** @param {AbortSignal} signal */
  async follow(signal) {
    while (!signal.aborted) {
      try {
        this.#position ??= (await get("head")).position;
        // EventSource cannot send a token.
        const response = await send("events/live", { ...this.filter, after: this.#position }, { signal });
        this.report("Listening");
        await this.#read(/** @type {ReadableStream<BufferSource>} */ (response.body));
      } catch (error) {
        const final = error instanceof Refusal && error.status < 429;
        if (!signal.aborted) {
          this.report(final ? messageOf(error) : "Reconnecting");
        }
        if (final) {
          return;
        }
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
    }
  }

  /** @param {ReadableStream<BufferSource>} body */
  async #read(body) {
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const messages = (rest + chunk.value).split("\n\n");
      rest = messages.pop() ?? "";
      const lines = messages.flatMap((message) => message.split("\n"));
      /** @param {string} prefix */
      const values = (prefix) =>
        lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length));
      this.#position = values("id: ").at(-1) ?? this.#position;
      this.receive(values("data: "));
    }
  }
}
