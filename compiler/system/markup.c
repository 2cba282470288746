#include "system/markup.h"

#include <b64/cencode.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/text.h"

void markup_add_text(buffer_t *markup, bytes_t text)
{
    buffer_t printable = {0};
    text_add_escaped(&printable, text);
    for (bytes_t rest = buffer_bytes(&printable); rest.size;) {
        uint32_t character = text_take_character(&rest);
        if (character < 0x80 && strchr("<>&\"", (int)character)) {
            buffer_format(markup, "&#%u;", character);
        } else { /* XML has no way to write U+FFFE or U+FFFF */
            text_add_character(markup, (character | 1) == 0xFFFF ? TEXT_REPLACEMENT : character);
        }
    }
    buffer_free(&printable);
}

void markup_add_base64(buffer_t *markup, bytes_t bytes)
{
    size_t start = markup->size;
    char *room = (char *)buffer_extend(markup, bytes.size + bytes.size / 2 + 8);
    base64_encodestate state;
    base64_init_encodestate(&state);
    int size = base64_encode_block((const char *)bytes.data, (int)bytes.size, room, &state);
    size += base64_encode_blockend(room + size, &state);
    buffer_truncate(markup, start + (size_t)size);
}

void markup_add_packed(buffer_t *markup, bytes_t bytes)
{
    uLongf size = compressBound(bytes.size);
    uint8_t *packed = alloc_resize(NULL, size, 1);
    if (compress2(packed, &size, bytes.data, bytes.size, Z_DEFAULT_COMPRESSION) != Z_OK) {
        alloc_failed("memory");
    }
    markup_add_base64(markup, (bytes_t){packed, size});
    free(packed);
}
