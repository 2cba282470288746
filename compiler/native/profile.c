#include "native/profile.h"

#include "base/log.h"
#include "base/os_program.h"
#include "base/path.h"
#include "base/text.h"
#include "native/emulator.h"
#include "system/folders.h"
#include "system/process.h"

enum { REPLAY_SIZE_LIMIT = 1 << 30 };

bool profile_add_to_digest(digest_t *digest, const strings_t *replays, problem_t *problem)
{
    bool ok = true;
    for (size_t i = 0; ok && i < replays->count; i++) {
        buffer_t replay = {0};
        ok = os_read_file(replays->items[i], REPLAY_SIZE_LIMIT, &replay, problem);
        digest_add(digest, buffer_bytes(&replay));
        buffer_free(&replay);
    }
    return ok;
}

/* gcc keeps a profile beside each object; clang, in the folder that it is given. */
void profile_add_recording_flags(const toolchain_t *toolchain, const cache_t *cache,
                                 strings_t *flags)
{
    if (toolchain->cc.is_clang) {
        strings_add_format(flags, "-fprofile-generate=%s/profiles", cache_scratch(cache));
    } else {
        strings_add(flags, "-fprofile-generate");
        strings_add(flags, "-fprofile-update=single");
    }
}

/* A replay that ends in a trap, or that an older cart recorded, trains just as well. */
static bool play(const strings_t *game, const char *replay, problem_t *problem)
{
    strings_t argv = {0};
    strings_add_all(&argv, game);
    strings_add(&argv, "--headless");
    strings_add(&argv, "--log-level=error");
    strings_add_format(&argv, "--replay=%s", replay);
    os_result_t result;
    bool has_run = os_run(&(os_command_t){.argv = argv.items}, &result, problem);
    strings_free(&argv);
    if (!has_run) {
        return false;
    }
    int status = result.exit_status;
    bool played = status == STATUS_OK || status == STATUS_DIFFERS || status == STATUS_TRAPPED;
    if (!played) {
        bytes_t said = text_trimmed(buffer_bytes(&result.errors));
        problem_set(problem, status == STATUS_BAD_INPUT ? STATUS_BAD_INPUT : STATUS_SYSTEM,
                    "--profile %s: the game could not play it: %.*s", replay, BYTES_ARGS(said));
    }
    os_result_free(&result);
    return os_stop_requested() ? FAIL(problem, STATUS_SYSTEM, "the build was interrupted") : played;
}

/* The merger must come from the same release as the compiler. */
static bool merge_for_clang(const toolchain_t *toolchain, const cache_t *cache, problem_t *problem)
{
    const char *question[] = {"-print-prog-name=llvm-profdata", NULL};
    buffer_t answer = {0};
    if (!tool_run_utility(toolchain->cc.path, "clang", question, &answer, problem)) {
        return false;
    }
    char *merger = alloc_format("%.*s", BYTES_ARGS(text_trimmed(buffer_bytes(&answer))));
    char *folder = alloc_format("%s/profiles", cache_scratch(cache));
    char *merged = alloc_format("%s/merged.profdata", cache_scratch(cache));
    bool ok = tool_run_utility(
        merger, "llvm", (const char *[]){"merge", "-o", merged, folder, NULL}, NULL, problem);
    buffer_free(&answer);
    free(merged);
    free(folder);
    free(merger);
    return ok;
}

/* A game adds to the counts that it finds, which may be those of another target. */
static void forget_counts(const cache_t *cache)
{
    strings_t paths = os_paths_in(cache_scratch(cache));
    for (size_t i = 0; i < paths.count; i++) {
        if (path_has_extension(paths.items[i], "gcda") ||
            !strcmp(path_name(paths.items[i]), "profiles")) {
            os_remove_tree(paths.items[i]);
        }
    }
    strings_free(&paths);
}

/* Left to themselves, both compilers make small, slow code of what the replays seldom reach, and
 * that may be where a player spends the most time. gcc can be stopped only for whole functions. */
static const char *const clang_flags[] = {"-fprofile-use=merged.profdata",
                                          "-mllvm",
                                          "-pgso=false",
                                          "-mllvm",
                                          "-inline-cold-callsite-threshold=225",
                                          "-mllvm",
                                          "-inlinecold-threshold=225",
                                          NULL};
static const char *const gcc_flags[] = {"-fprofile-use", "-fprofile-partial-training", NULL};

bool profile_train(const toolchain_t *toolchain, const cache_t *cache, const char *game,
                   const strings_t *replays, strings_t *flags, problem_t *problem)
{
    forget_counts(cache);
    strings_t command = emulator_command(toolchain->target, game);
    bool ok = true;
    for (size_t i = 0; ok && i < replays->count; i++) {
        ok = play(&command, replays->items[i], problem);
    }
    strings_free(&command);
    bool is_clang = toolchain->cc.is_clang;
    ok = ok && (!is_clang || merge_for_clang(toolchain, cache, problem));
    for (const char *const *flag = is_clang ? clang_flags : gcc_flags; ok && *flag; flag++) {
        strings_add(flags, *flag);
    }
    return ok;
}

bool profile_do_without(const target_t *target, const problem_t *cause)
{
    if (os_stop_requested()) {
        return false;
    }
    log_notice("warning: the game for %s is built without a profile, so it may be a little slower; "
               "%s",
               target->triple, cause->text);
    return true;
}
