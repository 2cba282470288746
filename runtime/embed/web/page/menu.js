"use strict";

/**
 * The page's own keys, by position. A game that reads keys gets all but the function keys.
 * @param {GameInfo} game
 * @returns {{action: "menu" | "restart" | "full-screen" | "sound" | "glow", label: string,
 *   keys: string[]}[]}
 */
function pageKeys(game) {
  /** @param {string[]} keys */
  const spare = (...keys) => (game.readsKeys || game.hasCommands ? [] : keys);
  const menuKeys = ["F1", "F2", ...(game.readsKeys ? [] : ["Escape"]), ...spare("P")];
  return [
    { action: "menu", label: "Menu", keys: menuKeys },
    { action: "restart", label: "Restart", keys: game.restartKey ? [game.restartKey] : [] },
    { action: "full-screen", label: "Full screen", keys: ["F11"] },
    { action: "sound", label: "Mute", keys: game.hasSound ? ["F10", ...spare("M")] : [] },
    { action: "glow", label: "Glow", keys: game.isVector ? spare("G") : [] },
  ];
}

/** The pause menu, which also says why a game has stopped. */
class Menu {
  #dialog = element("menu", HTMLDialogElement);

  /** @param {GameInfo} game */
  describe(game) {
    part("sound").hidden = !game.hasSound;
    part("glow").hidden = !game.isVector;
    /** @type {Map<string, string[]>} */
    const rows = new Map();
    for (const { label, key } of game.keys) rows.set(label, [...(rows.get(label) ?? []), key]);
    if (game.readsKeys) rows.set("The game", ["every other key"]);
    for (const { label, keys } of pageKeys(game)) if (keys.length) rows.set(label, keys);
    rows.set("Menu, on a controller", ["Start and Back together"]);
    element("keys", HTMLTableSectionElement).replaceChildren();
    for (const [label, keys] of rows) {
      const row = element("keys", HTMLTableSectionElement).insertRow();
      row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: label }));
      row.insertCell().textContent = keys.join(" or ");
    }
  }

  constructor() {
    showText("heading", document.title);
    part("full-screen").hidden = !document.fullscreenEnabled;
    part("full-screen").onclick = () =>
      (document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen()
      ).catch(console.warn);
    for (const id of ["sound", "glow"]) {
      part(id).onclick = () => part(id).setAttribute("aria-pressed", String(!this.isOn(id)));
    }
    part("resume").onclick = () => this.close();
    // Otherwise the game's keys would press the button that opened it.
    this.#dialog.onclose = () => {
      if (document.activeElement === part("open-menu")) part("open-menu").blur();
      if (!part("prompt").hidden) part("command").focus();
    };
    this.#dialog.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.move(event.key === "ArrowUp" ? -1 : 1);
    };
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {string} id of a switch */
  isOn(id) {
    return part(id).getAttribute("aria-pressed") === "true";
  }

  /**
   * @param {string} message
   * @param {Record<string, boolean>} offers whether to show each button
   */
  open(message, offers) {
    showText("message", message);
    for (const [id, isOffered] of Object.entries(offers)) part(id).hidden = !isOffered;
    if (!this.isOpen) this.#dialog.showModal();
    this.#items()[0]?.focus();
  }

  close() {
    this.#dialog.close();
  }

  /** @param {number} step */
  move(step) {
    const items = this.#items();
    const index = items.findIndex((item) => item === document.activeElement);
    items.at((index + step) % items.length)?.focus();
  }

  /** @param {number} pressed a controller's buttons */
  takeButtons(pressed) {
    if (pressed & (PAD.Up | PAD.Down)) this.move(pressed & PAD.Up ? -1 : 1);
    if (pressed & PAD.A) this.#items().find((item) => item === document.activeElement)?.click();
    if (pressed & PAD.B) this.close();
  }

  #items() {
    /** @type {NodeListOf<HTMLElement>} */
    const items = this.#dialog.querySelectorAll("button:not([hidden]), summary");
    return [...items];
  }
}
