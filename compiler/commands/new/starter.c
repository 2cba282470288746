#include "commands/new/starter.h"

#include <ctype.h>

#include "base/os_threads.h"
#include "base/text.h"
#include "native/targets.h"
#include "system/folders.h"
#include "system/installation.h"

enum { TEMPLATE_LIMIT = 1 << 20, LONGEST_GAME_NAME = 64 };

typedef struct {
    char *path;
    buffer_t contents;
} starter_file_t;

typedef struct {
    const char *folder;
    const console_t *console;
    const sdk_language_t *language;
    char *templates;
    char *name;
    char *id;
    buffer_t targets;
    ARRAY_OF(starter_file_t) files;
} starter_t;

/* Other alphabets count, or all such games would have one title and share their saved games. */
static bool is_plain(uint32_t character)
{
    if (character < 0xC0) {
        return character < 0x80 && (isalnum((int)character) || character == '_');
    }
    bool is_space_or_punctuation =
        (character >= 0x2000 && character <= 0x206F) || character == 0x3000;
    return !is_space_or_punctuation && character != 0xFFFD;
}

/* The folder's name, reduced to what make and the shell take as one plain word. */
static char *game_name(const char *folder)
{
    char *real = os_real_path(folder);
    char *path = real ? real : alloc_string(folder);
    for (size_t end = strlen(path); end && path[end - 1] == '/'; end--) {
        path[end - 1] = '\0';
    }
    buffer_t name = {0};
    bool is_after_gap = false;
    bytes_t rest = bytes_of_text(path_name(path));
    while (rest.size && name.size < LONGEST_GAME_NAME) {
        uint32_t character = text_take_character(&rest);
        if (is_plain(character)) {
            buffer_add_text(&name, is_after_gap && name.size ? "-" : "");
            text_add_character(&name, character);
        }
        is_after_gap = !is_plain(character);
    }
    free(path);
    return name.size ? (char *)name.data : alloc_string("game");
}

/* NULL if there is none. */
static char *find_template(const starter_t *starter, bytes_t name)
{
    const char *const groups[] = {starter->console->name, "common"};
    for (size_t i = 0; i < 2 * COUNT_OF(groups); i++) {
        char *path = alloc_format("%s/%s/%s/%.*s", starter->templates, groups[i / 2],
                                  i % 2 ? "." : starter->language->name, BYTES_ARGS(name));
        if (os_file_info(path, NULL)) {
            return path;
        }
        free(path);
    }
    return NULL;
}

static bool add_template(const starter_t *starter, bytes_t name, buffer_t *out, problem_t *problem);

static bool add_word(const starter_t *starter, bytes_t word, buffer_t *out, problem_t *problem)
{
    const char *const values[][2] = {{"name", starter->name},
                                     {"id", starter->id},
                                     {"targets", buffer_text(&starter->targets)},
                                     {"console", starter->console->name},
                                     {"language", starter->language->name},
                                     {"extension", starter->language->extension}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (bytes_equal_text(word, values[i][0])) {
            buffer_add_text(out, values[i][1]);
            return true;
        }
    }
    size_t start = out->size;
    bool ok = add_template(starter, word, out, problem);
    if (out->size > start && out->data[out->size - 1] == '\n') {
        buffer_truncate(out, out->size - 1);
    }
    return ok;
}

static bool add_template(const starter_t *starter, bytes_t name, buffer_t *out, problem_t *problem)
{
    char *path = find_template(starter, name);
    buffer_t text = {0};
    bool ok = !path || os_read_file(path, TEMPLATE_LIMIT, &text, problem);
    const char *rest = buffer_text(&text);
    for (const char *open, *close;
         ok && (open = strstr(rest, "{{")) && (close = strstr(open, "}}")); rest = close + 2) {
        buffer_add(out, rest, (size_t)(open - rest));
        bytes_t word = {(const uint8_t *)open + 2, (size_t)(close - open - 2)};
        ok = add_word(starter, word, out, problem);
    }
    buffer_add_text(out, rest);
    buffer_free(&text);
    free(path);
    return ok;
}

/* The contents are valid until the next file is added. */
static buffer_t *add_file(starter_t *starter, const char *name)
{
    starter_file_t file = {.path = alloc_format("%s/%s", starter->folder, name)};
    ARRAY_PUSH(&starter->files, file);
    return &starter->files.items[starter->files.count - 1].contents;
}

