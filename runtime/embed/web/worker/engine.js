"use strict";
// Runs a game's module. It uses nothing of a browser, so that node/headless.js can share it.

/**
 * The few WASI calls that the C library makes. A host class that tries another gets an error.
 * @param {() => DataView} view
 * @param {(address: number, size: number) => void} log
 */
function systemCalls(view, log) {
  const [BAD_FILE, NOT_SUPPORTED, CALENDAR_CLOCK] = [8, 52, 0];
  /** @type {Record<string | symbol, (...values: number[]) => number>} */
  const calls = {
    fd_prestat_get: () => BAD_FILE,
    fd_write(file, pieces, count, written) {
      let total = 0;
      for (let i = 0; i < count && file <= 2; i++) {
        const piece = (pieces >>> 0) + 8 * i;
        const size = view().getUint32(piece + 4, true);
        if (size) log(view().getUint32(piece, true), size);
        total += size;
      }
      view().setUint32(written >>> 0, total, true);
      return file <= 2 ? 0 : BAD_FILE;
    },
    environ_sizes_get(count, size) {
      for (const address of [count, size]) view().setUint32(address >>> 0, 0, true);
      return 0;
    },
    environ_get: () => 0,
    clock_time_get(clock, precision, result) {
      const milliseconds = clock === CALENDAR_CLOCK ? Date.now() : performance.now();
      view().setBigUint64(result >>> 0, BigInt(Math.floor(milliseconds * 1e6)), true);
      return 0;
    },
    proc_exit(status) {
      throw new Error(`a host class ended the program with status ${status}`);
    },
  };
  return new Proxy(calls, { get: (known, name) => known[name] ?? (() => NOT_SUPPORTED) });
}

/**
 * What went wrong outside the game's own rules. A trap never comes this way.
 * @param {unknown} error
 */
function describeFailure(error) {
  const text = String(error);
  return /call stack|recursion/i.test(text)
    ? "the system has too little stack for the game's calls"
    : text;
}

/**
 * @param {BufferSource} code
 * @param {(answer: Answer) => void} answer
 * @returns {Promise<(order: Order) => void>}
 */
async function startEngine(code, answer) {
  const abandonment = {};
  let hasFailed = false;

  /** @type {(kind: Answer["kind"], number: number, address: number, size: number) => void} */
  const give = (kind, number, address, size) => {
    hasFailed ||= kind === "failure";
    const bytes = new Uint8Array(memory.buffer, address >>> 0, size >>> 0).slice();
    answer({ kind, number, bytes });
  };
  /** @type {Map<number, Answer["kind"]>} by the address of the constant that spells each */
  const kinds = new Map();
  /** @param {number} address */
  const kindAt = (address) => {
    if (!kinds.has(address)) {
      const rest = new Uint8Array(memory.buffer, address);
      const text = new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
      kinds.set(address, /** @type {Answer["kind"]} */ (text));
    }
    return /** @type {Answer["kind"]} */ (kinds.get(address));
  };

  const { instance } = await WebAssembly.instantiate(code, {
    wasi_snapshot_preview1: systemCalls(
      () => new DataView(memory.buffer),
      (address, size) => give("log", 0, address, size),
    ),
    page: {
      /** @type {(kind: number, number: number, address: number, size: number) => void} */
      give: (kind, number, address, size) => give(kindAt(kind), number, address, size),
      /** @param {number} attempt */
      attempt(attempt) {
        try {
          runtime.browser_attempt(attempt);
          return 1;
        } catch (error) {
          if (error !== abandonment) throw error;
          return 0;
        }
      },
      abandon() {
        throw abandonment;
      },
    },
  });
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  const runtime = /** @type {Record<string, (...values: number[]) => number>} */ (instance.exports);
  runtime._initialize();

  /** @param {Uint8Array} bytes */
  function put(bytes) {
    const address = runtime.page_room(bytes.length) >>> 0;
    new Uint8Array(memory.buffer).set(bytes, address);
  }

  /**
   * Returns whether there is a game to report on.
   * @param {Order} order
   */
  function obey(order) {
    switch (order.kind) {
      case "describe":
        runtime.page_describe();
        return false;
      case "play":
        put(order.save);
        return runtime.page_play(order.seed, order.size);
      case "watch":
        put(order.replay);
        return runtime.page_watch(order.size);
      case "step":
        order.inputs.every((input) => runtime.page_step(...input));
        return true;
      case "restart":
        runtime.page_restart();
        return true;
      case "seek":
        runtime.page_seek(order.position);
        return true;
      case "command":
        put(new TextEncoder().encode(order.line));
        runtime.page_command();
        return true;
    }
  }

  return (order) => {
    try {
      if (hasFailed || !obey(order)) return;
      if (order.size) runtime.page_draw(order.size, Number(order.glows));
      runtime.page_report();
    } catch (error) {
      const bytes = new TextEncoder().encode(describeFailure(error));
      if (!hasFailed) answer({ kind: "failure", number: 0, bytes });
      hasFailed = true;
    }
  };
}
