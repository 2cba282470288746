#include "player/explore/task.h"

#include "base/os_files.h"

#define FIELD(kind, member) NULL, OPTION_##kind, offsetof(task_t, member), 0, 0

static const option_t options[] = {
    {"--report", "FILE", FIELD(TEXT, report)},    {"--seconds", "N", FIELD(NUMBER, seconds)},
    {"--frames", "N", FIELD(NUMBER, frames)},     {"--shrunk", "REPLAY", FIELD(TEXT, shrunk)},
    {"--corpus", "FOLDER", FIELD(TEXT, corpus)},  {"--findings", "FOLDER", FIELD(TEXT, findings)},
    {"--seed", "N", FIELD(NUMBER, seed)},         {"--job", "N", FIELD(NUMBER, job)},
    {"--peers", NULL, FIELD(FLAG, has_peers)},    {"--random", NULL, FIELD(FLAG, is_random)},
    {"--track", "VALUE", FIELD(LIST, tracked)},   {"--maximise", "VALUE", FIELD(TEXT, maximised)},
    {"--replay", "REPLAY", FIELD(LIST, replays)}, {0},
};

bool task_is_spent(const task_t *task, const pilot_t *pilot, double part)
{
    return player_should_stop(pilot->player) ||
           (task->frames.given && (double)pilot->effort >= part * (double)task->frames.value) ||
           (task->seconds.given && (double)(os_now_ns() - task->start_ns) / NS_PER_SECOND >=
                                       part * (double)task->seconds.value);
}

bool task_report(const task_t *task, const explore_report_t *report, problem_t *problem)
{
    buffer_t file = {0};
    cbor_add_record(&file, explore_report_fields, report);
    bool ok = os_write_file(task->report, buffer_bytes(&file), 0, problem);
    buffer_free(&file);
    return ok;
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    task_t task = {.start_ns = os_now_ns()};
    command_line_t line = {&(option_group_t){options, &task}, .group_count = 1};
    const strings_t *operands = &player->options.operands;
    pilot_t pilot;
    problem_t problem;
    bool ok = pilot_begin(&pilot, player, &problem) &&
              options_parse(&line, (int)operands->count, operands->items, &problem) &&
              ((task.report && (task.shrunk ? task.replays.count == 1 : task.corpus != NULL)) ||
               FAIL(&problem, STATUS_BAD_INPUT, "--explore is for `cartc explore` to give")) &&
              (task.shrunk ? task_shrink : task_search)(&task, &pilot, &problem);
    pilot_free(&pilot);
    strings_free(&line.operands);
    strings_free(&task.replays);
    strings_free(&task.tracked);
    return ok ? player->failure.status : problem_report(&problem);
}

status_t explore_play(player_t *player)
{
    return player_run(player,
                      &(player_job_t){.play = play, .owns_output = true, .opens_sessions = true});
}
