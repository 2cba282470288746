#include "generate/c_text.h"

#include <ctype.h>

void c_add_string(buffer_t *out, bytes_t text)
{
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];
        if (byte && byte < 0x80 && (isalnum(byte) || strchr(" _-.:", byte))) {
            buffer_add_byte(out, byte);
        } else {
            buffer_format(out, "\\%03o", byte);
        }
    }
    buffer_add_byte(out, '"');
}

void c_add_included_file(buffer_t *out, const char *name, const char *stem)
{
    buffer_format(out, "#include \"base/included_file.h\"\nINCLUDED_FILE(%s, \"%s.bin\");\n", name,
                  stem);
}

char c_field_letter(char type)
{
    static const char types[] = "iIfFvre";
    return "ijfdeii"[strchr(types, type) - types];
}

void c_add_result_type(buffer_t *out, const char *results)
{
    if (strlen(results) <= 1) {
        buffer_add_text(out, value_type(results[0])->c_name);
        return;
    }
    buffer_add_text(out, "struct wasm_multi_");
    for (; *results; results++) {
        buffer_add_byte(out, (uint8_t)c_field_letter(*results));
    }
}

void c_add_parameters(buffer_t *out, const char *types)
{
    buffer_add_text(out, "(CONTEXT");
    for (size_t i = 0; types[i]; i++) {
        buffer_format(out, ", %s a%zu", value_type(types[i])->c_name, i);
    }
}

void c_add_arguments(buffer_t *out, const char *types)
{
    buffer_add_text(out, "(base, depth");
    for (size_t i = 0; types[i]; i++) {
        buffer_format(out, ", a%zu", i);
    }
}

void c_add_function_cast(buffer_t *out, signature_t signature)
{
    buffer_add_text(out, "(");
    c_add_result_type(out, signature.results);
    buffer_add_text(out, " (*)");
    c_add_parameters(out, signature.parameters);
    buffer_add_text(out, "))");
}
