#include "player/window/controls_file.h"

#include "base/os_files.h"
#include "base/text.h"
#include "timeline/key_help.h"
#include "timeline/tokens.h"

enum { MOST_MISTAKES = 8 };

static const char introduction[] =
    "# To change what a key or a controller button does, remove the # before a line and edit it.\n"
    "# Keys go by their place on a US keyboard, such as W, Space, Left Shift, Keypad 8 or F2.\n"
    "# Naming keys leaves the controller as it is, and the other way round; none removes both.\n";
static const char typed_keys_introduction[] =
    "# A key that is not listed types itself. To make W type the up arrow: key:up = W\n";

static void add_target_name(buffer_t *text, target_t target)
{
    if (target.kind == TARGET_ACTION) {
        buffer_add_text(text, action_infos[target.value].name);
        return;
    }
    if (target.pad) {
        buffer_format(text, "p%d:", target.pad + 1);
    }
    buffer_add_text(text, tokens_button_name(target.value));
}

static bool fail_to_name_target(const bindings_t *bindings, bytes_t name, problem_t *problem)
{
    target_t targets[MOST_LISTED_TARGETS];
    size_t count = bindings_list_targets(bindings, targets);
    buffer_t choices = {0};
    for (size_t i = 0; i < count; i++) {
        if (!targets[i].pad) {
            buffer_add_byte(&choices, ' ');
            add_target_name(&choices, targets[i]);
        }
    }
    problem_set(problem, STATUS_BAD_INPUT, "this game has no '%.*s'; choose from:%s",
                BYTES_ARGS(name), buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

static bool parse_typed_key(bytes_t name, target_t *target, problem_t *problem)
{
    controls_t controls = {0};
    char *token = alloc_format("key=%.*s", BYTES_ARGS(text_trimmed(name)));
    bool is_known = tokens_parse(bytes_of_text(token), &controls, problem);
    free(token);
    *target = (target_t){TARGET_TYPED_KEY, controls.key, 0};
    return is_known;
}

/* What only this window lacks is no mistake, since replays and packages read the same file. */
static bool parse_target(const bindings_t *bindings, bytes_t name, target_t *target,
                         problem_t *problem)
{
    const console_t *console = bindings->mode.console;
    for (int action = 0; action < ACTION_COUNT; action++) {
        if (text_is_word(name, action_infos[action].name)) {
            *target = (target_t){TARGET_ACTION, (uint8_t)action, 0};
            return true;
        }
    }
    bytes_t prefix;
    bytes_t key;
    if (console->reads_keys && text_split(name, ':', &prefix, &key) &&
        text_is_word(prefix, "key")) {
        return parse_typed_key(key, target, problem);
    }
    *target = (target_t){.kind = TARGET_PAD_BUTTON};
    return (tokens_parse_button(name, &target->pad, &target->value) &&
            target->pad < console->pad_count && target->value & console->pad_buttons) ||
           fail_to_name_target(bindings, name, problem);
}

/* One line of the file. */
typedef struct {
    target_t target;
    bool sources[SOURCE_COUNT];
    bool replaces_keys;
    bool replaces_buttons;
} change_t;

static bool parse_sources(bytes_t names, change_t *change, problem_t *problem)
{
    if (text_is_word(names, "none")) {
        change->replaces_keys = change->replaces_buttons = true;
        return true;
    }
    if (!names.size) {
        return FAIL(problem, STATUS_BAD_INPUT, "name a key or a button after the =, or write none");
    }
    for (int source; names.size; names = text_trimmed(names)) {
        if (!source_take(&names, &source, problem)) {
            return false;
        }
        change->sources[source] = true;
        change->replaces_keys |= source_is_key(source);
        change->replaces_buttons |= !source_is_key(source);
    }
    return !(change->replaces_buttons && change->target.pad) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "each controller plays its own pad, so give its buttons without p%d:",
                change->target.pad + 1);
}

static void apply_change(bindings_t *bindings, const change_t *change)
{
    for (int source = 0; source < SOURCE_COUNT; source++) {
        bool is_replaced = source_is_key(source) ? change->replaces_keys : change->replaces_buttons;
        if (change->sources[source]) {
            bindings->targets[source] = change->target;
        } else if (is_replaced && target_equal(bindings->targets[source], change->target)) {
            bindings->targets[source] = (target_t){0};
        }
    }
}

static bool apply_line(bindings_t *bindings, bytes_t line, problem_t *problem)
{
    bytes_t comment;
    text_split(line, '#', &line, &comment);
    if (!text_trimmed(line).size) {
        return true;
    }
    bytes_t name;
    bytes_t sources;
    if (!text_split(line, '=', &name, &sources)) {
        return FAIL(problem, STATUS_BAD_INPUT, "there is no =; write it like this: pause = P");
    }
    change_t change = {0};
    if (!parse_target(bindings, text_trimmed(name), &change.target, problem) ||
        !parse_sources(text_trimmed(sources), &change, problem)) {
        return false;
    }
    if (bindings_can_reach(bindings, change.target)) {
        apply_change(bindings, &change);
    }
    return true;
}

void controls_file_apply(bindings_t *bindings, bytes_t text, const char *path, buffer_t *mistakes)
{
    problem_t problem;
    if (!text_check_encoding(text, &problem)) {
        buffer_format(mistakes, "%s: %s\n", path, problem.text);
        return;
    }
    if (text.size && memchr(text.data, 0, text.size)) {
        buffer_format(mistakes, "%s: this is a binary file, not text\n", path);
        return;
    }
    text = text_without_mark(text);
    unsigned mistake_count = 0;
    bytes_t line;
    for (unsigned number = 1; text_take_line(&text, &line); number++) {
        if (!apply_line(bindings, line, &problem) && ++mistake_count <= MOST_MISTAKES) {
            buffer_format(mistakes, "%s:%u: %s\n", path, number, problem.text);
        }
    }
    if (mistake_count > MOST_MISTAKES) {
        buffer_format(mistakes, "%s: and %u more\n", path, mistake_count - MOST_MISTAKES);
    }
}

static void add_default_line(buffer_t *text, const bindings_t *bindings, target_t target)
{
    buffer_add_text(text, "# ");
    add_target_name(text, target);
    buffer_add_text(text, " =");
    size_t size_with_no_source = text->size;
    for (int source = 0; source < SOURCE_COUNT; source++) {
        if (target_equal(bindings->targets[source], target)) {
            buffer_format(text, "  %s", source_name(source));
        }
    }
    buffer_add_text(text, text->size == size_with_no_source ? "  none\n" : "\n");
}

/* A folder that cannot be written is reported when something that matters is lost. */
static void write_defaults(const bindings_t *bindings, const char *folder, const char *path)
{
    buffer_t text = {0};
    buffer_format(&text, "%s%s\n", introduction,
                  bindings->mode.console->reads_keys ? typed_keys_introduction : "");
    target_t targets[MOST_LISTED_TARGETS];
    size_t count = bindings_list_targets(bindings, targets);
    for (size_t i = 0; i < count; i++) {
        add_default_line(&text, bindings, targets[i]);
    }
    problem_t problem;
    bool is_written =
        os_make_folders(folder, &problem) && os_write_file(path, buffer_bytes(&text), 0, &problem);
    (void)is_written;
    buffer_free(&text);
}

void controls_file_load(bindings_t *bindings, const char *folder, buffer_t *mistakes)
{
    char *path = alloc_format("%s/" CONTROLS_FILE_NAME, folder);
    buffer_t text = {0};
    problem_t problem;
    if (!os_file_info(path, NULL)) {
        if (!bindings->mode.is_replay) {
            write_defaults(bindings, folder, path);
        }
    } else if (os_read_file(path, CONTROLS_FILE_LIMIT, &text, &problem)) {
        controls_file_apply(bindings, buffer_bytes(&text), path, mistakes);
    } else {
        buffer_format(mistakes, "%s\n", problem.text);
    }
    buffer_free(&text);
    free(path);
}
