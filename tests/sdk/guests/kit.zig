const std = @import("std");
const bindings = @import("bindings.zig");
const kit = bindings.kit;

export fn init() void {
    var room = [_]u8{0} ** 16;
    kit.numbers(-8, 200, -1600, 60000, kit.LOWEST, 4000000000, -5000000000, kit.WIDEST, 1.5, -2.25, true);
    kit.report(@floatFromInt(kit.loop(5)));
    kit.report(if (kit.isOdd(3)) 1 else 0);
    const pair = kit.swap(.{ .x = 1, .y = 2 });
    kit.report(10 * pair.x + pair.y);
    kit.report(if (kit.better(.bronze) == .silver) 1 else 0);
    kit.say(room[0..kit.greet("Zoë", &room)]);
    kit.report(@floatFromInt(kit.greet("Zoë", room[0..2])));
    kit.dump(room[0..kit.fill(room[0..3])]);
    kit.setDoubled(42);
    kit.report(kit.getHalf());
    kit.setName("too long to fit");
    kit.say(room[0..kit.getName(&room)]);
    kit.dump(std.mem.asBytes(&kit.Record{ .tag = 1, .amount = -2, .mark = .{ 3, 4 }, .wide = 1, .narrow = .right }));
    kit.setTags(kit.EXTERIOR | kit.DOOR | kit.SECRET);
    kit.report(@floatFromInt(kit.getTags() & (kit.DOOR | kit.SECRET)));
}

export fn update() void {
    kit.report(@floatFromInt(bindings.getInput() & bindings.BUTTON_RIGHT));
}

/// Zig checks only what is used.
fn checkAll(comptime namespace: type) void {
    for (std.meta.declarations(namespace)) |declared| _ = &@field(namespace, declared.name);
}

comptime {
    checkAll(kit);
}
