#include "wasm/debug/dwarf.h"

#include "wasm/cursor.h"

enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0B,
    AT_BIT_SIZE = 0x0D,
    AT_UPPER_BOUND = 0x2F,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_ENCODING = 0x3E,
    AT_SPECIFICATION = 0x47,
    AT_TYPE = 0x49,
    AT_STRING_OFFSETS_BASE = 0x72,
    AT_ADDRESS_BASE = 0x73,
};
enum {
    FORM_IMPLICIT_CONST = 0x21,
    OP_ADDRESS = 0x03,
    OP_PLUS_CONSTANT = 0x23,
    OP_INDEXED_ADDRESS = 0xA1
};
enum { MOST_ATTRIBUTES = 64 };

typedef enum {
    UNKNOWN,
    NUMBER,
    OTHER,
    BLOCK,
    TEXT,
    TEXT_OFFSET,
    TEXT_INDEX,
    NEAR_ENTRY,
    FAR_ENTRY
} meaning_t;
enum { ULEB = -1, SLEB = -2 };

/* What each form holds, and the size of its number: for a block, that is the block's length. */
/* clang-format off */
static const struct { meaning_t meaning; int size; } forms[] = {
    [0x01] = {OTHER, 4}, [0x03] = {BLOCK, 2}, {BLOCK, 4}, {NUMBER, 2}, {NUMBER, 4}, {NUMBER, 8},
    [0x08] = {TEXT, 0}, {BLOCK, ULEB}, {BLOCK, 1}, {NUMBER, 1}, {OTHER, 1}, {NUMBER, SLEB},
    [0x0E] = {TEXT_OFFSET, 4}, {NUMBER, ULEB}, {FAR_ENTRY, 4}, {NEAR_ENTRY, 1}, {NEAR_ENTRY, 2},
    [0x13] = {NEAR_ENTRY, 4}, {NEAR_ENTRY, 8}, {NEAR_ENTRY, ULEB},
    [0x17] = {OTHER, 4}, {BLOCK, ULEB}, {OTHER, 0}, {TEXT_INDEX, ULEB}, {OTHER, ULEB},
    [0x1E] = {OTHER, 16}, {OTHER, 4}, {OTHER, 8}, {NUMBER, 0}, {OTHER, ULEB}, {OTHER, ULEB},
    [0x25] = {TEXT_INDEX, 1}, {TEXT_INDEX, 2}, {TEXT_INDEX, 3}, {TEXT_INDEX, 4},
    [0x29] = {OTHER, 1}, {OTHER, 2}, {OTHER, 3}, {OTHER, 4},
};
/* clang-format on */

/* The form of the entries that give its code. */
typedef struct {
    uint32_t table; /* where its unit's abbreviations start */
    uint32_t code;
    uint32_t tag;
    bool has_children;
    bytes_t attributes;
} abbreviation_t;

typedef struct {
    bytes_t info, strings, string_offsets, addresses;
    ARRAY_OF(abbreviation_t) abbreviations; /* by table */
    dwarf_entries_t entries;
    /* Of the current unit. */
    uint32_t unit_offset;
    uint32_t table;
    uint64_t string_offsets_base;
    uint64_t address_base;
} reader_t;

static uint64_t take_number(cursor_t *in, int size)
{
    if (size == SLEB) {
        return (uint64_t)cursor_signed(in, 64);
    }
    uint64_t number = 0;
    bool goes_on = size != 0;
    for (unsigned i = 0; goes_on && !in->fault; i++) {
        uint8_t byte = cursor_byte(in);
        unsigned shift = i * (size == ULEB ? 7 : 8);
        number |= shift < 64 ? (uint64_t)(size == ULEB ? byte & 0x7F : byte) << shift : 0;
        goes_on = size == ULEB ? byte >= 0x80 : i + 1 < (unsigned)size;
    }
    return number;
}

static uint32_t word_at(bytes_t section, uint64_t offset)
{
    return offset < section.size && section.size - offset >= 4 ? load_u32(section.data + offset)
                                                               : NO_INDEX;
}

