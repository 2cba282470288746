#include "player/options.h"

#include <stdio.h>

#include "base/os_files.h"
#include "base/os_streams.h"
#include "base/path.h"
#include "player/output_guard.h"

#define TEXT(member) OPTION_TEXT, offsetof(player_options_t, member), 0, 0
#define FLAG(member) OPTION_FLAG, offsetof(player_options_t, member), 0, 0
#define NUMBER(member, least, most) OPTION_NUMBER, offsetof(player_options_t, member), least, most

enum { GROUP_LIMIT = 15 };

static const option_t play_options[] = {
    {"--headless", NULL, "no window, no sound device, no waiting", FLAG(headless)},
    {"--frames", "N", "stop after N frames", NUMBER(frames, 0, 0)},
    {"--seed", "N", "for random numbers; by default random in a window, otherwise 0",
     NUMBER(seed, 0, 0)},
    {"--record", "REPLAY", "record the run", TEXT(record)},
    {"--replay", "REPLAY", "play a recording", TEXT(replay)},
    {"--continue", "REPLAY", "play a recording at full speed, then go on from its end",
     TEXT(continued)},
    {"--verify", "REPLAY", "check, headless, that a recording still plays the same", TEXT(verify)},
    {"--data-dir", "FOLDER", "keep saved games here, instead of in your data folder",
     TEXT(data_dir)},
    {"--log-level", "LEVEL", "error, warn, log (the default), info or debug", TEXT(log_level)},
    {0},
};

static const option_t window_options[] = {
    {"--fullscreen", NULL, "start in full screen", FLAG(fullscreen)},
    {"--mute", NULL, "start with the sound off", FLAG(mute)},
    {0},
};

static const option_t glow_options[] = {
    {"--no-glow", NULL, "start with the glow off", FLAG(no_glow)},
    {0},
};

static const option_t terminal_options[] = {
    {"--terminal", NULL, "play in this terminal instead of a window", FLAG(terminal)},
    {0},
};

static const option_t launcher_options[] = {
    {"--install-launcher", NULL, "add the game to your desktop's menu", FLAG(install_launcher)},
    {0},
};

static const option_t serve_options[] = {
    {"--serve", NULL, "speak the control protocol on standard input and output", FLAG(serve)},
    {0},
};

static const option_t stay_options[] = {
    {"--stay", NULL, "take requests or commands after the game is over, such as a restart",
     FLAG(stay)},
    {0},
};

static const option_t matches_options[] = {{"--matches", NULL, NULL, FLAG(matches)}, {0}};
static const option_t explore_options[] = {{"--explore", NULL, NULL, FLAG(explore)}, {0}};

static const option_t tool_options[] = {
    {"--input", "SCRIPT", "take input from a script", TEXT(input)},
    {"--screenshot", "FILE", "write the picture after the last frame", TEXT(screenshot)},
    {"--load-state", "FILE", "start from a snapshot", TEXT(load_state)},
    {"--save-state", "FILE", "write a snapshot after the last frame", TEXT(save_state)},
    {"--self-check", NULL, "after every frame, restore a snapshot elsewhere and compare",
     FLAG(self_check)},
    {"--watched", "FOLDER", NULL, TEXT(watched)},
    {"--time-limit", "SECONDS", "end the game if one frame takes longer",
     NUMBER(time_limit, 1, 1000000)},
    {"--behaviour", "N", "treat the cart as an earlier release did; 0 is the first",
     NUMBER(behaviour, 0, BEHAVIOUR_LATEST)},
    {"--checks", "FILE", "fail unless the checks in this file hold; may be repeated", OPTION_LIST,
     offsetof(player_options_t, checks), 0, 0},
    {"--checks-delay", "N", NULL, NUMBER(checks_delay, 0, UINT32_MAX)},
    {"--counts", "FILE", NULL, TEXT(counts)},
    {"--report", "FILE", NULL, TEXT(report)},
    {"--trace", "FILE", NULL, TEXT(trace)},
    {"--trace-frame", "N", NULL, NUMBER(trace_frame, 0, 0)},
    {0},
};

static const option_t size_options[] = {
    {"--size", "N", "the side of a screenshot or an animation; 512 by default",
     NUMBER(size, 16, 8192)},
    {0},
};

static const option_t gif_options[] = {
    {"--gif", "FILE", "write an animation", TEXT(gif)},
    {"--gif-frames", "A-B", "the frames that it shows; by default all", OPTION_RANGE,
     offsetof(player_options_t, gif_frames), 0, 0},
    {0},
};

