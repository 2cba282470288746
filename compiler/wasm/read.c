/* The read stage: a module's sections, decoded and validated. */
#include "base/text.h"
#include "wasm/code.h"
#include "wasm/read_types.h"

enum { HEADER_SIZE = 8, MOST_SECTIONS_KEPT = 1000 };

typedef struct {
    cursor_t in;
    module_t *module;
    code_t code;
    uint32_t body_count;
    uint32_t current_function; /* for messages; or NO_INDEX */
} reader_t;

static void read_types(reader_t *reader)
{
    read_type_group(&reader->in, reader->module);
}

/* Of something that outlasts a call. */
static type_t note_type(reader_t *reader, type_t type)
{
    reader->module->uses_simd |= type.letter == 'v';
    reader->module->needs_heap |= needs_heap(type);
    return type;
}

static limits_t read_limits(cursor_t *in, uint32_t largest)
{
    enum { HAS_MOST = 1, SHARED = 2, WIDE = 4, HAS_PAGE_SIZE = 8 };
    uint8_t flags = cursor_byte(in);
    cursor_require(in, flags < 2 * HAS_PAGE_SIZE, "unknown kind of limits");
    if (flags > HAS_MOST) {
        cursor_fail(in, FAULT_UNSUPPORTED,
                    flags & SHARED ? FEATURE_THREADS
                    : flags & WIDE ? "64-bit memory"
                                   : "custom page sizes");
    }
    limits_t limits = {.initial = cursor_u32(in), .has_most = flags & HAS_MOST};
    limits.most = limits.has_most ? cursor_u32(in) : largest;
    cursor_require(in, limits.initial <= largest && limits.most <= largest,
                   "a memory is larger than 4 GiB");
    cursor_require(in, limits.initial <= limits.most, "a minimum size is above the maximum");
    return limits;
}

static uint32_t read_tag_type(reader_t *reader)
{
    cursor_t *in = &reader->in;
    cursor_require(in, !cursor_byte(in), "unknown kind of tag");
    uint32_t type = read_type_index(in, reader->module, HEAP_FUNC);
    cursor_require(in, in->fault || !module_type(reader->module, type)->result_count,
                   "a tag has results");
    reader->module->needs_heap = true;
    return type;
}

static item_t *read_item(reader_t *reader, item_kind_t kind)
{
    cursor_t *in = &reader->in;
    items_t *items = &reader->module->items[kind];
    item_t item = {0};
    if (kind == ITEM_FUNCTION) {
        item.signature = read_type_index(in, reader->module, HEAP_FUNC);
    } else if (kind == ITEM_TABLE) {
        cursor_limit(in, items->count + 1, TABLE_COUNT_LIMIT, "tables");
        item.type = note_type(reader, read_reference_type(in, reader->module));
        item.limits = read_limits(in, UINT32_MAX);
    } else if (kind == ITEM_MEMORY) {
        cursor_limit(in, items->count + 1, MEMORY_COUNT_LIMIT, "memories");
        item.limits = read_limits(in, MEMORY_PAGE_LIMIT);
    } else if (kind == ITEM_GLOBAL) {
        item.type = note_type(reader, read_value_type(in, reader->module));
        item.type.is_mutable = read_mutability(in);
    } else {
        item.signature = read_tag_type(reader);
    }
    ARRAY_PUSH(items, item);
    return &items->items[items->count - 1];
}

static item_kind_t read_kind(cursor_t *in)
{
    uint8_t kind = cursor_byte(in);
    return cursor_require(in, kind < ITEM_KIND_COUNT, "unknown kind of import or export")
               ? (item_kind_t)kind
               : ITEM_FUNCTION;
}

static void read_import(reader_t *reader)
{
    import_t import = {.module = cursor_name(&reader->in)};
    import.name = cursor_name(&reader->in);
    import.kind = read_kind(&reader->in);
    import.index = reader->module->import_counts[import.kind]++;
    read_item(reader, import.kind);
    ARRAY_PUSH(&reader->module->imports, import);
}

static void declare_function(reader_t *reader, uint32_t function)
{
    if (!reader->in.fault) {
        reader->module->items[ITEM_FUNCTION].items[function].is_declared = true;
    }
}

