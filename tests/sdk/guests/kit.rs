mod bindings;

use bindings::{kit, Vec2};

fn say(bytes: &[u8]) {
    kit::say(std::str::from_utf8(bytes).unwrap());
}

#[no_mangle]
pub extern "C" fn init() {
    let mut room = [0; 16];
    let (lowest, widest) = (kit::LOWEST, kit::WIDEST);
    kit::numbers(-8, 200, -1600, 60000, lowest, 4000000000, -5000000000, widest, 1.5, -2.25, true);
    kit::report(kit::loop_(5).into());
    kit::report(u8::from(kit::is_odd(3)).into());
    let pair = kit::swap(Vec2 { x: 1.0, y: 2.0 });
    kit::report((10.0 * pair.x + pair.y).into());
    kit::report(u8::from(kit::better(kit::Medal::Bronze) == kit::Medal::Silver).into());
    let size = kit::greet("Zoë", &mut room);
    say(&room[..size]);
    kit::report(kit::greet("Zoë", &mut room[..2]) as f64);
    let size = kit::fill(&mut room[..3]) as usize;
    kit::dump(&room[..size]);
    kit::set_doubled(42);
    kit::report(kit::get_half().into());
    kit::set_name("too long to fit");
    let size = kit::get_name(&mut room);
    say(&room[..size]);
    let side = kit::Side::Right;
    let record = kit::Record { tag: 1, amount: -2, mark: [3, 4], wide: side as i32, narrow: side };
    kit::dump(&unsafe { std::mem::transmute::<kit::Record, [u8; 12]>(record) });
    kit::set_tags(kit::Tags::EXTERIOR | kit::Tags::DOOR | kit::Tags::SECRET);
    assert!(kit::get_tags().contains(kit::Tags::DOOR));
    kit::report((kit::get_tags() & (kit::Tags::DOOR | kit::Tags::SECRET)).0.into());
}

#[no_mangle]
pub extern "C" fn update() {
    kit::report((bindings::get_input() & bindings::BUTTON_RIGHT).into());
}
