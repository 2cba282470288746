"use strict";

/** Plays each frame's sound straight after the last. */
class Speaker {
  static #RATE = 44100;
  /** In seconds: the delay that covers a late frame, and that at which one is dropped. */
  static #LEAD = 0.06;
  static #LONGEST_LEAD = 0.2;

  /** @type {AudioContext | null} */
  #context = null;
  #nextSample = 0;

  /** Browsers allow sound only after a gesture. */
  constructor() {
    for (const gesture of ["keydown", "pointerup", "click"]) {
      addEventListener(gesture, () => this.wake(), { capture: true });
    }
  }

  wake() {
    this.#context ??= new AudioContext({ sampleRate: Speaker.#RATE });
    if (this.#context.state !== "running") this.#context.resume().catch(console.warn);
  }

  /** @param {Uint8Array} bytes */
  play(bytes) {
    const context = this.#context;
    if (context?.state !== "running") return;
    const lead = this.#nextSample / Speaker.#RATE - context.currentTime;
    if (lead > Speaker.#LONGEST_LEAD) return;
    if (lead <= 0) {
      this.#nextSample = Math.ceil((context.currentTime + Speaker.#LEAD) * Speaker.#RATE);
    }
    const samples = new Int16Array(bytes.buffer);
    const buffer = context.createBuffer(2, samples.length / 2, Speaker.#RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < channel.length; i++) channel[i] = samples[2 * i + side] / 32768;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#nextSample / Speaker.#RATE);
    this.#nextSample += buffer.length;
  }
}