static bytes_t read_constant(reader_t *reader, type_t type)
{
    const uint8_t *start = reader->in.at;
    code_decode_constant(&reader->code, reader->module, &reader->in, type);
    reader->module->needs_heap |= reader->code.needs_heap;
    for (size_t i = 0; i < reader->code.instructions.count; i++) {
        if (reader->code.instructions.items[i].op == OP_REF_FUNC) {
            declare_function(reader, reader->code.instructions.items[i].index);
        }
    }
    return (bytes_t){start, (size_t)(reader->in.at - start)};
}

static void read_function(reader_t *reader)
{
    read_item(reader, ITEM_FUNCTION);
}

static void read_table(reader_t *reader)
{
    enum { HAS_INITIAL_VALUE = 0x40 };
    cursor_t *in = &reader->in;
    bool has_value = cursor_left(in) && *in->at == HAS_INITIAL_VALUE && cursor_byte(in);
    cursor_require(in, !has_value || !cursor_byte(in), "unknown kind of table");
    item_t *table = read_item(reader, ITEM_TABLE);
    if (has_value) {
        table->code = read_constant(reader, table->type);
        reader->module->needs_heap = true;
    }
    cursor_require(in, has_value || table->type.is_nullable,
                   "type mismatch: a table that cannot hold null has no initial value");
}

static void read_tag(reader_t *reader)
{
    read_item(reader, ITEM_TAG);
}

static void read_memory(reader_t *reader)
{
    read_item(reader, ITEM_MEMORY);
}

static void read_global(reader_t *reader)
{
    item_t *global = read_item(reader, ITEM_GLOBAL);
    global->code = read_constant(reader, global->type);
}

static uint32_t read_index(reader_t *reader, item_kind_t kind)
{
    return cursor_index(&reader->in, reader->module->items[kind].count, item_kind_name(kind));
}

static void read_export(reader_t *reader)
{
    module_t *module = reader->module;
    uint32_t position = name_set_add(&module->export_names, cursor_name(&reader->in));
    cursor_require(&reader->in, position == module->exports.count, "two exports have one name");
    export_t export = {.kind = read_kind(&reader->in)};
    export.index = read_index(reader, export.kind);
    if (export.kind == ITEM_FUNCTION) {
        declare_function(reader, export.index);
    }
    ARRAY_PUSH(&module->exports, export);
}

static void read_start(reader_t *reader)
{
    reader->module->start = read_index(reader, ITEM_FUNCTION);
    if (!reader->in.fault) {
        signature_t signature = module_function_signature(reader->module, reader->module->start);
        cursor_require(&reader->in, signature_equal(signature, (signature_t){"", ""}),
                       "the start function has parameters or results");
    }
}

/* A segment's flags. The first two together mean that it is declarative. */
enum { NOT_ACTIVE = 1, HAS_TARGET = 2, HAS_EXPRESSIONS = 4 };

static segment_t read_segment_place(reader_t *reader, uint32_t flags, item_kind_t kind)
{
    if (flags & NOT_ACTIVE) {
        return (segment_t){.mode = flags & HAS_TARGET ? SEGMENT_DECLARATIVE : SEGMENT_PASSIVE};
    }
    segment_t segment = {SEGMENT_ACTIVE,
                         .target = flags & HAS_TARGET ? cursor_u32(&reader->in) : 0};
    cursor_require(&reader->in, segment.target < reader->module->items[kind].count,
                   "a segment is for an unknown memory or table");
    segment.offset = read_constant(reader, type_of_letter('i'));
    return segment;
}

static void read_elements(reader_t *reader)
{
    cursor_t *in = &reader->in;
    uint32_t flags = cursor_u32(in);
    cursor_require(in, flags < 2 * HAS_EXPRESSIONS, "unknown kind of element segment");
    segment_t segment = read_segment_place(reader, flags, ITEM_TABLE);
    segment.has_expressions = flags & HAS_EXPRESSIONS;
    segment.type = type_set_reference(&reader->module->types, HEAP_FUNC, segment.has_expressions);
    if (flags & (NOT_ACTIVE | HAS_TARGET) && segment.has_expressions) {
        segment.type = note_type(reader, read_reference_type(in, reader->module));
    } else if (flags & (NOT_ACTIVE | HAS_TARGET)) {
        cursor_require(in, !cursor_byte(in), "unknown kind of element");
    }
    if (segment.mode == SEGMENT_ACTIVE && !in->fault) {
        const item_t *table = &reader->module->items[ITEM_TABLE].items[segment.target];
        cursor_require(in, type_set_matches(&reader->module->types, segment.type, table->type),
                       "elements do not suit their table's type");
    }
    segment.count = cursor_count(in, MODULE_ITEM_LIMIT, "elements in a segment");
    const uint8_t *start = in->at;
    for (uint32_t i = 0; i < segment.count && !in->fault; i++) {
        if (segment.has_expressions) {
            read_constant(reader, segment.type);
        } else {
            declare_function(reader, read_index(reader, ITEM_FUNCTION));
        }
    }
    segment.contents = (bytes_t){start, (size_t)(in->at - start)};
    ARRAY_PUSH(&reader->module->elements, segment);
}

