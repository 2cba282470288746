/* From sprites to source code. */
#include <ctype.h>

#include "base/path.h"
#include "base/text.h"
#include "commands/sdk/bindings.h"
#include "commands/sdk/sprite.h"

enum { BYTES_IN_A_LINE = 16 };

typedef struct {
    const char *language;
    const dialect_t *dialect; /* for the names that it has taken; may be NULL */
    sdk_case_t name_case;
    const char *preamble;
    /* `$` stands for the name, and `@` with a letter for the width, height, flags, depth, size or
     * bytes. */
    const char *form;
    const char *open_line, *before_byte, *between_bytes, *close_line;
} sprite_form_t;

static const sprite_form_t forms[] = {
    {"c", &c_dialect, CASE_KEPT, "#include <stdint.h>\n\n",
     "#define $Width @w\n"
     "#define $Height @h\n"
     "#define $Flags @f // BLIT_@dBPP\n"
     "static const uint8_t $[@s] = {\n@b};\n",
     "    ", "0x", ", ", ",\n"},
    {"rust", &rust_dialect, CASE_UPPER, "",
     "pub const $_WIDTH: i32 = @w;\n"
     "pub const $_HEIGHT: i32 = @h;\n"
     "pub const $_FLAGS: u32 = @f; // BLIT_@dBPP\n"
     "pub const $: [u8; @s] = [\n@b];\n",
     "    ", "0x", ", ", ",\n"},
    {"zig", &zig_dialect, CASE_KEPT, "",
     "pub const $_width = @w;\n"
     "pub const $_height = @h;\n"
     "pub const $_flags = @f; // BLIT_@dBPP\n"
     "pub const $ = [@s]u8{\n@b};\n",
     "    ", "0x", ", ", ",\n"},
    {"assemblyscript", &assemblyscript_dialect, CASE_KEPT, "",
     "export const $Width = @w;\n"
     "export const $Height = @h;\n"
     "export const $Flags = @f; // BLIT_@dBPP\n"
     "export const $ = memory.data<u8>([\n@b]);\n",
     "  ", "0x", ", ", ",\n"},
    {"wat", NULL, CASE_KEPT, "",
     ";; $: width @w, height @h, flags @f (BLIT_@dBPP), @s bytes\n"
     "(data (i32.const ADDRESS)\n@b)\n",
     "  \"", "\\", "", "\"\n"},
};

/* The file's, with `_` for each character that a name cannot have. */
static sdk_name_t name_sprite(const sprite_form_t *form, const char *path)
{
    char plain[SDK_LONGEST_NAME + 1] = "";
    bytes_t stem = path_stem(path);
    for (size_t size = 0; stem.size && size < SDK_LONGEST_NAME; size++) {
        uint32_t character = text_take_character(&stem);
        plain[size] = (char)(character < 0x80 && isalnum((int)character) ? character : '_');
    }
    if (!plain[strspn(plain, "_")]) {
        strcpy(plain, "sprite");
    }
    bindings_t bindings = {.dialect = form->dialect};
    sdk_name_t name = form->dialect ? bindings_name(&bindings, plain, form->name_case)
                                    : sdk_recase(plain, form->name_case);
    return sdk_name_format("%s%s", isdigit((unsigned char)name.text[0]) ? "_" : "", name.text);
}

static void write_bytes(const sprite_form_t *form, bytes_t data, buffer_t *out)
{
    for (size_t i = 0; i < data.size; i++) {
        buffer_format(out, "%s%s%02x", i % BYTES_IN_A_LINE ? form->between_bytes : form->open_line,
                      form->before_byte, data.data[i]);
        if ((i + 1) % BYTES_IN_A_LINE == 0 || i + 1 == data.size) {
            buffer_add_text(out, form->close_line);
        }
    }
}

static void write_sprite(const sprite_form_t *form, const char *name, const sprite_t *sprite,
                         buffer_t *out)
{
    static const char letters[] = "whfds";
    const size_t numbers[] = {sprite->width, sprite->height, sprite->depth - 1, sprite->depth,
                              sprite->data.size};
    for (const char *at = form->form; *at; at++) {
        if (*at == '$') {
            buffer_add_text(out, name);
        } else if (*at != '@') {
            buffer_add_byte(out, (uint8_t)*at);
        } else if (*++at == 'b') {
            write_bytes(form, buffer_bytes(&sprite->data), out);
        } else {
            buffer_format(out, "%zu", numbers[strchr(letters, *at) - letters]);
        }
    }
}

static bool add_sprite(const sprite_form_t *form, const char *path, buffer_t *names, buffer_t *out,
                       problem_t *problem)
{
    sdk_name_t name = name_sprite(form, path);
    if (text_lists_word(buffer_text(names), name.text)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s: an earlier picture's sprite is named %s too; rename one of the files",
                    path, name.text);
    }
    sprite_t sprite = {0};
    bool ok = sprite_read(path, &sprite, problem);
    if (ok) {
        buffer_add_text(out, names->size ? "\n" : form->preamble);
        buffer_format(names, "%s ", name.text);
        write_sprite(form, name.text, &sprite, out);
    }
    buffer_free(&sprite.data);
    return ok;
}

bool sprites_write(const strings_t *paths, const sdk_language_t *language, buffer_t *out,
                   problem_t *problem)
{
    const sprite_form_t *form = forms;
    while (strcmp(form->language, language->name) != 0) {
        if (++form == forms + COUNT_OF(forms)) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "a sprite cannot be written in %s; choose from: c rust zig assemblyscript "
                        "wat",
                        language->name);
        }
    }
    buffer_t names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = add_sprite(form, paths->items[i], &names, out, problem);
    }
    buffer_free(&names);
    return ok;
}
