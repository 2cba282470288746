/* What a table game's cart may call. */
#include "api/declare.h"
#include "consoles/table/description.h"
#include "consoles/table/input.h"
#include "consoles/table/table.h"

typedef enum { KIND_NONE, KIND_TEXT, KIND_NUMBER, KIND_BOOL, KIND_LIST, KIND_OBJECT } kind_t;

static void require_start(const table_t *table, const char *function)
{
    if (!table->frame.is_start) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "%s may be called only during start", function);
    }
}

static void declare(table_t *table, table_role_t role, table_shape_t shape, const char *name,
                    const char *help)
{
    guest_charge(table->declarations.count);
    const char *fault =
        table_declare(&table->declarations, role, shape, bytes_of_text(name), bytes_of_text(help));
    if (fault) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "cannot declare '%.64s': %s", name, fault);
    }
}

static void declare_command(table_t *table, const char *name, const char *help)
{
    require_start(table, "declare_command");
    declare(table, ROLE_COMMAND, SHAPE_TEXT, name, help);
}

static void declare_argument(table_t *table, const char *name, table_shape_t shape,
                             const char *help)
{
    require_start(table, "declare_argument");
    declare(table, ROLE_ARGUMENT, shape, name, help);
}

static void refuse(table_t *table, const char *reason)
{
    require_start(table, "refuse_start");
    if (!table->frame.refuses) {
        table->frame.refuses = true;
        problem_set(&table->frame.refusal, STATUS_BAD_INPUT, "%s", reason);
    }
}

static uint32_t declare_parameter(table_t *table, const char *name, table_shape_t shape,
                                  const char *help)
{
    require_start(table, "declare_parameter");
    declare(table, ROLE_PARAMETER, shape, name, help);
    const table_declaration_t *declared = &table->declarations.items[table->declarations.count - 1];
    for (size_t i = 0; i < table->setup.parameter_count; i++) {
        const parameter_t *given = &table->setup.parameters[i];
        if (!strcmp(given->name, name)) {
            problem_t problem;
            json_t *value = table_read_parameter(declared, given->value, &problem);
            if (value) {
                return table_values_add(&table->values, value);
            }
            refuse(table, problem.text);
        }
    }
    return 0;
}

static table_value_t look_up(const table_t *table, uint32_t value)
{
    return table_value(&table->values, value);
}

static uint32_t member_of(const table_t *table, uint32_t object, const char *name)
{
    guest_charge(look_up(table, object).count);
    return table_value_member(&table->values, object, bytes_of_text(name));
}

static uint32_t item_of(const table_t *table, uint32_t list, uint32_t index)
{
    table_value_t parent = look_up(table, list);
    return index < parent.count ? parent.first + index : 0;
}

static kind_t kind_of(const table_t *table, uint32_t value)
{
    static const kind_t kinds[] = {
        [JSON_OBJECT] = KIND_OBJECT,  [JSON_ARRAY] = KIND_LIST,  [JSON_STRING] = KIND_TEXT,
        [JSON_INTEGER] = KIND_NUMBER, [JSON_REAL] = KIND_NUMBER, [JSON_TRUE] = KIND_BOOL,
        [JSON_FALSE] = KIND_BOOL,     [JSON_NULL] = KIND_NONE,
    };
    const json_t *json = look_up(table, value).json;
    return json ? kinds[json_typeof(json)] : KIND_NONE;
}

static int64_t integer_of(const table_t *table, uint32_t value)
{
    const json_t *json = look_up(table, value).json;
    int64_t integer;
    return json_to_i64(json, &integer) ? integer : json_is_true(json);
}

static void keep_to_limit(const buffer_t *output, const char *what)
{
    if (output->size > TABLE_OUTPUT_LIMIT) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "one frame's %s is larger than the limit of 1 MiB",
                           what);
    }
}

static void add_line(buffer_t *output, const char *line, const char *what)
{
    buffer_add_text(output, line);
    buffer_add_byte(output, '\n');
    keep_to_limit(output, what);
}

static void put(table_t *table, table_entry_t entry)
{
    table_description_add(&table->frame.output.description, entry);
    keep_to_limit(&table->frame.output.description, "game_data");
}

