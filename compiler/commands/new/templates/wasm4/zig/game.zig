const wasm4 = @import("wasm4.zig");

pub const panic = @import("panic.zig").handle;

const size = 8;
const speed = 2;
const sprite = [size]u8{ 0x18, 0x18, 0x3c, 0x24, 0x7e, 0xff, 0xdb, 0x81 };

const Point = struct { x: i32, y: i32 };

var ship = Point{ .x = 40, .y = 76 };
var coin = Point{ .x = 120, .y = 76 };
var score: u32 = 0;
var random_state: u32 = 1;

fn randomPosition() i32 {
    random_state = random_state *% 1664525 +% 1013904223;
    return @intCast(16 + (random_state >> 16) % 128);
}

fn step(position: i32, back: bool, forward: bool) i32 {
    const direction = @as(i32, @intFromBool(forward)) - @intFromBool(back);
    return @max(0, @min(position + direction * speed, wasm4.SCREEN_SIZE - size));
}

fn digit(number: u32) u8 {
    return @intCast('0' + number % 10);
}

/// Runs 60 times a second, on a cleared screen.
export fn update() void {
    const held = wasm4.GAMEPAD1.*;
    ship.x = step(ship.x, held & wasm4.BUTTON_LEFT != 0, held & wasm4.BUTTON_RIGHT != 0);
    ship.y = step(ship.y, held & wasm4.BUTTON_UP != 0, held & wasm4.BUTTON_DOWN != 0);
    if (@abs(ship.x - coin.x) < size and @abs(ship.y - coin.y) < size) {
        score += 1;
        coin.x = randomPosition();
        coin.y = randomPosition();
        wasm4.tone(880, 5, 50, wasm4.TONE_PULSE1);
    }

    wasm4.DRAW_COLORS.* = 0x32;
    wasm4.oval(coin.x, coin.y, size, size);
    wasm4.DRAW_COLORS.* = 0x40;
    wasm4.blit(&sprite, ship.x, ship.y, size, size, wasm4.BLIT_1BPP);
    wasm4.DRAW_COLORS.* = 0x04;
    wasm4.text("COINS", 4, 4);
    wasm4.textUtf8(&.{ digit(score / 10), digit(score) }, 52, 4);
}