static void read_data_count(reader_t *reader)
{
    reader->module->data_count = cursor_u32(&reader->in);
    cursor_limit(&reader->in, reader->module->data_count, MODULE_ITEM_LIMIT, "data segments");
}

static void read_data(reader_t *reader)
{
    uint32_t flags = cursor_u32(&reader->in);
    cursor_require(&reader->in, flags <= HAS_TARGET, "unknown kind of data segment");
    segment_t segment = read_segment_place(reader, flags, ITEM_MEMORY);
    segment.count = cursor_u32(&reader->in);
    segment.contents = cursor_bytes(&reader->in, segment.count);
    ARRAY_PUSH(&reader->module->data, segment);
}

static void read_body(reader_t *reader)
{
    module_t *module = reader->module;
    uint32_t function = module->import_counts[ITEM_FUNCTION] + reader->body_count++;
    uint32_t size = cursor_count(&reader->in, FUNCTION_SIZE_LIMIT, "bytes in a function");
    if (!cursor_require(&reader->in, function < module->items[ITEM_FUNCTION].count,
                        "there are more bodies than functions")) {
        return;
    }
    module->items[ITEM_FUNCTION].items[function].code = (bytes_t){reader->in.at, size};
    const uint8_t *section_end = reader->in.end;
    reader->in.end = reader->in.at + size;
    code_decode(&reader->code, module, function, &reader->in);
    reader->in.end = section_end;
    module->uses_simd |= reader->code.uses_simd;
    module->needs_heap |= reader->code.needs_heap;
    reader->current_function = reader->in.fault ? function : NO_INDEX;
}

/* In the order in which they must come. */
static const struct {
    uint8_t id;
    void (*read)(reader_t *reader);
    const char *things; /* NULL if it is not a vector */
} sections[] = {
    {1, read_types, "types"},
    {2, read_import, "imports"},
    {3, read_function, "functions"},
    {4, read_table, "tables"},
    {5, read_memory, "memories"},
    {13, read_tag, "tags"},
    {6, read_global, "globals"},
    {7, read_export, "exports"},
    {8, read_start, NULL},
    {9, read_elements, "element segments"},
    {12, read_data_count, NULL},
    {10, read_body, "functions"},
    {11, read_data, "data segments"},
};

static void read_name_map(module_t *module, item_kind_t kind, bytes_t map)
{
    cursor_t in = cursor_over(map);
    items_t *items = &module->items[kind];
    for (uint32_t left = cursor_u32(&in); left && !in.fault; left--) {
        uint32_t index = cursor_index(&in, items->count, "item");
        bytes_t name = cursor_name(&in);
        if (!in.fault) {
            items->items[index].name = name;
            module->has_names |= kind == ITEM_FUNCTION && index >= module->import_counts[kind];
        }
    }
}

/* Names only improve messages, so damaged ones are ignored. */
static void read_names(module_t *module)
{
    enum { FUNCTION_NAMES = 1, GLOBAL_NAMES = 7 };
    for (size_t i = module->exports.count; i-- > 0;) {
        const export_t *export = &module->exports.items[i];
        module->items[export->kind].items[export->index].export_name =
            module->export_names.names.items[i];
    }
    for (cursor_t in = cursor_over(module_custom_section(module, "name")); cursor_left(&in);) {
        uint8_t id = cursor_byte(&in);
        bytes_t map = cursor_bytes(&in, cursor_u32(&in));
        if (id == FUNCTION_NAMES || id == GLOBAL_NAMES) {
            read_name_map(module, id == GLOBAL_NAMES ? ITEM_GLOBAL : ITEM_FUNCTION, map);
        }
    }
}

/* `*next` is the first entry of `sections` that may still come. */
static void read_known_section(reader_t *reader, uint8_t id, size_t *next)
{
    cursor_t *in = &reader->in;
    while (*next < COUNT_OF(sections) && sections[*next].id != id) {
        ++*next;
    }
    if (!cursor_require(in, *next < COUNT_OF(sections), "a section is unknown or out of order")) {
        return;
    }
    const char *things = sections[*next].things;
    for (uint32_t left = things ? cursor_count(in, MODULE_ITEM_LIMIT, things) : 1;
         left && !in->fault; left--) {
        sections[*next].read(reader);
    }
    cursor_require(in, in->at == in->end, "a section is longer than its contents");
    ++*next;
}

