#include "commands/command.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"
#include "commands/package/package.h"
#include "commands/package/release.h"
#include "commands/package/training.h"
#include "commands/package/verification.h"
#include "system/outputs.h"

extern const command_t command_package;

enum { README_LIMIT = 1 << 20 };

typedef struct {
    const char *output;
    strings_t targets;
    strings_t replays;
    bool no_profile;
    bool dev_tools;
    const char *readme;
    strings_t licences;
} package_options_t;

typedef struct {
    const build_options_t *build;
    const package_options_t *options;
    release_t release;
    test_suite_t replays;
    buffer_t introduction;
    cache_t *cache;
} packaging_t;

#define FIELD(name) offsetof(package_options_t, name)

static const option_t table[] = {
    {"-o", "PATH", "a .tar.gz, a .zip or a folder; by default, named after the first file",
     OPTION_TEXT, FIELD(output), 0, 0},
    {"--target", "TRIPLE", "a system to build for, such as x86_64-windows-gnu; may be repeated",
     OPTION_LIST, FIELD(targets), 0, 0},
    {"--replays", "FILE|FOLDER", "optimise each game for these, and verify them; may be repeated",
     OPTION_LIST, FIELD(replays), 0, 0},
    {"--no-profile", NULL, "do not play the game to optimise it; the build is quicker", OPTION_FLAG,
     FIELD(no_profile), 0, 0},
    {"--dev-tools", NULL, "keep input scripts, screenshots, snapshots and --serve", OPTION_FLAG,
     FIELD(dev_tools), 0, 0},
    {"--readme", "FILE", "text for the top of the README, such as how to play", OPTION_TEXT,
     FIELD(readme), 0, 0},
    {"--licence", "FILE", "adds a licence of the game or its art; may be repeated", OPTION_LIST,
     FIELD(licences), 0, 0},
    {0},
};

static bool spares_inputs(const packaging_t *job, const char *output, problem_t *problem)
{
    return build_options_allow_output(job->build, output, problem) &&
           output_spares(output, job->options->readme, problem) &&
           output_spares_all(output, &job->options->licences, problem);
}

static bool check_output(const packaging_t *job, const char *output, problem_t *problem)
{
    bool ok = spares_inputs(job, output, problem);
    for (size_t i = 0; ok && i < job->replays.count; i++) {
        ok = output_spares(output, job->replays.items[i].path, problem);
    }
    bool lacks_folder = job->release.folder && !os_file_info(job->release.folder, NULL);
    return ok && (lacks_folder || os_check_destination(output, problem));
}

static bool has_tools_for(const packaging_t *job, const target_t *target, problem_t *problem)
{
    toolchain_t toolchain;
    bool ok = toolchain_find(&toolchain, job->build->cc, target->triple, job->cache, problem);
    toolchain_free(&toolchain);
    return ok;
}

static bool read_introduction(packaging_t *job, problem_t *problem)
{
    const char *path = job->options->readme;
    if (!os_read_file(path, README_LIMIT, &job->introduction, problem)) {
        return false;
    }
    if (!text_check_encoding(buffer_bytes(&job->introduction), problem)) {
        problem_add_context(problem, "%s", path);
        return false;
    }
    return true;
}

/* Finds every mistake that it can before the wait for the C compiler. */
static bool prepare(packaging_t *job, problem_t *problem)
{
    const package_options_t *options = job->options;
    if (!job->build->title || !text_trimmed(bytes_of_text(job->build->title)).size) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a package needs --title, the name that players see and their saved games are "
                    "kept under");
    }
    for (size_t i = 0; i < options->licences.count; i++) {
        const char *licence = options->licences.items[i];
        if (!os_file_info(licence, NULL)) {
            return os_file_failure(problem, "read", licence);
        }
    }
    bool ok = (!options->output || spares_inputs(job, options->output, problem)) &&
              release_plan(&job->release, job->build->inputs.items[0], &options->targets,
                           options->output, problem) &&
              (!options->readme || read_introduction(job, problem)) &&
              (!options->replays.count ||
               suite_find(&options->replays, (shard_t){0}, &job->replays, problem)) &&
              (job->cache = cache_open(problem));
    for (size_t i = 0; ok && i < job->release.editions.count; i++) {
        const edition_t *edition = &job->release.editions.items[i];
        ok = check_output(job, edition->output, problem) &&
             has_tools_for(job, edition->target, problem);
    }
    return ok;
}

/* The search runs only on this machine, so that nobody needs an emulator who has no replays. */
static bool choose_training(const packaging_t *job, const target_t *target, strings_t *replays,
                            problem_t *problem)
{
    const build_options_t *build = job->build;
    bool is_unoptimised = build->optimisation.given && build->optimisation.value < 2;
    if (job->options->no_profile || target->system == SYSTEM_WEB) {
        return true;
    }
    strings_add_all(replays, &build->profiles);
    if (replays->count || is_unoptimised || build->is_for_debugger) {
        return true;
    }
    training_from_replays(&job->replays, replays);
    return replays->count || !target_is_native(target) ||
           training_from_search(build, job->cache, replays, problem);
}

