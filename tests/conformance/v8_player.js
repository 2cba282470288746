// Answers script_player.c's commands with V8: node v8_player.js SUPPORT.wasm MODULE.wasm...
// A call has the types of its parameters and results, as letters, in place of a count.
"use strict";
const fs = require("fs");
const zlib = require("zlib");

const modules = process.argv.slice(2).map((path) => new WebAssembly.Module(fs.readFileSync(path)));
let instances = [];

const view = new DataView(new ArrayBuffer(8));
const fromBits = {
  i: (bits) => Number(BigInt.asIntN(32, bits)),
  I: (bits) => BigInt.asIntN(64, bits),
  f: (bits) => (view.setUint32(0, Number(bits)), view.getFloat32(0)),
  F: (bits) => (view.setBigUint64(0, bits), view.getFloat64(0)),
};
const toBits = {
  i: (value) => value >>> 0,
  I: (value) => BigInt.asUintN(64, value),
  f: (value) => (view.setFloat32(0, value), view.getUint32(0)),
  F: (value) => (view.setFloat64(0, value), view.getBigUint64(0)),
};

// V8 words traps differently, and has one message for both kinds of bad conversion.
const traps = [
  [/memory access out of bounds/, "out of bounds memory access"],
  [/by zero/, "integer divide by zero"],
  [/unrepresentable/, "integer overflow"],
  [/unreachable/, "unreachable executed"],
  [/table index|signature mismatch/, "bad indirect call"],
  [/null/, "null reference"],
  [/illegal cast/, "failed cast"],
  [/array element access/, "out of bounds array access"],
  [/call stack/, "call stack exhausted"],
];

// The trailer of a gzip stream holds the CRC-32.
const crc32 = (buffer) => zlib.gzipSync(Buffer.from(buffer), { level: 0 }).subarray(-8).readUInt32LE();

const commands = {
  reset: () => ((instances = []), "ok"),
  instantiate: (number) => {
    const imports = { "fuzzing-support": instances[0]?.exports };
    instances[number] = new WebAssembly.Instance(modules[number], imports);
    return "ok";
  },
  state: (number) => {
    const { buffer } = instances[number].exports.memory;
    return `${buffer.byteLength} ${crc32(buffer)}`;
  },
  call: (name, signature, ...bits) => {
    const [number, hex] = name.split(":");
    const [parameters, results] = signature.split(":");
    const called = instances[number].exports[Buffer.from(hex, "hex").toString()];
    const values = [called(...bits.map((text, i) => fromBits[parameters[i]](BigInt(text))))].flat();
    return ["ok", ...[...results].map((type, i) => toBits[type](values[i]))].join(" ");
  },
};

for (const line of fs.readFileSync(0, "utf8").trim().split("\n")) {
  const [verb, ...words] = line.split(" ");
  try {
    console.log(commands[verb](...words));
  } catch (error) {
    if (error instanceof WebAssembly.Exception) {
      console.log("trap uncaught exception");
      continue;
    }
    console.log(`trap ${traps.find(([pattern]) => pattern.test(error.message))?.[1] ?? error}`);
  }
}