static const option_t wav_options[] = {{"--wav", "FILE", "write the sound", TEXT(wav)}, {0}};

/* The options that take their names from the console. */
typedef struct {
    option_t parameters[CONSOLE_OPTION_LIMIT + 1];
    strings_t arguments[CONSOLE_OPTION_LIMIT];
    option_t saves[3];
    char import_name[48];
    char export_name[48];
} console_tables_t;

static void make_console_tables(const console_t *console, console_tables_t *tables)
{
    const console_option_t *options = console->options;
    for (size_t i = 0; options && options[i].name && i < CONSOLE_OPTION_LIMIT; i++) {
        tables->parameters[i] = (option_t){.name = options[i].name,
                                           .value = options[i].value,
                                           .help = options[i].help,
                                           .kind = OPTION_LIST,
                                           .offset = i * sizeof(strings_t)};
    }
    const char *save = console->raw_save_name;
    if (save) {
        snprintf(tables->import_name, sizeof tables->import_name, "--import-%s", save);
        snprintf(tables->export_name, sizeof tables->export_name, "--export-%s", save);
        tables->saves[0] =
            (option_t){tables->import_name, "FILE",
                       "replace the saved game with the bytes of this file", TEXT(import_save)};
        tables->saves[1] =
            (option_t){tables->export_name, "FILE",
                       "write the saved game's bytes after the last frame", TEXT(export_save)};
    }
}

static bool has_vector_screen(const console_t *console)
{
    return console->draw && console->screen == SCREEN_VECTOR;
}

/* Every console takes all the tools' options, so that one script suits any game. The help leaves
 * out those that are of no use to this one. */
static size_t choose_groups(const console_t *console, const player_parts_t *parts, bool for_help,
                            console_tables_t *tables, player_options_t *options,
                            option_group_t *groups)
{
    const struct {
        bool is_offered;
        option_group_t group;
    } choices[] = {
        {true, {play_options, options}},
        {true, {tables->parameters, tables->arguments}},
        {true, {tables->saves, options}},
        {parts->window && console->draw, {window_options, options}},
        {parts->window && has_vector_screen(console), {glow_options, options}},
        {parts->terminal, {terminal_options, options}},
        {parts->launcher, {launcher_options, options}},
        {parts->tools, {tool_options, options}},
        {parts->tools && (!for_help || console->draw), {gif_options, options}},
        {parts->tools && (!for_help || has_vector_screen(console)), {size_options, options}},
        {parts->tools && (!for_help || console->mix), {wav_options, options}},
        {parts->serve, {serve_options, options}},
        {parts->serve || console->commands, {stay_options, options}},
        {parts->matches, {matches_options, options}},
        {parts->explore, {explore_options, options}},
    };
    _Static_assert(COUNT_OF(choices) <= GROUP_LIMIT, "the caller has room for every group");
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (choices[i].is_offered) {
            groups[count++] = choices[i].group;
        }
    }
    return count;
}

static bool parse_parameters(const console_t *console, const console_tables_t *tables,
                             player_options_t *options, problem_t *problem)
{
    for (size_t i = 0; tables->parameters[i].name; i++) {
        for (size_t j = 0; j < tables->arguments[i].count; j++) {
            if (!parameter_list_add_option(&options->parameters, &console->options[i],
                                           tables->arguments[i].items[j], problem)) {
                return false;
            }
        }
    }
    return true;
}

/* The first option given that says how the game starts; or NULL. */
static const char *start_option(const player_options_t *options, const console_tables_t *tables)
{
    for (size_t i = 0; tables->parameters[i].name; i++) {
        if (tables->arguments[i].count) {
            return tables->parameters[i].name;
        }
    }
    return options->seed.given        ? "--seed"
           : options->behaviour.given ? "--behaviour"
           : options->import_save     ? tables->import_name
                                      : NULL;
}

static bool exclude(const char *one, const char *other, const char *reason, problem_t *problem)
{
    return !one || !other ||
           FAIL(problem, STATUS_BAD_INPUT, "%s cannot be used with %s: %s", one, other, reason);
}

#define GIVEN(member, name) (options->member ? (name) : NULL)

