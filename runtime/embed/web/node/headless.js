"use strict";
// Plays a replay in a page's own module and engine, under Node and with no browser.
//
// usage: node headless.js PAGE --verify=REPLAY|--replay=REPLAY [--time]
//
// The exit statuses are a game's. --time also prints the CPU seconds that the frames took.
const { readFileSync } = require("node:fs");
const { parseArgs } = require("node:util");
const { runInThisContext } = require("node:vm");
const { inflateSync } = require("node:zlib");

const [DIFFERS, BAD_INPUT, TRAPPED, SYSTEM] = [1, 2, 3, 4];

/** @type {(status: number, text: string) => never} */
const fail = (status, text) => {
  console.error(text);
  process.exit(status);
};

/** @type {(page: string, id: string) => string} */
const scriptIn = (page, id) =>
  page.split(`<script id="${id}" type="text/plain">`)[1]?.split("</script>")[0] ??
  fail(BAD_INPUT, "that is not a page that cartc built");

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      verify: { type: "string" },
      replay: { type: "string" },
      time: { type: "boolean" },
      // As a native game takes them. This one is always headless, and logs nothing.
      headless: { type: "boolean" },
      "log-level": { type: "string" },
    },
  });
  const path = values.verify ?? values.replay;
  if (!path || positionals.length !== 1) fail(BAD_INPUT, "give a page, and --verify or --replay");
  const page = readFileSync(positionals[0], "utf8");
  /** @type {typeof startEngine} */
  const start = runInThisContext(`var onmessage; ${scriptIn(page, "worker")}; startEngine`);
  /** @type {GameReport[]} */
  const reports = [];
  const obey = await start(inflateSync(Buffer.from(scriptIn(page, "module"), "base64")), (answer) => {
    const text = Buffer.from(answer.bytes).toString();
    if (answer.kind === "refusal") fail(answer.number, text);
    if (answer.kind === "failure") fail(SYSTEM, text);
    if (answer.kind === "report") reports.push(JSON.parse(text));
  });
  const unseen = { size: 0, glows: false };
  obey({ kind: "describe", ...unseen });
  obey({ kind: "watch", replay: readFileSync(path), ...unseen });
  const before = process.cpuUsage();
  obey({ kind: "seek", position: Infinity, ...unseen });
  const { user, system } = process.cpuUsage(before);

  const { status, verdict, trap } = reports[1];
  if (status && (values.verify || status !== DIFFERS)) fail(status, verdict);
  if (trap && !values.verify) fail(TRAPPED, `The game ${trap}.`);
  console.log(verdict + (trap && ` As recorded, the game ${trap}.`));
  if (values.time) console.log((user + system) / 1e6);
}

main().catch((error) => fail(BAD_INPUT, String(error)));
