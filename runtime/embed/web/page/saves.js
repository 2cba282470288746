"use strict";

/** The saved game, which the browser keeps under the game's id. */
class Saves {
  #key;
  /** @type {Uint8Array} */
  latest = new Uint8Array(0);
  /** Why it will not last, or empty. */
  warning = "";

  /** @param {GameInfo} game */
  constructor(game) {
    this.#key = `cartc:${game.id}`;
    if (game.hasSaves) {
      this.#attempt(() => (this.latest = fromBase64(localStorage.getItem(this.#key) ?? "")));
    }
  }

  /** @param {Uint8Array} bytes */
  store(bytes) {
    const isSame = bytes.length === this.latest.length && bytes.every((b, i) => b === this.latest[i]);
    if (isSame && !this.warning) return;
    this.latest = bytes;
    const characters = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    this.#attempt(() => localStorage.setItem(this.#key, btoa(characters)));
  }

  /** @param {() => unknown} action */
  #attempt(action) {
    try {
      action();
      this.warning = "";
    } catch (error) {
      this.warning =
        error instanceof DOMException && error.name === "InvalidCharacterError"
          ? "The saved game is damaged, so this is a new one."
          : "This browser's storage is blocked or full, so your progress will not be kept.";
    }
  }
}
