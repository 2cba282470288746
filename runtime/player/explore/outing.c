/* Where an outing starts, and what it plays. */
#include "player/explore/search.h"

enum {
    LONGEST_RANDOM_PLAY = 300 * FRAMES_PER_SECOND,
    SHORT_BITS = 4, /* an outing has at most 2 to this power of legs */
    LEGS_TO_A_REPEAT = 4,
    FRAMES_TO_A_NEW_STYLE = 256,
    FRAMES_TO_A_LOOK = 8,
    OUTINGS_TO_A_TRIAL = 16,
    FRAMES_IN_A_STRETCH = 256,
    ROAMS_TO_A_NEW_GAME = 4,
};

static bool start_new_game(search_t *search, problem_t *problem)
{
    const player_options_t *options = &search->pilot->player->options;
    game_start_t start = {
        .seed = options->seed.given || !search->outings ? options->seed.value
                                                        : pcg32_next(&search->random),
        .behaviour = BEHAVIOUR_LATEST,
        .parameters = options->parameters,
    };
    if (!trail_boot(&search->trail, &start, (bytes_t){0}, problem)) {
        return false;
    }
    search_take_stock(search);
    return true;
}

/* Plays the same frames twice, once with nothing held, to learn what does not depend on input. */
static void make_trial(search_t *search)
{
    trail_t *trail = &search->trail;
    const console_t *console = search->pilot->game->console;
    leg_t *start = leg_hold(trail->here);
    uint32_t length = 1 + pcg32_below(&search->random, search->inventor.longest_hold);
    for (trial_stage_t stage = TRIAL_START; !trail->here->is_over; stage++) {
        novelty_try(&search->novelty, search->pilot->game, stage);
        if (stage == TRIAL_SECOND_END) {
            break;
        }
        trail_go_to(trail, start);
        frame_t frame = inventor_idle(&search->inventor, console);
        if (stage == TRIAL_FIRST_END || console->commands) {
            inventor_next(&search->inventor, search->pilot->game, &frame);
        }
        trail_extend(trail, &frame, length);
        if (trail->here->length < length || frame.is_restart) {
            break;
        }
    }
    search_take_stock(search);
    leg_release(trail, start);
}

/* What led here may well lead further. */
static void repeat_earlier_leg(search_t *search, frame_t *frame, uint64_t *length)
{
    const leg_t *leg = search->trail.here;
    for (uint32_t back = random_scale(&search->random, 5) - 1; back && leg->parent; back--) {
        leg = leg->parent;
    }
    if (leg->parent && !leg->is_restart) {
        *frame = (frame_t){.input = {leg->input, leg->input_size}};
        *length = leg->length;
    }
}

static bool may_go_on(const search_t *search, uint64_t last_position)
{
    return !search->trail.here->is_over && search->trail.here->position < last_position &&
           !task_is_spent(search->task, search->pilot, 1);
}

static void play_a_few_legs(search_t *search)
{
    for (uint32_t left = random_scale(&search->random, SHORT_BITS);
         left && may_go_on(search, LONGEST_PLAY); left--) {
        frame_t frame;
        uint64_t length = inventor_next(&search->inventor, search->pilot->game, &frame);
        if (!pcg32_below(&search->random, LEGS_TO_A_REPEAT)) {
            repeat_earlier_leg(search, &frame, &length);
        }
        trail_extend(&search->trail, &frame, (uint32_t)length);
        search_take_stock(search);
    }
}

/* Each style gets as many frames as the next, however quickly it changes the input. */
static void play_until(search_t *search, uint64_t last_position)
{
    trail_t *trail = &search->trail;
    uint64_t last_look = trail->here->position;
    inventor_choose_style(&search->inventor, search->pilot->game);
    while (may_go_on(search, last_position)) {
        frame_t frame;
        uint64_t length = inventor_next(&search->inventor, search->pilot->game, &frame);
        uint64_t room = last_position - trail->here->position;
        trail_extend(trail, &frame, (uint32_t)(length < room ? length : room));
        if (trail->here->position >= last_look + FRAMES_TO_A_LOOK || trail->here->is_over ||
            !search->pilot->game->console->pad_count) {
            search_take_stock(search);
            last_look = trail->here->position;
        }
        if (!trail->here->is_over && pcg32_below(&search->random, FRAMES_TO_A_NEW_STYLE) < length) {
            inventor_choose_style(&search->inventor, search->pilot->game);
        }
    }
    if (trail->here->position > last_look) {
        search_take_stock(search);
    }
}

