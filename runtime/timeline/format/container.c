#include "timeline/format/container.h"

#include <inttypes.h>
#include <zlib.h>

#include "base/os_files.h"
#include "base/text.h"
#include "consoles/console.h"
#include "timeline/format/chunks.h"

enum {
    TAG_SELF_DESCRIBED = 55799,
    TAG_EMBEDDED = 24,
    READ_SIZE = 1 << 16, /* also the limit on a header */
    TITLE_LIMIT = 1024,
};

static const char format_name[] = "cartc";
static const char *const kind_names[] = {"replay", "snapshot", "save"};
static const char *const kind_nouns[] = {"a replay", "a snapshot", "a saved game"};

typedef struct {
    bytes_t format;
    uint64_t version;
    bytes_t kind;
    bytes_t console;
    bytes_t title;
    bytes_t cart;
    bytes_t font;
    bytes_t host_files;
    uint64_t fuel;
    uint64_t memory_limit;
} header_t;

/* All that a later version is bound to keep. */
#define VERSION_FIELDS \
    CBOR_REQUIRED(header_t, format, TEXT), CBOR_REQUIRED(header_t, version, NUMBER)

static const cbor_field_t version_fields[] = {VERSION_FIELDS, {0}};

static const cbor_field_t header_fields[] = {
    VERSION_FIELDS,
    CBOR_REQUIRED(header_t, kind, TEXT),
    CBOR_REQUIRED(header_t, console, TEXT),
    CBOR_OPTIONAL(header_t, title, TEXT),
    CBOR_REQUIRED(header_t, cart, BYTES),
    CBOR_OPTIONAL(header_t, font, BYTES),
    CBOR_OPTIONAL(header_t, host_files, BYTES),
    CBOR_OPTIONAL(header_t, fuel, NUMBER),
    CBOR_OPTIONAL(header_t, memory_limit, NUMBER),
    {0},
};

const char *file_kind_name(file_kind_t kind)
{
    return kind_names[kind];
}

static void add_checksum(buffer_t *out, size_t start)
{
    cbor_add_number(out, crc32_z(0, out->data + start, out->size - start));
}

static bytes_t digest_unless_zero(const digest_t *digest)
{
    static const digest_t zero;
    return (bytes_t){digest->bytes, digest_equal(*digest, zero) ? 0 : sizeof *digest};
}

void container_add_header(buffer_t *out, file_kind_t kind, file_version_t version,
                          const cart_t *cart)
{
    buffer_t title = {0};
    text_add_utf8(&title,
                  (bytes_t){(const uint8_t *)cart->title, strnlen(cart->title, TITLE_LIMIT)});
    header_t header = {
        .format = bytes_of_text(format_name),
        .version = version,
        .kind = bytes_of_text(kind_names[kind]),
        .console = bytes_of_text(cart->console->name),
        .title = buffer_bytes(&title),
        .cart = {cart->identity.modules.bytes, sizeof(digest_t)},
        .font = digest_unless_zero(&cart->identity.font),
        .host_files = digest_unless_zero(&cart->identity.host_files),
        .fuel = cart->identity.fuel,
        .memory_limit = cart->identity.memory_limit,
    };
    size_t start = out->size;
    cbor_add_tag(out, TAG_SELF_DESCRIBED);
    cbor_add_record(out, header_fields, &header);
    add_checksum(out, start);
    buffer_free(&title);
}

void container_add_chunk(buffer_t *out, const chunk_type_t *type, const void *record)
{
    buffer_t payload = {0};
    cbor_add_record(&payload, type->fields, record);
    size_t start = out->size;
    cbor_add_array(out, 3);
    cbor_add_text(out, bytes_of_text(type->name));
    cbor_add_tag(out, TAG_EMBEDDED);
    cbor_add_bytes(out, buffer_bytes(&payload));
    add_checksum(out, start);
    buffer_free(&payload);
}

bool container_damaged(const container_t *file, problem_t *problem, const char *format, ...)
{
    buffer_t cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    problem_set(problem, STATUS_BAD_INPUT, "%s: the file is damaged at byte %" PRIu64 ": %s",
                file->path, file->chunk_offset, buffer_text(&cause));
    buffer_free(&cause);
    return false;
}

bool container_out_of_place(const container_t *file, problem_t *problem)
{
    return container_damaged(file, problem, "the chunk '%.*s' is out of place",
                             BYTES_ARGS(file->name));
}

static bool has_failed_to_read(const container_t *file)
{
    return file->stream && ferror(file->stream);
}

