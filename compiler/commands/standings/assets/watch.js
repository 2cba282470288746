"use strict";
// Shows a film of an arena match. runtime/consoles/arena/report.h says what one holds.

/** @typedef {{map: string, starts: ([number, number] | null)[], moves: string[]}} Film */
/** @typedef {{seat: number, x: number, y: number, visited: Set<number>}} Bot */

const SEAT_COLOURS = ["#ff6b6b", "#4dc3ff", "#7ee081", "#ffd166", "#c792ff", "#ff9f43", "#4de1c1", "#ff8ad8"];
const [INK, FLOOR, WALL, DOOR] = ["#0e1016", "#2b303d", "#747c91", "#c98a45"];
const TURNS_A_SECOND = [2, 10, 60, 240, 1000];
const LONGEST_SHOWING_SECONDS = 100;
/** @type {Record<string, [number, number]>} */
const OFFSETS = { n: [0, -1], e: [1, 0], s: [0, 1], w: [-1, 0], h: [0, 0] };

/** @param {number} seat */
const seatColour = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];

/** @param {HTMLCanvasElement} canvas */
function penFor(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser cannot draw");
  return pen;
}

/** The match at one turn. It draws the map and the trails as they change. */
class Scene {
  turn = 0;
  /** @type {Bot[]} */
  bots = [];
  /** @type {Set<number>} */
  #swungDoors = new Set();
  #ground = penFor(document.createElement("canvas"));

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.rows = film.map.split("\n").slice(0, -1);
    this.width = this.rows[0].length;
    this.tile = Math.max(2, Math.min(48, Math.floor(1600 / Math.max(this.width, this.rows.length))));
    this.#ground.canvas.width = this.width * this.tile;
    this.#ground.canvas.height = this.rows.length * this.tile;
    this.#rewind();
  }

  /** @type {(x: number, y: number, border: number, colour: string) => void} */
  #fillTile = (x, y, border, colour) => {
    const inset = Math.floor(this.tile * border);
    const side = this.tile - 2 * inset;
    this.#ground.fillStyle = colour;
    this.#ground.fillRect(x * this.tile + inset, y * this.tile + inset, side, side);
  };

  /** @type {(x: number, y: number) => void} */
  #drawDoor = (x, y) => {
    const isOpen = (this.rows[y][x] === "'") !== this.#swungDoors.has(y * this.width + x);
    this.#fillTile(x, y, 0.08, DOOR);
    if (isOpen) this.#fillTile(x, y, 0.2, FLOOR);
  };

  /**
   * Each of four seats has a quarter of the tile, so that trails show through each other.
   * @param {Bot} bot
   */
  #visit({ seat, x, y, visited }) {
    if (!this.rows[y]?.[x] || visited.has(y * this.width + x)) return;
    visited.add(y * this.width + x);
    const dot = Math.ceil(this.tile / 5);
    const corner = Math.floor(this.tile / 2) - dot;
    this.#ground.fillStyle = seatColour(seat);
    this.#ground.fillRect(
      x * this.tile + corner + (seat & 1 ? dot : 0), y * this.tile + corner + (seat & 2 ? dot : 0), dot, dot);
  }

  #rewind() {
    this.turn = 0;
    this.#swungDoors.clear();
    this.#ground.fillStyle = FLOOR;
    this.#ground.fillRect(0, 0, this.#ground.canvas.width, this.#ground.canvas.height);
    this.rows.forEach((row, y) => {
      for (let x = 0; x < row.length; x++) {
        if (row[x] === "#") this.#fillTile(x, y, 0, WALL);
        else if (row[x] !== ".") this.#drawDoor(x, y);
      }
    });
    this.bots = this.film.starts.flatMap((start, seat) =>
      start ? [{ seat, x: start[0], y: start[1], visited: new Set() }] : []);
    for (const bot of this.bots) this.#visit(bot);
  }

  /** @param {Bot} bot */
  #move(bot) {
    const letter = this.film.moves[bot.seat][this.turn] ?? ".";
    if (letter === ".") return;
    const [dx, dy] = OFFSETS[letter.toLowerCase()];
    const [x, y] = [bot.x + dx, bot.y + dy];
    if (letter in OFFSETS) {
      this.#visit(Object.assign(bot, { x, y }));
    } else {
      if (!this.#swungDoors.delete(y * this.width + x)) this.#swungDoors.add(y * this.width + x);
      this.#drawDoor(x, y);
    }
  }

  /** @param {number} turn */
  goTo(turn) {
    if (turn < this.turn) this.#rewind();
    for (; this.turn < turn; this.turn++) {
      for (const bot of this.bots) this.#move(bot);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { width, height } = this.#ground.canvas;
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.drawImage(this.#ground.canvas, 0, 0);
    const radius = Math.max(this.tile / 2, width / 110);
    Object.assign(pen, { font: `bold ${1.4 * radius}px sans-serif`, textAlign: "center", textBaseline: "middle" });
    for (const { seat, x, y } of this.bots) {
      const [left, top] = [(x + 0.5) * this.tile, (y + 0.5) * this.tile];
      pen.globalAlpha = this.turn > this.film.moves[seat].length ? 0.5 : 1;
      pen.fillStyle = seatColour(seat);
      pen.beginPath();
      pen.arc(left, top, radius, 0, 2 * Math.PI);
      pen.fill();
      pen.fillStyle = INK;
      pen.fillText(String(seat + 1), left, top + radius / 10);
    }
    pen.globalAlpha = 1;
  }
}

/** @param {Film} film */
function watch(film) {
  const scene = new Scene(film);
  const pen = penFor(element("board", HTMLCanvasElement));
  const [seek, speed] = [element("seek", HTMLInputElement), element("speed", HTMLSelectElement)];
  const lastTurn = Math.max(...film.moves.map((moves) => moves.length));
  let position = 0;
  let isPlaying = false;
  /** @type {number | undefined} */
  let lastTime;

  /** @type {(turn: number, plays: boolean) => void} */
  const show = (turn, plays) => {
    position = Math.min(turn, lastTurn);
    isPlaying = plays && position < lastTurn;
    scene.goTo(Math.floor(position));
    scene.draw(pen);
    seek.valueAsNumber = scene.turn;
    showText("pause", isPlaying ? "Pause" : "Play");
    showText("position", `Turn ${scene.turn} of ${lastTurn}`);
    for (const { seat, visited } of scene.bots) showText(`score-${seat + 1}`, String(visited.size));
  };

  /** @param {number} time */
  const tick = (time) => {
    // A hidden tab gets no ticks, and must not leap ahead when it comes back.
    const seconds = Math.min((time - (lastTime ?? time)) / 1000, 0.25);
    lastTime = time;
    if (isPlaying) show(position + seconds * Number(speed.value), true);
    requestAnimationFrame(tick);
  };

  film.moves.forEach((_, seat) => {
    Object.assign(part(`seat-${seat + 1}`).style, { background: seatColour(seat), color: INK });
    showText(`score-${seat + 1}`, "0");
  });
  speed.append(...TURNS_A_SECOND.map((rate) => new Option(`${rate} turns a second`, String(rate))));
  speed.value = String(
    TURNS_A_SECOND.find((rate) => lastTurn <= rate * LONGEST_SHOWING_SECONDS) ?? TURNS_A_SECOND.at(-1));
  seek.max = String(lastTurn);
  seek.oninput = () => show(seek.valueAsNumber, isPlaying);
  part("pause").onclick = () => show(position < lastTurn ? position : 0, !isPlaying);

  const linkedTurn = /^#(\d+)$/.exec(location.hash)?.[1];
  show(Number(linkedTurn ?? 0), !linkedTurn && !matchMedia("(prefers-reduced-motion)").matches);
  requestAnimationFrame(tick);
}

builtInFile("film").then((bytes) => bytes && watch(JSON.parse(new TextDecoder().decode(bytes))));