static bool refuse_language(const starter_t *starter, problem_t *problem)
{
    char *folder = alloc_format("%s/%s", starter->templates, starter->console->name);
    strings_t names = {0};
    buffer_t offered = {0};
    bool is_listed = os_list_folder(folder, &names, problem);
    for (size_t i = 0; is_listed && i < names.count; i++) {
        if (sdk_language_named(names.items[i], problem)) {
            buffer_format(&offered, " %s", names.items[i]);
        }
    }
    problem_set(problem, STATUS_BAD_INPUT, "there is no template for %s in %s; choose from:%s",
                starter->console->name, starter->language->name, buffer_text(&offered));
    buffer_free(&offered);
    strings_free(&names);
    free(folder);
    return false;
}

/* Some templates exist for only some languages. */
static bool add_text_files(starter_t *starter, problem_t *problem)
{
    static const char *const names[][2] = {{"game.c", "game.c"},
                                           {"game.rs", "src/lib.rs"},
                                           {"panic.rs", "src/panic.rs"},
                                           {"heap.rs", "src/heap.rs"},
                                           {"Cargo.toml", "Cargo.toml"},
                                           {"config.toml", ".cargo/config.toml"},
                                           {"game.zig", "game.zig"},
                                           {"panic.zig", "panic.zig"},
                                           {"game.ts", "game.ts"},
                                           {"panic.ts", "panic.ts"},
                                           {"package.json", "package.json"},
                                           {"game.go", "game.go"},
                                           {"go.mod", "go.mod"},
                                           {"Makefile", "Makefile"},
                                           {"README.md", "README.md"},
                                           {"cart.ini", "cart.ini"},
                                           {"first.checks", "replays/first.checks"},
                                           {"gitignore", ".gitignore"}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        char *path = find_template(starter, bytes_of_text(names[i][0]));
        ok = !path || add_template(starter, bytes_of_text(names[i][0]),
                                   add_file(starter, names[i][1]), problem);
        free(path);
    }
    return ok;
}

static bool gather(starter_t *starter, problem_t *problem)
{
    const char *console = starter->console->name;
    char *sources = alloc_format("%s/%s/%s", starter->templates, console, starter->language->name);
    buffer_t bindings = {0};
    char *replay = find_template(starter, bytes_of_text("first.replay"));
    bool ok = os_file_info(sources, NULL) ? add_text_files(starter, problem)
                                          : refuse_language(starter, problem);
    ok = ok &&
         (!replay || os_read_file(replay, TEMPLATE_LIMIT, add_file(starter, "replays/first.replay"),
                                  problem)) &&
         add_word(starter, bytes_of_text("bindings"), &bindings, problem);
    /* Last, so that make finds them no older than the Makefile. */
    starter->language->write(&(sdk_request_t){.console = starter->console},
                             add_file(starter, buffer_text(&bindings)));
    free(replay);
    buffer_free(&bindings);
    free(sources);
    return ok;
}

static bool write_files(const starter_t *starter, problem_t *problem)
{
    const starter_file_t *files = starter->files.items;
    for (size_t i = 0; i < starter->files.count; i++) {
        if (os_name_is_taken(files[i].path)) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "%s exists already, so nothing was written; choose another folder",
                        files[i].path);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < starter->files.count; i++) {
        char *folder = path_folder(files[i].path);
        ok = os_make_folders(folder, problem);
        free(folder);
    }
    for (size_t i = 0; ok && i < starter->files.count; i++) {
        ok = os_create_file(files[i].path, buffer_bytes(&files[i].contents), problem);
    }
    return ok;
}

/* This machine's, and those with other systems. Another CPU is seldom wanted. */
static void list_targets(buffer_t *list)
{
    problem_t absent;
    const target_t *native = target_named(NULL, &absent);
    buffer_add_text(list, native->triple);
    for (const target_t *target = all_targets; target->triple; target++) {
        char *runtime = installation_path(target->triple, &absent);
        if (runtime && target->system != native->system) {
            buffer_format(list, " %s", target->triple);
        }
        free(runtime);
    }
}

bool starter_write(const char *folder, const console_t *console, const sdk_language_t *language,
                   problem_t *problem)
{
    starter_t starter = {.folder = folder,
                         .console = console,
                         .language = language,
                         .templates = installation_path("templates", problem),
                         .name = game_name(folder)};
    /* Two authors' games of one name must not share a player's saves. */
    starter.id = alloc_format("%s-%08x", starter.name, (uint32_t)os_random_seed());
    list_targets(&starter.targets);
    bool ok = starter.templates && gather(&starter, problem) && write_files(&starter, problem);
    for (size_t i = 0; i < starter.files.count; i++) {
        free(starter.files.items[i].path);
        buffer_free(&starter.files.items[i].contents);
    }
    free(starter.files.items);
    free(starter.name);
    free(starter.id);
    buffer_free(&starter.targets);
    free(starter.templates);
    return ok;
}
