const vectron = @import("vectron.zig");

pub const panic = @import("panic.zig").handle;

/// Positions are whole numbers from 0 to `field`.
const field = 1024;
const speed = 8;
const reach = 48;

const Point = struct { x: i32, y: i32 };

var ship = Point{ .x = 512, .y = 512 };
var coin = Point{ .x = 832, .y = 512 };
var score: i32 = 0;
var random_state: u32 = 1;

fn randomPosition() i32 {
    random_state = random_state *% 1664525 +% 1013904223;
    return @intCast(128 + (random_state >> 16) % 768);
}

fn step(position: i32, back: bool, forward: bool) i32 {
    const direction = @as(i32, @intFromBool(forward)) - @intFromBool(back);
    return @max(0, @min(position + direction * speed, field));
}

fn drawDiamond(at: Point, size: f32, color: u32) void {
    const x: f32 = @floatFromInt(at.x);
    const y: f32 = @floatFromInt(at.y);
    vectron.push();
    vectron.scale(size, size);
    vectron.translate(x / field, y / field);
    vectron.setColor(color);
    vectron.setPosition(0, -1);
    vectron.drawLineTo(1, 0);
    vectron.drawLineTo(0, 1);
    vectron.drawLineTo(-1, 0);
    vectron.drawLineTo(0, -1);
    vectron.pop();
}

/// Runs 60 times a second.
export fn update() void {
    const held = vectron.getInput();
    ship.x = step(ship.x, held & vectron.BUTTON_LEFT != 0, held & vectron.BUTTON_RIGHT != 0);
    ship.y = step(ship.y, held & vectron.BUTTON_UP != 0, held & vectron.BUTTON_DOWN != 0);
    if (@abs(ship.x - coin.x) < reach and @abs(ship.y - coin.y) < reach) {
        score += 1;
        coin.x = randomPosition();
        coin.y = randomPosition();
        vectron.playTone(880, 80);
    }

    vectron.clear(0x000010ff);
    drawDiamond(ship, 0.04, 0x40ff80ff);
    drawDiamond(coin, 0.02, 0xffd040ff);
    var i: i32 = 0;
    while (i < score) : (i += 1) {
        const slot = Point{ .x = 32 + @mod(i, 31) * 32, .y = 32 + @divFloor(i, 31) * 32 };
        drawDiamond(slot, 0.01, 0xffd040ff);
    }
}
