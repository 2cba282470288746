"use strict";
// Plays pages in Chromium for the tests in tests/e2e: node visit.js SCENARIO [ARGUMENT...]
// Downloads and screenshots go in the working folder.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { dirname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const DESKTOP = { viewport: { width: 1100, height: 700 } };
const PHONE = {
  viewport: { width: 390, height: 780 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};
const complaints = [];
let browser;

// The page may fetch only what is under `home`.
async function visit(file, { device = DESKTOP, prepare, home = file } = {}) {
  const [url, own] = [file, home].map((path) => (path.startsWith("http:") ? path : pathToFileURL(path).href));
  const page = await (await browser.newContext(device)).newPage();
  page.setDefaultTimeout(120000);
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith(own) || /^(blob|data):/.test(request.url());
    if (!isOwn) complaints.push(`fetched ${request.url()}`);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

const shows = (page, id, pattern) => page.locator(`#${id}`, { hasText: pattern }).waitFor({ state: "attached" });
const position = async (page) => parseInt(await page.textContent("#position"));
const choose = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tally = (page) => page.evaluate(() => atob(localStorage["cartc:tally"] ?? "AA==").charCodeAt(0));

async function runOn(page, frames = 3) {
  await shows(page, "position", /\d/);
  const goal = (await position(page)) + frames;
  await page.waitForFunction((at) => parseInt(document.getElementById("position").textContent) >= at, goal);
}

// In tally.wat's picture.
const showsInk = (page, x, y) =>
  page.waitForFunction(
    (at) => document.getElementById("screen").getContext("2d").getImageData(...at, 1, 1).data[0] === 7,
    [x, y],
  );

async function download(page, name) {
  const started = page.waitForEvent("download");
  await choose(page, "Download the recording");
  await (await started).saveAs(name);
}

function drop(page, bytes) {
  return page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "a.replay"));
    document.getElementById("position").textContent = "";
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, bytes.toString("base64"));
}

async function seekToEnd(page) {
  await shows(page, "position", "/");
  await page.locator("#seek").fill(await page.getAttribute("#seek", "max"));
}

