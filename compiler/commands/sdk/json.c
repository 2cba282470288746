/* JSON in the shape of WasmBots' guestAPI.json, with further keys for all else that is declared. */
#include "base/json.h"
#include "commands/sdk/sdk.h"
#include "hosts/shapes.h"

static json_t *describe_function(const api_member_t *member)
{
    sdk_slots_t slots;
    sdk_slots(member, &slots);
    json_t *docs = json_array();
    json_t *source_types = json_array();
    json_t *wasm_types = json_array();
    for (size_t i = 0; i < slots.count; i++) {
        buffer_t doc = {0};
        sdk_add_slot_doc(&doc, &slots.parameters[i]);
        json_array_append_new(docs, json_string(buffer_text(&doc)));
        json_array_append_new(source_types, json_string(slots.parameters[i].source_type));
        json_array_append_new(wasm_types, json_string(slots.parameters[i].wasm_type));
        buffer_free(&doc);
    }
    bool is_optional = member->kind == API_MEMBER_EXPORT && !member->is_required;
    return json_pack(
        "{so* so* ss so ss so so ss? ss?}", "optional", is_optional ? json_true() : NULL,
        "external", member->is_external ? json_true() : NULL, "doc", member->doc, "paramsDoc", docs,
        "returnDoc", slots.result.doc, "sourceParams", source_types, "wasmParams", wasm_types,
        "sourceReturn", slots.result.source_type, "wasmReturn", slots.result.wasm_type);
}

static json_t *describe_enum(const api_member_t *member)
{
    json_t *values = json_object();
    for (const api_part_t *value = member->parts; value->name; value++) {
        json_object_set_new(
            values, value->name,
            json_pack("{ss sI}", "doc", value->doc, "value", (json_int_t)value->value));
    }
    return json_pack("{ss so* so}", "doc", member->doc, "flags",
                     member->is_flags ? json_true() : NULL, "values", values);
}

static json_t *describe_layout(const api_member_t *layout)
{
    json_t *fields = json_array();
    for (const api_part_t *field = layout->parts; field->name; field++) {
        json_t *count =
            sdk_field_size(field) ? json_integer(field->value ? field->value : 1) : json_null();
        json_array_append_new(fields, json_pack("{ss ss ss so ss*}", "name", field->name, "doc",
                                                field->doc, "type", sdk_scalar_name(field->type),
                                                "count", count, "enum", sdk_enum_name(field)));
    }
    return json_pack("{ss so}", "doc", layout->doc, "fields", fields);
}

static json_t *describe_constant(const api_member_t *member)
{
    return json_pack("{ss ss sI}", "doc", member->doc, "type",
                     sdk_scalar_name(sdk_constant_type(member)), "value",
                     (json_int_t)member->value);
}

static json_t *describe_register(const api_member_t *member)
{
    return json_pack("{ss ss sI sI}", "doc", member->doc, "type",
                     sdk_scalar_name(member->type.type), "count", (json_int_t)member->size,
                     "address", (json_int_t)member->value);
}

static json_t *describe_global(const api_member_t *member)
{
    return json_pack("{so* ss}", "optional", member->is_required ? NULL : json_true(), "doc",
                     member->doc);
}

static json_t *describe_memory(const console_t *console)
{
    if (console && console->memory_pages) {
        return json_pack("{ss ss}", "doc", "The console's own, as env.memory; it never grows.",
                         "kind", "imported");
    }
    const api_member_t *memory =
        console ? api_find(console->api, API_MEMBER_EXPORT_MEMORY, NULL) : NULL;
    return json_pack("{ss ss}", "doc", memory ? memory->doc : "The module's own.", "kind",
                     "exported");
}

static const struct {
    const char *key;
    api_member_kind_t kind;
    json_t *(*describe)(const api_member_t *member);
} sections[] = {
    {"functionExports", API_MEMBER_EXPORT, describe_function},
    {"functionImports", API_MEMBER_FUNCTION, describe_function},
    {"globalExports", API_MEMBER_EXPORT_GLOBAL, describe_global},
    {"constants", API_MEMBER_CONSTANT, describe_constant},
    {"enums", API_MEMBER_ENUM, describe_enum},
    {"registers", API_MEMBER_REGISTER, describe_register},
    {"layouts", API_MEMBER_LAYOUT, describe_layout},
};

/* A host class's members are keyed CLASS.NAME, since two classes may use one name. */
static void add_class(json_t *root, const api_class_t *owner, bool is_host_class)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        SDK_EACH_MEMBER (member, owner, sections[i].kind) {
            json_t *entry = sections[i].describe(member);
            if (member->kind == API_MEMBER_FUNCTION) {
                json_object_set_new(entry, "module", json_string(owner->module));
                json_object_set_new(entry, "name", json_string(member->name));
            }
            sdk_name_t key = is_host_class ? sdk_name_format("%s.%s", owner->name, member->name)
                                           : sdk_name_format("%s", member->name);
            json_object_set_new(json_object_get(root, sections[i].key), key.text, entry);
        }
    }
}

void sdk_write_json(const sdk_request_t *request, buffer_t *out)
{
    json_t *root = json_pack("{so}", "memory", describe_memory(request->console));
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        json_object_set_new(root, sections[i].key, json_object());
    }
    for (size_t i = 0; sdk_class(request, i); i++) {
        add_class(root, sdk_class(request, i), sdk_is_host_class(request, i));
    }
    json_add_to_buffer(out, root, JSON_INDENT(2));
    buffer_add_byte(out, '\n');
    json_decref(root);
}
