/* The table console's readers: typed commands, a replay's input and a snapshot's game_data. */
#include "consoles/table/description.h"
#include "consoles/table/input.h"

static void declare(table_declarations_t *all, table_role_t role, table_shape_t shape,
                    const char *name)
{
    if (table_declare(all, role, shape, bytes_of_text(name), (bytes_t){0})) {
        abort();
    }
}

/* Whatever is packed must be read as a command. */
static void check_typed(bytes_t line)
{
    table_declarations_t all = {0};
    declare(&all, ROLE_COMMAND, SHAPE_TEXT, "a");
    declare(&all, ROLE_ARGUMENT, SHAPE_NUMBER_LIST, "numbers");
    declare(&all, ROLE_ARGUMENT, SHAPE_TEXT, "text");
    declare(&all, ROLE_COMMAND, SHAPE_TEXT, "b");
    declare(&all, ROLE_ARGUMENT, SHAPE_INTEGER, "integer");
    declare(&all, ROLE_ARGUMENT, SHAPE_TEXT_LIST, "texts");
    buffer_t input = {0};
    problem_t problem;
    if (table_pack_typed(&all, line, &input, &problem)) {
        json_t *command = table_unpack(buffer_bytes(&input));
        if (!command) {
            abort();
        }
        json_decref(command);
    }
    buffer_free(&input);
    table_declarations_free(&all);
}

/* Whatever is described must come back from its text unchanged. */
static void check_description(bytes_t description)
{
    json_t *data = json_object();
    if (table_description_to_json(description, data)) {
        buffer_t text = {0};
        problem_t problem;
        json_add_to_buffer(&text, data, JSON_COMPACT);
        json_t *again = json_from_bytes(buffer_bytes(&text), &problem);
        if (!json_equal(data, again)) {
            abort();
        }
        json_decref(again);
        buffer_free(&text);
    }
    json_decref(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes_t bytes = {data, size};
    buffer_t request = {0};
    check_typed(bytes);
    check_description(bytes);
    table_unpack_request(bytes, &request);
    buffer_free(&request);
    return 0;
}
