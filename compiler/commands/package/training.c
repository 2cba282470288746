#include "commands/package/training.h"

#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "commands/explore/request.h"
#include "native/profile.h"
#include "timeline/format/replay.h"

enum {
    /* A minute's worth, both to search and to train on. Time would not give the same play twice. */
    SEARCH_FRAMES = 60 * FRAMES_PER_SECOND,
    /* Several times what a frame has time for. It keeps a search of a slow cart short. */
    SEARCH_FUEL = 200000000,
};

/* The clock ends a hang, so its counts would differ from one build to the next. */
void training_from_replays(const test_suite_t *replays, strings_t *paths)
{
    for (size_t i = 0; i < replays->count; i++) {
        replay_summary_t summary = replay_summary_of(replays->items[i].path);
        if (summary.length && !summary.has_hang) {
            strings_add(paths, replays->items[i].path);
        }
    }
}

/* A short one is mostly the start of a longer one. */
static void add_longest(const char *folder, strings_t *paths)
{
    strings_t found = replays_in(folder);
    uint64_t *lengths = alloc_zeroed(found.count + 1, sizeof *lengths);
    for (size_t i = 0; i < found.count; i++) {
        lengths[i] = replay_summary_of(found.items[i]).length;
    }
    for (uint64_t frames = 0; frames < SEARCH_FRAMES;) {
        size_t longest = 0;
        for (size_t i = 1; i < found.count; i++) {
            longest = lengths[i] > lengths[longest] ? i : longest;
        }
        if (!lengths[longest]) {
            break;
        }
        strings_add(paths, found.items[longest]);
        frames += lengths[longest];
        lengths[longest] = 0;
    }
    free(lengths);
    strings_free(&found);
}

static bool search(const workshop_t *workshop, const char *corpus, problem_t *problem)
{
    char *findings = workshop_scratch(workshop, "findings", 0);
    char *report = workshop_scratch(workshop, "search.report", 0);
    strings_t argv = workshop_task(workshop, &(strings_t){0}, report);
    strings_add_format(&argv, "--corpus=%s", corpus);
    strings_add_format(&argv, "--findings=%s", findings);
    strings_add_format(&argv, "--frames=%d", SEARCH_FRAMES);
    strings_add(&argv, "--seed=1");
    strings_add(&argv, "--job=0");
    progress_t progress = progress_begin();
    progress_show(&progress, "exploring the game for a profile");
    os_result_t result = {0};
    bool ok = os_make_folders(corpus, problem) && os_make_folders(findings, problem) &&
              os_run(&(os_command_t){.argv = argv.items}, &result, problem) &&
              workshop_succeeded(workshop, &result, problem) &&
              (!os_stop_requested() || FAIL(problem, STATUS_SYSTEM, "the build was interrupted"));
    progress_erase(&progress);
    os_result_free(&result);
    strings_free(&argv);
    free(report);
    free(findings);
    return ok;
}

bool training_from_search(const build_options_t *build, cache_t *cache, strings_t *paths,
                          problem_t *problem)
{
    build_options_t metered = *build;
    metered.target = metered.emit_c = NULL;
    metered.fuel = build->fuel.given ? build->fuel : (number_option_t){true, SEARCH_FUEL};
    build_kind_t kind = {
        .has_tools = true, .is_quiet = true, .measures_coverage = true, .explores = true};
    workshop_t workshop = {.cache = cache};
    char *corpus = workshop_scratch(&workshop, "corpus", 0);
    bool is_built = pipeline_build(&metered, kind, cache, &workshop.searcher, problem);
    workshop.ordinary.title = workshop.searcher.title; /* which begins its messages */
    bool ok = is_built && search(&workshop, corpus, problem);
    if (ok) {
        add_longest(corpus, paths);
    } else if (is_built || problem->status != STATUS_BAD_INPUT) {
        problem_t ignored;
        ok = profile_do_without(target_named(NULL, &ignored), problem);
    }
    built_game_free(&workshop.searcher);
    free(corpus);
    return ok;
}
