"use strict";

/** The canvas, as large as fits and with its pixels on the display's own. */
class GameScreen {
  static #LARGEST_VECTOR_SIZE = 1024;
  /** Whole multiples look best, and are worth giving up this much of the size for. */
  static #LEAST_SHARE = 0.85;

  #stage = part("stage");
  #canvas = element("screen", HTMLCanvasElement);
  #halo = document.createElement("canvas");
  #hasHalo = false;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.#stage);
  }

  /** The size at which to draw a vector screen. */
  get vectorSize() {
    const room = Math.min(this.#stage.clientWidth, this.#stage.clientHeight) * devicePixelRatio;
    return Math.max(64, Math.min(Math.floor(room), GameScreen.#LARGEST_VECTOR_SIZE));
  }

  /**
   * It waits for its picture, since the browser may show the screen between two answers.
   * @param {Answer} halo
   */
  prepareGlow(halo) {
    GameScreen.#paint(this.#halo, halo);
    this.#hasHalo = true;
  }

  /** @param {Answer} picture */
  show(picture) {
    if (GameScreen.#paint(this.#canvas, picture)) this.#fit();
    if (!this.#hasHalo) return;
    this.#hasHalo = false;
    const context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    context.globalCompositeOperation = "lighter";
    context.drawImage(this.#halo, 0, 0, this.#canvas.width, this.#canvas.height);
  }

  /**
   * Where a pointer is, in cells if the screen has any and otherwise in pixels.
   * @param {PointerEvent} event
   * @param {GameReport | null} report
   */
  locate(event, report) {
    const box = this.#canvas.getBoundingClientRect();
    return [
      ((event.clientX - box.left) / box.width) * (report?.columns || this.#canvas.width),
      ((event.clientY - box.top) / box.height) * (report?.rows || this.#canvas.height),
    ].map((place) => Math.max(-32768, Math.min(Math.floor(place), 32767)));
  }

  /** @type {(canvas: HTMLCanvasElement, picture: Answer) => boolean} whether its size changed */
  static #paint = (canvas, { bytes, number: width }) => {
    const image = new ImageData(new Uint8ClampedArray(bytes.buffer), width);
    const isResized = canvas.width !== width || canvas.height !== image.height;
    if (isResized) [canvas.width, canvas.height] = [width, image.height];
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return isResized;
  };

  #fit() {
    const { width, height, style } = this.#canvas;
    const across = this.#stage.clientWidth * devicePixelRatio;
    const down = this.#stage.clientHeight * devicePixelRatio;
    const most = Math.min(across / width, down / height);
    const scale = Math.floor(most) >= most * GameScreen.#LEAST_SHARE ? Math.floor(most) : most;
    /** @param {number} size */
    const toCss = (size) => `${Math.floor(size) / devicePixelRatio}px`;
    style.width = toCss(width * scale);
    style.height = toCss(height * scale);
    style.left = toCss((across - width * scale) / 2);
    style.top = toCss((down - height * scale) / 2);
    style.imageRendering = Number.isInteger(scale) || scale > 2 ? "pixelated" : "auto";
  }
}
