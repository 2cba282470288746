// Panics on frame 2, in an inlined function, under an indirect call.
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

static COINS: AtomicI32 = AtomicI32::new(3);
static SCORE: AtomicI32 = AtomicI32::new(0);
static mut RULE: fn(i32) -> i32 = bonus;

#[inline(always)]
fn per_coin(total: i32) -> i32 {
    total / COINS.load(Relaxed) // first
}

#[inline(never)]
fn bonus(total: i32) -> i32 {
    per_coin(total) + 1 // second
}

#[no_mangle]
pub extern "C" fn update() {
    let coins = COINS.fetch_sub(1, Relaxed);
    let rule = unsafe { std::ptr::read_volatile(std::ptr::addr_of!(RULE)) };
    let score = rule(coins); // third
    SCORE.store(score, Relaxed);
}