static bool stopped_short(container_t *file, problem_t *problem)
{
    file->is_cut_short = !has_failed_to_read(file);
    return FAIL(problem, STATUS_BAD_INPUT, "%s: %s", file->path,
                file->is_cut_short ? "the file was cut short" : "the file cannot be read");
}

/* Drops what has been taken, and at most doubles the rest. False at the end of the file. */
static bool read_more(container_t *file)
{
    if (!file->stream) {
        return false;
    }
    buffer_t *window = &file->window;
    size_t kept = window->size - file->taken;
    if (kept) {
        memmove(window->data, window->data + file->taken, kept);
    }
    buffer_truncate(window, kept);
    file->window_offset += file->taken;
    file->taken = 0;
    size_t wanted = kept > READ_SIZE ? kept : READ_SIZE;
    size_t got = fread(buffer_extend(window, wanted), 1, wanted, file->stream);
    buffer_truncate(window, kept + got);
    return got;
}

static bytes_t unread(const container_t *file)
{
    const buffer_t *window = &file->window;
    return window->data ? (bytes_t){window->data + file->taken, window->size - file->taken}
                        : (bytes_t){0};
}

/* Takes the checksum of all that the cursor has passed since `start`. */
static bool take_checksum(cbor_cursor_t *cursor, bytes_t start)
{
    size_t covered = start.size - cursor->rest.size;
    uint64_t checksum = cbor_take_number(cursor);
    return !cursor->failed && checksum == crc32_z(0, start.data, covered);
}

static bool copy_digest(digest_t *digest, bytes_t bytes)
{
    if (bytes.size == sizeof *digest) {
        memcpy(digest->bytes, bytes.data, bytes.size);
    }
    return !bytes.size || bytes.size == sizeof *digest;
}

static bool adopt_header(container_t *file, const header_t *header, problem_t *problem)
{
    while (file->kind < FILE_KIND_COUNT &&
           !bytes_equal_text(header->kind, kind_names[file->kind])) {
        file->kind++;
    }
    text_add_utf8(&file->console, header->console);
    text_add_utf8(&file->title, header->title);
    file->identity.fuel = header->fuel;
    file->identity.memory_limit = header->memory_limit;
    if (file->kind == FILE_KIND_COUNT) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: its kind, '%.*s', is unknown to this release",
                    file->path, BYTES_ARGS(header->kind));
    }
    return (copy_digest(&file->identity.modules, header->cart) &&
            copy_digest(&file->identity.font, header->font) &&
            copy_digest(&file->identity.host_files, header->host_files)) ||
           container_damaged(file, problem, "a hash in its header has the wrong size");
}

static bool check_version(container_t *file, problem_t *problem)
{
    cbor_cursor_t cursor = {.rest = unread(file)};
    if (!cursor.rest.size) {
        return has_failed_to_read(file)
                   ? stopped_short(file, problem)
                   : FAIL(problem, STATUS_BAD_INPUT, "%s: the file is empty", file->path);
    }
    header_t header = {0};
    bool is_tagged = cbor_take_tag(&cursor) == TAG_SELF_DESCRIBED;
    cbor_take_record(&cursor, version_fields, &header);
    if (is_tagged && cursor.missing) {
        return stopped_short(file, problem);
    }
    if (!is_tagged || !bytes_equal_text(header.format, format_name)) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: it is not a replay, snapshot or saved game",
                    file->path);
    }
    if (header.version > FILE_VERSION_LATEST) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s: its format is version %" PRIu64
                    ", newer than the %d that this release reads; use a newer release",
                    file->path, header.version, FILE_VERSION_LATEST);
    }
    file->version = (file_version_t)header.version;
    return header.version || container_damaged(file, problem, "its header has no version");
}

static bool read_header(container_t *file, problem_t *problem)
{
    if (!check_version(file, problem)) {
        return false;
    }
    bytes_t start = unread(file);
    cbor_cursor_t cursor = {.rest = start};
    header_t header = {0};
    cbor_take_tag(&cursor);
    cbor_take_record(&cursor, header_fields, &header);
    if (!take_checksum(&cursor, start)) {
        return cursor.missing ? stopped_short(file, problem)
                              : container_damaged(file, problem, "its header fails its checksum");
    }
    file->taken = start.size - cursor.rest.size;
    return adopt_header(file, &header, problem);
}

bool container_open_stream(container_t *file, FILE *stream, const char *path, problem_t *problem)
{
    *file = (container_t){.path = path, .stream = stream};
    read_more(file);
    return read_header(file, problem);
}

