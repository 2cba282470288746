/* Owlets: one or two young owls keep the bats off their pond for six nights. */
#include "sounds.h"
#include "view.h"
#include "wasm4.h"

/* A held button keeps flapping. An ending ignores buttons at first, since players will be busy. */
enum { FLAP_REPEAT_FRAMES = 11, ENDING_DELAY = 60, HIGHEST_SCORE = 999999 };

static world_t world;
static bool has_begun;
static int frame;
static int ending_frames;
static int32_t best;
static bool is_record;
static int held_frames[OWL_COUNT];

void start(void)
{
    if (diskr(&best, sizeof best) != sizeof best || best < 0 || best > HIGHEST_SCORE) {
        best = 0;
    }
    view_start();
    sounds_start_tune(TUNE_TITLE);
}

static order_t read_order(int player)
{
    uint8_t pad = player ? *GAMEPAD2 : *GAMEPAD1;
    held_frames[player] = pad & (BUTTON_1 | BUTTON_2 | BUTTON_UP) ? held_frames[player] + 1 : 0;
    return (order_t){.steer = !!(pad & BUTTON_RIGHT) - !!(pad & BUTTON_LEFT),
                     .flaps = held_frames[player] % FLAP_REPEAT_FRAMES == 1};
}

/* Whoever presses a button is in the game, even one that has already begun. */
static void admit_players(bool starts_game)
{
    for (int player = 0; player < OWL_COUNT; player++) {
        if (held_frames[player] != 1) {
            continue;
        }
        if (starts_game) {
            /* WASM-4 has no source of chance but the players' timing. */
            world_start(&world, (uint32_t)frame);
            sounds_start_tune(TUNE_NONE);
            has_begun = true;
            ending_frames = 0;
            starts_game = false;
        }
        world_join(&world, player);
    }
}

static void finish_game(void)
{
    sounds_start_tune(world.result == WORLD_WON ? TUNE_DAWN : TUNE_DEFEAT);
    is_record = world.score > best;
    if (is_record) {
        best = world.score;
        diskw(&best, sizeof best);
    }
    trace(world.result == WORLD_WON ? "The owlets win." : "The bats win.");
}

void update(void)
{
    frame++;
    const order_t orders[OWL_COUNT] = {read_order(0), read_order(1)};
    if (!has_begun || ending_frames > ENDING_DELAY) {
        admit_players(true);
    }
    if (!has_begun) {
        view_title(frame, best);
        sounds_play(0);
    } else if (world.result == WORLD_PLAYING) {
        admit_players(false);
        world_step(&world, orders);
        view_world(&world, frame);
        sounds_play(world.events);
    } else {
        if (!ending_frames++) {
            finish_game();
        }
        view_world(&world, frame);
        view_ending(&world, best, is_record, ending_frames > ENDING_DELAY);
        sounds_play(0);
    }
}
