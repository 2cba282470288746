#include "native/windows_resources.h"

#include "base/os_files.h"
#include "base/text.h"
#include "media/png_file.h"

enum { LONGEST_TEXT = 200 };

/* The GUID stands for Windows 10 and 11. */
static const char manifest[] =
    "<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\n"
    "<assembly xmlns='urn:schemas-microsoft-com:asm.v1' manifestVersion='1.0'>\n"
    "<trustInfo xmlns='urn:schemas-microsoft-com:asm.v3'><security><requestedPrivileges>\n"
    "<requestedExecutionLevel level='asInvoker' uiAccess='false'/>\n"
    "</requestedPrivileges></security></trustInfo>\n"
    "<compatibility xmlns='urn:schemas-microsoft-com:compatibility.v1'><application>\n"
    "<supportedOS Id='{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}'/>\n"
    "</application></compatibility>\n"
    "<application xmlns='urn:schemas-microsoft-com:asm.v3'><windowsSettings>\n"
    "<dpiAware xmlns='http://schemas.microsoft.com/SMI/2005/WindowsSettings'>true/pm</dpiAware>\n"
    "<dpiAwareness xmlns='http://schemas.microsoft.com/SMI/2016/WindowsSettings'>"
    "PerMonitorV2, PerMonitor</dpiAwareness>\n"
    "<longPathAware xmlns='http://schemas.microsoft.com/SMI/2016/WindowsSettings'>"
    "true</longPathAware>\n"
    "<activeCodePage xmlns='http://schemas.microsoft.com/SMI/2019/WindowsSettings'>"
    "UTF-8</activeCodePage>\n"
    "</windowsSettings></application>\n"
    "</assembly>\n";

/* The mean of a square of the picture, which is transparent beyond its edges. */
static uint32_t mean_colour(const canvas_t *picture, int64_t left, int64_t top, int64_t side)
{
    uint64_t opacity = 0;
    uint64_t sums[3] = {0};
    for (int64_t y = top; y < top + side; y++) {
        for (int64_t x = left; x < left + side; x++) {
            bool is_inside = x >= 0 && y >= 0 && x < picture->width && y < picture->height;
            uint64_t pixel = is_inside ? picture->pixels[y * picture->width + x] : 0;
            opacity += pixel >> 24;
            for (size_t i = 0; i < COUNT_OF(sums); i++) {
                sums[i] += (pixel >> 24) * (pixel >> 8 * i & 0xFF);
            }
        }
    }
    uint64_t mean = opacity / (uint64_t)(side * side) << 24;
    for (size_t i = 0; opacity && i < COUNT_OF(sums); i++) {
        mean |= sums[i] / opacity << 8 * i;
    }
    return (uint32_t)mean;
}

/* A bitmap as icons hold it: the rows from the bottom up, then a mask that opacity makes idle.
 * Enlarging keeps pixels sharp, which Windows would not. */
static void add_bitmap(buffer_t *out, const canvas_t *picture, uint32_t size)
{
    const uint32_t header[10] = {sizeof header, size, 2 * size, 1 | 32 << 16};
    buffer_add(out, header, sizeof header);
    int64_t whole = picture->width > picture->height ? picture->width : picture->height;
    for (int64_t y = (int64_t)size - 1; y >= 0; y--) {
        for (int64_t x = 0; x < size; x++) {
            store_u32(buffer_extend(out, sizeof(uint32_t)),
                      mean_colour(picture, x * whole / size - (whole - picture->width) / 2,
                                  y * whole / size - (whole - picture->height) / 2,
                                  whole > size ? whole / size : 1));
        }
    }
    size_t mask_size = (size_t)(size + 31) / 32 * 4 * size;
    memset(buffer_extend(out, mask_size), 0, mask_size);
}

