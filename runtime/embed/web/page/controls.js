"use strict";

/** As in consoles/controls.h. */
const PAD = { A: 1, B: 2, Start: 4, Select: 8, Up: 16, Down: 32, Left: 64, Right: 128 };
const KEY = { Enter: 13, Escape: 27, Left: 37, Up: 38, Right: 39, Down: 40 };

/**
 * A key's position as a browser names it, from the name that the consoles use.
 * @param {string} name
 */
function keyPosition(name) {
  /** @type {Record<string, string>} */
  const others = {
    ".": "Period",
    ",": "Comma",
    "Left Shift": "ShiftLeft",
    "Keypad *": "NumpadMultiply",
    "Keypad .": "NumpadDecimal",
    "Keypad -": "NumpadSubtract",
  };
  if (/^[A-Z]$/.test(name)) return `Key${name}`;
  if (/^(Up|Down|Left|Right)$/.test(name)) return `Arrow${name}`;
  return others[name] ?? name.replace("Keypad ", "Numpad");
}

/**
 * The buttons that a controller holds, in the standard layout.
 * @param {Gamepad} controller
 */
function controllerButtons({ buttons, axes: [x, y] }) {
  /** @param {number[]} numbers */
  const holds = (...numbers) => numbers.some((number) => buttons[number]?.pressed);
  return (
    (holds(0, 3) ? PAD.A : 0) |
    (holds(1, 2) ? PAD.B : 0) |
    (holds(8) ? PAD.Select : 0) |
    (holds(9) ? PAD.Start : 0) |
    (holds(12) || y < -0.5 ? PAD.Up : 0) |
    (holds(13) || y > 0.5 ? PAD.Down : 0) |
    (holds(14) || x < -0.5 ? PAD.Left : 0) |
    (holds(15) || x > 0.5 ? PAD.Right : 0)
  );
}

/** What the player holds. A press that ends between two frames still counts for the next. */
class Controls {
  static #MOST_WAITING_KEYS = 16;

  #game;
  /** @type {Map<string, number>} the bits of all four pads, by what holds them */
  #held = new Map();
  #tapped = 0;
  /** @type {number[] | null} */
  #mouse = null;
  #mouseButtons = 0;
  #clicked = 0;
  #modifiers = 0;
  /** @type {{key: number, modifiers: number}[]} */
  #typed = [];

  /** @param {GameInfo} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * @param {string} holder
   * @param {number} bits
   */
  hold(holder, bits) {
    this.#tapped |= bits & ~(this.#held.get(holder) ?? 0);
    if (bits) this.#held.set(holder, bits);
    else this.#held.delete(holder);
  }

  /** @param {number} key */
  type(key, modifiers = 0) {
    if (this.#typed.length < Controls.#MOST_WAITING_KEYS) this.#typed.push({ key, modifiers });
  }

  /**
   * Returns whether the game uses the key.
   * @param {KeyboardEvent} event
   */
  takeKey(event) {
    const isDown = event.type === "keydown";
    if (this.#game.readsKeys) {
      this.#modifiers = +event.shiftKey | (+event.ctrlKey << 1) | (+event.altKey << 2);
      /** @type {Record<number, number>} Firefox has its own numbers for these. */
      const usual = { 59: 186, 61: 187, 173: 189 };
      const key = usual[event.keyCode] ?? event.keyCode;
      const isTyped = !/^(Shift|Control|Alt|AltGraph|Meta|Unidentified|Process)$/.test(event.key);
      if (!isDown || !isTyped || event.metaKey || !key || key > 255) return false;
      this.type(key, this.#modifiers);
      return true;
    }
    const bound = this.#game.keys.find(({ key }) => keyPosition(key) === event.code);
    if (!bound || (isDown && (event.ctrlKey || event.altKey || event.metaKey))) return false;
    this.hold(event.code, isDown ? bound.button << (8 * bound.pad) : 0);
    return true;
  }

  /**
   * @param {number[]} place
   * @param {number} buttons
   */
  point(place, buttons) {
    this.#mouse = place;
    this.#clicked |= buttons & ~this.#mouseButtons & 7;
    this.#mouseButtons = buttons & 7;
  }

  release() {
    this.#held.clear();
    this.#typed = [];
    this.#tapped = this.#clicked = this.#mouseButtons = this.#modifiers = 0;
  }

  /** @returns {FrameInput} */
  nextFrame() {
    const pads = [...this.#held.values()].reduce((all, bits) => all | bits, this.#tapped);
    const buttons = this.#mouseButtons | this.#clicked;
    const { key, modifiers } = this.#typed.shift() ?? { key: 0, modifiers: this.#modifiers };
    const [x, y] = this.#mouse ?? [0, 0];
    this.#tapped = this.#clicked = 0;
    return [pads, this.#mouse ? 1 : 0, x, y, buttons, modifiers, key];
  }
}

/** What a pad's buttons type, in a game that reads keys. */
const TYPED_BY_BUTTON = new Map([
  [PAD.Up, KEY.Up],
  [PAD.Down, KEY.Down],
  [PAD.Left, KEY.Left],
  [PAD.Right, KEY.Right],
  [PAD.A, KEY.Enter],
  [PAD.B, KEY.Escape],
]);
