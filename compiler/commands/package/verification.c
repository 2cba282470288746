#include "commands/package/verification.h"

#include "base/log.h"
#include "base/os_program.h"
#include "base/text.h"
#include "native/emulator.h"
#include "native/progress.h"
#include "system/process.h"

/* A package cannot run checks, so a replay whose output is off need only play without a trap. */
static bool verify(const strings_t *command, const test_case_t *test, const target_t *target,
                   problem_t *problem)
{
    const char *replay = test->path;
    checks_t checks = {0};
    bool is_read = test_case_read_checks(test, &checks, problem);
    bool ignores_output = checks.ignores_output;
    checks_free(&checks);
    if (!is_read) {
        return false;
    }
    strings_t argv = {0};
    strings_add_all(&argv, command);
    strings_add(&argv, "--log-level=error");
    strings_add(&argv, "--headless");
    strings_add_format(&argv, ignores_output ? "--replay=%s" : "--verify=%s", replay);
    os_result_t result = {0};
    bool ok = os_run(&(os_command_t){.argv = argv.items}, &result, problem);
    int status = result.exit_status;
    if (ok && os_stop_requested()) {
        ok = FAIL(problem, STATUS_SYSTEM, "interrupted, so nothing was written");
    } else if (ok && status) {
        ok = FAIL(problem, status > 0 && status < STATUS_SYSTEM ? (status_t)status : STATUS_SYSTEM,
                  "%s fails on %s, so nothing was written\n%.*s", replay, target->triple,
                  BYTES_ARGS(text_trimmed(buffer_bytes(&result.errors))));
    }
    os_result_free(&result);
    strings_free(&argv);
    return ok;
}

static bool can_run(const target_t *target)
{
    problem_t lack;
    bool is_able = emulator_check(target, &lack);
    if (!is_able) {
        log_notice("warning: the replays were not verified on %s, because %s", target->triple,
                   lack.text);
    }
    return is_able;
}

bool verify_replays(const test_suite_t *replays, const char *game, const target_t *target,
                    problem_t *problem)
{
    bool is_native = target_is_native(target);
    if (!replays->count || !can_run(target)) {
        return true;
    }
    strings_t command = emulator_command(target, game);
    progress_t progress = progress_begin();
    bool ok = true;
    for (size_t i = 0; ok && i < replays->count; i++) {
        progress_show(&progress, "verifying replay %zu of %zu", i + 1, replays->count);
        ok = verify(&command, &replays->items[i], target, problem);
    }
    progress_erase(&progress);
    if (ok) {
        log_notice("verified %zu replay%s on %s%s%s", replays->count,
                   replays->count == 1 ? "" : "s", target->triple, is_native ? "" : ", under ",
                   is_native ? "" : target->emulator[0]);
    }
    strings_free(&command);
    return ok;
}
