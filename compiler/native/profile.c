#include "native/profile.h"

#include "base/text.h"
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
static bool play(const char *game, const char *replay, problem_t *problem)
{
    const char *argv[] = {game, "--headless", "--log-level", "error", "--replay", replay, NULL};
    os_result_t result;
    if (!os_run(&(os_command_t){.argv = (char *const *)argv}, &result, problem)) {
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
    return played;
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
    os_remove_tree(folder);
    buffer_free(&answer);
    free(merged);
    free(folder);
    free(merger);
    return ok;
}

bool profile_train(const toolchain_t *toolchain, const cache_t *cache, const char *game,
                   const strings_t *replays, strings_t *flags, problem_t *problem)
{
    for (size_t i = 0; i < replays->count; i++) {
        if (!play(game, replays->items[i], problem)) {
            return false;
        }
    }
    if (toolchain->cc.is_clang) {
        strings_add(flags, "-fprofile-use=merged.profdata");
        return merge_for_clang(toolchain, cache, problem);
    }
    /* What the replays never reached is still compiled for speed. */
    strings_add(flags, "-fprofile-use");
    strings_add(flags, "-fprofile-partial-training");
    return true;
}
