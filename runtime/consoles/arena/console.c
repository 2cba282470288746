/* The arena console: its options, and how they become a match. */
#include <inttypes.h>

#include "base/os_files.h"
#include "base/path.h"
#include "base/text.h"
#include "consoles/arena/draw.h"
#include "consoles/arena/dungeon.h"
#include "consoles/arena/match.h"
#include "consoles/arena/report.h"
#include "consoles/arena/tiled/tiled.h"

/* Bots draw from the streams after this one. */
enum { WORLD_STREAM = 0 };

#define LARGEST_MATCH_FUEL (UINT64_C(1) << 60)

static void review(const module_facts_t *module, buffer_t *warnings)
{
    if (module->imports_toolchain_support) {
        buffer_add_text(warnings, "it imports WASI, or AssemblyScript's abort or seed: that works "
                                  "here, but the original WasmBots engine refuses it\n");
    }
}

/* As a tournament keeps it. Some people give that extension to Tiled's own files. */
static bool read_kept_map(const char *path, map_t *map)
{
    enum { KEPT_MAP_LIMIT = 64 << 20 };
    buffer_t file = {0};
    problem_t ignored;
    bool ok = path_has_extension(path, SEATS_MAP_EXTENSION) &&
              os_read_file(path, KEPT_MAP_LIMIT, &file, &ignored);
    if (ok) {
        archive_t archive = archive_loading_from(buffer_bytes(&file));
        map_sync(map, &archive);
        ok = archive_finish(&archive, &ignored);
    }
    if (!ok) {
        map_free(map);
        *map = (map_t){0};
    }
    buffer_free(&file);
    return ok;
}

static bool parse_map(const char *path, buffer_t *name, buffer_t *value, problem_t *problem)
{
    map_t map = {0};
    bool ok = read_kept_map(path, &map) || tiled_read_map(path, &map, problem);
    if (ok) {
        archive_t archive = archive_saving_to(value);
        map_sync(&map, &archive);
        buffer_add_text(name, "map");
    }
    map_free(&map);
    return ok;
}

static bool read_match_fuel(bytes_t text, uint64_t *fuel, problem_t *problem)
{
    return (text_to_u64(text, fuel) && *fuel && *fuel <= LARGEST_MATCH_FUEL) ||
           FAIL(problem, STATUS_BAD_INPUT, "--match-fuel takes a whole number from 1 to %" PRIu64,
                LARGEST_MATCH_FUEL);
}

static bool parse_match_fuel(const char *argument, buffer_t *name, buffer_t *value,
                             problem_t *problem)
{
    uint64_t fuel = 0;
    bool ok = read_match_fuel(bytes_of_text(argument), &fuel, problem);
    buffer_add_text(name, "match_fuel");
    buffer_format(value, "%" PRIu64, fuel);
    return ok;
}

/* Where an option is repeated, the last counts. */
static const bytes_t *find_parameter(const parameter_t *parameters, size_t count, const char *name)
{
    while (count--) {
        if (!strcmp(parameters[count].name, name)) {
            return &parameters[count].value;
        }
    }
    return NULL;
}

static bool make_map(const bytes_t *parameter, pcg32_t *random, map_t *map, problem_t *problem)
{
    if (parameter) {
        archive_t archive = archive_loading_from(*parameter);
        map_sync(map, &archive);
        if (!archive_finish(&archive, problem)) {
            return false;
        }
    } else {
        dungeon_generate(map, random);
    }
    if (map->most_bots > SEAT_LIMIT) {
        map->most_bots = SEAT_LIMIT;
    }
    return true;
}

static bool seats_all(const map_t *map, size_t count, problem_t *problem)
{
    if (count > map->most_bots) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the map has %" PRIu32 " seat%s, so it cannot take %zu bots; give --map one "
                    "with more spawn points and a higher maxPlayers",
                    map->most_bots, map->most_bots == 1 ? "" : "s", count);
    }
    return count >= map->least_bots ||
           FAIL(problem, STATUS_BAD_INPUT,
                "the map's minPlayers asks for %" PRIu32 " bots, but the game has %zu; build it "
                "with more, or with the same file several times",
                map->least_bots, count);
}

