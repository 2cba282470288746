#include "wasm/debug/demangle.h"

#include <ctype.h>

#include "base/os_files.h"
#include "base/text.h"
#include "system/tools.h"

static bool is_mangled(const char *name)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.";
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R') && !name[strspn(name, allowed)];
}

/* A linker that has demangled a Rust name leaves its hash. */
static void drop_hash(char *name)
{
    enum { DIGITS = 16 };
    char *hash = strlen(name) > DIGITS + 3 ? name + strlen(name) - DIGITS - 3 : NULL;
    if (hash && !strncmp(hash, "::h", 3) && strspn(hash + 3, "0123456789abcdef") == DIGITS) {
        *hash = '\0';
    }
}

void demangle_all(strings_t *names, const cache_t *cache)
{
    buffer_t asked = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (is_mangled(names->items[i])) {
            buffer_format(&asked, "%s\n", names->items[i]);
        }
    }
    char *list = alloc_format("@%s/mangled.txt", cache_scratch(cache));
    buffer_t answers = {0};
    problem_t ignored;
    bool has_answers =
        asked.size && os_write_file(list + 1, buffer_bytes(&asked), 0, &ignored) &&
        tool_run_utility("c++filt", "binutils", (const char *[]){"--no-verbose", list, NULL},
                         &answers, &ignored);
    bytes_t rest = buffer_bytes(&answers);
    for (size_t i = 0; i < names->count; i++) {
        bytes_t answer;
        if (has_answers && is_mangled(names->items[i]) && text_take_line(&rest, &answer)) {
            free(names->items[i]);
            names->items[i] = alloc_format("%.*s", BYTES_ARGS(answer));
        }
        drop_hash(names->items[i]);
    }
    buffer_free(&answers);
    free(list);
    buffer_free(&asked);
}

void demangle_function_names(module_t *module, const cache_t *cache)
{
    items_t *functions = &module->items[ITEM_FUNCTION];
    strings_t names = {0};
    for (size_t i = 0; module->has_names && i < functions->count; i++) {
        strings_add_format(&names, "%.*s", BYTES_ARGS(functions->items[i].name));
    }
    demangle_all(&names, cache);
    for (size_t i = 0; i < names.count; i++) {
        bytes_t *name = &functions->items[i].name;
        if (name->size && !memchr(name->data, 0, name->size) &&
            !bytes_equal_text(*name, names.items[i])) {
            uint32_t number = name_set_add(&module->own_names, bytes_of_text(names.items[i]));
            *name = module->own_names.names.items[number];
        }
    }
    strings_free(&names);
}

void demangle_add_last_word(buffer_t *word, bytes_t name)
{
    enum { LONGEST_WORD = 200 };
    bytes_t last = {0};
    size_t depth = 0;
    for (size_t i = 0; i < name.size; i++) {
        uint8_t byte = name.data[i];
        depth += byte == '<' || byte == '(';
        bool goes_on = last.size && last.data + last.size == name.data + i;
        if (!depth &&
            (isalpha(byte) || byte == '_' || byte >= 0x80 || (goes_on && isdigit(byte)))) {
            last = goes_on ? (bytes_t){last.data, last.size + 1} : (bytes_t){name.data + i, 1};
        }
        depth -= depth && (byte == '>' || byte == ')');
        if (!depth && byte == ')' && (i + 1 == name.size || name.data[i + 1] != ':')) {
            break; /* what follows is a qualifier, such as const */
        }
    }
    for (size_t i = 0; i < last.size && i < LONGEST_WORD; i++) {
        /* Assemblers and debuggers differ over letters outside ASCII: each becomes one _. */
        uint8_t byte = last.data[i];
        if (byte < 0x80 || byte >= 0xC0) {
            buffer_add_byte(word, byte < 0x80 ? byte : '_');
        }
    }
}
