#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "commands/command.h"
#include "pipeline.h"

static const option_t output_option[] = {
    {"-o", "GAME",
     "the executable to write; by default, the first file's name without its extension",
     OPTION_TEXT, 0, 0, 0},
    {0},
};

/* Found out now, rather than after the wait for the C compiler. */
static bool check_output(const build_options_t *options, const char *output, problem_t *problem)
{
    os_file_info_t info;
    if (os_file_info(output, &info) && info.is_folder) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s is a folder; name the game with -o", output);
    }
    return os_check_destination(output, problem) &&
           build_options_allow_output(options, output, problem);
}

static bool build_to(const build_options_t *options, const char *output, problem_t *problem)
{
    cache_t *cache = check_output(options, output, problem) ? cache_open(problem) : NULL;
    if (!cache) {
        return false;
    }
    built_game_t game;
    buffer_t executable = {0};
    build_kind_t kind = {.has_window = true, .has_tools = true, .output = output};
    bool ok = pipeline_build(options, kind, cache, &game, problem) &&
              os_read_file(game.executable, INT32_MAX, &executable, problem) &&
              os_write_file(output, buffer_bytes(&executable), OS_WRITE_EXECUTABLE, problem);
    buffer_free(&executable);
    built_game_free(&game);
    cache_close(cache);
    return ok;
}

static bool build(const build_options_t *options, const char *output, problem_t *problem)
{
    const target_t *target = target_named(options->target, problem);
    char *usual = alloc_format("%.*s%s", BYTES_ARGS(path_stem(options->inputs.items[0])),
                               target ? target->game_suffix : "");
    bool ok = target && build_to(options, output ? output : usual, problem);
    free(usual);
    return ok;
}

extern const command_t command_build;

static status_t run(int argc, char **argv)
{
    const char *output = NULL;
    build_options_t options = {0};
    project_file_t project = {0};
    const option_group_t groups[] = {{output_option, &output}, build_option_group(&options)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool is_parsed = command_parse(&command_build, &line, 0, argc, argv, &status);
    options.inputs = line.operands;
    os_catch_stop_requests();
    problem_t problem;
    if (is_parsed &&
        !(command_find_cart(&command_build, &line, &project, &options.inputs, &problem) &&
          project_make(&project, &problem) && build(&options, output, &problem))) {
        status = problem_report(&problem);
    }
    build_options_free(&options);
    project_file_free(&project);
    return status;
}

const command_t command_build = {"build", "[FILE...] [-o GAME] [OPTIONS]",
                                 "Compile .wasm or .wat files into a native game.", .run = run};