/* A turn's budget above the usual raises the others with it. */
static bool make_budget(const console_setup_t *setup, bot_budget_t *budget, problem_t *problem)
{
    uint64_t turn = setup->cart->identity.fuel ? setup->cart->identity.fuel : BOT_TURN_FUEL;
    uint64_t unit = turn > BOT_TURN_FUEL ? turn : BOT_TURN_FUEL;
    *budget = (bot_budget_t){.handshake = unit * (BOT_HANDSHAKE_FUEL / BOT_TURN_FUEL),
                             .turn = turn,
                             .match = unit * (BOT_MATCH_FUEL / BOT_TURN_FUEL)};
    const bytes_t *given = find_parameter(setup->parameters, setup->parameter_count, "match_fuel");
    return !given || read_match_fuel(*given, &budget->match, problem);
}

static void *create(const console_setup_t *setup, problem_t *problem)
{
    pcg32_t random = pcg32_seeded(setup->seed, WORLD_STREAM);
    const bytes_t *given = find_parameter(setup->parameters, setup->parameter_count, "map");
    map_t map = {0};
    bot_budget_t budget;
    if (make_map(given, &random, &map, problem) &&
        seats_all(&map, setup->cart->guest_count, problem) &&
        make_budget(setup, &budget, problem)) {
        return match_new(setup, map, budget, &random);
    }
    map_free(&map);
    return NULL;
}

static void destroy(void *game)
{
    match_free(game);
}

static void boot(void *game, outcome_t *outcome)
{
    match_begin(game, outcome);
}

static void step(void *game, bytes_t input, outcome_t *outcome)
{
    (void)input;
    match_play_turn(game, outcome);
}

static uint64_t output_hash(void *game)
{
    return match_output_hash(game);
}

static void sync_state(void *game, archive_t *archive)
{
    match_sync(game, archive);
}

static void sync_unhashed(void *game, archive_t *archive)
{
    match_sync_unhashed(game, archive);
}

static bool capacity(const parameter_t *parameters, size_t parameter_count, uint32_t *least,
                     uint32_t *most, problem_t *problem)
{
    pcg32_t random = pcg32_seeded(0, WORLD_STREAM);
    map_t map = {0};
    bool ok = make_map(find_parameter(parameters, parameter_count, "map"), &random, &map, problem);
    *least = map.least_bots;
    *most = map.most_bots;
    map_free(&map);
    return ok;
}

static void redirect_log(void *game, size_t seat, log_sink_t sink)
{
    match_t *match = game;
    match->contenders[seat].bot.log.sink = sink;
}

static const console_option_t options[] = {
    {"--map", "FILE", "play on this Tiled JSON map, not in a generated dungeon", parse_map},
    {"--match-fuel", "N", "the fuel that a bot may use in 5,000 turns", parse_match_fuel},
    {0},
};

static const struct console_seats seats = {
    .rules_version = 1,
    .capacity = capacity,
    .redirect_log = redirect_log,
    .result = report_result,
    .describe_start = report_start,
    .latest_move = report_move,
};

const console_t console_arena = {
    .name = "arena",
    .summary = "bots that explore a dungeon in turns, compatible with WasmBots",
    .api = &cartc_class_arena,
    .frame_export = "tick",
    .memory_limit = 64 << 20,
    .fuel = BOT_TURN_FUEL,
    .review = review,
    .options = READS_FILES(options),
    .create = create,
    .destroy = destroy,
    .boot = boot,
    .step = step,
    .output_hash = output_hash,
    .default_frames = BOT_MATCH_TURNS,
    .sync = sync_state,
    .sync_unhashed = sync_unhashed,
    .screen = SCREEN_PIXELS,
    .draw = draw_match,
    .text_extension = "txt",
    .draw_as_text = report_screen,
    .describe = report_json,
    .summarise = report_table,
    .seats = &seats,
};
