#include "consoles/table/declarations.h"

#include "base/text.h"

enum { HELP_COLUMN = 28 };

static bool is_plain_name(bytes_t name)
{
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] <= ' ' || strchr("\"=,\x7F", name.data[i])) {
            return false;
        }
    }
    return name.size && name.size <= TABLE_NAME_LIMIT && text_is_utf8(name);
}

static const char *check_argument(const table_declarations_t *all, bytes_t name)
{
    size_t end = all->count;
    for (; end && all->items[end - 1].role == ROLE_ARGUMENT; end--) {
        if (bytes_equal(buffer_bytes(&all->items[end - 1].name), name)) {
            return "the name is declared twice";
        }
    }
    bool has_command = end && all->items[end - 1].role == ROLE_COMMAND;
    return has_command ? NULL : "an argument must be declared straight after its command";
}

static const char *check(const table_declarations_t *all, table_role_t role, bytes_t name,
                         bytes_t help)
{
    if (all->count == TABLE_DECLARATION_LIMIT) {
        return "there are more declarations than the limit of 1024";
    }
    if (!is_plain_name(name)) {
        return "a name is 1 to 64 bytes of UTF-8, with no space, comma, quote or equals sign";
    }
    if (help.size > TABLE_HELP_LIMIT) {
        return "the help is longer than the limit of 1024 bytes";
    }
    if (role == ROLE_ARGUMENT) {
        return check_argument(all, name);
    }
    return table_find(all, role, name) ? "the name is declared twice" : NULL;
}

const char *table_declare(table_declarations_t *all, table_role_t role, table_shape_t shape,
                          bytes_t name, bytes_t help)
{
    const char *fault = check(all, role, name, help);
    if (!fault) {
        table_declaration_t added = {.role = role, .shape = shape};
        buffer_add_bytes(&added.name, name);
        buffer_add_bytes(&added.help, help);
        ARRAY_PUSH(all, added);
    }
    return fault;
}

static void sync_one(table_declaration_t *declaration, archive_t *archive)
{
    uint32_t role = declaration->role;
    uint32_t shape = declaration->shape;
    archive_at_most(archive, &role, ROLE_PARAMETER, "a declaration has an unknown role");
    archive_at_most(archive, &shape, SHAPE_NUMBER_LIST, "a declaration has an unknown shape");
    declaration->role = (table_role_t)role;
    declaration->shape = (table_shape_t)shape;
    archive_buffer(archive, &declaration->name, TABLE_NAME_LIMIT);
    archive_buffer(archive, &declaration->help, TABLE_HELP_LIMIT);
}

void table_declarations_sync(table_declarations_t *all, archive_t *archive)
{
    uint32_t count = (uint32_t)all->count;
    archive_at_most(archive, &count, TABLE_DECLARATION_LIMIT, "there are too many declarations");
    if (!archive_is_loading(archive)) {
        for (uint32_t i = 0; i < count; i++) {
            sync_one(&all->items[i], archive);
        }
        return;
    }
    table_declarations_free(all);
    table_declaration_t loaded = {0};
    for (uint32_t i = 0; i < count && !archive->error; i++) {
        sync_one(&loaded, archive);
        const char *fault = table_declare(all, loaded.role, loaded.shape,
                                          buffer_bytes(&loaded.name), buffer_bytes(&loaded.help));
        archive_require(archive, !fault, fault);
    }
    buffer_free(&loaded.name);
    buffer_free(&loaded.help);
}

void table_declarations_free(table_declarations_t *all)
{
    for (size_t i = 0; i < all->count; i++) {
        buffer_free(&all->items[i].name);
        buffer_free(&all->items[i].help);
    }
    free(all->items);
    *all = (table_declarations_t){0};
}

const table_declaration_t *table_find(const table_declarations_t *all, table_role_t role,
                                      bytes_t name)
{
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].role == role && bytes_equal(buffer_bytes(&all->items[i].name), name)) {
            return &all->items[i];
        }
    }
    return NULL;
}

const table_declaration_t *table_next_argument(const table_declarations_t *all,
                                               const table_declaration_t *after)
{
    const table_declaration_t *next = after + 1;
    return next < all->items + all->count && next->role == ROLE_ARGUMENT ? next : NULL;
}

bool table_unknown(const table_declarations_t *all, table_role_t role, bytes_t name,
                   problem_t *problem)
{
    buffer_t known = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].role == role) {
            buffer_format(&known, "%s%s", known.size ? ", " : "", buffer_text(&all->items[i].name));
        }
    }
    name.size = name.size < TABLE_NAME_LIMIT ? name.size : TABLE_NAME_LIMIT;
    problem_set(problem, STATUS_BAD_INPUT, "there is no %s '%.*s'; the game has %s",
                role == ROLE_COMMAND ? "command" : "parameter", BYTES_ARGS(name),
                known.size ? buffer_text(&known) : "none");
    buffer_free(&known);
    return false;
}

/* Ends a line that began at `start` with the declaration's help, in a column if there is room. */
static void end_with_help(buffer_t *text, size_t start, const table_declaration_t *declaration)
{
    if (declaration->help.size) {
        size_t width = text->size - start;
        int gap = width + 2 < HELP_COLUMN ? (int)(HELP_COLUMN - width) : 2;
        buffer_format(text, "%*s%s", gap, "", buffer_text(&declaration->help));
    }
    buffer_add_byte(text, '\n');
}

static void add_placeholder(buffer_t *text, const table_declaration_t *argument)
{
    buffer_format(text, " <%s>%s", buffer_text(&argument->name),
                  table_shape_is_list(argument->shape) ? "..." : "");
}

static void explain_command(const table_declarations_t *all, const table_declaration_t *command,
                            buffer_t *text)
{
    size_t start = text->size;
    buffer_format(text, "  %s", buffer_text(&command->name));
    for (const table_declaration_t *at = command; (at = table_next_argument(all, at));) {
        add_placeholder(text, at);
    }
    end_with_help(text, start, command);
    for (const table_declaration_t *at = command; (at = table_next_argument(all, at));) {
        if (at->help.size) {
            buffer_format(text, "%*s%s: %s\n", HELP_COLUMN + 2, "", buffer_text(&at->name),
                          buffer_text(&at->help));
        }
    }
}

static void explain_parameter(const table_declaration_t *parameter, buffer_t *text)
{
    size_t start = text->size;
    buffer_format(text, "  --param %s=%s%s", buffer_text(&parameter->name),
                  table_item_shape(parameter->shape) == SHAPE_TEXT ? "TEXT" : "N",
                  table_shape_is_list(parameter->shape) ? ",..." : "");
    end_with_help(text, start, parameter);
}

void table_help(const table_declarations_t *all, bytes_t command, buffer_t *text)
{
    const char *heading = "Start parameters:\n";
    for (size_t i = 0; !command.size && i < all->count; i++) {
        if (all->items[i].role == ROLE_PARAMETER) {
            buffer_add_text(text, heading);
            heading = "";
            explain_parameter(&all->items[i], text);
        }
    }
    buffer_add_text(text, command.size ? "" : "Commands:\n");
    for (size_t i = 0; i < all->count; i++) {
        const table_declaration_t *at = &all->items[i];
        if (at->role == ROLE_COMMAND &&
            (!command.size || bytes_equal(command, buffer_bytes(&at->name)))) {
            explain_command(all, at, text);
        }
    }
}
