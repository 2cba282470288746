import * as vectron from "./vectron";

/** Positions are whole numbers from 0 to FIELD. */
const FIELD = 1024;
const SPEED = 8;
const REACH = 48;

let shipX = 512, shipY = 512;
let coinX = 832, coinY = 512;
let score = 0;
let randomState: u32 = 1;

function randomPosition(): i32 {
  randomState = randomState * 1664525 + 1013904223;
  return 128 + i32((randomState >> 16) % 768);
}

function isHeld(button: u32): bool {
  return (vectron.getInput() & button) != 0;
}

function step(position: i32, back: bool, forward: bool): i32 {
  return max(0, min(position + (i32(forward) - i32(back)) * SPEED, FIELD));
}

function drawDiamond(x: i32, y: i32, size: f32, color: u32): void {
  vectron.push();
  vectron.scale(size, size);
  vectron.translate(f32(x) / f32(FIELD), f32(y) / f32(FIELD));
  vectron.setColor(color);
  vectron.setPosition(0, -1);
  vectron.drawLineTo(1, 0);
  vectron.drawLineTo(0, 1);
  vectron.drawLineTo(-1, 0);
  vectron.drawLineTo(0, -1);
  vectron.pop();
}

/** Runs 60 times a second. */
export function update(): void {
  shipX = step(shipX, isHeld(vectron.BUTTON_LEFT), isHeld(vectron.BUTTON_RIGHT));
  shipY = step(shipY, isHeld(vectron.BUTTON_UP), isHeld(vectron.BUTTON_DOWN));
  if (abs(shipX - coinX) < REACH && abs(shipY - coinY) < REACH) {
    score++;
    coinX = randomPosition();
    coinY = randomPosition();
    vectron.playTone(880, 80);
  }

  vectron.clear(0x000010ff);
  drawDiamond(shipX, shipY, 0.04, 0x40ff80ff);
  drawDiamond(coinX, coinY, 0.02, 0xffd040ff);
  for (let i = 0; i < score; i++) {
    drawDiamond(32 + (i % 31) * 32, 32 + (i / 31) * 32, 0.01, 0xffd040ff);
  }
}