static void put_number(table_t *table, const char *key, double number)
{
    number = api_canonical_f64(number);
    put(table, (table_entry_t){ENTRY_NUMBER, key, .bits = load_u64(&number)});
}

static void begin(table_t *table, table_entry_kind_t kind, const char *key)
{
    if (++table->frame.nesting > TABLE_NESTING_LIMIT) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "game_data is nested deeper than the limit of %d",
                           TABLE_NESTING_LIMIT);
    }
    put(table, (table_entry_t){.kind = kind, .key = key});
}

static void end_group(table_t *table)
{
    if (!table->frame.nesting) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "end_group has no object or list to end");
    }
    table->frame.nesting--;
    put(table, (table_entry_t){.kind = ENTRY_END, .key = ""});
}

/* clang-format off */
CARTC_CLASS(table, "table", table_t,
    "A turn-based game with no screen, played by commands that its cart defines.",

    ENUM(shape, table_shape_t, "What an argument or a parameter must be.",
         VALUE(SHAPE_TEXT, "A string."),
         VALUE(SHAPE_INTEGER, "A whole number that fits 64 signed bits."),
         VALUE(SHAPE_NUMBER, "Any number."),
         VALUE(SHAPE_TEXT_LIST, "A list of strings."),
         VALUE(SHAPE_INTEGER_LIST, "A list of whole numbers."),
         VALUE(SHAPE_NUMBER_LIST, "A list of numbers.")),
    ENUM(value_kind, kind_t, "What a value is. Values are handles, good until the frame ends.",
         VALUE(KIND_NONE, "Absent, or null."),
         VALUE(KIND_TEXT, "A string."),
         VALUE(KIND_NUMBER, "A number."),
         VALUE(KIND_BOOL, "True or false."),
         VALUE(KIND_LIST, "A list."),
         VALUE(KIND_OBJECT, "An object.")),
    CONSTANT(NO_VALUE, 0, "The handle of an absent value. It reads as empty, or as 0."),

    EXPORT(start, REQUIRED, VOID,
           "Declares the commands and parameters, sets the game up and describes it."),
    EXPORT(run_command, REQUIRED, VOID,
           "Plays one command, which may be undeclared or lack arguments, and describes the game."),

    PROPERTY(seed, U64, "The game's seed.", GET_BODY(return self->setup.seed;)),
    METHOD(declare_parameter, declare_parameter,
           RETURNS(U32, "Its value, or NO_VALUE if it was not given."),
           "During start: takes a --param. One that is undeclared or misshapen is refused.",
           ARG(STRING, name, "One word."),
           ARG(ENUM(shape), shape, "What it must be."),
           ARG(STRING, help, "A line for help.")),
    METHOD(refuse_start, refuse, VOID,
           "During start: turns the parameters down. Once start returns, the game exits with 2.",
           ARG(STRING, reason, "What is wrong with them.")),
    METHOD(declare_command, declare_command, VOID,
           "During start: offers a command at the terminal, and lists it in help.",
           ARG(STRING, name, "One word."),
           ARG(STRING, help, "A line for help.")),
    METHOD(declare_argument, declare_argument, VOID,
           "During start: adds an argument to the command just declared. A command that gives it "
           "another shape never reaches the cart.",
           ARG(STRING, name, "One word."),
           ARG(ENUM(shape), shape, "What it must be."),
           ARG(STRING, help, "A line for help.")),

    PROPERTY(command, TEXT, "The name of the command being played.",
             GET_BODY(return self->command.name;)),
    INLINE(is_command, RETURNS(BOOL, "Whether it is."),
           "Tests the name of the command being played.",
           BODY(return bytes_equal_text(self->command.name, name);),
           ARG(STRING, name, "The name to compare with.")),
    INLINE(argument, RETURNS(U32, "Its value, or NO_VALUE."),
           "Finds an argument of the command being played.",
           BODY(return member_of(self, self->command.arguments, name);),
           ARG(STRING, name, "The argument's name.")),

    METHOD(kind_of, kind_of, RETURNS(ENUM(value_kind), "Its kind."), "Tells what a value is.",
           ARG(U32, value, "A value.")),
    INLINE(text_of, RETURNS(TEXT, "UTF-8; empty if the value is not a string."), "Reads a string.",
           BODY(return json_to_text(look_up(self, value).json);),
           ARG(U32, value, "A value.")),
    INLINE(is_text, RETURNS(BOOL, "Whether the value is that very string."), "Tests a string.",
           BODY(const json_t *json = look_up(self, value).json;
                return json_is_string(json) && bytes_equal_text(json_to_text(json), text);),
           ARG(U32, value, "A value."),
           ARG(STRING, text, "The string to compare with.")),
    METHOD(integer_of, integer_of, RETURNS(I64, "The number; 1 for true; otherwise 0."),
           "Reads a whole number, or true or false.",
           ARG(U32, value, "A value.")),
    INLINE(number_of, RETURNS(F64, "The number; 0 if the value is not one."), "Reads any number.",
           BODY(return json_number_value(look_up(self, value).json);),
           ARG(U32, value, "A value.")),
    INLINE(count_of, RETURNS(U32, "How many; 0 for any other value."),
           "Counts the items of a list, or the members of an object.",
           BODY(return look_up(self, value).count;),
           ARG(U32, value, "A value.")),
    METHOD(item_of, item_of, RETURNS(U32, "The item, or NO_VALUE past the end."),
           "Finds an item of a list, or a member of an object by its position.",
           ARG(U32, list, "A value."),
           ARG(U32, index, "Counted from 0.")),
    METHOD(member_of, member_of, RETURNS(U32, "The member, or NO_VALUE."),
           "Finds a member of an object.",
           ARG(U32, object, "A value."),
           ARG(STRING, name, "The member's name.")),
    INLINE(name_of, RETURNS(TEXT, "UTF-8; empty if the value is not a member of an object."),
           "Reads the name of a member.",
           BODY(return look_up(self, value).name;),
           ARG(U32, value, "A value.")),

    INLINE(say, VOID, "Adds a line to what this frame says: the message of its response.",
           BODY(add_line(&self->frame.output.said, line, "text");),
           ARG(STRING, line, "UTF-8, with no newline at the end.")),
    INLINE(show, VOID,
           "Adds a line to the board that the terminal shows. A frame that adds none keeps the "
           "last board.",
           BODY(add_line(&self->frame.output.board, line, "board");),
           ARG(STRING, line, "UTF-8, with no newline at the end.")),
    INLINE(end_game, VOID, "Makes this frame the last. Its text and game_data still count.",
           BODY(self->frame.ends_game = true;)),

    INLINE(put_text, VOID,
           "Adds a string to game_data. A frame that adds nothing keeps the last game_data.",
           BODY(put(self, (table_entry_t){ENTRY_TEXT, key, .text = text});),
           ARG(STRING, key, "Its name; empty in a list."),
           ARG(STRING, text, "UTF-8.")),
    INLINE(put_integer, VOID, "Adds a whole number to game_data.",
           BODY(put(self, (table_entry_t){ENTRY_INTEGER, key, .bits = (uint64_t)integer});),
           ARG(STRING, key, "Its name; empty in a list."),
           ARG(I64, integer, "The number.")),
    METHOD(put_number, put_number, VOID, "Adds any number to game_data.",
           ARG(STRING, key, "Its name; empty in a list."),
           ARG(F64, number, "The number. NaN and the infinities become null.")),
    INLINE(put_bool, VOID, "Adds true or false to game_data.",
           BODY(put(self, (table_entry_t){.kind = truth ? ENTRY_TRUE : ENTRY_FALSE, .key = key});),
           ARG(STRING, key, "Its name; empty in a list."),
           ARG(BOOL, truth, "Which.")),
    INLINE(put_null, VOID, "Adds null to game_data.",
           BODY(put(self, (table_entry_t){.kind = ENTRY_NULL, .key = key});),
           ARG(STRING, key, "Its name; empty in a list.")),
    INLINE(begin_object, VOID,
           "Adds an object to game_data, to hold all that follows until end_group.",
           BODY(begin(self, ENTRY_OBJECT, key);),
           ARG(STRING, key, "Its name; empty in a list.")),
    INLINE(begin_list, VOID, "Adds a list to game_data, to hold all that follows until end_group.",
           BODY(begin(self, ENTRY_LIST, key);),
           ARG(STRING, key, "Its name; empty in a list.")),
    METHOD(end_group, end_group, VOID,
           "Ends the innermost object or list. The end of the frame ends any that are still open."))
/* clang-format on */