const scenarios = {
  async keyboard(file, title) {
    const page = await visit(file, {
      prepare: () => {
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (when) {
          window.hasSounded ||= this.buffer.getChannelData(0).some(Boolean);
          start.call(this, when);
        };
        window.controller = { axes: [0, 0], buttons: [] };
        navigator.getGamepads = () => [null, window.controller];
      },
    });
    await runOn(page);
    assert.equal(await page.title(), title);
    assert.equal(await page.textContent("h1"), title);
    assert(!(await page.isVisible("#touch")));
    await page.keyboard.press("KeyX");
    await showsInk(page, 0, 25);
    assert.equal(await tally(page), 1);
    await page.waitForFunction(() => window.hasSounded);

    await page.reload();
    await showsInk(page, 0, 25);
    const box = await page.locator("#screen").boundingBox();
    assert.equal(box.width, 640);
    await page.mouse.move(box.x + 402, box.y + 482);
    await showsInk(page, 100, 120);
    await page.evaluate(() => (window.controller.buttons = [{ pressed: true }]));
    await showsInk(page, 3, 25);
    await page.evaluate(() => (window.controller.buttons = []));
    await runOn(page, 130);

    await page.keyboard.press("Escape");
    await page.getByRole("dialog", { name: title }).waitFor();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await page.getByRole("row", { name: "Player 1 A X or V or Space or ." }).waitFor();
    await download(page, "played.replay");
    console.log(await position(page));
    await choose(page, "Resume");

    await page.keyboard.press("KeyZ");
    await shows(page, "message", /trapped on frame \d+: unreachable/);
    await download(page, "trapped.replay");
    await choose(page, "Restart");
    await runOn(page);

    await page.keyboard.press("ArrowUp");
    await shows(page, "message", "not responding");
    await download(page, "hung.replay");
    await choose(page, "Restart");
    await page.waitForFunction(() => parseInt(document.getElementById("position").textContent) < 130);
    await runOn(page);
    await page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
    });
    await shows(page, "message", "Paused");
  },

  async record(file) {
    const page = await visit(file);
    await runOn(page);
    await page.keyboard.down("ArrowRight");
    await runOn(page, 130);
    await page.keyboard.press("Escape");
    await download(page, "played.replay");
  },

  async touch(file) {
    const page = await visit(file, { device: PHONE });
    await runOn(page);
    await page.getByRole("button", { name: "A", exact: true }).tap();
    await showsInk(page, 0, 25);
    assert((await tally(page)) > 0);
    await page.getByRole("button", { name: "B", exact: true }).tap();
    await shows(page, "message", "unreachable");
  },

  // The display is a fake one, which waits for each frame that should have become due.
  async clock(file) {
    const page = await visit(file, {
      prepare: () => (window.requestAnimationFrame = (tick) => (window.tick = tick)),
    });
    await page.locator("#position", { hasText: "0" }).waitFor({ state: "attached" });
    const reached = await page.evaluate(async () => {
      const frame = () => Number(document.getElementById("position").textContent);
      const counts = [];
      for (const [second, rate] of [143, 30].entries()) {
        for (let i = 1; i <= rate; i++) {
          const seconds = second + i / rate;
          window.tick(1000 * seconds);
          for (let tries = 0; frame() < Math.round(60 * seconds); tries++) {
            if (tries > 10000) return counts;
            await new Promise((resolve) => setTimeout(resolve, 1));
          }
        }
        counts.push(frame());
      }
      return counts;
    });
    assert.deepEqual(reached, [60, 120]);
  },

  async glow(file) {
    const page = await visit(file, {
      prepare: () => {
        const pen = CanvasRenderingContext2D.prototype;
        const { putImageData, drawImage } = pen;
        window.glows = [];
        pen.drawImage = function (...what) {
          this.hasGlow = true;
          drawImage.apply(this, what);
        };
        pen.putImageData = function (...what) {
          this.hasGlow = false;
          putImageData.apply(this, what);
          if (this.canvas.id === "screen") queueMicrotask(() => window.glows.push(this.hasGlow));
        };
      },
    });
    await runOn(page, 10);
    assert.deepEqual(await page.evaluate(() => [...new Set(window.glows)]), [true]);
  },

  async sandbox(file) {
    const server = createServer((request, response) => {
      response.setHeader("Content-Type", "text/html");
      response.end(
        request.url === "/game"
          ? readFileSync(file)
          : '<iframe src="game" sandbox="allow-scripts" width="600" height="500"></iframe>',
      );
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
    const page = await visit(`http://127.0.0.1:${server.address().port}/`);
    const [frame] = page.mainFrame().childFrames();
    await runOn(frame);
    await shows(frame, "notice", "storage is blocked");
  },

  async watch(file, replay) {
    const page = await visit(file);
    await shows(page, "position", "/ 3000");
    await choose(page, "Pause");
    await page.locator("#seek").fill("2000");
    await shows(page, "position", /^2000 /);
    await showsInk(page, 1999 % 160, 5);
    await page.locator("#seek").fill("50");
    await shows(page, "position", /^50 /);
    await showsInk(page, 49, 5);
    await page.getByLabel("Speed").selectOption("16");
    await choose(page, "Play");
    await shows(page, "notice", "Verified 3000 frames");
    assert.equal(await tally(page), 0);

    const damaged = readFileSync(replay);
    damaged[damaged.length >> 1] ^= 1;
    await drop(page, damaged);
    await shows(page, "message", /Cannot play the replay: .*damaged/);
    await drop(page, Buffer.from("<b>hello</b>"));
    await shows(page, "message", /Cannot play the replay: .*not/);
    await choose(page, "Play the game");
    await shows(page, "position", /^\d+$/);
  },

  async prompt(file, command) {
    const page = await visit(file);
    await shows(page, "board", /\w/);
    for (const line of ["<i>nonsense</i>", "help", command]) {
      await page.keyboard.type(`${line}\n`);
    }
    await shows(page, "position", /^1$/);
    await shows(page, "transcript", /> <i>nonsense<\/i>/);
    await choose(page, "Menu");
    await download(page, "typed.replay");
  },

  async typing(file) {
    const page = await visit(file, { device: PHONE });
    await runOn(page);
    await page.keyboard.press("Shift+KeyQ");
    await page.getByRole("button", { name: "Left" }).tap();
    await page.getByLabel("Type keys").fill("z");
    await runOn(page, 12);
    await choose(page, "Menu");
    await download(page, "typed.replay");
  },

  // Prints the verdict on each replay. The arguments are a page, its replays, the next page...
  async verify(...files) {
    let page;
    for (const file of files) {
      if (file.endsWith(".html")) {
        await page?.context().close();
        page = await visit(file);
        await shows(page, "position", /\d/);
        continue;
      }
      await drop(page, readFileSync(file));
      await seekToEnd(page);
      await shows(page, "notice", /Verified|replay/);
      console.log(await page.textContent("#notice"));
    }
  },

  // Follows an entrant to its best match. Prints its name, the match, and the scores on the last turn.
  async standings(index, entrant) {
    const page = await visit(index, { home: dirname(index) });
    const link = page.getByRole("link", { name: entrant });
    console.log(await page.getByRole("row").filter({ has: link }).getByRole("cell").nth(2).textContent());
    await link.click();
    await page.getByRole("link", { name: "Match" }).first().click();
    await shows(page, "position", /^Turn [1-9]/);
    console.log(await page.title());
    const picture = () => page.evaluate(() => document.getElementById("board").toDataURL());
    if ((await page.textContent("#pause")) === "Pause") await choose(page, "Pause");
    await page.locator("#seek").fill("0");
    await shows(page, "position", /^Turn 0 of 20/);
    const start = await picture();
    await page.getByLabel("Speed").selectOption("240");
    await choose(page, "Play");
    await shows(page, "position", /^Turn 20 of 20/);
    console.log((await page.locator("[id^=score-]").allTextContents()).join("\n"));
    assert.notEqual(await picture(), start);
    await page.locator("#seek").fill("0");
    assert.equal(await picture(), start);
  },

  // Prints how many seats of each match reach their recorded scores.
  async films(...files) {
    for (const file of files) {
      const page = await visit(file, { home: dirname(dirname(file)) });
      await shows(page, "position", "Turn");
      await page.locator("#seek").fill(await page.getAttribute("#seek", "max"));
      console.log(await page.locator("[id^=score-]").evaluateAll((cells) =>
        String(cells.filter((cell) => cell.textContent === cell.nextSibling.textContent).length)));
      await page.context().close();
    }
  },

  // For a person to look at. Prints how many milliseconds each page took to draw.
  async screenshots(...files) {
    for (const file of files) {
      for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
        const page = await visit(file, {
          device,
          prepare: () => {
            const put = CanvasRenderingContext2D.prototype.putImageData;
            CanvasRenderingContext2D.prototype.putImageData = function (...what) {
              window.firstDrawn ??= performance.now();
              put.apply(this, what);
            };
          },
        });
        await shows(page, "position", /\d/);
        if (await page.isVisible("#screen")) await runOn(page, 20);
        await page.screenshot({ path: file.replace(".html", `-${name}.png`) });
        console.log(file, name, await page.evaluate(() => window.firstDrawn));
        await page.context().close();
      }
    }
  },
};

async function main([scenario, ...files]) {
  browser = await chromium.launch({
    executablePath: process.env.CARTC_CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  try {
    await scenarios[scenario](...files);
    assert.deepEqual(complaints, []);
  } catch (error) {
    const page = browser.contexts().at(-1)?.pages()[0];
    console.error(complaints, await page?.locator("#notice, #message, #position").allTextContents());
    throw error;
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
