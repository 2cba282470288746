#include "commands/test/pictures.h"

#include "base/os_files.h"
#include "base/text.h"
#include "media/png_file.h"

enum { FILE_LIMIT = 256 << 20, SIDE_LIMIT = 16384, HIGHLIGHT = 0xFF00FF };

static const char *const role_names[] = {"actual", "expected", "diff"};

char *picture_path(const char *replay, const console_t *console, picture_role_t role)
{
    size_t suffix = path_has_extension(replay, "replay") ? strlen(".replay") : 0;
    return alloc_format("%.*s.%s.%s", (int)(strlen(replay) - suffix), replay, role_names[role],
                        console->draw ? "png" : console->text_extension);
}

void pictures_remove(const char *replay, const console_t *console)
{
    for (picture_role_t role = 0; role < COUNT_OF(role_names); role++) {
        char *path = picture_path(replay, console, role);
        os_remove_file(path);
        free(path);
    }
}

static bool read_picture(const char *path, canvas_t *canvas, problem_t *problem)
{
    buffer_t file = {0};
    bool ok = os_read_file(path, FILE_LIMIT, &file, problem) &&
              png_file_decode(buffer_bytes(&file), SIDE_LIMIT, canvas, problem);
    buffer_free(&file);
    return ok;
}

/* Dims the picture, and lights the pixels in which the other differs. Returns their number. */
static size_t highlight_changes(canvas_t *picture, const canvas_t *other)
{
    size_t count = 0;
    for (size_t y = 0; y < picture->height; y++) {
        for (size_t x = 0; x < picture->width; x++) {
            uint32_t *pixel = &picture->pixels[y * picture->width + x];
            bool is_same = x < other->width && y < other->height &&
                           *pixel == other->pixels[y * other->width + x];
            *pixel = is_same ? *pixel >> 2 & 0x3F3F3F : HIGHLIGHT;
            count += !is_same;
        }
    }
    return count;
}

static void make_difference(test_case_t *test, char *const *paths)
{
    canvas_t actual = {0};
    canvas_t expected = {0};
    problem_t problem;
    bool ok = read_picture(paths[PICTURE_ACTUAL], &actual, &problem) &&
              read_picture(paths[PICTURE_EXPECTED], &expected, &problem);
    if (ok && !highlight_changes(&actual, &expected)) {
        strings_add(&test->details, "the baseline shows the same picture on that frame");
    }
    if (!ok || !png_file_write(&actual, paths[PICTURE_DIFFERENCE], &problem)) {
        strings_add(&test->details, problem.text);
    }
    canvas_free(&actual);
    canvas_free(&expected);
}

void pictures_conclude(test_case_t *test, const console_t *console)
{
    char *paths[COUNT_OF(role_names)];
    for (picture_role_t role = 0; role < COUNT_OF(paths); role++) {
        paths[role] = picture_path(test->path, console, role);
    }
    if (console->draw && os_file_info(paths[PICTURE_ACTUAL], NULL) &&
        os_file_info(paths[PICTURE_EXPECTED], NULL)) {
        make_difference(test, paths);
    }
    for (picture_role_t role = 0; role < COUNT_OF(paths); role++) {
        if (os_file_info(paths[role], NULL)) {
            strings_add_format(&test->details, "%-9s %s", role_names[role], paths[role]);
        }
        free(paths[role]);
    }
}
