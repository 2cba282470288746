mod panic;
mod vectron;

use std::sync::Mutex;
use vectron::*;

/// Positions are whole numbers from 0 to `FIELD`.
const FIELD: i32 = 1024;
const SPEED: i32 = 8;
const REACH: i32 = 48;

struct Game {
    ship: (i32, i32),
    coin: (i32, i32),
    score: i32,
    random_state: u32,
}

static GAME: Mutex<Game> = Mutex::new(Game {
    ship: (512, 512),
    coin: (832, 512),
    score: 0,
    random_state: 1,
});

fn random_position(state: &mut u32) -> i32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    128 + ((*state >> 16) % 768) as i32
}

fn step(position: i32, back: bool, forward: bool) -> i32 {
    (position + (forward as i32 - back as i32) * SPEED).clamp(0, FIELD)
}

fn draw_diamond((x, y): (i32, i32), size: f32, color: u32) {
    push();
    scale(size, size);
    translate(x as f32 / FIELD as f32, y as f32 / FIELD as f32);
    set_color(color);
    set_position(0.0, -1.0);
    draw_line_to(1.0, 0.0);
    draw_line_to(0.0, 1.0);
    draw_line_to(-1.0, 0.0);
    draw_line_to(0.0, -1.0);
    pop();
}

/// Runs 60 times a second.
#[no_mangle]
pub extern "C" fn update() {
    let game = &mut *GAME.lock().unwrap();
    let buttons = get_input();
    let held = |button: u32| buttons & button != 0;
    game.ship.0 = step(game.ship.0, held(BUTTON_LEFT), held(BUTTON_RIGHT));
    game.ship.1 = step(game.ship.1, held(BUTTON_UP), held(BUTTON_DOWN));
    if (game.ship.0 - game.coin.0).abs() < REACH && (game.ship.1 - game.coin.1).abs() < REACH {
        game.score += 1;
        game.coin.0 = random_position(&mut game.random_state);
        game.coin.1 = random_position(&mut game.random_state);
        play_tone(880.0, 80.0);
    }

    clear(0x000010ff);
    draw_diamond(game.ship, 0.04, 0x40ff80ff);
    draw_diamond(game.coin, 0.02, 0xffd040ff);
    for i in 0..game.score {
        draw_diamond((32 + i % 31 * 32, 32 + i / 31 * 32), 0.01, 0xffd040ff);
    }
}
