mod arena;
mod panic;

use arena::*;
use std::mem::size_of;
use std::sync::Mutex;

const WAYS: [(Direction, i16, i16); 4] = [
    (Direction::North, 0, -1),
    (Direction::East, 1, 0),
    (Direction::South, 0, 1),
    (Direction::West, -1, 0),
];

struct Bot {
    /// Every message to and from the arena goes through here.
    block: [u8; RESERVE_SIZE as usize],
    way: usize,
}

static BOT: Mutex<Bot> = Mutex::new(Bot {
    block: [0; RESERVE_SIZE as usize],
    way: 0,
});

impl Bot {
    /// The arena must have written a `T` at that offset.
    unsafe fn read<T>(&self, offset: usize) -> T {
        self.block[offset..].as_ptr().cast::<T>().read_unaligned()
    }

    fn write<T>(&mut self, message: T) {
        let room = &mut self.block[..size_of::<T>()];
        unsafe { room.as_mut_ptr().cast::<T>().write_unaligned(message) }
    }

    fn is_ahead(&self, tile: Tile, offset: usize) -> bool {
        let view = &self.block[offset + size_of::<PresentCircumstances>()..];
        let (radius, tiles) = view.split_last().unwrap();
        let (_, dx, dy) = WAYS[self.way];
        let width = 2 * *radius as i16 + 1;
        tiles[(tiles.len() as i16 / 2 + dy * width + dx) as usize] == tile as u8
    }
}

#[no_mangle]
pub extern "C" fn setup(size: u32) -> u32 {
    let mut bot = BOT.lock().unwrap();
    let mut name = [0; 26];
    name[..5].copy_from_slice(b"Rover");
    bot.write(BotIdentity {
        name,
        major: 1,
        minor: 0,
        patch: 0,
    });
    if size <= RESERVE_SIZE {
        bot.block.as_mut_ptr() as u32
    } else {
        0
    }
}

#[export_name = "receiveGameParams"]
pub extern "C" fn receive_game_params(offset: usize) -> bool {
    let parameters: InitialParameters = unsafe { BOT.lock().unwrap().read(offset) };
    parameters.params_version == PARAMS_VERSION
}

/// Plays one turn.
#[no_mangle]
pub extern "C" fn tick(offset: usize) {
    let mut bot = BOT.lock().unwrap();
    for _ in 0..8 {
        if bot.is_ahead(Tile::Wall, offset) {
            bot.way = get_random_int(0, 4) as usize;
        }
    }
    let (direction, dx, dy) = WAYS[bot.way];
    if bot.is_ahead(Tile::ClosedDoor, offset) {
        bot.write(DoorMove {
            tag: Move::Open,
            dx,
            dy,
        });
    } else {
        bot.write(StepMove {
            tag: Move::To,
            direction,
            distance: 1,
        });
    }
}