/* Real names are far shorter, and a search without bound would be made for every entry. */
static bytes_t text_at(bytes_t section, uint64_t offset)
{
    enum { LONGEST = 1000 };
    size_t left = offset < section.size ? section.size - offset : 0;
    const char *start = (const char *)section.data + (left ? offset : 0);
    return (bytes_t){(const uint8_t *)start,
                     left ? strnlen(start, left < LONGEST ? left : LONGEST) : 0};
}

static void read_abbreviations(reader_t *reader, bytes_t section)
{
    uint32_t table = 0;
    for (cursor_t in = cursor_over(section); cursor_left(&in);) {
        abbreviation_t abbreviation = {table, .code = cursor_u32(&in)};
        if (!abbreviation.code) {
            table = (uint32_t)(in.at - section.data);
            continue;
        }
        abbreviation.tag = cursor_u32(&in);
        abbreviation.has_children = cursor_byte(&in);
        const uint8_t *start = in.at;
        size_t count = 0;
        for (uint32_t name = 1; name; count++) {
            name = cursor_u32(&in);
            take_number(&in, cursor_u32(&in) == FORM_IMPLICIT_CONST ? SLEB : 0);
        }
        abbreviation.attributes = (bytes_t){start, (size_t)(in.at - start)};
        if (count <= MOST_ATTRIBUTES) {
            ARRAY_PUSH(&reader->abbreviations, abbreviation);
        }
    }
}

static int by_code(const void *left, const void *right)
{
    const abbreviation_t *one = left;
    const abbreviation_t *other = right;
    return one->table != other->table ? (one->table > other->table) - (one->table < other->table)
                                      : (one->code > other->code) - (one->code < other->code);
}

static void take_place(const reader_t *reader, uint32_t name, bytes_t expression,
                       dwarf_entry_t *entry)
{
    cursor_t in = cursor_over(expression);
    uint8_t op = cursor_byte(&in);
    uint64_t operand = take_number(&in, op == OP_ADDRESS ? 4 : ULEB);
    entry->place = op == OP_INDEXED_ADDRESS
                       ? word_at(reader->addresses, reader->address_base + 4 * operand)
                       : (uint32_t)operand;
    entry->has_place = !in.fault && !cursor_left(&in) &&
                       (name == AT_LOCATION ? op == OP_ADDRESS || op == OP_INDEXED_ADDRESS
                                            : op == OP_PLUS_CONSTANT);
}

static void take_constant(uint32_t name, uint32_t number, dwarf_entry_t *entry)
{
    switch (name) {
    case AT_BYTE_SIZE:
        entry->size = number;
        break;
    case AT_BIT_SIZE:
        entry->is_bit_field = true;
        break;
    case AT_UPPER_BOUND:
    case AT_COUNT:
        entry->count = number + (name == AT_UPPER_BOUND);
        break;
    case AT_MEMBER_LOCATION:
        entry->place = number;
        entry->has_place = true;
        break;
    case AT_ENCODING:
        entry->encoding = number;
        break;
    default:
        break;
    }
}

/* References stay offsets until all entries have been read. */
static void read_attribute(reader_t *reader, cursor_t *in, uint32_t name, cursor_t *shape,
                           dwarf_entry_t *entry)
{
    uint32_t form = cursor_u32(shape);
    meaning_t meaning = form < COUNT_OF(forms) ? forms[form].meaning : UNKNOWN;
    if (!cursor_require(in, meaning != UNKNOWN, "unknown form")) {
        return;
    }
    uint64_t number =
        form == FORM_IMPLICIT_CONST ? take_number(shape, SLEB) : take_number(in, forms[form].size);
    bytes_t bytes = {0};
    if (meaning == BLOCK) {
        bytes = cursor_bytes(in, number);
    } else if (meaning == TEXT) {
        bytes = text_at(cursor_bytes(in, strnlen((const char *)in->at, cursor_left(in))), 0);
        cursor_byte(in);
    } else if (name == AT_NAME && (meaning == TEXT_OFFSET || meaning == TEXT_INDEX)) {
        bytes = text_at(reader->strings, meaning == TEXT_OFFSET
                                             ? number
                                             : word_at(reader->string_offsets,
                                                       reader->string_offsets_base + 4 * number));
    }
    if (name == AT_NAME) {
        entry->name = bytes;
    } else if (name == AT_STRING_OFFSETS_BASE) {
        reader->string_offsets_base = number;
    } else if (name == AT_ADDRESS_BASE) {
        reader->address_base = number;
    } else if (meaning == BLOCK && (name == AT_LOCATION || name == AT_MEMBER_LOCATION)) {
        take_place(reader, name, bytes, entry);
    } else if (meaning == NUMBER) {
        take_constant(name, (uint32_t)number, entry);
    } else if ((meaning == NEAR_ENTRY || meaning == FAR_ENTRY) &&
               (name == AT_TYPE || name == AT_SPECIFICATION || name == AT_ABSTRACT_ORIGIN)) {
        *(name == AT_TYPE ? &entry->type : &entry->origin) =
            (uint32_t)number + (meaning == NEAR_ENTRY ? reader->unit_offset : 0);
    }
}

