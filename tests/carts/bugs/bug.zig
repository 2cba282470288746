// Panics on frame 2, in an inlined function, under an indirect call.
var coins: u32 = 3;
var score: u32 = 0;
var rule: *const fn (u32) u32 = &bonus;

inline fn per_coin(total: u32) u32 {
    return total / coins; // first
}

noinline fn bonus(total: u32) u32 {
    return per_coin(total) +% 1; // second
}

export fn update() void {
    coins -= 1;
    const hidden: *volatile *const fn (u32) u32 = &rule;
    score = hidden.*(score +% 9); // third
}
