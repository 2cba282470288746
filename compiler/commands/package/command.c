#include "commands/package/package.h"

#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"
#include "commands/command.h"
#include "system/outputs.h"

extern const command_t command_package;

enum { README_LIMIT = 1 << 20 };

typedef struct {
    const char *output;
    bool dev_tools;
    const char *readme;
    strings_t licences;
} package_options_t;

#define FIELD(name) offsetof(package_options_t, name)

static const option_t table[] = {
    {"-o", "GAME.tar.gz", "the archive; by default, named after the first file", OPTION_TEXT,
     FIELD(output), 0, 0},
    {"--dev-tools", NULL, "keep input scripts, screenshots, snapshots and --serve", OPTION_FLAG,
     FIELD(dev_tools), 0, 0},
    {"--readme", "FILE", "text for the top of the README, such as how to play", OPTION_TEXT,
     FIELD(readme), 0, 0},
    {"--licence", "FILE", "adds a licence of the game or its art; may be repeated", OPTION_LIST,
     FIELD(licences), 0, 0},
    {0},
};

static char *name_after(const char *input)
{
    bytes_t stem = path_stem(input);
    bool is_usable = stem.size && !bytes_equal_text(stem, ".") && !bytes_equal_text(stem, "..");
    return is_usable ? alloc_format("%.*s", BYTES_ARGS(stem)) : alloc_string("game");
}

static bool check_request(const build_options_t *build, const package_options_t *options,
                          const char *output, problem_t *problem)
{
    if (!build->title || !text_trimmed(bytes_of_text(build->title)).size) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a package needs --title, the name that players see and their saved games are "
                    "kept under");
    }
    if (path_has_extension(output, "zip")) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: a package is a .tar.gz, not a .zip", output);
    }
    for (size_t i = 0; i < options->licences.count; i++) {
        const char *licence = options->licences.items[i];
        if (!os_file_info(licence, NULL)) {
            return os_file_failure(problem, "read", licence);
        }
    }
    return os_check_destination(output, problem) &&
           build_options_allow_output(build, output, problem) &&
           output_spares(output, options->readme, problem) &&
           output_spares_all(output, &options->licences, problem);
}

static bool build_and_pack(const build_options_t *build, const package_options_t *options,
                           const char *name, const char *output, problem_t *problem)
{
    build_kind_t kind = {
        .has_window = true, .has_tools = options->dev_tools, .is_packaged = true, .output = output};
    built_game_t game = {0};
    toolchain_t toolchain = {0};
    buffer_t readme = {0};
    cache_t *cache = cache_open(problem);
    char *map = cache ? alloc_format("%s/game.map", cache_scratch(cache)) : NULL;
    kind.link_map = map;
    bool ok = cache &&
              (!options->readme || os_read_file(options->readme, README_LIMIT, &readme, problem)) &&
              pipeline_build(build, kind, cache, &game, problem) &&
              toolchain_find(&toolchain, build->cc, build->target, cache, problem);
    if (ok) {
        package_t package = {.name = name,
                             .game = &game,
                             .toolchain = &toolchain,
                             .link_map = map,
                             .icon = build->icon,
                             .introduction = buffer_bytes(&readme),
                             .licences = &options->licences,
                             .has_window = game.console->draw != NULL,
                             .has_tools = options->dev_tools};
        ok = package_write(&package, output, cache, problem);
    }
    free(map);
    buffer_free(&readme);
    toolchain_free(&toolchain);
    built_game_free(&game);
    cache_close(cache);
    return ok;
}

static status_t package(const build_options_t *build, const package_options_t *options)
{
    char *name = name_after(build->inputs.items[0]);
    char *output =
        options->output ? alloc_string(options->output) : alloc_format("%s.tar.gz", name);
    problem_t problem;
    bool ok = check_request(build, options, output, &problem) &&
              build_and_pack(build, options, name, output, &problem);
    free(output);
    free(name);
    return ok ? STATUS_OK : problem_report(&problem);
}

static status_t run(int argc, char **argv)
{
    build_options_t build = {0};
    package_options_t options = {0};
    option_group_t groups[] = {{table, &options}, build_option_group(&build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool is_parsed = command_parse(&command_package, &line, 1, argc, argv, &status);
    build.inputs = line.operands;
    if (is_parsed) {
        os_catch_stop_requests();
        status = package(&build, &options);
    }
    strings_free(&options.licences);
    build_options_free(&build);
    return status;
}

const command_t command_package = {
    .name = "package",
    .usage = "FILE... --title TEXT [-o GAME.tar.gz] [OPTIONS]",
    .summary = "Make an archive that a player unpacks and runs.",
    .run = run,
};
