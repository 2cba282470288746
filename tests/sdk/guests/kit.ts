import { BUTTON_RIGHT, Vec2, getInput, kit } from "./bindings";

const room = new Uint8Array(16);

function say(size: i32): void {
  kit.say(String.UTF8.decodeUnsafe(room.dataStart, size));
}

export function init(): void {
  kit.numbers(-8, 200, -1600, 60000, kit.LOWEST, 4000000000, -5000000000, kit.WIDEST, 1.5, -2.25, true);
  kit.report(kit.loop(5));
  kit.report(i32(kit.isOdd(3)));
  const pair = kit.swap(new Vec2(1, 2));
  kit.report(10 * pair.x + pair.y);
  kit.report(i32(kit.better(kit.Medal.Bronze) == kit.Medal.Silver));
  say(kit.greet("Zoë", room));
  kit.report(kit.greet("Zoë", room.subarray(0, 2)));
  kit.dump(room.subarray(0, kit.fill(room.subarray(0, 3))));
  kit.setDoubled(42);
  kit.report(kit.getHalf());
  kit.setName("too long to fit");
  say(kit.getName(room));
  const record = kit.Record.at(room.dataStart);
  record.tag = 1;
  record.amount = -2;
  store<u16>(record.mark, 0x0403);
  record.wide = kit.Side.Right;
  record.narrow = kit.Side.Right;
  kit.dump(room.subarray(0, 12));
  kit.setTags(kit.Tags.Exterior | kit.Tags.Door | kit.Tags.Secret);
  kit.report(u32(kit.getTags() & (kit.Tags.Door | kit.Tags.Secret)));
}

export function update(): void {
  kit.report(getInput() & BUTTON_RIGHT);
}
