"use strict";

/** One run of the game, in a worker of its own so that an endless loop can be ended. */
class Runner {
  static #script = URL.createObjectURL(
    new Blob([part("worker").textContent ?? ""], { type: "text/javascript" }),
  );

  #worker = new Worker(Runner.#script);
  #recording = new Uint8Array(0);
  #recordedSize = 0;
  /** How many orders have had no last answer. */
  unanswered = 0;

  /**
   * @param {Uint8Array} code
   * @param {(answer: Answer) => void} listener
   */
  constructor(code, listener) {
    this.#worker.onmessage = (/** @type {MessageEvent<Answer>} */ { data }) => {
      if (["game", "report", "refusal", "failure"].includes(data.kind)) this.unanswered--;
      if (data.kind === "recording") this.#record(data.number, data.bytes);
      else listener(data);
    };
    this.#worker.onerror = ({ message }) => {
      const bytes = new TextEncoder().encode(message ?? "the browser would not start the game");
      listener({ kind: "failure", number: 0, bytes });
    };
    this.#worker.postMessage(code);
  }

  /** @param {Order} order */
  send(order) {
    this.unanswered++;
    this.#worker.postMessage(order);
  }

  stop() {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }

  /** A whole replay at any moment. A frame that is still running is in it as one that hung. */
  get recording() {
    return this.#recording.subarray(0, this.#recordedSize);
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} bytes
   */
  #record(offset, bytes) {
    this.#recordedSize = offset + bytes.length;
    if (this.#recordedSize > this.#recording.length) {
      const larger = new Uint8Array(2 * this.#recordedSize);
      larger.set(this.#recording);
      this.#recording = larger;
    }
    this.#recording.set(bytes, offset);
  }
}
