#include "hosts/spelling.h"

#include <ctype.h>

#include "base/text.h"
#include "hosts/names.h"

/* Those of a full class, and the empty one after a final comma. */
enum { MOST_ARGUMENTS = 4 + 64 + 1 };

/* WORD, or WORD(arguments...). */
typedef struct {
    bytes_t word;
    bool has_brackets;
    bytes_t arguments[MOST_ARGUMENTS];
    size_t count; /* all of them, though only the first are kept */
} term_t;

/* What may stand in one place. */
typedef enum {
    SLOT_CLASS = 'C',
    SLOT_MEMBER = 'm',
    SLOT_EXTERNAL = 'x',
    SLOT_RESULT = 'r',
    SLOT_PARAMETER = 'p',
    SLOT_FIELD = 'f',
    SLOT_VALUE = 'v',
    SLOT_BODY = 'b',
    SLOT_GETTER = 'g',
    SLOT_SETTER = 's',
    SLOT_PARAMETER_TYPE = 'P',
    SLOT_VALUE_TYPE = 'T',
    SLOT_FIELD_TYPE = 'F',
    SLOT_INTEGER_TYPE = 'I',
    SLOT_NAME = 'n',
    SLOT_STRING = 'd',
    SLOT_C = 'c', /* for the C compiler to judge */
} slot_t;

typedef struct {
    const char *usage;  /* starts with the word */
    const char *places; /* the slots where it may stand */
    const char *slots;  /* of its arguments */
    char more;          /* the slot of any further ones, */
    size_t most_more;   /* and how many there may be */
} form_t;

static const form_t forms[] = {
    {"CARTC_CLASS(name, \"module\", struct type, \"doc\", members...)", "C", "ndcd", 'm', 64},
    {"METHOD(name, function, result, \"doc\", ARG...)", "mx", "ncrd", 'p', API_MOST_PARAMETERS},
    {"INLINE(name, result, \"doc\", BODY(...), ARG...)", "mx", "nrdb", 'p', API_MOST_PARAMETERS},
    {"PROPERTY(name, type, \"doc\", getter[, setter])", "mx", "nTdg", 's', 1},
    {"EXTERNAL(member)", "m", "x", 0, 0},
    {"VARIABLE(field, type, \"doc\")", "m", "nTd", 0, 0},
    {"STATE(field, type, \"doc\")", "m", "nTd", 0, 0},
    {"ENUM(name, C type, \"doc\", VALUE...)", "m", "ncdv", 'v', 63},
    {"FLAGS(name, C type, \"doc\", VALUE...)", "m", "ncdv", 'v', 63},
    {"CONSTANT(NAME, value, \"doc\")", "m", "ncd", 0, 0},
    {"CONSTANT_OF(type, NAME, value, \"doc\")", "m", "Incd", 0, 0},
    {"LAYOUT(name, \"doc\", ARG or ARRAY...)", "m", "ndf", 'f', API_MOST_PARAMETERS - 1},
    {"SCOPE(\"console console\")", "m", "d", 0, 0},
    {"DEVELOPMENT_ONLY", "m", "", 0, 0},
    {"START(function)", "m", "c", 0, 0},
    {"FINISH(function)", "m", "c", 0, 0},
    {"VOID", "r", "", 0, 0},
    {"RETURNS(type, \"doc\")", "r", "Td", 0, 0},
    {"ARG(type, name, \"doc\")", "p", "Pnd", 0, 0},
    {"ARG(type, name, \"doc\")", "f", "Fnd", 0, 0},
    {"ARRAY(type, name, count, \"doc\")", "f", "Fncd", 0, 0},
    {"VALUE(constant, \"doc\")", "v", "nd", 0, 0},
    {"VALUE_AS(constant, NAME, \"doc\")", "v", "cnd", 0, 0},
    {"BODY(statements)", "b", "", 'c', SIZE_MAX},
    {"GET(function)", "g", "c", 0, 0},
    {"GET_BODY(statements)", "g", "", 'c', SIZE_MAX},
    {"SET(function)", "s", "c", 0, 0},
    {"SET_BODY(statements)", "s", "", 'c', SIZE_MAX},
    {"I8", "PTFI", "", 0, 0},
    {"U8", "PTFI", "", 0, 0},
    {"I16", "PTFI", "", 0, 0},
    {"U16", "PTFI", "", 0, 0},
    {"I32", "PTFI", "", 0, 0},
    {"U32", "PTFI", "", 0, 0},
    {"I64", "PTFI", "", 0, 0},
    {"U64", "PTFI", "", 0, 0},
    {"F32", "PTF", "", 0, 0},
    {"F64", "PTF", "", 0, 0},
    {"BOOL", "PTF", "", 0, 0},
    {"ENUM(name)", "PTF", "n", 0, 0},
    {"FLAGS(name)", "PTF", "n", 0, 0},
    {"ENUM8(name)", "F", "n", 0, 0},
    {"VEC2", "PT", "", 0, 0},
    {"STRING", "PT", "", 0, 0},
    {"TEXT", "PT", "", 0, 0},
    {"BYTES", "PTF", "", 0, 0},
    {"BUFFER", "P", "", 0, 0},
    {"C_STRING", "P", "", 0, 0},
};