static void read_entries(reader_t *reader, cursor_t *in)
{
    uint32_t parent = NO_INDEX;
    while (cursor_left(in)) {
        dwarf_entry_t entry = {(uint32_t)(in->at - reader->info.data), .parent = parent,
                               .type = NO_INDEX, .origin = NO_INDEX};
        abbreviation_t wanted = {reader->table, .code = cursor_u32(in)};
        if (!wanted.code) {
            parent = parent == NO_INDEX ? parent : reader->entries.items[parent].parent;
            continue;
        }
        const abbreviation_t *found = bsearch(&wanted, reader->abbreviations.items,
                                              reader->abbreviations.count, sizeof wanted, by_code);
        if (!found) {
            return;
        }
        entry.tag = found->tag;
        cursor_t shape = cursor_over(found->attributes);
        for (uint32_t name; (name = cursor_u32(&shape));) {
            read_attribute(reader, in, name, &shape, &entry);
        }
        parent = found->has_children ? (uint32_t)reader->entries.count : parent;
        ARRAY_PUSH(&reader->entries, entry);
    }
}

static void read_units(reader_t *reader)
{
    enum { COMPILE_UNIT = 1, ADDRESS_SIZE = 4 };
    for (cursor_t units = cursor_over(reader->info); cursor_left(&units);) {
        reader->unit_offset = (uint32_t)(units.at - reader->info.data);
        cursor_t in = cursor_over(cursor_bytes(&units, take_number(&units, 4)));
        uint64_t version = take_number(&in, 2);
        uint8_t kind = version < 5 ? COMPILE_UNIT : cursor_byte(&in);
        uint8_t address_size = version < 5 ? 0 : cursor_byte(&in);
        reader->table = (uint32_t)take_number(&in, 4);
        address_size = version < 5 ? cursor_byte(&in) : address_size;
        if (version >= 2 && version <= 5 && kind == COMPILE_UNIT && address_size == ADDRESS_SIZE) {
            read_entries(reader, &in);
        }
    }
}

static int by_offset(const void *offset, const void *entry)
{
    uint32_t one = *(const uint32_t *)offset;
    uint32_t other = ((const dwarf_entry_t *)entry)->offset;
    return (one > other) - (one < other);
}

static void resolve(const dwarf_entries_t *entries, uint32_t *reference)
{
    const dwarf_entry_t *found =
        bsearch(reference, entries->items, entries->count, sizeof *found, by_offset);
    *reference = found ? (uint32_t)(found - entries->items) : NO_INDEX;
}

dwarf_entries_t dwarf_read(const module_t *module)
{
    reader_t reader = {.info = module_custom_section(module, ".debug_info"),
                       .strings = module_custom_section(module, ".debug_str"),
                       .string_offsets = module_custom_section(module, ".debug_str_offsets"),
                       .addresses = module_custom_section(module, ".debug_addr")};
    read_abbreviations(&reader, module_custom_section(module, ".debug_abbrev"));
    if (reader.abbreviations.count) {
        qsort(reader.abbreviations.items, reader.abbreviations.count, sizeof(abbreviation_t),
              by_code);
        read_units(&reader);
    }
    for (size_t i = 0; i < reader.entries.count; i++) {
        resolve(&reader.entries, &reader.entries.items[i].type);
        resolve(&reader.entries, &reader.entries.items[i].origin);
    }
    free(reader.abbreviations.items);
    return reader.entries;
}
