import {
  BotIdentity, Direction, DoorMove, InitialParameters, Move, PARAMS_VERSION, PresentCircumstances,
  RESERVE_SIZE, StepMove, Tile, getRandomInt,
} from "./arena";

/** Every message to and from the arena goes through here. */
const block = memory.data(RESERVE_SIZE);

const DIRECTIONS = [Direction.North, Direction.East, Direction.South, Direction.West];
const DX: i16[] = [0, 1, 0, -1];
const DY: i16[] = [-1, 0, 1, 0];

let way = 0;

export function setup(size: u32): usize {
  const identity = BotIdentity.at(block);
  const name = String.UTF8.encode("Rover");
  memory.copy(identity.name, changetype<usize>(name), name.byteLength);
  identity.major = 1;
  return size <= RESERVE_SIZE ? block : 0;
}

export function receiveGameParams(offset: u32): bool {
  return InitialParameters.at(block + offset).paramsVersion == PARAMS_VERSION;
}

function tileAhead(now: PresentCircumstances): Tile {
  const width = 2 * i32(load<u8>(now.tiles + now.tileCount)) + 1; // the radius follows the tiles
  return load<u8>(now.tiles + now.tileCount / 2 + DY[way] * width + DX[way]);
}

/** Plays one turn. */
export function tick(offset: u32): void {
  const now = PresentCircumstances.at(block + offset);
  for (let tries = 0; tries < 8 && tileAhead(now) == Tile.Wall; tries++) {
    way = getRandomInt(0, 4);
  }
  if (tileAhead(now) == Tile.ClosedDoor) {
    const move = DoorMove.at(block);
    move.tag = Move.Open;
    move.dx = DX[way];
    move.dy = DY[way];
  } else {
    const move = StepMove.at(block);
    move.tag = Move.To;
    move.direction = DIRECTIONS[way];
    move.distance = 1;
  }
}