static bool lay_out(const packaging_t *job, const edition_t *edition, const char *folder,
                    problem_t *problem)
{
    build_options_t build = *job->build;
    build.target = edition->target->triple;
    build.profiles = (strings_t){0};
    bool is_one_of_many = job->release.editions.count > 1 && !target_is_native(edition->target);
    char *map = path_from(cache_scratch(job->cache), "game.map");
    build_kind_t kind = {.has_window = true,
                         .has_tools = job->options->dev_tools,
                         .is_packaged = true,
                         .is_quiet = edition != job->release.editions.items,
                         .may_lack_profile = !job->build->profiles.count || is_one_of_many,
                         .output = edition->output,
                         .link_map = map};
    built_game_t game = {0};
    toolchain_t toolchain = {0};
    bool ok = choose_training(job, edition->target, &build.profiles, problem) &&
              pipeline_build(&build, kind, job->cache, &game, problem) &&
              toolchain_find(&toolchain, build.cc, build.target, job->cache, problem) &&
              package_lay_out(&(package_t){.name = edition->name,
                                           .game = &game,
                                           .toolchain = &toolchain,
                                           .link_map = map,
                                           .icon = build.icon,
                                           .introduction = buffer_bytes(&job->introduction),
                                           .licences = &job->options->licences,
                                           .has_window = game.console->draw != NULL,
                                           .has_tools = kind.has_tools},
                              folder, problem);
    toolchain_free(&toolchain);
    built_game_free(&game);
    strings_free(&build.profiles);
    free(map);
    return ok;
}

static bool make_archive(const packaging_t *job, const edition_t *edition, buffer_t *contents,
                         problem_t *problem)
{
    const target_t *target = edition->target;
    char *archive = alloc_format("%s/%s.archive", cache_scratch(job->cache), target->triple);
    char *folder =
        alloc_format("%s/%s/%s", cache_scratch(job->cache), target->triple, edition->name);
    char *game = alloc_format("%s/%s%s", folder, package_game_stem(edition->name, target),
                              target->game_suffix);
    bool ok =
        lay_out(job, edition, folder, problem) &&
        verify_replays(&job->replays, game, target, problem) &&
        archive_folder(folder, edition->format, target->system == SYSTEM_WEB, archive, problem) &&
        os_read_file(archive, INT32_MAX, contents, problem);
    free(game);
    free(folder);
    free(archive);
    return ok;
}

/* No archive is written until all are made, so that a folder never mixes two versions of a game. */
static bool make_release(const packaging_t *job, problem_t *problem)
{
    const release_t *release = &job->release;
    size_t count = release->editions.count;
    buffer_t *archives = alloc_zeroed(count, sizeof *archives);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = make_archive(job, &release->editions.items[i], &archives[i], problem);
    }
    ok = ok && (!release->folder || os_make_folders(release->folder, problem));
    for (size_t i = 0; i < count; i++) {
        const char *output = release->editions.items[i].output;
        ok = ok && os_write_file(output, buffer_bytes(&archives[i]), 0, problem);
        if (ok) {
            log_notice("wrote %s, %zu kB", output, (archives[i].size + 999) / 1000);
        }
        buffer_free(&archives[i]);
    }
    free(archives);
    return ok;
}

static status_t package(const build_options_t *build, const package_options_t *options)
{
    packaging_t job = {build, .options = options};
    problem_t problem;
    bool ok = prepare(&job, &problem) && make_release(&job, &problem);
    cache_close(job.cache);
    buffer_free(&job.introduction);
    suite_free(&job.replays);
    release_free(&job.release);
    return ok ? STATUS_OK : problem_report(&problem);
}

static status_t run(int argc, char **argv)
{
    build_options_t build = {0};
    package_options_t options = {0};
    project_file_t project = {0};
    option_group_t groups[] = {{table, &options}, build_option_group(&build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool is_parsed = command_parse(&command_package, &line, 0, argc, argv, &status);
    build.inputs = line.operands;
    if (is_parsed) {
        os_catch_stop_requests();
        problem_t problem;
        bool has_cart =
            command_find_cart(&command_package, &line, &project, &build.inputs, &problem) &&
            project_make(&project, &problem);
        status = has_cart ? package(&build, &options) : problem_report(&problem);
    }
    strings_free(&options.targets);
    strings_free(&options.replays);
    strings_free(&options.licences);
    build_options_free(&build);
    project_file_free(&project);
    return status;
}

const command_t command_package = {
    .name = "package",
    .usage = "[FILE... --title TEXT] [-o GAME.tar.gz|GAME.zip|FOLDER] [OPTIONS]",
    .summary = "Make the archives that players unpack and run.",
    .run = run,
    .project_options = table,
};
