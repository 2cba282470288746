// Assembles NAME.wat into NAME.wasm, with features that WABT lacks: node assemble.js FILE.wat...
// Nothing is validated. NODE_PATH must lead to npm's @bytecodealliance/jco-transpile.
"use strict";
const fs = require("fs");

import(require.resolve("@bytecodealliance/jco-transpile/wasm-tools")).then(async ({ parse }) => {
  for (const path of process.argv.slice(2)) {
    fs.writeFileSync(path.replace(/\.wat$/, ".wasm"), await parse(fs.readFileSync(path, "utf8")));
  }
});