static void play(search_t *search, const frame_t *frame, uint32_t length)
{
    if (length && !search->trail.here->is_over && !player_should_stop(search->pilot->player)) {
        trail_extend(&search->trail, frame, length);
        search_take_stock(search);
    }
}

/* The newest state may be doomed, like a jump that falls short. So this starts a few legs earlier,
 * and plays them again with a change or two. */
static void retrace(search_t *search, leg_t *end)
{
    leg_t *legs[1 << SHORT_BITS];
    uint32_t count = 0;
    leg_t *start = leg_hold(end);
    for (uint32_t left = random_scale(&search->random, SHORT_BITS);
         left && start->parent && !start->parent->is_over; left--, start = start->parent) {
        legs[count++] = start;
    }
    trail_go_to(&search->trail, start);
    inventor_choose_style(&search->inventor, search->pilot->game);
    for (uint32_t i = count; i--;) {
        frame_t frame = {.is_restart = legs[i]->is_restart,
                         .input = {legs[i]->input, legs[i]->input_size}};
        uint32_t length = legs[i]->length;
        uint32_t other_length = pcg32_below(&search->random, 2 * length + 1);
        bool changes = i + 1 == count || !pcg32_below(&search->random, count);
        inventor_follow(&search->inventor, search->pilot->game->console, &frame);
        play(search, &frame, changes ? other_length : length);
        if (changes && other_length < length && !search->trail.here->is_over &&
            pcg32_below(&search->random, 4)) {
            inventor_vary(&search->inventor, search->pilot->game, &frame);
            play(search, &frame, length - other_length);
        }
    }
    leg_release(&search->trail, end);
}

/* Some things happen only after minutes of play, with nothing new on the way. So one game *roams*
 * on, in stretches. It is as likely to go on as far again as it has come, which gives each scale of
 * length the same time. */
static bool roam(search_t *search, problem_t *problem)
{
    trail_t *trail = &search->trail;
    uint64_t effort = search->pilot->effort;
    leg_t *leg = search->roamer;
    if (!leg || leg->is_over || leg->position >= LONGEST_PLAY ||
        !pcg32_below(&search->random, ++search->stretches + 1)) {
        search->stretches = 0;
        leg = pcg32_below(&search->random, ROAMS_TO_A_NEW_GAME) ? frontier_choose(&search->frontier)
                                                                : NULL;
    }
    if (leg) {
        trail_go_to(trail, leg);
    } else if (!start_new_game(search, problem)) {
        return false;
    }
    if (game_is_running(search->pilot->game)) {
        play_until(search, trail->here->position + FRAMES_IN_A_STRETCH);
        trail_remember(trail);
    }
    leg_put(trail, &search->roamer, trail->here);
    search->roamed += ++search->pilot->effort - effort;
    return true;
}

/* Roaming gets half the time, or a fifth if the author has said where to look. */
static bool is_time_to_roam(const search_t *search)
{
    bool has_hints = search->hints.tracked.count || search->hints.maximises;
    return (has_hints ? 5 : 2) * search->roamed < search->pilot->effort;
}

bool search_make_outing(search_t *search, problem_t *problem)
{
    if (search->outings && search_is_guided(search) && is_time_to_roam(search)) {
        return roam(search, problem);
    }
    const console_t *console = search->pilot->player->cart->console;
    bool goes_back = search->outings && search_is_guided(search);
    leg_t *leg = goes_back ? frontier_choose(&search->frontier) : NULL;
    bool retraces = leg && pcg32_below(&search->random, 2);
    if (retraces) {
        retrace(search, leg);
    } else if (leg) {
        trail_go_to(&search->trail, leg);
    } else if (!start_new_game(search, problem)) {
        return false;
    }
    search->outings++;
    if (search->trail.here->is_over || !game_is_running(search->pilot->game)) {
        search->pilot->effort++; /* or --frames would never run out */
        return true;
    }
    if (!search_is_guided(search)) {
        play_until(search, console->default_frames ? console->default_frames : LONGEST_RANDOM_PLAY);
        return true;
    }
    inventor_choose_style(&search->inventor, search->pilot->game);
    if (leg && !retraces && !pcg32_below(&search->random, OUTINGS_TO_A_TRIAL)) {
        make_trial(search);
    }
    if (search->trail.here->parent) {
        frame_t last = leg_frame(search->trail.here, 0);
        inventor_follow(&search->inventor, console, &last);
    }
    play_a_few_legs(search);
    return true;
}
