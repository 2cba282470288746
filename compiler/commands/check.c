#include "base/text.h"
#include "commands/command.h"
#include "commands/tournament/trial.h"

enum { USUAL_TURNS = 100 };

typedef struct {
    bool plays;
    number_option_t turns;
    const char *map;
} play_options_t;

static const option_t play_table[] = {
    {"--play", NULL, "also have each bot shake hands and play alone, and say what went wrong",
     OPTION_FLAG, offsetof(play_options_t, plays), 0, 0},
    {"--turns", "N", "with --play: the turns to play; 100 by default", OPTION_NUMBER,
     offsetof(play_options_t, turns), 1, 100000},
    {"--map", "FILE", "with --play: the map to play on", OPTION_TEXT, offsetof(play_options_t, map),
     0, 0},
    {0},
};

static bool check(const build_options_t *options, const play_options_t *play, problem_t *problem)
{
    if (!play->plays && (play->turns.given || play->map)) {
        return FAIL(problem, STATUS_BAD_INPUT, "--turns and --map go with --play");
    }
    cache_t *cache = cache_open(problem);
    if (!cache) {
        return false;
    }
    const console_t *console;
    bool fits = pipeline_check(options, cache, &console, problem);
    for (size_t i = 0; fits && i < options->inputs.count; i++) {
        buffer_t path = {0};
        text_add_escaped(&path, bytes_of_text(options->inputs.items[i]));
        printf("%s: fits the %s console\n", buffer_text(&path), console->name);
        buffer_free(&path);
    }
    fflush(stdout);
    uint64_t turns = play->turns.given ? play->turns.value : USUAL_TURNS;
    bool ok =
        fits && (!play->plays || trial_play(options, console, play->map, turns, cache, problem));
    cache_close(cache);
    return ok;
}

extern const command_t command_check;

static status_t run(int argc, char **argv)
{
    build_options_t options = {0};
    project_file_t project = {0};
    play_options_t play = {0};
    const option_group_t groups[] = {{play_table, &play}, build_option_group(&options)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool is_parsed = command_parse(&command_check, &line, 0, argc, argv, &status);
    options.inputs = line.operands;
    problem_t problem;
    if (is_parsed &&
        !(command_find_cart(&command_check, &line, &project, &options.inputs, &problem) &&
          project_make(&project, &problem) && check(&options, &play, &problem))) {
        status = problem_report(&problem);
    }
    build_options_free(&options);
    project_file_free(&project);
    return status;
}

const command_t command_check = {
    "check", "[FILE...] [OPTIONS]",
    "Say which console a cart is for, and every import or export that does not fit it.",
    .run = run};
