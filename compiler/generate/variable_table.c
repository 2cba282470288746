#include "generate/variable_table.h"

#include "generate/c_text.h"
#include "wasm/debug/demangle.h"
#include "wasm/debug/variables.h"

static void begin_row(buffer_t *c, bytes_t name)
{
    buffer_add_text(c, "  {");
    c_add_string(c, name);
    buffer_add_text(c, ", ");
}

static void add_rows(buffer_t *c, uint32_t module, const variable_list_t *list, uint32_t memory,
                     bool keeps_nameless)
{
    for (const variable_t *each = list->items; each < list->items + list->count; each++) {
        if (each->name.size || keeps_nameless) {
            begin_row(c, each->name);
            buffer_format(c, "&type_%u_%u, %uu, HOME_MEMORY, %u},\n", module, each->type,
                          each->place, memory);
        }
    }
}

static void add_types(buffer_t *c, uint32_t module, const variables_t *variables)
{
    for (uint32_t i = 0; i < variables->types.count; i++) {
        const variable_type_t *type = &variables->types.items[i];
        buffer_format(c, "static const cart_type_t type_%u_%u = {%d, %uu", module, i, type->kind,
                      type->size);
        if (type->kind == VARIABLE_ARRAY) {
            buffer_format(c, ", &type_%u_%u", module, type->element);
        } else if (type->kind == VARIABLE_RECORD) {
            buffer_add_text(c, ", 0, (const cart_variable_t[]){\n");
            add_rows(c, module, &type->members, 0, true);
            buffer_add_text(c, "  {0}}");
        }
        buffer_add_text(c, "};\n");
    }
}

/* `seen` has each name with its global's number, since modules may share a global. */
static void add_global(buffer_t *c, const program_t *program, uint32_t module, uint32_t index,
                       bytes_t name, name_set_t *seen)
{
    static const char letters[] = "iIfF";
    uint32_t number = program->modules.items[module].numbers[ITEM_GLOBAL][index];
    const program_global_t *global = &program->globals.items[number];
    const char *letter = strchr(letters, global->type);
    char *key = alloc_format("%u %.*s", number, BYTES_ARGS(name));
    size_t count = seen->names.count;
    if (letter && name.size && name_set_add(seen, bytes_of_text(key)) == count) {
        bool has_slot = global->slot != NO_INDEX;
        begin_row(c, name);
        buffer_format(c, "global_types + %td, %lluu, %s, %u},\n", letter - letters,
                      (unsigned long long)(has_slot ? global->slot : global->bits[0]),
                      has_slot ? "HOME_SLOT" : "HOME_CODE", program_memory_of(program, module));
    }
    free(key);
}

static void add_globals(buffer_t *c, const program_t *program, uint32_t number, name_set_t *seen)
{
    const module_t *module = program->modules.items[number].module;
    for (size_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].kind == ITEM_GLOBAL) {
            add_global(c, program, number, module->exports.items[i].index,
                       module->export_names.names.items[i], seen);
        }
    }
    /* AssemblyScript's static variables are globals, named as in game/score. */
    for (uint32_t i = 0; i < module->items[ITEM_GLOBAL].count; i++) {
        buffer_t word = {0};
        bytes_t name = module->items[ITEM_GLOBAL].items[i].name;
        demangle_add_last_word(&word, name);
        const export_t *export = module_export(module, buffer_bytes(&word));
        if (word.size && name.data[0] != '~' && (!export || export->kind != ITEM_GLOBAL)) {
            add_global(c, program, number, i, buffer_bytes(&word), seen);
        }
        buffer_free(&word);
    }
}

void variable_table_write(const program_t *program, buffer_t *c)
{
    buffer_add_text(c, "static const cart_type_t global_types[] = {\n  {VARIABLE_SIGNED, 4}, "
                       "{VARIABLE_SIGNED, 8}, {VARIABLE_FLOAT, 4}, {VARIABLE_FLOAT, 8}};\n");
    buffer_t rows = {0};
    for (uint32_t i = 0; i < program->modules.count; i++) {
        variables_t variables = variables_read(program->modules.items[i].module);
        add_types(c, i, &variables);
        add_rows(&rows, i, &variables.statics, program_memory_of(program, i), false);
        variables_free(&variables);
    }
    name_set_t seen = {0};
    for (uint32_t i = 0; i < program->modules.count; i++) {
        add_globals(&rows, program, i, &seen);
    }
    buffer_format(c, "static const cart_variable_t variables[] = {\n%s  {0}};\n",
                  buffer_text(&rows));
    name_set_free(&seen);
    buffer_free(&rows);
}
