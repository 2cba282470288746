const arena = @import("arena.zig");

pub const panic = @import("panic.zig").handle;

const Way = struct { direction: arena.Direction, dx: i16, dy: i16 };
const ways = [_]Way{
    .{ .direction = .north, .dx = 0, .dy = -1 },
    .{ .direction = .east, .dx = 1, .dy = 0 },
    .{ .direction = .south, .dx = 0, .dy = 1 },
    .{ .direction = .west, .dx = -1, .dy = 0 },
};

/// Every message to and from the arena goes through here.
var block: [arena.RESERVE_SIZE]u8 = undefined;
var way = ways[0];

fn message(comptime T: type, offset: usize) *T {
    return @ptrCast(&block[offset]);
}

export fn setup(size: u32) u32 {
    const identity = message(arena.BotIdentity, 0);
    identity.* = .{ .name = [_]u8{0} ** 26, .major = 1, .minor = 0, .patch = 0 };
    @memcpy(identity.name[0..5], "Rover");
    return if (size <= block.len) @intFromPtr(&block) else 0;
}

export fn receiveGameParams(offset: u32) bool {
    return message(arena.InitialParameters, offset).params_version == arena.PARAMS_VERSION;
}

fn tileAhead(offset: usize) arena.Tile {
    const count: i32 = message(arena.PresentCircumstances, offset).tile_count;
    const tiles = block[offset + @sizeOf(arena.PresentCircumstances) ..];
    const width = 2 * @as(i32, block[block.len - 1]) + 1; // the last byte is the radius
    return @enumFromInt(tiles[@intCast(@divFloor(count, 2) + way.dy * width + way.dx)]);
}

/// Plays one turn.
export fn tick(offset: u32) void {
    for (0..8) |_| {
        if (tileAhead(offset) == .wall) way = ways[@intCast(arena.getRandomInt(0, 4))];
    }
    if (tileAhead(offset) == .closed_door) {
        message(arena.DoorMove, 0).* = .{ .tag = .open, .dx = way.dx, .dy = way.dy };
    } else {
        message(arena.StepMove, 0).* = .{ .tag = .to, .direction = way.direction, .distance = 1 };
    }
}