static bytes_t slice(bytes_t text, size_t start, size_t end)
{
    return (bytes_t){text.data + start, end - start};
}

static bool is_word_byte(uint8_t byte)
{
    return isalnum(byte) || byte == '_';
}

/* For R"mark(...)mark", from after its first quote. */
static size_t raw_string_end(bytes_t text, size_t at)
{
    enum { LONGEST_MARK = 16 };
    size_t left = text.size - at;
    const uint8_t *open =
        memchr(text.data + at, '(', left <= LONGEST_MARK ? left : LONGEST_MARK + 1);
    if (!open) {
        return at;
    }
    char *ending = alloc_format(")%.*s\"", (int)(open - text.data - (ptrdiff_t)at), text.data + at);
    const uint8_t *found = memmem(text.data + at, left, ending, strlen(ending));
    size_t end = found ? (size_t)(found - text.data) + strlen(ending) : text.size;
    free(ending);
    return end;
}

/* Where the word, literal or single character at `at` ends. */
static size_t token_end(bytes_t text, size_t at)
{
    uint8_t first = text.data[at++];
    if (first == '"' || first == '\'') {
        while (at < text.size && text.data[at] != first) {
            at += text.data[at] == '\\' ? 2 : 1;
        }
        return at < text.size ? at + 1 : text.size;
    }
    size_t start = at - 1;
    /* C++ has numbers such as 1'000. */
    while (is_word_byte(first) && at < text.size &&
           (is_word_byte(text.data[at]) || (isdigit(first) && text.data[at] == '\''))) {
        at++;
    }
    bool is_raw = at < text.size && text.data[at] == '"' && text.data[at - 1] == 'R' &&
                  at - start <= strlen("u8R");
    at = is_raw ? raw_string_end(text, at + 1) : at;
    return at;
}

static void add_argument(term_t *term, bytes_t argument)
{
    if (term->count < MOST_ARGUMENTS) {
        term->arguments[term->count] = text_trimmed(argument);
    }
    term->count++;
}

/* Takes a term from non-empty text. False if a bracket is never closed. */
static bool take_term(bytes_t *text, term_t *term)
{
    size_t word_end = token_end(*text, 0);
    *term = (term_t){.word = slice(*text, 0, word_end)};
    *text = text_trimmed(slice(*text, word_end, text->size));
    term->has_brackets = text->size && text->data[0] == '(';
    size_t depth = 0;
    for (size_t at = 0, start = 1; term->has_brackets && at < text->size;
         at = token_end(*text, at)) {
        uint8_t byte = text->data[at];
        if (depth == 1 && (byte == ',' || byte == ')')) {
            add_argument(term, slice(*text, start, at));
            start = at + 1;
        }
        depth += byte == '(';
        if (byte == ')' && !--depth) {
            *text = slice(*text, at + 1, text->size);
            return true;
        }
    }
    return !term->has_brackets;
}

static bytes_t word_of(const form_t *form)
{
    return (bytes_t){(const uint8_t *)form->usage, strcspn(form->usage, "(")};
}

static const form_t *find_form(bytes_t word, slot_t slot, problem_t *problem)
{
    buffer_t choices = {0};
    const form_t *found = NULL;
    for (const form_t *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (strchr(form->places, (int)slot)) {
            buffer_format(&choices, " %.*s", BYTES_ARGS(word_of(form)));
            found = bytes_equal(word, word_of(form)) ? form : found;
        }
    }
    if (!found) {
        problem_set(problem, STATUS_BAD_INPUT, "found '%.*s' where one of these belongs:%s",
                    BYTES_ARGS(word), buffer_text(&choices));
    }
    buffer_free(&choices);
    return found;
}

