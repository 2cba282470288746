#include "wasm/debug/variables.h"

#include "wasm/debug/dwarf.h"

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUM = 0x04,
    TAG_MEMBER = 0x0D,
    TAG_POINTER = 0x0F,
    TAG_REFERENCE = 0x10,
    TAG_STRUCT = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1C,
    TAG_SUBRANGE = 0x21,
    TAG_BASE = 0x24,
    TAG_CONST = 0x26,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_ATOMIC = 0x47,
};
enum { ENCODING_BOOLEAN = 2, ENCODING_FLOAT = 4, ENCODING_SIGNED = 5, ENCODING_SIGNED_CHAR = 6 };
enum { DEEPEST_TYPE = 64, POINTER_SIZE = 4 };

typedef struct {
    dwarf_entries_t entries;
    variables_t variables;
    bool *is_seen; /* these three are by entry */
    uint32_t *types;
    uint32_t *next_sibling;
} reader_t;

static uint32_t type_of(reader_t *reader, uint32_t entry, unsigned depth);

static uint32_t add_type(reader_t *reader, variable_type_t type)
{
    if (!type.size) {
        return NO_INDEX;
    }
    ARRAY_PUSH(&reader->variables.types, type);
    return (uint32_t)reader->variables.types.count - 1;
}

static uint32_t add_number(reader_t *reader, uint32_t encoding, uint32_t size)
{
    variable_kind_t kind = encoding == ENCODING_FLOAT                  ? VARIABLE_FLOAT
                           : encoding == ENCODING_BOOLEAN && size == 1 ? VARIABLE_BOOLEAN
                           : encoding == ENCODING_SIGNED || encoding == ENCODING_SIGNED_CHAR
                               ? VARIABLE_SIGNED
                               : VARIABLE_UNSIGNED;
    bool is_usual = size == 4 || size == 8 || (size <= 2 && kind != VARIABLE_FLOAT);
    return add_type(reader, (variable_type_t){kind, .size = is_usual ? size : 0});
}

static uint32_t first_child(const reader_t *reader, uint32_t entry)
{
    bool has_child =
        entry + 1 < reader->entries.count && reader->entries.items[entry + 1].parent == entry;
    return has_child ? entry + 1 : NO_INDEX;
}

/* One array for each of the subranges from this one on. */
static uint32_t add_arrays(reader_t *reader, uint32_t subrange, uint32_t element, unsigned depth)
{
    if (subrange == NO_INDEX || reader->entries.items[subrange].tag != TAG_SUBRANGE) {
        return element;
    }
    element = depth < DEEPEST_TYPE
                  ? add_arrays(reader, reader->next_sibling[subrange], element, depth + 1)
                  : NO_INDEX;
    uint32_t size;
    if (element == NO_INDEX ||
        __builtin_mul_overflow(reader->variables.types.items[element].size,
                               reader->entries.items[subrange].count, &size)) {
        return NO_INDEX;
    }
    return add_type(reader, (variable_type_t){VARIABLE_ARRAY, size, .element = element});
}

static int by_place(const void *left, const void *right)
{
    const variable_t *one = left;
    const variable_t *other = right;
    return one->place != other->place ? (one->place > other->place) - (one->place < other->place)
                                      : bytes_compare(one->name, other->name);
}

static void sort(variable_list_t *list)
{
    if (list->count) {
        qsort(list->items, list->count, sizeof *list->items, by_place);
    }
}

static void add_if_within(const reader_t *reader, variable_list_t *list, variable_t variable,
                          uint32_t size)
{
    if (variable.type < reader->variables.types.count &&
        (uint64_t)variable.place + reader->variables.types.items[variable.type].size <= size) {
        ARRAY_PUSH(list, variable);
    }
}

