import * as wasm4 from "./wasm4";

const SIZE = 8;
const SPEED = 2;
const SHIP = memory.data<u8>([0x18, 0x18, 0x3c, 0x24, 0x7e, 0xff, 0xdb, 0x81]);

let shipX = 40, shipY = 76;
let coinX = 120, coinY = 76;
let score = 0;
let randomState: u32 = 1;

function randomPosition(): i32 {
  randomState = randomState * 1664525 + 1013904223;
  return 16 + i32((randomState >> 16) % 128);
}

function isHeld(button: u8): bool {
  return (load<u8>(wasm4.GAMEPAD1) & button) != 0;
}

function step(position: i32, back: bool, forward: bool): i32 {
  return max(0, min(position + (i32(forward) - i32(back)) * SPEED, wasm4.SCREEN_SIZE - SIZE));
}

/** Runs 60 times a second, on a cleared screen. */
export function update(): void {
  shipX = step(shipX, isHeld(wasm4.BUTTON_LEFT), isHeld(wasm4.BUTTON_RIGHT));
  shipY = step(shipY, isHeld(wasm4.BUTTON_UP), isHeld(wasm4.BUTTON_DOWN));
  if (abs(shipX - coinX) < SIZE && abs(shipY - coinY) < SIZE) {
    score++;
    coinX = randomPosition();
    coinY = randomPosition();
    wasm4.tone(880, 5, 50, wasm4.TONE_PULSE1);
  }

  store<u16>(wasm4.DRAW_COLORS, 0x32);
  wasm4.oval(coinX, coinY, SIZE, SIZE);
  store<u16>(wasm4.DRAW_COLORS, 0x40);
  wasm4.blit(SHIP, shipX, shipY, SIZE, SIZE, wasm4.BLIT_1BPP);
  store<u16>(wasm4.DRAW_COLORS, 0x04);
  wasm4.text("COINS " + (score % 100).toString().padStart(2, "0"), 4, 4);
}
