#include "game.h"

enum {
    FIRST_SPARE_SHIPS = 2,
    WAVE_PAUSE = 2 * SECOND,
    WAVE_BONUS = 250,
    RESTART_DELAY = 3 * SECOND / 2, /* so that a held trigger does not skip the result */
    RESULT_TIME = 20 * SECOND,
    TITLE_WAVE = 3,
};

game_t game;
int frame;

static phase_t phase;
static int phase_age;
static uint32_t old_buttons;

static void enter(phase_t next)
{
    phase = next;
    phase_age = 0;
}

static void show_title(void)
{
    game = (game_t){.wave = TITLE_WAVE};
    rocks_start_wave();
    enter(PHASE_TITLE);
}

static void announce_next_wave(void)
{
    game.wave++;
    game.wave_pause = WAVE_PAUSE;
    sound_play(SOUND_NEW_WAVE);
}

/* The console has no clock, but the moment of the press differs from game to game. */
static void start_game(void)
{
    random_stir((uint32_t)frame);
    game = (game_t){.spare_ships = FIRST_SPARE_SHIPS};
    ship_launch();
    announce_next_wave();
    enter(PHASE_PLAYING);
}

/* The beat quickens as the field empties. */
static void keep_beat(void)
{
    game.beat_wait = count_down(game.beat_wait);
    if (!game.beat_wait) {
        game.beat_wait = SECOND / 4 + least(3 * rocks_count(), SECOND / 2);
        game.is_high_beat = !game.is_high_beat;
        sound_play(game.is_high_beat ? SOUND_HIGH_BEAT : SOUND_LOW_BEAT);
    }
}

static void run_waves(void)
{
    if (game.wave_pause) {
        if (!--game.wave_pause) {
            rocks_start_wave();
        }
    } else if (rocks_count() || game.saucer.body.radius > 0) {
        keep_beat();
    } else {
        score_add(WAVE_BONUS * game.wave);
        effects_say(label("BONUS ", WAVE_BONUS * game.wave), (vec_t){0.5f, 0.42f}, GOLD);
        game.ship.shield = FULL_SHIELD;
        announce_next_wave();
    }
}

static void play(uint32_t buttons)
{
    ship_update(buttons);
    if (game.ship.wrecked_time < 2 * SECOND) {
        run_waves();
    } else if (game.spare_ships) {
        game.spare_ships--;
        ship_launch();
    } else {
        score_enter_high_scores();
        sound_play(SOUND_GAME_OVER);
        enter(PHASE_OVER);
    }
    saucer_update();
    shots_update();
    pickups_update();
    score_update();
}

static void draw(void)
{
    clear(SPACE_BLUE);
    effects_draw_stars();
    setWrapMode(WRAP_BOTH);
    rocks_draw();
    if (phase == PHASE_PLAYING) {
        pickups_draw();
        shots_draw();
        saucer_draw();
        ship_draw();
    }
    effects_draw();
    setWrapMode(WRAP_NONE);
    if (phase == PHASE_PLAYING) {
        screens_draw_instruments();
        return;
    }
    clear(faded(SPACE_BLUE, 0.6f));
    if (phase == PHASE_TITLE) {
        screens_draw_title();
    } else {
        screens_draw_game_over(phase_age > RESTART_DELAY);
    }
}

void init(void)
{
    show_title();
}

void update(void)
{
    uint32_t buttons = getInput();
    bool wants_start = buttons & ~old_buttons & (BUTTON_START | BUTTON_A);
    old_buttons = buttons;
    frame++;
    phase_age++;
    if (phase == PHASE_PLAYING) {
        play(buttons);
    } else if (wants_start && (phase == PHASE_TITLE || phase_age > RESTART_DELAY)) {
        start_game();
    } else if (phase == PHASE_OVER && phase_age > RESULT_TIME) {
        show_title();
    }
    rocks_update();
    effects_update();
    sound_update();
    draw();
}
