#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "commands/command.h"
#include "native/core_info.h"
#include "native/page.h"
#include "pipeline.h"
#include "system/outputs.h"

typedef struct {
    const char *output;
    bool is_library;
    bool is_libretro;
    const char *replay;
} request_t;

static const option_t own_options[] = {
    {"-o", "GAME", "the file to write; by default, named after the first file", OPTION_TEXT,
     offsetof(request_t, output), 0, 0},
    {"--library", NULL, "make a shared library, for C or Python, in place of an executable",
     OPTION_FLAG, offsetof(request_t, is_library), 0, 0},
    {"--libretro", NULL, "make a core for RetroArch, and its .info file, in place of an executable",
     OPTION_FLAG, offsetof(request_t, is_libretro), 0, 0},
    {"--replay", "FILE", "with --target web: the page opens by playing this replay", OPTION_TEXT,
     offsetof(request_t, replay), 0, 0},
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

/* NULL unless the form has one. */
static char *name_info_file(game_form_t form, const char *output)
{
    bytes_t stem = path_stem(output);
    int length = (int)((const char *)stem.data + stem.size - output);
    return form == FORM_LIBRETRO ? alloc_format("%.*s.info", length, output) : NULL;
}

static bool write_info_file(const built_game_t *game, const char *path, problem_t *problem)
{
    buffer_t text = {0};
    core_info_write(game->title, game->console, &text);
    bool ok = os_write_file(path, buffer_bytes(&text), 0, problem);
    buffer_free(&text);
    return ok;
}

static bool build_to(const build_options_t *options, game_form_t form, const char *output,
                     const char *replay, problem_t *problem)
{
    char *info = name_info_file(form, output);
    bool may_write = output_spares(output, replay, problem) &&
                     check_output(options, output, problem) &&
                     (!info || (strcmp(info, output) != 0
                                    ? check_output(options, info, problem)
                                    : FAIL(problem, STATUS_BAD_INPUT,
                                           "%s is the name of the core's other file", output)));
    cache_t *cache = may_write ? cache_open(problem) : NULL;
    if (!cache) {
        free(info);
        return false;
    }
    built_game_t game;
    buffer_t executable = {0};
    build_kind_t kind = {.form = form,
                         .has_window = form == FORM_EXECUTABLE,
                         .has_tools = form != FORM_LIBRETRO,
                         .output = output};
    bool ok = pipeline_build(options, kind, cache, &game, problem) &&
              os_read_file(game.executable, INT32_MAX, &executable, problem) &&
              (!replay || page_add_replay(&executable, replay, &game.design, problem)) &&
              os_write_file(output, buffer_bytes(&executable),
                            target_named(options->target, problem)->system == SYSTEM_WEB
                                ? 0
                                : OS_WRITE_EXECUTABLE,
                            problem) &&
              (!info || write_info_file(&game, info, problem));
    buffer_free(&executable);
    built_game_free(&game);
    cache_close(cache);
    free(info);
    return ok;
}

static char *usual_name(const char *input, game_form_t form, const target_t *target)
{
    return alloc_format("%s%.*s%s%s",
                        form == FORM_LIBRARY && target->system == SYSTEM_LINUX ? "lib" : "",
                        BYTES_ARGS(path_stem(input)), form == FORM_LIBRETRO ? "_libretro" : "",
                        form == FORM_EXECUTABLE ? target->game_suffix : target->library_suffix);
}

static bool build(const build_options_t *options, const request_t *request, problem_t *problem)
{
    if (request->is_library && request->is_libretro) {
        return FAIL(problem, STATUS_BAD_INPUT, "give --library or --libretro, not both");
    }
    game_form_t form = request->is_library    ? FORM_LIBRARY
                       : request->is_libretro ? FORM_LIBRETRO
                                              : FORM_EXECUTABLE;
    const target_t *target = target_named(options->target, problem);
    if (target && request->replay && target->system != SYSTEM_WEB) {
        return FAIL(problem, STATUS_BAD_INPUT, "only a page can hold a replay; add --target web");
    }
    char *usual = target ? usual_name(options->inputs.items[0], form, target) : NULL;
    bool ok = target && build_to(options, form, request->output ? request->output : usual,
                                 request->replay, problem);
    free(usual);
    return ok;
}

extern const command_t command_build;

static status_t run(int argc, char **argv)
{
    request_t request = {0};
    build_options_t options = {0};
    project_file_t project = {0};
    const option_group_t groups[] = {{own_options, &request}, build_option_group(&options)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool is_parsed = command_parse(&command_build, &line, 0, argc, argv, &status);
    options.inputs = line.operands;
    os_catch_stop_requests();
    problem_t problem;
    if (is_parsed &&
        !(command_find_cart(&command_build, &line, &project, &options.inputs, &problem) &&
          project_make(&project, &problem) && build(&options, &request, &problem))) {
        status = problem_report(&problem);
    }
    build_options_free(&options);
    project_file_free(&project);
    return status;
}

const command_t command_build = {"build", "[FILE...] [-o GAME] [OPTIONS]",
                                 "Compile .wasm or .wat files into a native game, or a web page.",
                                 .run = run};
