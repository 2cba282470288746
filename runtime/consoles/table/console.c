/* The table console: a frame is one command, and its output is text and game_data. */
#include <stdio.h>

#include "base/text.h"
#include "consoles/commands.h"
#include "consoles/exploring.h"
#include "consoles/table/description.h"
#include "consoles/table/input.h"
#include "consoles/table/table.h"

static bool parse_parameter(const char *argument, buffer_t *name, buffer_t *value,
                            problem_t *problem)
{
    bytes_t before;
    bytes_t after;
    if (!text_split(bytes_of_text(argument), '=', &before, &after) || !text_trimmed(before).size ||
        !text_is_utf8(before)) {
        return FAIL(problem, STATUS_BAD_INPUT, "'%s' is not NAME=VALUE", argument);
    }
    buffer_add_bytes(name, text_trimmed(before));
    buffer_add_bytes(value, after);
    return true;
}

static void *create(const console_setup_t *setup, problem_t *problem)
{
    for (size_t i = 0; i < setup->parameter_count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (!strcmp(setup->parameters[earlier].name, setup->parameters[i].name)) {
                problem_set(problem, STATUS_BAD_INPUT,
                            "the parameter '%s' is given twice; a list is written a,b,c",
                            setup->parameters[i].name);
                return NULL;
            }
        }
    }
    table_t *table = alloc_zeroed(1, sizeof *table);
    table->setup = *setup;
    table->guest = console_add_guest(setup, 0, table, (log_sink_t){0});
    table->run_command = guest_find(table->guest, "run_command", GUEST_FUNCTION);
    return table;
}

static void free_output(table_output_t *output)
{
    buffer_free(&output->said);
    buffer_free(&output->board);
    buffer_free(&output->description);
}

static void destroy(void *game)
{
    table_t *table = game;
    table_declarations_free(&table->declarations);
    free_output(&table->output);
    free_output(&table->frame.output);
    buffer_free(&table->command.input);
    json_decref(table->command.json);
    table_values_clear(&table->values);
    free(table->values.items);
    free(table);
}

static void begin_frame(table_frame_t *frame, bool is_start)
{
    frame->is_start = is_start;
    frame->nesting = 0;
    frame->ends_game = false;
    frame->refuses = false;
    buffer_truncate(&frame->output.said, 0);
    buffer_truncate(&frame->output.board, 0);
    buffer_truncate(&frame->output.description, 0);
}

static void swap(buffer_t *left, buffer_t *right)
{
    buffer_t held = *left;
    *left = *right;
    *right = held;
}

static void end_frame(table_t *table, bool completed, outcome_t *outcome)
{
    table_output_t *fresh = &table->frame.output;
    if (!completed) {
        return;
    }
    swap(&table->output.said, &fresh->said);
    if (fresh->board.size) {
        swap(&table->output.board, &fresh->board);
    }
    if (fresh->description.size) {
        swap(&table->output.description, &fresh->description);
    }
    if (table->frame.ends_game) {
        outcome->phase = GAME_ENDED;
    }
}

static bool declares_all_parameters(const table_t *table, problem_t *problem)
{
    for (size_t i = 0; i < table->setup.parameter_count; i++) {
        bytes_t name = bytes_of_text(table->setup.parameters[i].name);
        if (!table_find(&table->declarations, ROLE_PARAMETER, name)) {
            return table_unknown(&table->declarations, ROLE_PARAMETER, name, problem);
        }
    }
    return true;
}

static void boot(void *game, outcome_t *outcome)
{
    table_t *table = game;
    table_frame_t *frame = &table->frame;
    begin_frame(frame, true);
    bool completed =
        console_start_guest(table->guest, outcome) &&
        console_survived(
            guest_call(table->guest, guest_find(table->guest, "start", GUEST_FUNCTION), NULL),
            table->guest, outcome);
    end_frame(table, completed, outcome);
    if (!completed) {
        table_declarations_free(&table->declarations);
    }
    if (frame->refuses || (completed && !declares_all_parameters(table, &frame->refusal))) {
        *outcome = (outcome_t){.phase = GAME_REFUSED};
        snprintf(outcome->reason, sizeof outcome->reason, "%.255s", frame->refusal.text);
    }
}

static void read_command(table_t *table, bytes_t input)
{
    table_command_t *command = &table->command;
    if (bytes_equal(input, buffer_bytes(&command->input))) {
        return;
    }
    buffer_set(&command->input, input);
    table_values_clear(&table->values);
    json_decref(command->json);
    command->json = table_unpack(input);
    command->name = json_to_text(json_array_get(command->json, 0));
    command->arguments =
        table_values_add(&table->values, json_incref(json_array_get(command->json, 1)));
}

