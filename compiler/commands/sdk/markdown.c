/* A reference page, in WebAssembly's own terms, so that it holds for every language. */
#include <inttypes.h>

#include "commands/sdk/sdk.h"
#include "hosts/shapes.h"

/* Documentation may have `code`, but must not end a table's cell or start an HTML tag. */
static void add_prose(buffer_t *out, const char *text)
{
    bool is_code = false;
    for (; *text; text++) {
        is_code ^= *text == '`' && (is_code || strchr(text + 1, '`'));
        if (*text == '|' || (!is_code && strchr("<*[\\", *text))) {
            buffer_add_byte(out, '\\');
        }
        buffer_add_byte(out, (uint8_t)*text);
    }
}

static void end_row(buffer_t *out, const char *doc)
{
    add_prose(out, doc);
    buffer_add_text(out, " |\n");
}

static void write_paragraph(buffer_t *out, const char *doc, const char *note)
{
    buffer_add_byte(out, '\n');
    add_prose(out, doc);
    buffer_format(out, "%s%s\n", note ? " " : "", note ? note : "");
}

static void write_slot(const char *name, const sdk_slot_t *slot, buffer_t *out)
{
    buffer_t doc = {0};
    sdk_add_slot_doc(&doc, slot);
    buffer_format(out, "| %s | %s | ", name,
                  slot->enumeration ? slot->enumeration : slot->source_type);
    end_row(out, buffer_text(&doc));
    buffer_free(&doc);
}

static void write_function(const api_member_t *member, buffer_t *out)
{
    sdk_slots_t slots;
    sdk_slots(member, &slots);
    buffer_format(out, "\n### `%s(", member->name);
    for (size_t i = 0; i < slots.count; i++) {
        buffer_format(out, "%s%s", i ? ", " : "", slots.parameters[i].wasm_type);
    }
    const char *result = slots.result.wasm_type;
    buffer_format(out, ")%s%s`\n", result ? " -> " : "", result ? result : "");
    write_paragraph(out, member->doc, sdk_function_note(member));
    if (slots.count || result) {
        buffer_add_text(out, "\n| Value | Type | Meaning |\n|---|---|---|\n");
    }
    for (size_t i = 0; i < slots.count; i++) {
        const sdk_slot_t *slot = &slots.parameters[i];
        write_slot(sdk_name_format("`%s`", slot->name.text).text, slot, out);
    }
    if (result) {
        write_slot("returns", &slots.result, out);
    }
}

static void write_exported(const api_member_t *member, buffer_t *out)
{
    buffer_format(out, "| `%s` | %s | ", member->name,
                  member->is_required ? "required" : "optional");
    end_row(out, member->doc);
}

static void write_constant(const api_member_t *member, buffer_t *out)
{
    buffer_format(out, "| `%s` | %s | ", member->name, sdk_constant_value(member).text);
    end_row(out, member->doc);
}

static void write_register(const api_member_t *member, buffer_t *out)
{
    buffer_format(out, "| `%s` | 0x%02" PRIx64 " | %s | ", member->name, member->value,
                  sdk_register_type(member).text);
    end_row(out, member->doc);
}

static void write_enum(const api_member_t *member, buffer_t *out)
{
    buffer_format(out, "\n### `%s`\n", member->name);
    write_paragraph(out, member->doc, member->is_flags ? "These flags may be combined." : NULL);
    buffer_add_text(out, "\n| Name | Value | Meaning |\n|---|---|---|\n");
    for (const api_part_t *value = member->parts; value->name; value++) {
        buffer_format(out, "| `%s` | %" PRId64 " | ", value->name, value->value);
        end_row(out, value->doc);
    }
}

static void write_layout(const api_member_t *layout, buffer_t *out)
{
    buffer_format(out, "\n### `%s`\n", layout->name);
    write_paragraph(out, layout->doc, NULL);
    if (layout->parts->name) {
        buffer_add_text(out, "\n| Offset | Field | Type | Meaning |\n|---|---|---|---|\n");
    }
    for (const api_part_t *field = layout->parts; field->name; field++) {
        buffer_format(out, "| %s | `%s` | %s | ", sdk_field_offset(layout, field).text, field->name,
                      sdk_field_type(field).text);
        end_row(out, field->doc);
    }
}

static const struct {
    const char *heading;
    api_member_kind_t kind;
    void (*write)(const api_member_t *member, buffer_t *out);
} sections[] = {
    {"Exported memory\n\n| Name | Need | Meaning |\n|---|---|---|", API_MEMBER_EXPORT_MEMORY,
     write_exported},
    {"Exported globals\n\n| Name | Need | Meaning |\n|---|---|---|", API_MEMBER_EXPORT_GLOBAL,
     write_exported},
    {"Exported functions", API_MEMBER_EXPORT, write_function},
    {"Imports", API_MEMBER_FUNCTION, write_function},
    {"Registers\n\n| Name | Address | Type | Meaning |\n|---|---|---|---|", API_MEMBER_REGISTER,
     write_register},
    {"Constants\n\n| Name | Value | Meaning |\n|---|---|---|", API_MEMBER_CONSTANT, write_constant},
    {"Enums", API_MEMBER_ENUM, write_enum},
    {"Layouts\n\nEach is packed and little-endian.", API_MEMBER_LAYOUT, write_layout},
};

static void write_class(const api_class_t *owner, uint32_t memory_pages, buffer_t *out)
{
    buffer_format(out, "\n# The `%s` API\n", owner->name);
    write_paragraph(out, owner->doc, sdk_class_note(owner));
    buffer_format(out, "\nImports come from the module `%s`.\n", owner->module);
    if (memory_pages) {
        buffer_format(out, "Memory is imported as `env.memory`: %u KiB, which never grows.\n",
                      memory_pages * 64);
    }
    const api_member_t *scope = api_find(owner, API_MEMBER_SCOPE, NULL);
    if (scope) {
        buffer_format(out, "It is offered only on: %s.\n", scope->name);
    }
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (api_find(owner, sections[i].kind, NULL)) {
            buffer_format(out, "\n## %s\n", sections[i].heading);
        }
        SDK_EACH_MEMBER (member, owner, sections[i].kind) {
            sections[i].write(member, out);
        }
    }
}

void sdk_write_markdown(const sdk_request_t *request, buffer_t *out)
{
    buffer_add_text(out, "<!-- " SDK_NOTICE " -->\n");
    for (size_t i = 0; sdk_class(request, i); i++) {
        write_class(sdk_class(request, i),
                    sdk_is_host_class(request, i) ? 0 : request->console->memory_pages, out);
    }
}
