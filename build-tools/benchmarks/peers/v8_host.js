// Runs a kernel in V8, and prints the CPU seconds of its frames alone: v8_host.js CART FRAMES
"use strict";
const fs = require("fs");

const beam = new Float32Array(2);
let buttons = 0;
const imports = {
  env: {
    getInput: () => buttons,
    setPosition: (x, y) => {
      beam[0] = x;
      beam[1] = y;
    },
  },
  wasi_snapshot_preview1: {
    fd_write: (fd, pieces) => {
      const [address, size] = new Uint32Array(cart.memory.buffer, pieces, 2);
      fs.writeSync(2, new Uint8Array(cart.memory.buffer, address, size));
      return 0;
    },
  },
};
const compiled = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
const cart = new WebAssembly.Instance(compiled, imports).exports;

const before = process.cpuUsage();
for (let left = Number(process.argv[3]); left > 0; left--) {
  cart.update();
}
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6);
