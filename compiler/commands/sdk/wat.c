/* Imports for the top of a WAT module. All else is comments, so that more imports may follow. */
#include <inttypes.h>

#include "commands/sdk/sdk.h"
#include "hosts/shapes.h"

static void write_function_doc(const api_member_t *member, const sdk_slots_t *slots, buffer_t *out)
{
    const char *note = sdk_function_note(member);
    buffer_format(out, "\n;; %s%s%s\n", member->doc, note ? " " : "", note ? note : "");
    for (size_t i = 0; i < slots->count; i++) {
        buffer_format(out, ";;   $%s: ", slots->parameters[i].name.text);
        sdk_add_slot_doc(out, &slots->parameters[i]);
        buffer_add_byte(out, '\n');
    }
    if (slots->result.wasm_type) {
        buffer_format(out, ";; Returns: %s\n", slots->result.doc);
    }
}

static void write_type(const sdk_slots_t *slots, buffer_t *out)
{
    for (size_t i = 0; i < slots->count; i++) {
        buffer_format(out, " (param $%s %s)", slots->parameters[i].name.text,
                      slots->parameters[i].wasm_type);
    }
    if (slots->result.wasm_type) {
        buffer_format(out, " (result %s)", slots->result.wasm_type);
    }
}

static void write_functions(const api_class_t *owner, bool is_host_class, buffer_t *out)
{
    sdk_slots_t slots;
    SDK_EACH_MEMBER (member, owner, API_MEMBER_FUNCTION) {
        sdk_slots(member, &slots);
        write_function_doc(member, &slots, out);
        buffer_format(out, "(import \"%s\" \"%s\" (func $%s%s%s", owner->module, member->name,
                      is_host_class ? owner->name : "", is_host_class ? "." : "", member->name);
        write_type(&slots, out);
        buffer_add_text(out, "))\n");
    }
    SDK_EACH_MEMBER (member, owner, API_MEMBER_EXPORT) {
        sdk_slots(member, &slots);
        write_function_doc(member, &slots, out);
        buffer_format(out, ";; (func (export \"%s\")", member->name);
        write_type(&slots, out);
        buffer_add_text(out, " ...)\n");
    }
}

static void write_layout(const api_member_t *layout, buffer_t *out)
{
    buffer_format(out, ";; %s: %s\n", layout->name, layout->doc);
    for (const api_part_t *field = layout->parts; field->name; field++) {
        buffer_format(out, ";;   at %s, %s %s: %s\n", sdk_field_offset(layout, field).text,
                      sdk_field_type(field).text, field->name, field->doc);
    }
}

static void write_description(const api_member_t *member, buffer_t *out)
{
    switch (member->kind) {
    case API_MEMBER_CONSTANT:
        buffer_format(out, ";; %s = %s: %s\n", member->name, sdk_constant_value(member).text,
                      member->doc);
        break;
    case API_MEMBER_ENUM:
        buffer_format(out, ";; %s: %s\n", member->name, member->doc);
        for (const api_part_t *value = member->parts; value->name; value++) {
            buffer_format(out, ";;   %s = %" PRId64 ": %s\n", value->name, value->value,
                          value->doc);
        }
        break;
    case API_MEMBER_REGISTER:
        buffer_format(out, ";; %s at 0x%02" PRIx64 ", %s: %s\n", member->name, member->value,
                      sdk_register_type(member).text, member->doc);
        break;
    case API_MEMBER_LAYOUT:
        write_layout(member, out);
        break;
    case API_MEMBER_EXPORT_GLOBAL:
    case API_MEMBER_EXPORT_MEMORY:
        buffer_format(out, ";; (export \"%s\" (%s ...)): %s\n", member->name,
                      member->kind == API_MEMBER_EXPORT_GLOBAL ? "global" : "memory", member->doc);
        break;
    default:
        break;
    }
}

void sdk_write_wat(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, ";;", out);
    if (request->console && request->console->memory_pages) {
        uint32_t pages = request->console->memory_pages;
        buffer_format(out, "\n(import \"env\" \"memory\" (memory %u %u))\n", pages, pages);
    }
    for (size_t i = 0; sdk_class(request, i); i++) {
        const api_class_t *owner = sdk_class(request, i);
        bool is_host_class = sdk_is_host_class(request, i);
        buffer_add_byte(out, '\n');
        if (is_host_class) {
            const char *note = sdk_class_note(owner);
            buffer_format(out, ";; %s: %s%s%s\n", owner->name, owner->doc, note ? " " : "",
                          note ? note : "");
        }
        for (const api_member_t *member = owner->members; member->kind != API_MEMBER_END;
             member++) {
            write_description(member, out);
        }
        write_functions(owner, is_host_class, out);
    }
}
