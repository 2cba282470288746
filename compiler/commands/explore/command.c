#include "commands/command.h"
#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "commands/explore/request.h"
#include "commands/test/suite.h"
#include "timeline/format/replay.h"

extern const command_t command_explore;

#define FIELD(name) offsetof(request_t, name)

static const option_t options[] = {
    {"-o", "FOLDER", "for the findings and the corpus; run again, it goes on from them",
     OPTION_TEXT, FIELD(folder), 0, 0},
    {"--seconds", "N", "search for that long; by default, until Ctrl-C", OPTION_NUMBER,
     FIELD(seconds), 0, 1000000000},
    {"--frames", "N", "search for that many frames", OPTION_NUMBER, FIELD(frames), 0,
     GAME_FRAME_LIMIT},
    {"--seed", "N", "for the random input; by default, a new one each time", OPTION_NUMBER,
     FIELD(seed), 0, 0},
    {"--jobs", "N", "searches at a time; by default, one for each core", OPTION_NUMBER, FIELD(jobs),
     1, 1024},
    {"--track", "VALUE", "each combination of these is a place to reach; may be repeated",
     OPTION_LIST, FIELD(tracked), 0, 0},
    {"--maximise", "VALUE", "try to make this as high as it can be", OPTION_TEXT, FIELD(maximised),
     0, 0},
    {"--random", NULL, "only play at random, for comparison", OPTION_FLAG, FIELD(is_random), 0, 0},
    {0},
};

static bool sort_operands(request_t *request, command_line_t *line, strings_t *places,
                          problem_t *problem)
{
    workshop_t *workshop = &request->workshop;
    command_line_t own = *line;
    own.operands.count = line->operands_before_dashes;
    command_sort_operands(&own, &workshop->build.inputs, places);
    for (size_t i = own.operands.count; i < line->operands.count; i++) {
        strings_add(&request->game_options, line->operands.items[i]);
    }
    if (!request->folder) {
        return FAIL(problem, STATUS_BAD_INPUT, "-o must name a folder; usage: cartc explore %s",
                    command_explore.usage);
    }
    if (!command_find_cart(&command_explore, line, &workshop->project, &workshop->build.inputs,
                           problem)) {
        return false;
    }
    if (!places->count) {
        project_add_values(&workshop->project, "replays", places);
    }
    return true;
}

static bool find_replays(request_t *request, const strings_t *places, problem_t *problem)
{
    test_suite_t suite = {0};
    bool ok = !places->count || suite_find(places, (shard_t){0}, &suite, problem);
    for (size_t i = 0; i < suite.count; i++) {
        if (replay_summary_of(suite.items[i].path).snapshots) {
            log_notice("warning: %s is not used, since it loads a snapshot", suite.items[i].path);
        } else {
            strings_add(&request->replays, suite.items[i].path);
        }
    }
    suite_free(&suite);
    const char *folders[] = {request->corpus, request->findings, request->spares};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        strings_t earlier = replays_in(folders[i]);
        strings_add_all(&request->replays, &earlier);
        strings_free(&earlier);
    }
    return ok;
}

static bool prepare(request_t *request, command_line_t *line, problem_t *problem)
{
    strings_t places = {0};
    bool ok = sort_operands(request, line, &places, problem);
    if (ok) {
        request->corpus = path_from(request->folder, "corpus");
        request->findings = path_from(request->folder, "findings");
        request->spares = path_from(request->folder, "spares");
        request->jobs.value = request->jobs.given ? request->jobs.value : os_processor_count();
        request->seed.value = request->seed.given ? request->seed.value : os_random_seed();
    }
    os_file_info_t info;
    ok = ok &&
         (!os_file_info(request->folder, &info) || info.is_folder ||
          FAIL(problem, STATUS_BAD_INPUT, "%s: it is not a folder", request->folder)) &&
         find_replays(request, &places, problem) && workshop_open(&request->workshop, problem) &&
         os_make_folders(request->corpus, problem) && os_make_folders(request->findings, problem);
    strings_free(&places);
    return ok;
}

static status_t explore(request_t *request, command_line_t *line)
{
    problem_t problem;
    os_catch_stop_requests();
    if (!prepare(request, line, &problem)) {
        return problem_report(&problem);
    }
    if (!request->seconds.given && !request->frames.given) {
        log_notice("exploring until Ctrl-C; --seconds N sets a length");
    }
    if (!search_run(request, &problem)) {
        return problem_report(&problem);
    }
    if (os_stop_requested()) {
        os_forget_stop_request();
        log_notice("finishing; Ctrl-C again cuts that short, and loses nothing");
    }
    status_t status = findings_finish(request);
    if (!corpus_finish(request, &problem)) {
        status_t failure = problem_report(&problem);
        status = status ? status : failure;
    }
    return status;
}

static status_t run(int argc, char **argv)
{
    request_t request = {0};
    option_group_t groups[] = {{options, &request},
                               {workshop_options, &request.workshop},
                               build_option_group(&request.workshop.build)};
    command_line_t line = {groups, COUNT_OF(groups),
                           .advice = "the game's own options go after --"};
    status_t status;
    if (command_parse(&command_explore, &line, 0, argc, argv, &status)) {
        status = explore(&request, &line);
    }
    strings_free(&line.operands);
    strings_free(&request.tracked);
    strings_free(&request.game_options);
    strings_free(&request.replays);
    free(request.corpus);
    free(request.findings);
    free(request.spares);
    workshop_free(&request.workshop);
    return status;
}

const command_t command_explore = {
    "explore",
    "[FILE...] [REPLAY|FOLDER...] -o FOLDER [OPTIONS] [-- GAME OPTIONS]",
    "Play a game automatically, and find its traps, hangs and failed checks.",
    run,
    NULL,
};
