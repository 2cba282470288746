"use strict";

/**
 * Fills in the controls for a touch screen: a pad, and for a game that reads keys a way to type.
 * @param {GameInfo} game
 * @param {Controls} controls
 */
function addTouchControls(game, controls) {
  /** @type {Record<string, string>} */
  const arrows = { Up: "▲", Down: "▼", Left: "◀\uFE0E", Right: "▶\uFE0E" };
  /** @type {Record<string, string>} */
  const keyNames = game.readsKeys ? { A: "Enter", B: "Esc" } : {};
  /** @type {Map<Element, number>} */
  const buttons = new Map();
  for (const name of ["Up", "Left", "Right", "Down", "B", "A", "Select", "Start"]) {
    const bit = PAD[/** @type {keyof PAD} */ (name)];
    if (game.readsKeys ? !TYPED_BY_BUTTON.has(bit) : !(game.padButtons & bit)) continue;
    const button = document.createElement("button");
    button.textContent = arrows[name] ?? keyNames[name] ?? name;
    button.setAttribute("aria-label", keyNames[name] ?? name);
    button.tabIndex = -1;
    if (arrows[name]) button.style.gridArea = name;
    part(arrows[name] ? "cross" : "buttons").append(button);
    buttons.set(button, bit);
  }

  /**
   * A finger may slide from one button to another, and the cross has diagonals.
   * @param {PointerEvent} event
   */
  function buttonsUnder({ clientX, clientY }) {
    const under = document.elementFromPoint(clientX, clientY);
    if (!under || under !== part("cross") || game.readsKeys) return buttons.get(under ?? document.body) ?? 0;
    const box = under.getBoundingClientRect();
    const x = (clientX - box.left) / box.width - 0.5;
    const y = (clientY - box.top) / box.height - 0.5;
    const isCorner = Math.min(Math.abs(x), Math.abs(y)) > 1 / 6;
    return isCorner ? (x < 0 ? PAD.Left : PAD.Right) | (y < 0 ? PAD.Up : PAD.Down) : 0;
  }

  /** @type {Map<number, number>} the buttons under each finger */
  const fingers = new Map();
  /** @param {PointerEvent} event */
  function follow(event) {
    const isNew = event.type === "pointerdown";
    if (event.target === part("typing") || (!isNew && !fingers.has(event.pointerId))) return;
    event.preventDefault();
    const isDown = isNew || event.type === "pointermove";
    const bits = isDown ? buttonsUnder(event) : 0;
    if (isNew) part("touch").setPointerCapture(event.pointerId);
    const key = isNew && game.readsKeys && TYPED_BY_BUTTON.get(bits);
    if (key) controls.type(key);
    controls.hold(`finger ${event.pointerId}`, bits);
    if (isDown) fingers.set(event.pointerId, bits);
    else fingers.delete(event.pointerId);
    const all = [...fingers.values()].reduce((some, more) => some | more, 0);
    for (const [button, bit] of buttons) button.classList.toggle("held", Boolean(all & bit));
  }
  for (const name of /** @type {const} */ (["down", "move", "up", "cancel"])) {
    part("touch").addEventListener(`pointer${name}`, follow);
  }
  part("touch").oncontextmenu = (event) => event.preventDefault();

  // A phone's keyboard may send only text, which is read as if typed on a US one.
  const [plain, shifted] = [" 0123456789;=,-./`[\\]'", ' )!@#$%^&*(:+<_>?~{|}"'];
  const codes = [32, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57];
  codes.push(186, 187, 188, 189, 190, 191, 192, 219, 220, 221, 222);
  const typing = element("typing", HTMLInputElement);
  typing.hidden = !game.readsKeys;
  typing.oninput = () => {
    for (const letter of typing.value) {
      const capital = letter.toUpperCase();
      if (/^[a-z]$/i.test(letter)) controls.type(capital.charCodeAt(0), +(letter === capital));
      else if (plain.includes(letter)) controls.type(codes[plain.indexOf(letter)]);
      else if (shifted.includes(letter)) controls.type(codes[shifted.indexOf(letter)], 1);
    }
    typing.value = "";
  };
}
