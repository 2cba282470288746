"use strict";

/** Joins the parts of the page to a runner, and keeps time. */
class Player {
  static #FRAMES_PER_MS = 60 / 1000;
  /** After a delay, no more frames than this are made up, at the usual speed. */
  static #MOST_LATE_FRAMES = 6;
  static #PATIENCE_MS = 4000;
  static #TRANSCRIPT_LIMIT = 100000;

  #code;
  #screen = new GameScreen();
  #menu = new Menu();
  /** @type {Runner | null} */
  #runner = null;
  /** @type {{game: GameInfo, controls: Controls, saves: Saves, speaker: Speaker | null} | null} */
  #parts = null;
  /** @type {Uint8Array | null} */
  #replay = null;
  /** @type {GameReport | null} */
  #report = null;
  /** Why this runner can do no more, or empty. */
  #failure = "";
  #isPaused = false;
  /** @type {number | null} */
  #wantedPosition = null;
  #owedFrames = 0;
  #lastTime = 0;
  #waitedMs = 0;
  #drawnView = "";
  /** @type {number[]} what each controller held when it was last read */
  #controllers = [];

  /**
   * @param {Uint8Array} code
   * @param {Uint8Array | null} replay
   */
  constructor(code, replay) {
    this.#code = code;
    this.#listenToButtons();
    this.#listenToDevices();
    this.#begin(replay);
    requestAnimationFrame((time) => this.#tick(time));
  }

  get #speed() {
    return part("transport").hidden ? 1 : Number(element("speed", HTMLSelectElement).value);
  }

