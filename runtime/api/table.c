#include "api/table.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

static const struct {
    const char *letters;
    size_t size;
} types[API_TYPE_COUNT] = {
    [API_VOID] = {"", 0},      [API_I8] = {"i", 1},      [API_U8] = {"i", 1},
    [API_I16] = {"i", 2},      [API_U16] = {"i", 2},     [API_I32] = {"i", 4},
    [API_U32] = {"i", 4},      [API_I64] = {"I", 8},     [API_U64] = {"I", 8},
    [API_F32] = {"f", 4},      [API_F64] = {"F", 8},     [API_BOOL] = {"i", 1},
    [API_ENUM] = {"i", 4},     [API_VEC2] = {"ff", 8},   [API_STRING] = {"ii", 1},
    [API_TEXT] = {"ii", 1},    [API_BYTES] = {"ii", 1},  [API_BUFFER] = {"ii", 1},
    [API_C_STRING] = {"i", 1}, [API_POINTER] = {"i", 4},
};

const api_member_t *api_find(const api_class_t *owner, api_member_kind_t kind, const char *name)
{
    for (const api_member_t *member = owner->members; member->kind != API_MEMBER_END; member++) {
        if (member->kind == kind && (!name || !strcmp(member->name, name))) {
            return member;
        }
    }
    return NULL;
}

bool api_is_offered(const api_class_t *owner, const char *console)
{
    const api_member_t *scope = api_find(owner, API_MEMBER_SCOPE, NULL);
    return !scope || text_lists_word(scope->name, console);
}

const char *api_type_letters(api_type_t type)
{
    return types[type].letters;
}

size_t api_type_size(api_type_t type)
{
    return types[type].size;
}

bool api_type_is_range(api_type_t type)
{
    return type >= API_STRING && type <= API_BUFFER;
}

static void add_parameters(api_signature_t *signature, const char *letters)
{
    size_t used = strlen(signature->parameters);
    snprintf(signature->parameters + used, sizeof signature->parameters - used, "%s", letters);
}

api_signature_t api_signature(const api_member_t *function)
{
    api_signature_t signature = {"", ""};
    for (const api_part_t *part = function->parts; part->name; part++) {
        add_parameters(&signature, types[part->type].letters);
    }
    api_type_t result = function->type.type;
    if (result == API_VEC2) {
        add_parameters(&signature, "i");
        return signature;
    }
    if (api_type_is_range(result)) {
        add_parameters(&signature, "ii");
    }
    signature.results[0] = types[result].letters[0];
    return signature;
}