static void add_icon_file(buffer_t *out, const canvas_t *picture)
{
    static const uint32_t sizes[] = {16, 32, 48, 256};
    const uint16_t header[] = {0, 1, COUNT_OF(sizes)};
    buffer_add(out, header, sizeof header);
    buffer_t bitmaps = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t start = bitmaps.size;
        add_bitmap(&bitmaps, picture, sizes[i]);
        /* The sides, with 0 for 256; one plane of 32 bits; the bitmap's size; and where it is. */
        const uint32_t entry[] = {
            sizes[i] % 256 * 0x101, 1 | 32 << 16, (uint32_t)(bitmaps.size - start),
            (uint32_t)(sizeof header + COUNT_OF(sizes) * 4 * sizeof(uint32_t) + start)};
        buffer_add(out, entry, sizeof entry);
    }
    buffer_add_bytes(out, buffer_bytes(&bitmaps));
    buffer_free(&bitmaps);
}

/* Every character is an escape in UTF-16, so that none can mean anything to the tool. */
static void add_value(buffer_t *script, const char *key, const char *value)
{
    buffer_format(script, "VALUE \"%s\", L\"", key);
    bytes_t rest = bytes_of_text(value);
    for (int count = 0; rest.size && count < LONGEST_TEXT; count++) {
        uint32_t character = text_take_character(&rest);
        if (character > 0xFFFF) {
            buffer_format(script, "\\x%04x", 0xD800 + ((character - 0x10000) >> 10));
            character = 0xDC00 + (character & 0x3FF);
        }
        buffer_format(script, "\\x%04x", character);
    }
    buffer_add_text(script, "\"\n");
}

static void add_script(buffer_t *script, const design_t *design)
{
    buffer_add_text(script, design->icon.size ? "1 ICON \"game.ico\"\n" : "");
    /* 24 is the type of a manifest; 0x409 and 1200 are English and Unicode. */
    buffer_add_text(script, "1 24 \"game.manifest\"\n"
                            "1 VERSIONINFO FILEVERSION 1,0,0,0 PRODUCTVERSION 1,0,0,0\n"
                            "FILEOS 0x40004 FILETYPE 1 {\n"
                            "BLOCK \"StringFileInfo\" { BLOCK \"040904b0\" {\n");
    add_value(script, "FileDescription", design->title);
    add_value(script, "FileVersion", "1.0");
    add_value(script, "InternalName", design->id);
    add_value(script, "ProductName", design->title);
    add_value(script, "ProductVersion", "1.0");
    buffer_add_text(script,
                    "} }\nBLOCK \"VarFileInfo\" { VALUE \"Translation\", 0x409, 1200 }\n}\n");
}

static bool put(const char *folder, const char *name, bytes_t contents, problem_t *problem)
{
    char *path = alloc_format("%s/%s", folder, name);
    bool ok = os_write_file(path, contents, 0, problem);
    free(path);
    return ok;
}

static bool put_icon(const char *folder, bytes_t png, problem_t *problem)
{
    canvas_t picture = {0};
    buffer_t icon = {0};
    bool ok = png_file_decode(png, UINT16_MAX, &picture, problem);
    if (ok) {
        add_icon_file(&icon, &picture);
        ok = put(folder, "game.ico", buffer_bytes(&icon), problem);
    }
    buffer_free(&icon);
    canvas_free(&picture);
    return ok;
}

static bool run_windres(const target_t *target, const char *folder, problem_t *problem)
{
    char *path = toolchain_find_cross_tool(target, "windres", problem);
    char *argv[] = {path, "game.rc", "resources.o", NULL};
    os_result_t result = {0};
    bool ok = path && os_run(&(os_command_t){.argv = argv, .folder = folder}, &result, problem) &&
              tool_accept_result(path, &result, problem);
    os_result_free(&result);
    free(path);
    return ok;
}

bool windows_resources_compile(const design_t *design, const toolchain_t *toolchain, cache_t *cache,
                               strings_t *objects, problem_t *problem)
{
    const char *folder = cache_scratch(cache);
    buffer_t script = {0};
    add_script(&script, design);
    bool ok = put(folder, "game.rc", buffer_bytes(&script), problem) &&
              put(folder, "game.manifest", bytes_of_text(manifest), problem) &&
              (!design->icon.size || put_icon(folder, buffer_bytes(&design->icon), problem)) &&
              run_windres(toolchain->target, folder, problem);
    strings_add_format(objects, "%s/resources.o", folder);
    buffer_free(&script);
    return ok;
}
