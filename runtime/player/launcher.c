/* --install-launcher: puts the game in the menu of a Linux desktop. */
#include "base/desktop_entry.h"
#include "base/os_files.h"
#include "base/text.h"
#include "player/player.h"

static bool put(const char *path, bytes_t contents, unsigned flags, problem_t *problem)
{
    char *folder = path_folder(path);
    bool ok = os_make_folders(folder, problem) && os_write_file(path, contents, flags, problem);
    free(folder);
    return ok;
}

static bool check_path(const char *program, problem_t *problem)
{
    buffer_t shown = {0};
    text_add_escaped(&shown, bytes_of_text(program));
    bool is_plain = bytes_equal_text(buffer_bytes(&shown), program);
    buffer_free(&shown);
    return is_plain || FAIL(problem, STATUS_BAD_INPUT,
                            "a launcher cannot name %s; move the game to a plainer path", program);
}

static bool install(const cart_t *cart, const char *program, const char *data, problem_t *problem)
{
    char *icon = cart->icon.size ? alloc_format("%s/icons/game-%s.png", data, cart->id) : NULL;
    char *path = alloc_format("%s/applications/game-%s.desktop", data, cart->id);
    /* Named directly, a program with % or = in its path would not be found. */
    const char *const command[] = {"sh", "-c", "exec \"$0\"", program, NULL};
    buffer_t text = {0};
    desktop_entry_write(&(desktop_entry_t){cart->title, icon, command, !cart->console->draw},
                        &text);
    bool ok = (!icon || put(icon, cart->icon, 0, problem)) &&
              put(path, buffer_bytes(&text), OS_WRITE_EXECUTABLE, problem);
    if (ok) {
        log_notice("the game is in your menu; to take it out, delete %s", path);
    }
    buffer_free(&text);
    free(path);
    free(icon);
    return ok;
}

status_t launcher_install(player_t *player)
{
    char *program = os_executable_path();
    char *data = os_data_folder();
    problem_t problem;
    bool ok = (program || FAIL(&problem, STATUS_SYSTEM, "cannot tell where the game is")) &&
              (data || FAIL(&problem, STATUS_SYSTEM, "there is no home folder to hold a menu")) &&
              check_path(program, &problem) && install(player->cart, program, data, &problem);
    free(data);
    free(program);
    return ok ? STATUS_OK : problem_report(&problem);
}
