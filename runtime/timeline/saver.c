#include "timeline/saver.h"

#include "base/os_files.h"
#include "consoles/console.h"
#include "timeline/format/save_file.h"

/* Between writes, so that a cart that saves on every frame does not wear the disk. */
#define REST_NS (250 * NS_PER_MS)

struct saver {
    const char *path;
    const cart_t *cart;
    os_thread_t *thread; /* started by the first write */
    bool has_failed;     /* the thread's, until it is joined */

    os_monitor_t *monitor; /* guards the rest */
    buffer_t latest;
    bool is_dirty;
    bool is_closing;
};

static bool set_aside(const char *path, problem_t *problem)
{
    char *aside = alloc_format("%s.damaged", path);
    for (unsigned number = 2; os_file_info(aside, NULL); number++) {
        free(aside);
        aside = alloc_format("%s.damaged-%u", path, number);
    }
    bool ok = os_move(path, aside) || os_file_failure(problem, "set aside", path);
    if (ok) {
        log_notice("%s\nit is set aside as %s, and the game starts without it", problem->text,
                   aside);
    }
    free(aside);
    return ok;
}

bool saver_load(const char *path, const cart_t *cart, buffer_t *saved_game, problem_t *problem)
{
    if (!os_file_info(path, NULL)) {
        return true;
    }
    container_t file;
    size_t limit = cart->console->save_limit;
    bool is_usable =
        container_open(&file, path, problem) && container_expect(&file, FILE_SAVE, cart, problem) &&
        save_file_read(&file, saved_game, problem) &&
        (saved_game->size <= limit ||
         FAIL(problem, STATUS_BAD_INPUT, "%s: the saved game is larger than the limit of %zu bytes",
              path, limit));
    bool was_read = file.stream && !ferror(file.stream);
    container_close(&file);
    if (!is_usable) {
        buffer_truncate(saved_game, 0);
    }
    return is_usable || (was_read && set_aside(path, problem));
}

saver_t *saver_new(const char *path, const cart_t *cart, bytes_t stored)
{
    saver_t *saver = alloc_zeroed(1, sizeof *saver);
    *saver = (saver_t){.path = path, .cart = cart, .monitor = os_monitor_new()};
    buffer_set(&saver->latest, stored);
    return saver;
}

static void write_out(saver_t *saver, bytes_t saved_game)
{
    problem_t problem;
    bool written = save_file_write(saver->path, saver->cart, saved_game, &problem);
    if (!written && !saver->has_failed) {
        log_notice("the game could not be saved: %s", problem.text);
    }
    saver->has_failed = !written;
}

/* A write that fails is tried again, until the last chance at closing. */
static void keep_written(void *context)
{
    saver_t *saver = context;
    buffer_t copy = {0};
    int64_t next_ns = 0;
    for (bool is_last = false; !is_last;) {
        os_monitor_lock(saver->monitor);
        for (int64_t now = os_now_ns();
             !saver->is_closing && (now < next_ns || !(saver->is_dirty || saver->has_failed));
             now = os_now_ns()) {
            os_monitor_wait(saver->monitor, now < next_ns ? next_ns - now : -1);
        }
        bool is_needed = saver->is_dirty || saver->has_failed;
        is_last = saver->is_closing;
        saver->is_dirty = false;
        buffer_set(&copy, buffer_bytes(&saver->latest));
        os_monitor_unlock(saver->monitor);
        if (is_needed) {
            write_out(saver, buffer_bytes(&copy));
        }
        next_ns = os_now_ns() + REST_NS;
    }
    buffer_free(&copy);
}

void saver_put(saver_t *saver, bytes_t saved_game)
{
    os_monitor_lock(saver->monitor);
    if (!bytes_equal(saved_game, buffer_bytes(&saver->latest))) {
        buffer_set(&saver->latest, saved_game);
        if (!saver->is_dirty) {
            os_monitor_notify(saver->monitor);
        }
        saver->is_dirty = true;
        saver->thread = saver->thread ? saver->thread : os_thread_start(keep_written, saver, 0);
    }
    os_monitor_unlock(saver->monitor);
}

bool saver_close(saver_t *saver)
{
    if (!saver) {
        return true;
    }
    if (saver->thread) {
        os_monitor_lock(saver->monitor);
        saver->is_closing = true;
        os_monitor_notify(saver->monitor);
        os_monitor_unlock(saver->monitor);
        os_thread_join(saver->thread);
    }
    bool ok = !saver->has_failed;
    os_monitor_free(saver->monitor);
    buffer_free(&saver->latest);
    free(saver);
    return ok;
}
