#include "generate/debug/c_variables.h"

#include "base/text.h"
#include "machine/abi.h"
#include "wasm/debug/demangle.h"

/* Members in order of their places, with whatever is between them. */
typedef struct {
    buffer_t *c;
    int64_t end;
    name_set_t names;
} record_t;

static void add_gap(record_t *record, int64_t place)
{
    enum { LARGEST_UNSEEN = 8 };
    int64_t size = place - record->end;
    if (size > LARGEST_UNSEEN) {
        buffer_format(record->c, "  char gap_$%zu[%lld];\n", record->names.names.count,
                      (long long)size);
    }
    for (int64_t i = 0; size <= LARGEST_UNSEEN && i < size; i++) {
        buffer_add_text(record->c, "  char : 8;\n");
    }
    record->end = place;
}

/* A name that C or its compilers have taken gets a dollar sign, and a repeated one a number. */
static void add_name(record_t *record, bytes_t given)
{
    static const char keywords[] =
        "asm auto break case char const continue default do double else enum extern float for goto "
        "if inline int linux long register "
        "restrict return short signed sizeof static struct switch typedef typeof union unix "
        "unsigned void volatile while WIN32 WIN64 WINNT";
    buffer_t name = {0};
    demangle_add_last_word(&name, given);
    const char *text = buffer_text(&name);
    if (!name.size || text_lists_word(keywords, text) ||
        (text[0] == '_' && (text[1] == '_' || (text[1] >= 'A' && text[1] <= 'Z')))) {
        buffer_add_text(&name, "$");
    }
    while (name_set_find(&record->names, buffer_bytes(&name)) != NO_INDEX) {
        buffer_format(&name, "_%zu", record->names.names.count);
    }
    name_set_add(&record->names, buffer_bytes(&name));
    buffer_format(record->c, " %s;\n", buffer_text(&name));
    buffer_free(&name);
}

static void add_members(record_t *record, uint32_t module, const variables_t *variables,
                        const variable_list_t *members, int64_t start, bool is_union)
{
    for (size_t i = 0; i < members->count; i++) {
        const variable_t *member = &members->items[i];
        if (is_union || start + member->place >= record->end) {
            add_gap(record, is_union ? record->end : start + member->place);
            buffer_format(record->c, "  type_%u_%u", module, member->type);
            add_name(record, member->name);
            record->end += is_union ? 0 : variables->types.items[member->type].size;
        }
    }
}

static void add_record(buffer_t *c, uint32_t module, const variables_t *variables,
                       const variable_type_t *type)
{
    const variable_list_t *members = &type->members;
    bool is_union = members->count > 1 && !members->items[members->count - 1].place;
    record_t record = {.c = c};
    buffer_format(c, "%s __attribute__((packed)) {\n", is_union ? "union" : "struct");
    add_members(&record, module, variables, members, 0, is_union);
    if (is_union) {
        buffer_format(c, "  char gap_$[%u];\n", type->size);
    } else {
        add_gap(&record, type->size);
    }
    buffer_add_text(c, "}");
    name_set_free(&record.names);
}

static const char *number_type(const variable_type_t *type)
{
    static const char *const integers[][2] = {[1] = {"signed char", "unsigned char"},
                                              [2] = {"short", "unsigned short"},
                                              [4] = {"int", "unsigned"},
                                              [8] = {"long long", "unsigned long long"}};
    return type->kind == VARIABLE_BOOLEAN ? "_Bool"
           : type->kind == VARIABLE_FLOAT ? (type->size == 4 ? "float" : "double")
                                          : integers[type->size][type->kind == VARIABLE_UNSIGNED];
}

static void add_type(buffer_t *c, uint32_t module, const variables_t *variables, uint32_t number)
{
    const variable_type_t *type = &variables->types.items[number];
    buffer_add_text(c, "typedef ");
    if (type->kind == VARIABLE_ARRAY) {
        buffer_format(c, "type_%u_%u type_%u_%u[%u];\n", module, type->element, module, number,
                      type->size / variables->types.items[type->element].size);
        return;
    }
    if (type->kind == VARIABLE_RECORD) {
        add_record(c, module, variables, type);
    } else {
        buffer_add_text(c, number_type(type));
    }
    buffer_format(c, " type_%u_%u;\n", module, number);
}

/* As machine/abi.h lays them out. */
static int64_t place_of_slot(uint32_t slot)
{
    return -(int64_t)(sizeof(guest_core_t) + sizeof(uint64_t) * (slot + (size_t)1));
}

static void add_globals(record_t *record, const program_t *program, const program_module_t *linked)
{
    static const char letters[] = "iIfF";
    static const char *const types[] = {"int", "long long", "float", "double"};
    const items_t *items = &linked->module->items[ITEM_GLOBAL];
    for (size_t i = items->count; i-- > 0;) {
        const program_global_t *global = &program->globals.items[linked->numbers[ITEM_GLOBAL][i]];
        const char *letter = strchr(letters, global->type);
        if (letter && items->items[i].name.size && global->slot != NO_INDEX &&
            place_of_slot(global->slot) >= record->end) {
            add_gap(record, place_of_slot(global->slot));
            buffer_format(record->c, "  %s", types[letter - letters]);
            add_name(record, items->items[i].name);
            record->end += *letter == 'i' || *letter == 'f' ? 4 : 8;
        }
    }
}

void c_add_variables(buffer_t *c, buffer_t *setting, const program_t *program, uint32_t module,
                     const variables_t *variables)
{
    for (uint32_t i = 0; i < variables->types.count; i++) {
        add_type(c, module, variables, i);
    }
    int64_t start = place_of_slot(program->slot_count);
    record_t record = {c, .end = start};
    buffer_add_text(c, "static struct __attribute__((packed)) {\n");
    add_globals(&record, program, &program->modules.items[module]);
    int64_t memory = (int64_t)(program_memory_of(program, module) * GUEST_MEMORY_STRIDE);
    add_members(&record, module, variables, &variables->statics, memory, false);
    char *name = alloc_format(module + 1 == program->modules.count ? "cart" : "cart_%u", module);
    buffer_format(c, "} *volatile %s;\n", name);
    buffer_format(setting, "  %s = (void *)(base + %lld);\n", name, (long long)start);
    free(name);
    name_set_free(&record.names);
}