static bool check_combination(const player_options_t *options, const console_tables_t *tables,
                              problem_t *problem)
{
    const char *start = start_option(options, tables);
    const char *playback = options->verify ? "--verify" : GIVEN(replay, "--replay");
    const char *front_end = options->serve ? "--serve" : GIVEN(terminal, "--terminal");
    const char *unseen = options->serve ? "--serve" : GIVEN(headless, "--headless");
    const char *continued = GIVEN(continued, "--continue");
    const char *one_way = "choose one way to play";
    return exclude(GIVEN(replay, "--replay"), GIVEN(verify, "--verify"), one_way, problem) &&
           exclude(front_end, GIVEN(verify, "--verify"), one_way, problem) &&
           exclude(GIVEN(terminal, "--terminal"), unseen, one_way, problem) &&
           exclude(GIVEN(input, "--input"), playback, "a replay holds its own input", problem) &&
           exclude(continued, playback, one_way, problem) &&
           exclude(start ? start : GIVEN(load_state, "--load-state"),
                   playback ? playback : continued, "a replay holds its own start", problem) &&
           exclude(GIVEN(import_save, tables->import_name), GIVEN(load_state, "--load-state"),
                   "a snapshot holds its own saved game", problem) &&
           (options->gif || !options->gif_frames.given ||
            FAIL(problem, STATUS_BAD_INPUT, "--gif-frames needs --gif FILE"));
}

static bool check_outputs(player_options_t *options, const console_tables_t *tables,
                          problem_t *problem)
{
    for (size_t i = 0; i < CONSOLE_OPTION_LIMIT; i++) {
        strings_add_all(&options->other_inputs, &tables->arguments[i]);
    }
    strings_add_all(&options->other_inputs, &options->checks);
    char *program = os_executable_path();
    if (program) {
        strings_add(&options->other_inputs, program);
    }
    free(program);
    return output_guard_check_options(options, problem);
}

static void mention_idle_options(const player_options_t *options, const console_tables_t *tables,
                                 const console_t *console)
{
    const char *start = start_option(options, tables);
    if (start && options->load_state) {
        log_notice("%s has no effect: a snapshot holds its own start", start);
    }
    if (options->stay && !options->serve && (!console->commands || options->headless)) {
        log_notice("--stay has no effect: it is for --serve and the prompt of a table game");
    }
    if (options->size.given && !has_vector_screen(console)) {
        log_notice("--size has no effect: this game has no vector screen");
    }
}

static bool set_log_level(const char *name, problem_t *problem)
{
    log_level_t level = LOG_LOG;
    if (name && !log_level_from_name(name, &level)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "--log-level takes error, warn, log, info or debug, not '%s'", name);
    }
    log_set_threshold(level);
    log_set_shows_turns(os_is_terminal(stderr));
    return true;
}

bool player_options_parse(player_options_t *options, const cart_t *cart,
                          const player_parts_t *parts, int argc, char **argv, status_t *status)
{
    console_tables_t tables = {0};
    make_console_tables(cart->console, &tables);
    option_group_t groups[GROUP_LIMIT];
    command_line_t line = {groups, .group_count = choose_groups(cart->console, parts, false,
                                                                &tables, options, groups)};
    problem_t problem;
    bool ok = options_parse(&line, argc ? argc - 1 : 0, argv + 1, &problem) && !line.wants_help &&
              (options->matches || options->explore || !line.operands.count ||
               FAIL(&problem, STATUS_BAD_INPUT, "unexpected '%s'; --help lists the options",
                    line.operands.items[0])) &&
              check_combination(options, &tables, &problem) &&
              check_outputs(options, &tables, &problem) &&
              set_log_level(options->log_level, &problem) &&
              parse_parameters(cart->console, &tables, options, &problem);
    if (line.wants_help) {
        printf("usage: %s [OPTIONS]\n\nPlays %s.\n\n", argc ? path_name(argv[0]) : cart->title,
               cart->title);
        line.group_count = choose_groups(cart->console, parts, true, &tables, options, groups);
        options_print_help(&line, stdout);
    }
    if (ok) {
        mention_idle_options(options, &tables, cart->console);
    }
    *status = ok || line.wants_help ? STATUS_OK : problem_report(&problem);
    options->operands = line.operands;
    options->replay = options->verify ? options->verify : options->replay;
    for (size_t i = 0; i < CONSOLE_OPTION_LIMIT; i++) {
        strings_free(&tables.arguments[i]);
    }
    return ok;
}

void player_options_free(player_options_t *options)
{
    parameter_list_free(&options->parameters);
    strings_free(&options->checks);
    strings_free(&options->operands);
    strings_free(&options->other_inputs);
}