  get #isStuck() {
    return this.#waitedMs >= Player.#PATIENCE_MS;
  }

  /** The controls, unless the game should get no input now. */
  get #controls() {
    return this.#menu.isOpen || !part("transport").hidden ? null : this.#parts?.controls;
  }

  get #view() {
    const size = this.#parts?.game.isVector ? this.#screen.vectorSize : 1;
    return { size, glows: this.#menu.isOn("glow") };
  }

  /** @param {Task} task */
  #send(task) {
    const view = this.#view;
    this.#drawnView = JSON.stringify(view);
    this.#runner?.send({ ...task, ...view });
  }

  /** @param {Uint8Array | null} replay to watch, or null to play */
  #begin(replay) {
    this.#runner?.stop();
    this.#replay = replay;
    this.#report = this.#wantedPosition = null;
    this.#failure = "";
    this.#waitedMs = 0;
    this.#isPaused = false;
    showText("transcript", "");
    this.#menu.close();
    this.#runner = new Runner(this.#code, (answer) => this.#hear(answer));
    this.#send({ kind: "describe" });
  }

  /** @param {GameInfo} game */
  #openGame(game) {
    if (!this.#parts) {
      const speaker = game.hasSound ? new Speaker() : null;
      this.#parts = { game, speaker, controls: new Controls(game), saves: new Saves(game) };
      this.#menu.describe(game);
      addTouchControls(game, this.#parts.controls);
      part("screen").setAttribute("aria-label", `The screen of ${game.title}`);
    }
    const hasControls = game.padCount > 0 || game.readsKeys;
    part("stage").hidden = game.hasCommands;
    part("transcript").hidden = !game.hasCommands;
    part("prompt").hidden = !game.hasCommands || Boolean(this.#replay);
    part("transport").hidden = !this.#replay && (hasControls || game.hasCommands);
    part("seek").hidden = !this.#replay;
    part("touch").hidden =
      !hasControls || Boolean(this.#replay) || !matchMedia("(any-pointer: coarse)").matches;
    element("speed", HTMLSelectElement).value = game.hasCommands ? "0.02" : "1";
    if (!part("prompt").hidden) part("command").focus();
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    this.#send(
      this.#replay
        ? { kind: "watch", replay: this.#replay }
        : { kind: "play", seed, save: this.#parts.saves.latest },
    );
  }

  /** @param {Answer} answer */
  #hear(answer) {
    const text = () => new TextDecoder().decode(answer.bytes);
    switch (answer.kind) {
      case "game":
        return this.#openGame(JSON.parse(text()));
      case "report":
        return this.#showReport(JSON.parse(text()));
      case "picture":
        return this.#screen.show(answer);
      case "halo":
        return this.#screen.prepareGlow(answer);
      case "sound":
        if (this.#speed === 1 && this.#menu.isOn("sound")) this.#parts?.speaker?.play(answer.bytes);
        return;
      case "save":
        return this.#parts?.saves.store(answer.bytes);
      case "log":
        return console.log("%s", text().trimEnd());
      case "refusal":
        this.#failure = `Cannot play ${this.#replay ? "" : "the game: "}${text()}.`;
        return this.#openMenu();
      case "failure":
        this.#failure = `The browser could not go on: ${text()}. This is not a trap in the game.`;
        return this.#openMenu();
    }
  }

  /** @param {GameReport} report */
  #showReport(report) {
    const hasJustStopped = !report.canStep && this.#report?.canStep !== false;
    if (this.#isStuck) this.#menu.close();
    this.#waitedMs = 0;
    this.#report = report;
    const ending = report.trap ? `The game ${report.trap}.` : "";
    const over = report.canStep || this.#replay || ending ? "" : "The game is over.";
    const warning = this.#replay ? "" : this.#parts?.saves.warning;
    showText("notice", [report.verdict, ending, over, warning].filter(Boolean).join(" "));
    showText("board", report.board);
    part("board").hidden = !report.board;
    this.#addToTranscript(report.said);
    const seek = element("seek", HTMLInputElement);
    seek.max = String(report.length);
    if (this.#wantedPosition === null && !this.#runner?.unanswered) seek.valueAsNumber = report.position;
    showText("position", report.position + (this.#replay ? ` / ${report.length}` : ""));
    if (hasJustStopped && report.trap && !this.#replay) this.#openMenu();
  }

  /** @param {string} text */
  #addToTranscript(text) {
    if (!text) return;
    const transcript = part("transcript");
    transcript.append(text);
    while ((transcript.textContent ?? "").length > Player.#TRANSCRIPT_LIMIT + text.length) {
      transcript.firstChild?.remove();
    }
    transcript.scrollTop = transcript.scrollHeight;
  }

  #openMenu() {
    const trap = this.#report?.trap;
    const message =
      this.#failure ||
      (this.#isStuck && "The game is not responding. You can wait for it, or start again.") ||
      (trap && `The game ${trap}. The recording shows its author how that happened.`);
    this.#parts?.controls.release();
    this.#menu.open(message || (this.#report?.canStep ? "Paused" : ""), {
      resume: !this.#failure && !this.#isStuck && (!trap || Boolean(this.#replay)),
      restart: !this.#replay || Boolean(this.#report),
      download: Boolean(this.#runner?.recording.length),
      "leave-replay": Boolean(this.#replay),
    });
  }

  /** A game restarts within its recording, unless its runner is past answering. */
  #restart() {
    if (this.#failure || this.#isStuck || this.#replay || !this.#report) {
      return this.#begin(this.#replay);
    }
    this.#menu.close();
    this.#report.canStep = true;
    showText("transcript", "");
    this.#send({ kind: "restart" });
  }

  #download() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.#runner?.recording ?? ""]));
    link.download = `${this.#parts?.game.id}.replay`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  /** @param {File | undefined} file */
  #watch(file) {
    file?.arrayBuffer().then(
      (bytes) => this.#begin(new Uint8Array(bytes)),
      () => showText("notice", `Cannot read ${file.name}.`),
    );
  }

  #listenToButtons() {
    part("open-menu").onclick = () => this.#openMenu();
    part("restart").onclick = () => this.#restart();
    part("download").onclick = () => this.#download();
    part("leave-replay").onclick = () => this.#begin(null);
    const chooser = element("replay-file", HTMLInputElement);
    part("open-replay").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.#watch(chooser.files?.[0]);
      chooser.value = "";
    };
    part("pause").onclick = () => {
      const isAtEnd = Boolean(this.#replay) && this.#report?.canStep === false;
      if (isAtEnd) this.#wantedPosition = 0;
      this.#isPaused = !isAtEnd && !this.#isPaused;
    };
    const seek = element("seek", HTMLInputElement);
    seek.oninput = () => (this.#wantedPosition = seek.valueAsNumber);
    part("prompt").onsubmit = (event) => {
      event.preventDefault();
      const command = element("command", HTMLInputElement);
      if (!this.#report?.canStep) return this.#openMenu();
      this.#addToTranscript(`> ${command.value}\n`);
      this.#send({ kind: "command", line: command.value });
      command.value = "";
    };
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (!this.#parts) return;
    const isPress = event.type === "keydown" && !event.ctrlKey && !event.altKey && !event.metaKey;
    const own = pageKeys(this.#parts.game).find(({ keys }) =>
      keys.some((key) => keyPosition(key) === event.code),
    );
    if (own && isPress) {
      event.preventDefault();
      if (event.repeat) return;
      if (own.action !== "menu") part(own.action).click();
      else if (this.#menu.isOpen) this.#menu.close();
      else this.#openMenu();
    } else if (!own && this.#controls?.takeKey(event)) {
      event.preventDefault();
    } else if (isPress && event.code === "Space" && event.target === document.body) {
      if (!part("transport").hidden) part("pause").click();
    }
  }

  #listenToDevices() {
    addEventListener("keydown", (event) => this.#takeKey(event));
    addEventListener("keyup", (event) => this.#takeKey(event));
    addEventListener("blur", () => this.#parts?.controls.release());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden && this.#controls && part("prompt").hidden) this.#openMenu();
    });
    const stage = part("stage");
    for (const name of /** @type {const} */ (["down", "move", "up", "cancel"])) {
      stage.addEventListener(`pointer${name}`, (event) => {
        if (name === "down") stage.setPointerCapture(event.pointerId);
        this.#controls?.point(this.#screen.locate(event, this.#report), event.buttons);
      });
    }
    stage.oncontextmenu = () => !this.#parts?.game.readsMouse;
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.#watch(event.dataTransfer?.files[0]);
    });
  }

  #readControllers() {
    /** @type {Gamepad[]} */
    let connected = [];
    try {
      connected = navigator.getGamepads().filter((controller) => controller !== null);
    } catch {
      // The page around this one has forbidden them.
    }
    const before = this.#controllers;
    this.#controllers = [0, 1, 2, 3].map((i) => (connected[i] ? controllerButtons(connected[i]) : 0));
    this.#controllers.forEach((bits, i) => {
      const pressed = bits & ~before[i];
      const both = PAD.Start | PAD.Select;
      const game = this.#parts?.game;
      if (pressed) this.#parts?.speaker?.wake();
      if (this.#menu.isOpen) return this.#menu.takeButtons(pressed);
      if (pressed & both && (bits & both) === both) return this.#openMenu();
      for (const [bit, key] of TYPED_BY_BUTTON) {
        if (game?.readsKeys && pressed & bit) this.#controls?.type(key);
      }
      this.#controls?.hold(`controller ${i}`, bits << (8 * (i % (game?.padCount || 1))));
    });
  }

  /**
   * Runs the frames that the clock says are due, whatever the display's rate.
   * @param {number} time
   */
  #tick(time) {
    requestAnimationFrame((next) => this.#tick(next));
    const elapsed = time - this.#lastTime;
    this.#lastTime = time;
    this.#readControllers();
    const isRunning = Boolean(this.#report?.canStep) && !this.#isPaused;
    showText("pause", isRunning ? "Pause" : "Play");
    if (this.#failure) return;
    const isTimed = isRunning && !this.#menu.isOpen && Boolean(part("prompt").hidden);
    const owed = this.#owedFrames + elapsed * Player.#FRAMES_PER_MS * this.#speed;
    const most = Math.max(1, Player.#MOST_LATE_FRAMES * this.#speed);
    this.#owedFrames = isTimed ? Math.min(owed, most) : 0;
    const due = Math.round(this.#owedFrames);

    if (this.#runner?.unanswered) {
      const wasStuck = this.#isStuck;
      this.#waitedMs += Math.min(elapsed, 250); // time spent hidden does not count
      if (this.#isStuck && !wasStuck) this.#openMenu();
    } else if (this.#wantedPosition !== null) {
      showText("transcript", "");
      this.#send({ kind: "seek", position: this.#wantedPosition });
      this.#wantedPosition = null;
    } else if (this.#parts && (due > 0 || this.#drawnView !== JSON.stringify(this.#view))) {
      const { controls } = this.#parts;
      this.#owedFrames -= due;
      this.#send({ kind: "step", inputs: Array.from({ length: due }, () => controls.nextFrame()) });
    }
  }
}

Promise.all([builtInFile("module"), builtInFile("replay")])
  .then(([code, replay]) => code && new Player(code, replay))
  .catch((error) => showText("notice", `This browser cannot run the game: ${error}`));
