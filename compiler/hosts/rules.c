#include "hosts/rules.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/alloc.h"
#include "base/text.h"
#include "hosts/console_registry.h"
#include "hosts/shapes.h"

typedef ARRAY_OF(const char *) names_t;

/* The names that one class has used so far, by where they would clash. */
typedef struct {
    names_t functions;
    names_t constants;
    names_t types;
    names_t fields;
} used_names_t;

static bool are_alike(const char *left, const char *right)
{
    return !strcmp(sdk_recase(left, CASE_FOLDED).text, sdk_recase(right, CASE_FOLDED).text);
}

static bool check_differ(const char *name, const char *other, problem_t *problem)
{
    if (!strcmp(name, other)) {
        return FAIL(problem, STATUS_BAD_INPUT, "the name %s is declared twice", name);
    }
    return !are_alike(name, other) ||
           FAIL(problem, STATUS_BAD_INPUT, "%s and %s would be one name in a guest's bindings",
                other, name);
}

static bool claim(names_t *names, const char *name, problem_t *problem)
{
    for (size_t i = 0; i < names->count; i++) {
        if (!check_differ(name, names->items[i], problem)) {
            return false;
        }
    }
    ARRAY_PUSH(names, name);
    return true;
}

static bool check_doc(const char *doc, problem_t *problem)
{
    bytes_t text = bytes_of_text(doc);
    buffer_t shown = {0};
    text_add_escaped(&shown, text);
    bool is_valid = text_trimmed(text).size && bytes_equal(text, buffer_bytes(&shown));
    buffer_free(&shown);
    return is_valid ||
           FAIL(problem, STATUS_BAD_INPUT, "it needs one line of documentation, in UTF-8");
}

static bool fits(int64_t value, api_type_t type)
{
    size_t bits = 8 * api_type_size(type);
    if (bits == 64) {
        return true;
    }
    int64_t least = *sdk_scalar_name(type) == 'i' ? -((int64_t)1 << (bits - 1)) : 0;
    return value >= least && value < least + ((int64_t)1 << bits);
}

static bool check_fits(int64_t value, api_type_t type, problem_t *problem)
{
    return fits(value, type) || FAIL(problem, STATUS_BAD_INPUT, "%" PRId64 " does not fit in %s",
                                     value, sdk_scalar_name(type));
}

static bool check_type(const api_class_t *owner, const api_member_t *member, const api_part_t *part,
                       problem_t *problem)
{
    const char *name = sdk_enum_name(part);
    const api_member_t *declared = name ? api_find(owner, API_MEMBER_ENUM, name) : NULL;
    return !name || (declared && declared < member) ||
           FAIL(problem, STATUS_BAD_INPUT, "declare the enum %s earlier in this class", name);
}

static bool check_parts(const api_class_t *owner, const api_member_t *member, problem_t *problem)
{
    for (const api_part_t *part = member->parts; part->name; part++) {
        if (!check_doc(part->doc, problem) || !check_type(owner, member, part, problem)) {
            problem_add_context(problem, "%s", part->name);
            return false;
        }
    }
    return check_type(owner, member, &member->type, problem);
}

static bool check_function(const api_member_t *member, problem_t *problem)
{
    if (member->type.type != API_VOID && !check_doc(member->type.doc, problem)) {
        problem_add_context(problem, "its result");
        return false;
    }
    names_t declared = {0};
    names_t in_wasm = {0};
    bool ok = true;
    for (const api_part_t *part = member->parts; ok && part->name; part++) {
        ok = strcmp(part->name, "self") != 0
                 ? claim(&declared, part->name, problem)
                 : FAIL(problem, STATUS_BAD_INPUT, "self is the instance; rename the parameter");
    }
    sdk_slots_t slots;
    sdk_slots(member, &slots);
    for (size_t i = 0; ok && i < slots.count; i++) {
        ok = claim(&in_wasm, slots.parameters[i].name.text, problem);
        if (!ok) {
            problem_add_context(problem, "with the parameters that sizes, pairs and results add");
        }
    }
    free(declared.items);
    free(in_wasm.items);
    return ok;
}

static bool check_enum(const api_class_t *owner, const api_member_t *member, used_names_t *used,
                       problem_t *problem)
{
    api_type_t stored = sdk_enum_storage(owner, member);
    for (const api_part_t *value = member->parts; value->name; value++) {
        if (!claim(&used->constants, value->name, problem) ||
            !check_fits(value->value, stored, problem)) {
            return false;
        }
        for (const api_part_t *earlier = member->parts; earlier < value; earlier++) {
            if (earlier->value == value->value) {
                return FAIL(problem, STATUS_BAD_INPUT, "%s and %s are both %" PRId64, earlier->name,
                            value->name, value->value);
            }
        }
    }
    return true;
}