static void step(void *game, bytes_t input, outcome_t *outcome)
{
    table_t *table = game;
    begin_frame(&table->frame, false);
    read_command(table, input);
    bool completed =
        !table->command.json ||
        console_survived(guest_call(table->guest, table->run_command, NULL), table->guest, outcome);
    end_frame(table, completed, outcome);
}

static uint64_t output_hash(void *game)
{
    const table_output_t *output = &((const table_t *)game)->output;
    uint64_t hash = hash64(output->said.data, output->said.size, 0);
    hash = hash64(output->board.data, output->board.size, hash);
    return hash64(output->description.data, output->description.size, hash);
}

static void sync_state(void *game, archive_t *archive)
{
    table_t *table = game;
    table_declarations_sync(&table->declarations, archive);
    archive_buffer(archive, &table->output.said, TABLE_OUTPUT_LIMIT);
    archive_buffer(archive, &table->output.board, TABLE_OUTPUT_LIMIT);
    archive_buffer(archive, &table->output.description, TABLE_OUTPUT_LIMIT);
    if (archive_is_loading(archive)) {
        json_t *trial = json_object();
        archive_require(archive,
                        table_description_to_json(buffer_bytes(&table->output.description), trial),
                        "the game_data is malformed");
        json_decref(trial);
    }
}

static void describe(void *game, json_t *data)
{
    const table_t *table = game;
    table_description_to_json(buffer_bytes(&table->output.description), data);
}

/* A cart that shows no board can still be played by its game_data. */
static void draw_as_text(void *game, uint32_t size, buffer_t *text)
{
    (void)size;
    const table_t *table = game;
    text_add_utf8(text, buffer_bytes(&table->output.board));
    if (!table->output.board.size && table->output.description.size) {
        json_t *data = json_object();
        describe(game, data);
        json_add_to_buffer(text, data, JSON_INDENT(2));
        buffer_add_byte(text, '\n');
        json_decref(data);
    }
}

static const table_declarations_t *declarations(const void *game)
{
    return &((const table_t *)game)->declarations;
}

static bool pack(void *game, bytes_t name, json_t *arguments, buffer_t *input, problem_t *problem)
{
    return table_pack(declarations(game), name, arguments, input, problem);
}

static bool pack_typed(void *game, bytes_t line, buffer_t *input, problem_t *problem)
{
    return table_pack_typed(declarations(game), line, input, problem);
}

static bytes_t said(void *game)
{
    return buffer_bytes(&((const table_t *)game)->output.said);
}

static bool declares(void *game, bytes_t command)
{
    return table_find(declarations(game), ROLE_COMMAND, command);
}

static void help(void *game, bytes_t command, buffer_t *text)
{
    table_help(declarations(game), command, text);
}

static const struct console_commands commands = {
    .pack = pack,
    .pack_typed = pack_typed,
    .unpack = table_unpack_request,
    .said = said,
    .declares = declares,
    .help = help,
};

static void list_commands(void *game, json_t *list)
{
    json_t *arguments = NULL;
    for (size_t i = 0; i < declarations(game)->count; i++) {
        const table_declaration_t *declared = &declarations(game)->items[i];
        const char *name = buffer_text(&declared->name);
        if (declared->role == ROLE_COMMAND) {
            json_array_append_new(list, json_pack("[so]", name, arguments = json_object()));
        } else if (declared->role == ROLE_ARGUMENT) {
            table_shape_t shape = table_item_shape(declared->shape);
            json_t *item = shape == SHAPE_TEXT      ? json_string("")
                           : shape == SHAPE_INTEGER ? json_integer(0)
                                                    : json_real(0);
            json_object_set_new(arguments, name,
                                table_shape_is_list(declared->shape) ? json_pack("[o]", item)
                                                                     : item);
        }
    }
}

static const struct console_exploring exploring = {.list_commands = list_commands};

static const console_option_t options[] = {
    {"--param", "NAME=VALUE", "a start parameter; a list is written a,b,c", parse_parameter},
    {0},
};

const console_t console_table = {
    .name = "table",
    .summary = "turn-based games with no screen, played by commands",
    .api = &cartc_class_table,
    .frame_export = "run_command",
    .options = options,
    .create = create,
    .destroy = destroy,
    .boot = boot,
    .step = step,
    .output_hash = output_hash,
    .sync = sync_state,
    .text_extension = "txt",
    .draw_as_text = draw_as_text,
    .describe = describe,
    .commands = &commands,
    .exploring = &exploring,
};