static void read_sections(reader_t *reader)
{
    cursor_t *in = &reader->in;
    module_t *module = reader->module;
    const uint8_t *file_end = in->end;
    for (size_t next = 0; cursor_left(in); in->end = file_end) {
        uint8_t id = cursor_byte(in);
        bool has_size = cursor_has_number(in);
        uint32_t size = has_size ? cursor_u32(in) : 0;
        if (!cursor_require(in, has_size && size <= cursor_left(in),
                            "the file is truncated: a section runs past its end")) {
            break;
        }
        in->end = in->at + size;
        section_t section = {id, .name = id == SECTION_CUSTOM ? cursor_name(in) : (bytes_t){0}};
        section.contents = (bytes_t){in->at, cursor_left(in)};
        if (id != SECTION_CUSTOM) {
            read_known_section(reader, id, &next);
        } else {
            cursor_bytes(in, cursor_left(in));
        }
        if (id != SECTION_CUSTOM || module->sections.count < MOST_SECTIONS_KEPT) {
            ARRAY_PUSH(&module->sections, section);
        }
    }
    size_t defined = module->items[ITEM_FUNCTION].count - module->import_counts[ITEM_FUNCTION];
    cursor_require(in, reader->body_count == defined,
                   "some functions have no body; the file may be truncated");
    cursor_require(in, module->data_count == NO_INDEX || module->data_count == module->data.count,
                   "the number of data segments is not as declared; the file may be truncated");
    if (!in->fault) {
        read_names(module);
    }
}

static bool check_header(bytes_t file, problem_t *problem)
{
    static const uint8_t magic[] = {0, 'a', 's', 'm'};
    enum { VERSION = 1, COMPONENT_LAYER = 1 };
    if (!file.size) {
        return FAIL(problem, STATUS_BAD_INPUT, "the file is empty");
    }
    if (memcmp(file.data, magic, file.size < sizeof magic ? file.size : sizeof magic) != 0) {
        bytes_t text = text_trimmed(text_without_mark(file));
        bool is_text = text.size && (text.data[0] == '(' || text.data[0] == ';');
        return FAIL(problem, STATUS_BAD_INPUT, "not a WebAssembly module%s",
                    is_text ? "; if it is in the text format, give it the extension .wat" : "");
    }
    if (file.size < HEADER_SIZE) {
        return FAIL(problem, STATUS_BAD_INPUT, "the file is truncated: it ends inside its header");
    }
    uint32_t version = load_u32(file.data + sizeof magic);
    if (version >> 16 == COMPONENT_LAYER) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "this is a component; compile for a core module, such as wasm32-wasip1");
    }
    return version == VERSION ||
           FAIL(problem, STATUS_BAD_INPUT, "unknown WebAssembly version %u", version);
}

static bool explain(const reader_t *reader, problem_t *problem)
{
    const cursor_t *in = &reader->in;
    buffer_t place = {0};
    buffer_format(&place, "at byte %td", in->fault_at - reader->module->file.data);
    if (reader->current_function != NO_INDEX) {
        buffer_format(&place, ", in function %u", reader->current_function);
    }
    static const char *const openings[] = {
        [FAULT_INVALID] = "not a valid module: ",
        [FAULT_UNSUPPORTED] = "unsupported WebAssembly feature: ",
        [FAULT_LIMIT] = "over the limit of ",
    };
    problem_set(problem, STATUS_BAD_INPUT, "%s%s (%s)%s", openings[in->fault], in->reason,
                buffer_text(&place), in->fault == FAULT_UNSUPPORTED ? "; compile without it" : "");
    buffer_free(&place);
    return false;
}

bool module_read(module_t *module, bytes_t file, problem_t *problem)
{
    *module = (module_t){.file = file, .start = NO_INDEX, .data_count = NO_INDEX};
    if (!check_header(file, problem)) {
        return false;
    }
    reader_t reader = {.in = cursor_over(file), .module = module, .current_function = NO_INDEX};
    cursor_bytes(&reader.in, HEADER_SIZE);
    read_sections(&reader);
    code_free(&reader.code);
    return !reader.in.fault || explain(&reader, problem);
}