static bool check_layout(const api_member_t *layout, problem_t *problem)
{
    names_t fields = {0};
    bool ok = true;
    for (const api_part_t *field = layout->parts; ok && field->name; field++) {
        ok = claim(&fields, field->name, problem) && check_fits(field->value, API_U32, problem);
    }
    free(fields.items);
    return ok;
}

static bool check_scope(const char *scope, problem_t *problem)
{
    bytes_t rest = bytes_of_text(scope);
    bool ok = text_trimmed(rest).size || FAIL(problem, STATUS_BAD_INPUT, "it names no console");
    for (bytes_t word; ok && text_take_word(&rest, &word);) {
        char *name = alloc_format("%.*s", BYTES_ARGS(word));
        const console_t *console = console_named(name, problem);
        ok = console && (!strcmp(console->name, name) ||
                         FAIL(problem, STATUS_BAD_INPUT, "spell %s as %s", name, console->name));
        free(name);
    }
    return ok;
}

/* The word that declares a member of which a class has at most one, or NULL. */
static const char *single_word(api_member_kind_t kind)
{
    switch (kind) {
    case API_MEMBER_SCOPE:
        return "SCOPE";
    case API_MEMBER_DEVELOPMENT_ONLY:
        return "DEVELOPMENT_ONLY";
    case API_MEMBER_START:
        return "START";
    case API_MEMBER_FINISH:
        return "FINISH";
    default:
        return NULL;
    }
}

static bool check_member(const api_class_t *owner, const api_member_t *member, used_names_t *used,
                         problem_t *problem)
{
    if (single_word(member->kind)) {
        return api_find(owner, member->kind, NULL) == member
                   ? member->kind != API_MEMBER_SCOPE || check_scope(member->name, problem)
                   : FAIL(problem, STATUS_BAD_INPUT, "it is declared twice");
    }
    if (!check_doc(member->doc, problem) || !check_parts(owner, member, problem)) {
        return false;
    }
    switch (member->kind) {
    case API_MEMBER_FUNCTION:
        return claim(&used->functions, member->name, problem) && check_function(member, problem);
    case API_MEMBER_NO_SETTER:
        return claim(&used->functions, member->name, problem);
    case API_MEMBER_STATE:
        return claim(&used->fields, member->name, problem);
    case API_MEMBER_CONSTANT:
        return claim(&used->constants, member->name, problem) &&
               check_fits(member->value, sdk_constant_type(member), problem);
    case API_MEMBER_ENUM:
        return claim(&used->types, member->name, problem) &&
               check_enum(owner, member, used, problem);
    default:
        return claim(&used->types, member->name, problem) && check_layout(member, problem);
    }
}

static bool check_module(const char *module, problem_t *problem)
{
    size_t length = 0;
    while (isalnum((unsigned char)module[length]) || strspn(module + length, "_-.:/@")) {
        length++;
    }
    if (!length || length > SDK_LONGEST_NAME || module[length]) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the module's name must be 1 to %d letters, digits and _-.:/@",
                    SDK_LONGEST_NAME);
    }
    return strncmp(module, "wasi_", strlen("wasi_")) != 0 ||
           FAIL(problem, STATUS_BAD_INPUT, "the module %s is WASI's", module);
}

bool host_rules_check_class(const api_class_t *owner, problem_t *problem)
{
    if (!check_module(owner->module, problem) || !check_doc(owner->doc, problem)) {
        problem_add_context(problem, "%s", owner->name);
        return false;
    }
    used_names_t used = {0};
    bool ok = true;
    for (const api_member_t *member = owner->members; ok && member->kind; member++) {
        ok = check_member(owner, member, &used, problem);
        if (!ok) {
            const char *word = single_word(member->kind);
            problem_add_context(problem, "%s.%s", owner->name, word ? word : member->name);
        }
    }
    free(used.functions.items);
    free(used.constants.items);
    free(used.types.items);
    free(used.fields.items);
    return ok;
}

bool host_rules_check_pair(const api_class_t *owner, const api_class_t *other, bool meet,
                           problem_t *problem)
{
    if (are_alike(owner->name, other->name)) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: there is already a class %s", owner->name,
                    other->name);
    }
    SDK_EACH_MEMBER (function, owner, API_MEMBER_FUNCTION) {
        if (meet && !strcmp(owner->module, other->module) &&
            api_find(other, API_MEMBER_FUNCTION, function->name)) {
            return FAIL(
                problem, STATUS_BAD_INPUT,
                "%s.%s: the class %s has that import already; choose another name or module",
                owner->name, function->name, other->name);
        }
    }
    return true;
}