static bool check_name(bytes_t name, problem_t *problem)
{
    bool is_valid = name.size && name.size <= SDK_LONGEST_NAME && isalpha(name.data[0]) &&
                    token_end(name, 0) == name.size && !memmem(name.data, name.size, "__", 2);
    return is_valid || FAIL(problem, STATUS_BAD_INPUT,
                            "'%.*s' is not a name: a letter, then letters, digits and single "
                            "underscores, %d at most",
                            BYTES_ARGS(name), SDK_LONGEST_NAME);
}

static bool check(bytes_t text, slot_t slot, problem_t *problem);

static bool check_arguments(const term_t *term, const form_t *form, problem_t *problem)
{
    size_t least = strlen(form->slots);
    size_t count = term->count;
    /* A list may end with a comma. */
    count -=
        form->more && count > least && count <= MOST_ARGUMENTS && !term->arguments[count - 1].size;
    if (form->more && count > least && count - least > form->most_more) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s takes at most %zu arguments", form->usage,
                    least + form->most_more);
    }
    if (count < least || (count > least && !form->more) ||
        term->has_brackets != (least || form->more)) {
        return FAIL(problem, STATUS_BAD_INPUT, "write it as %s", form->usage);
    }
    for (size_t i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        if (!check(term->arguments[i], (slot_t)(i < least ? form->slots[i] : form->more),
                   problem)) {
            return false;
        }
    }
    return true;
}

/* Names what is at fault: by its declared name, or else by its first argument. */
static void add_context(const term_t *term, const form_t *form, problem_t *problem)
{
    const char *named = form ? strchr(form->slots, SLOT_NAME) : NULL;
    size_t index = named ? (size_t)(named - form->slots) : 0;
    if ((named || !form) && index < term->count) {
        problem_add_context(problem, "%.*s", BYTES_ARGS(term->arguments[index]));
    }
}

static bool check_term(const term_t *term, slot_t slot, problem_t *problem)
{
    const form_t *form = find_form(term->word, slot, problem);
    if (!form || !check_arguments(term, form, problem)) {
        if (!strchr("PTFI", (int)slot)) { /* a type's argument names no member */
            add_context(term, form, problem);
        }
        return false;
    }
    return true;
}

static bool check(bytes_t text, slot_t slot, problem_t *problem)
{
    if (slot == SLOT_C) {
        return true;
    }
    if (slot == SLOT_NAME) {
        return check_name(text, problem);
    }
    if (!text.size) {
        return FAIL(problem, STATUS_BAD_INPUT, "there is nothing between two commas");
    }
    if (slot == SLOT_STRING) {
        return (text.data[0] == '"' && text.data[text.size - 1] == '"') ||
               FAIL(problem, STATUS_BAD_INPUT, "found %.*s where text in quotes belongs",
                    BYTES_ARGS(text));
    }
    term_t term;
    if (take_term(&text, &term) && !text.size) {
        return check_term(&term, slot, problem);
    }
    problem_set(problem, STATUS_BAD_INPUT, "a comma is missing after %.*s", BYTES_ARGS(term.word));
    add_context(&term, NULL, problem);
    return false;
}

bool host_spelling_check(bytes_t code, strings_t *classes, problem_t *problem)
{
    bool has_header = false;
    while (code.size) {
        bytes_t token = slice(code, 0, token_end(code, 0));
        has_header = has_header || bytes_equal_text(token, "api_class_t");
        if (!bytes_equal_text(token, "CARTC_CLASS")) {
            code = slice(code, token.size, code.size);
            continue;
        }
        if (!has_header) {
            return FAIL(problem, STATUS_BAD_INPUT, "include <cartc/host.h> before CARTC_CLASS");
        }
        term_t term;
        if (!take_term(&code, &term)) {
            problem_set(problem, STATUS_BAD_INPUT, "a bracket of CARTC_CLASS is never closed");
            add_context(&term, NULL, problem);
            return false;
        }
        if (!check_term(&term, SLOT_CLASS, problem)) {
            return false;
        }
        strings_add_format(classes, "%.*s", BYTES_ARGS(term.arguments[0]));
    }
    return true;
}
