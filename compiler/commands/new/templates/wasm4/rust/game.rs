mod heap;
mod panic;
mod wasm4;

use std::sync::Mutex;
use wasm4::*;

const SIZE: i32 = 8;
const SPEED: i32 = 2;
const SHIP: [u8; 8] = [0x18, 0x18, 0x3c, 0x24, 0x7e, 0xff, 0xdb, 0x81];

struct Game {
    ship: (i32, i32),
    coin: (i32, i32),
    score: u32,
    random_state: u32,
}

static GAME: Mutex<Game> = Mutex::new(Game {
    ship: (40, 76),
    coin: (120, 76),
    score: 0,
    random_state: 1,
});

fn random_position(state: &mut u32) -> i32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    16 + ((*state >> 16) % 128) as i32
}

fn step(position: i32, back: bool, forward: bool) -> i32 {
    (position + (forward as i32 - back as i32) * SPEED).clamp(0, SCREEN_SIZE - SIZE)
}

fn held(button: u8) -> bool {
    unsafe { *GAMEPAD1 & button != 0 }
}

fn set_colors(colors: u16) {
    unsafe { *DRAW_COLORS = colors }
}

/// Runs 60 times a second, on a cleared screen.
#[no_mangle]
pub extern "C" fn update() {
    let game = &mut *GAME.lock().unwrap();
    game.ship.0 = step(game.ship.0, held(BUTTON_LEFT), held(BUTTON_RIGHT));
    game.ship.1 = step(game.ship.1, held(BUTTON_UP), held(BUTTON_DOWN));
    if (game.ship.0 - game.coin.0).abs() < SIZE && (game.ship.1 - game.coin.1).abs() < SIZE {
        game.score += 1;
        game.coin.0 = random_position(&mut game.random_state);
        game.coin.1 = random_position(&mut game.random_state);
        tone(880, 5, 50, TONE_PULSE1);
    }

    set_colors(0x32);
    oval(game.coin.0, game.coin.1, SIZE, SIZE);
    set_colors(0x40);
    blit(&SHIP, game.ship.0, game.ship.1, SIZE, SIZE, BLIT_1BPP);
    set_colors(0x04);
    text_utf8(&format!("COINS {:02}", game.score % 100), 4, 4);
}