static uint32_t add_record(reader_t *reader, uint32_t entry, unsigned depth)
{
    variable_type_t record = {VARIABLE_RECORD, .size = reader->entries.items[entry].size};
    bool is_union = reader->entries.items[entry].tag == TAG_UNION;
    for (uint32_t child = first_child(reader, entry); child != NO_INDEX;
         child = reader->next_sibling[child]) {
        const dwarf_entry_t *member = &reader->entries.items[child];
        if ((member->tag == TAG_MEMBER || member->tag == TAG_INHERITANCE) &&
            !member->is_bit_field && (member->has_place || is_union)) {
            add_if_within(
                reader, &record.members,
                (variable_t){member->name, member->place, type_of(reader, member->type, depth)},
                record.size);
        }
    }
    sort(&record.members);
    return add_type(reader, record);
}

static uint32_t describe(reader_t *reader, uint32_t entry, unsigned depth)
{
    const dwarf_entry_t *type = &reader->entries.items[entry];
    switch (type->tag) {
    case TAG_ENUM:
        return type->type == NO_INDEX ? add_number(reader, type->encoding, type->size)
                                      : type_of(reader, type->type, depth);
    case TAG_BASE:
        return add_number(reader, type->encoding, type->size);
    case TAG_POINTER:
    case TAG_REFERENCE:
        return add_number(reader, 0, POINTER_SIZE);
    case TAG_TYPEDEF:
    case TAG_CONST:
    case TAG_VOLATILE:
    case TAG_RESTRICT:
    case TAG_ATOMIC:
        return type_of(reader, type->type, depth);
    case TAG_ARRAY:
        return add_arrays(reader, first_child(reader, entry), type_of(reader, type->type, depth),
                          depth);
    case TAG_CLASS:
    case TAG_STRUCT:
    case TAG_UNION:
        return add_record(reader, entry, depth);
    default:
        return NO_INDEX;
    }
}

static uint32_t type_of(reader_t *reader, uint32_t entry, unsigned depth)
{
    if (entry == NO_INDEX || depth >= DEEPEST_TYPE) {
        return NO_INDEX;
    }
    if (!reader->is_seen[entry]) {
        reader->is_seen[entry] = true;
        reader->types[entry] = NO_INDEX; /* which is what a type that contains itself finds */
        reader->types[entry] = describe(reader, entry, depth + 1);
    }
    return reader->types[entry];
}

static void link_siblings(reader_t *reader)
{
    size_t count = reader->entries.count;
    uint32_t *later_child = alloc_zeroed(count, sizeof *later_child);
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        uint32_t parent = reader->entries.items[i].parent;
        reader->next_sibling[i] =
            parent != NO_INDEX && later_child[parent] ? later_child[parent] : NO_INDEX;
        if (parent != NO_INDEX) {
            later_child[parent] = i;
        }
    }
    free(later_child);
}

variables_t variables_read(const module_t *module)
{
    reader_t reader = {.entries = dwarf_read(module)};
    size_t count = reader.entries.count;
    reader.is_seen = alloc_zeroed(count, sizeof *reader.is_seen);
    reader.types = alloc_zeroed(count, sizeof *reader.types);
    reader.next_sibling = alloc_zeroed(count, sizeof *reader.next_sibling);
    link_siblings(&reader);
    for (size_t i = 0; i < count; i++) {
        const dwarf_entry_t *entry = &reader.entries.items[i];
        const dwarf_entry_t *origin =
            entry->origin == NO_INDEX ? entry : &reader.entries.items[entry->origin];
        /* The linker gives a variable that it has dropped the first address or the last. */
        if (entry->tag == TAG_VARIABLE && entry->has_place && entry->place) {
            uint32_t type =
                type_of(&reader, entry->type == NO_INDEX ? origin->type : entry->type, 0);
            add_if_within(&reader, &reader.variables.statics,
                          (variable_t){origin->name, entry->place, type}, UINT32_MAX - 1);
        }
    }
    sort(&reader.variables.statics);
    free(reader.next_sibling);
    free(reader.types);
    free(reader.is_seen);
    free(reader.entries.items);
    return reader.variables;
}

void variables_free(variables_t *variables)
{
    for (size_t i = 0; i < variables->types.count; i++) {
        free(variables->types.items[i].members.items);
    }
    free(variables->types.items);
    free(variables->statics.items);
    *variables = (variables_t){0};
}