bool container_open_bytes(container_t *file, bytes_t bytes, const char *name, problem_t *problem)
{
    *file = (container_t){.path = name};
    buffer_add_bytes(&file->window, bytes);
    return read_header(file, problem);
}

bool container_open(container_t *file, const char *path, problem_t *problem)
{
    *file = (container_t){0};
    FILE *stream = os_open_stream(path, problem);
    return stream && container_open_stream(file, stream, path, problem);
}

void container_close(container_t *file)
{
    if (file->stream) {
        fclose(file->stream);
    }
    buffer_free(&file->console);
    buffer_free(&file->title);
    buffer_free(&file->window);
    *file = (container_t){0};
}

bool container_expect(const container_t *file, file_kind_t kind, const cart_t *cart,
                      problem_t *problem)
{
    if (file->kind != kind) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: it is %s, not %s", file->path,
                    kind_nouns[file->kind], kind_nouns[kind]);
    }
    return !cart || bytes_equal_text(buffer_bytes(&file->console), cart->console->name) ||
           FAIL(problem, STATUS_BAD_INPUT, "%s: it is for the %s console, and this game is for %s",
                file->path, buffer_text(&file->console), cart->console->name);
}

const char *container_cart_change(const container_t *file, const cart_t *cart)
{
    const cart_identity_t *then = &file->identity;
    const cart_identity_t *now = &cart->identity;
    bool has_same_modules =
        digest_equal(then->modules, now->modules) || digest_equal(then->modules, cart->whole_files);
    return !has_same_modules                                  ? "its modules differ"
           : !digest_equal(then->font, now->font)             ? "its font differs"
           : !digest_equal(then->host_files, now->host_files) ? "its host files differ"
           : then->fuel != now->fuel                          ? "its fuel differs"
           : then->memory_limit != now->memory_limit          ? "its memory limit differs"
                                                              : NULL;
}

static bool read_any_chunk(container_t *file, problem_t *problem)
{
    file->chunk_offset = container_tell(file);
    do {
        bytes_t start = unread(file);
        cbor_cursor_t cursor = {.rest = start};
        cursor.failed |= cbor_take_array(&cursor) != 3;
        file->name = cbor_take_text(&cursor);
        cursor.failed |= cbor_take_tag(&cursor) != TAG_EMBEDDED;
        file->payload = cbor_take_bytes(&cursor);
        bool is_intact = take_checksum(&cursor, start);
        size_t size = cursor.missing ? start.size : start.size - cursor.rest.size;
        if (cursor.missing > CHUNK_SIZE_LIMIT || size + cursor.missing > CHUNK_SIZE_LIMIT) {
            return container_damaged(file, problem, "a chunk is larger than the limit of %d MiB",
                                     CHUNK_SIZE_LIMIT >> 20);
        }
        if (!cursor.missing) {
            file->chunk = (bytes_t){start.data, size};
            file->taken += size;
            return is_intact ||
                   container_damaged(file, problem, "a chunk %s",
                                     cursor.failed ? "is malformed" : "fails its checksum");
        }
    } while (read_more(file));
    return stopped_short(file, problem);
}

bool container_next(container_t *file, problem_t *problem)
{
    file->is_cut_short = false;
    while (read_any_chunk(file, problem)) {
        if (chunk_is_known(file->name)) {
            return true;
        }
    }
    return false;
}

bool container_is_at(const container_t *file, const chunk_type_t *type)
{
    return bytes_equal_text(file->name, type->name);
}

bool container_read(container_t *file, const chunk_type_t *type, void *record, problem_t *problem)
{
    if (!container_is_at(file, type)) {
        return container_out_of_place(file, problem);
    }
    cbor_cursor_t cursor = {.rest = file->payload};
    cbor_take_record(&cursor, type->fields, record);
    return (!cursor.failed && !cursor.rest.size) ||
           container_damaged(file, problem, "the chunk '%s' is malformed", type->name);
}

bool container_finish(container_t *file, problem_t *problem)
{
    return container_read(file, &chunk_end, NULL, problem) &&
           (!(unread(file).size || read_more(file)) ||
            container_damaged(file, problem, "there is more after its end"));
}

uint64_t container_tell(const container_t *file)
{
    return file->window_offset + file->taken;
}

void container_seek(container_t *file, uint64_t offset)
{
    if (offset >= file->window_offset && offset - file->window_offset <= file->window.size) {
        file->taken = offset - file->window_offset;
        return;
    }
    /* Should this fail, the next chunk will not be the one expected, which its reader notices. */
    os_seek_stream(file->stream, offset);
    buffer_truncate(&file->window, 0);
    file->window_offset = offset;
    file->taken = 0;
}
