/* What a bot imports and exports, and the layouts of the messages in its block. */
#include "api/declare.h"
#include "consoles/arena/bot.h"

static void write_log(bot_t *bot, log_level_t level, bytes_t text)
{
    bot_log_write(&bot->log, bot->turns, level, text);
}

static int32_t draw_random(bot_t *bot, int32_t min, int32_t max)
{
    if (max <= min) {
        return min;
    }
    return (int32_t)(min + (int64_t)pcg32_below(&bot->random, (uint64_t)((int64_t)max - min)));
}

/* clang-format off */
CARTC_CLASS(arena, "env", bot_t,
    "A dungeon in which bots take turns, compatible with WasmBots.",

    CONSTANT_OF(U16, PARAMS_VERSION, ARENA_FORMAT, "The format of the messages described here."),
    CONSTANT_OF(U32, RESERVE_SIZE, ARENA_BLOCK_SIZE, "The size of the reserve block."),
    CONSTANT(MAX_RADIUS, ARENA_LARGEST_RADIUS, "The furthest that a bot can see on any map."),

    ENUM(log_level, log_level_t, "How urgent a line of the log is.",
         VALUE(LOG_ERROR, "Something failed."),
         VALUE(LOG_WARN, "Something looks wrong."),
         VALUE(LOG_LOG, "An ordinary line."),
         VALUE(LOG_INFO, "Detail, shown with --log-level info."),
         VALUE(LOG_DEBUG, "More detail, shown with --log-level debug.")),
    ENUM(tile, tile_t, "One cell of the view.",
         VALUE(TILE_VOID, "Out of sight, or off the map."),
         VALUE(TILE_FLOOR, "Open ground."),
         VALUE(TILE_OPEN_DOOR, "Can be walked through, seen through and closed."),
         VALUE(TILE_CLOSED_DOOR, "Blocks bots and sight until it is opened."),
         VALUE(TILE_WALL, "Blocks bots and sight.")),
    ENUM(direction, direction_t, "Where a step goes. A diagonal step is invalid.",
         VALUE(DIRECTION_NORTH, "Towards the top: y - 1."),
         VALUE(DIRECTION_NORTHEAST, "Diagonal."),
         VALUE(DIRECTION_EAST, "Towards the right: x + 1."),
         VALUE(DIRECTION_SOUTHEAST, "Diagonal."),
         VALUE(DIRECTION_SOUTH, "Towards the bottom: y + 1."),
         VALUE(DIRECTION_SOUTHWEST, "Diagonal."),
         VALUE(DIRECTION_WEST, "Towards the left: x - 1."),
         VALUE(DIRECTION_NORTHWEST, "Diagonal.")),
    ENUM(move, message_tag_t, "The tag that a bot writes in the first byte of the block.",
         VALUE(MOVE_WAIT, "Does nothing."),
         VALUE(MOVE_RESIGN, "Leaves the match, keeping the score."),
         VALUE(MOVE_TO, "Takes one step; see step_move."),
         VALUE(MOVE_OPEN, "Opens a closed door; see door_move."),
         VALUE(MOVE_CLOSE, "Closes an open door; see door_move.")),
    ENUM(move_result, move_result_t, "What came of a move.",
         VALUE(RESULT_SUCCEEDED, "It worked."),
         VALUE(RESULT_FAILED, "A wall or a closed door was in the way."),
         VALUE(RESULT_INVALID, "The rules do not allow it."),
         VALUE(RESULT_ERROR, "The bot wrote no move.")),

    LAYOUT(bot_identity, "What setup writes at the start of the block.",
           ARRAY(U8, name, ARENA_NAME_SIZE, "UTF-8 of four characters or more, up to any NUL."),
           ARG(U16, major, "The bot's major version."),
           ARG(U16, minor, "Its minor version."),
           ARG(U16, patch, "Its patch version.")),
    LAYOUT(initial_parameters, "What receiveGameParams finds at its offset in the block.",
           ARG(U16, params_version, "PARAMS_VERSION; a bot should decline any other."),
           ARG(U16, engine_major, "The engine's major version, 0."),
           ARG(U16, engine_minor, "Its minor version, 0."),
           ARG(U16, engine_patch, "Its patch version, 1."),
           ARG(U8, diagonal_movement, "Whether diagonal steps are allowed, 0."),
           ARG(U8, stride, "The longest step, 1."),
           ARG(U8, open_reach, "How far away a door can be opened or closed, 1.")),
    LAYOUT(present_circumstances, "What tick finds at its offset in the block.",
           ARG(U32, last_tick_duration, "Always 0, since the arena has no clock."),
           ARG(ENUM8(move_result), last_result, "Of the previous move; succeeded on the first turn."),
           ARG(U16, hit_points, "Always 10."),
           ARG(U16, tile_count, "The square of twice the radius plus one."),
           ARG(BYTES, tiles, "The view: a tile a byte, row by row, with the bot in the centre."),
           ARG(U8, radius, "How far the view reaches. It is the block's last byte.")),
    LAYOUT(step_move, "A step, written at the start of the block.",
           ARG(ENUM8(move), tag, "MOVE_TO."),
           ARG(ENUM8(direction), direction, "North, east, south or west."),
           ARG(U8, distance, "1.")),
    LAYOUT(door_move, "Opening or closing a door, written at the start of the block.",
           ARG(ENUM8(move), tag, "MOVE_OPEN or MOVE_CLOSE."),
           ARG(I16, dx, "How far east of the bot the door is."),
           ARG(I16, dy, "How far south. The door must be beside the bot, or under it.")),

    METHOD(logFunction, write_log, VOID, "Writes a line to the bot's log.",
           ARG(ENUM(log_level), level, "How urgent it is."),
           ARG(TEXT, text, "UTF-8 text.")),
    METHOD(getRandomInt, draw_random, RETURNS(I32, "The number, or min if max is not above it."),
           "Draws from the bot's own generator, which the match's seed and the seat decide.",
           ARG(I32, min, "The lowest value."),
           ARG(I32, max, "One more than the highest value.")),
    INLINE(shutdown, VOID, "Puts the bot out when the running export returns, discarding its move.",
           BODY(self->wants_shutdown = true;)),

    EXPORT_MEMORY(memory, REQUIRED, "The bot's own memory, which holds the reserve block."),
    EXPORT(clientInitialize, OPTIONAL, VOID, "Runs once, before setup."),
    EXPORT(setup, REQUIRED, RETURNS(U32, "The address of the block, or 0 to give up."),
           "Reserves the block for all messages, and writes a bot_identity at its start.",
           ARG(U32, size, "How many bytes to reserve: RESERVE_SIZE.")),
    EXPORT(receiveGameParams, REQUIRED, RETURNS(BOOL, "Whether the bot will play."),
           "Offers the match's initial_parameters.",
           ARG(U32, offset, "Where they are, counted from the start of the block.")),
    EXPORT(tick, REQUIRED, VOID,
           "Plays one turn: reads the present_circumstances, and writes a move.",
           ARG(U32, offset, "Where they are, counted from the start of the block.")))
/* clang-format on */
