// Divides by zero on frame 2, in an inlined function, under an indirect call.
let coins = 3;
let score = 0;

@inline function per_coin(total: i32): i32 {
  return total / coins; // first
}

function bonus(total: i32): i32 {
  return per_coin(total) + 1; // second
}

function nothing(total: i32): i32 {
  return total;
}

const rules: StaticArray<(total: i32) => i32> = [bonus, nothing];

export function update(): void {
  coins--;
  score = rules[coins >> 8](score); // third
}
