/* Declared fields as portable bytes. */
#include "api/caller.h"
#include "api/marshal.h"

/* A zeroed instance is valid, whatever its enums list. */
static bool is_enum_value(const api_class_t *owner, const char *name, int32_t value)
{
    const api_member_t *declared = name ? api_find(owner, API_MEMBER_ENUM, name) : NULL;
    if (!declared || !value) {
        return true;
    }
    uint32_t all_bits = 0;
    for (const api_part_t *part = declared->parts; part->name; part++) {
        if ((int32_t)part->value == value) {
            return true;
        }
        all_bits |= (uint32_t)part->value;
    }
    return declared->is_flags && !((uint32_t)value & ~all_bits);
}

static void sync_float(float *value, archive_t *archive)
{
    *value = api_canonical_f32(*value);
    ARCHIVE_NUMBER(archive, value);
}

static void sync_value(const api_class_t *owner, const api_part_t *type, void *value,
                       archive_t *archive)
{
    switch (type->type) {
    case API_BOOL:
        archive_bool(archive, value);
        break;
    case API_F32:
        sync_float(value, archive);
        break;
    case API_VEC2:
        sync_float(&((cartc_vec2_t *)value)->x, archive);
        sync_float(&((cartc_vec2_t *)value)->y, archive);
        break;
    case API_F64:
        *(double *)value = api_canonical_f64(*(double *)value);
        ARCHIVE_NUMBER(archive, (double *)value);
        break;
    default:
        archive_bytes(archive, value, api_type_size(type->type));
        if (type->type == API_ENUM && archive_is_loading(archive)) {
            archive_require(archive, is_enum_value(owner, type->detail, (int32_t)load_u32(value)),
                            "a host class's field is not a value of its enum");
        }
    }
}

void api_sync_values(const api_class_t *owner, const api_part_t *type, void *values, size_t count,
                     archive_t *archive)
{
    size_t size = api_type_size(type->type);
    if (size == 1 && type->type != API_BOOL) {
        archive_bytes(archive, values, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sync_value(owner, type, (uint8_t *)values + i * size, archive);
    }
}

static void sync_growing(const api_growing_field_t *growing, void *field, archive_t *archive)
{
    buffer_t copy = {0};
    buffer_add_bytes(&copy, growing->read(field));
    archive_buffer(archive, &copy, UINT32_MAX);
    if (archive_is_loading(archive)) {
        growing->write(field, buffer_bytes(&copy));
    }
    buffer_free(&copy);
}

void api_sync_fields(const api_class_t *owner, void *state, archive_t *archive)
{
    for (const api_member_t *member = owner->members; member->kind != API_MEMBER_END; member++) {
        if (member->kind != API_MEMBER_STATE) {
            continue;
        }
        char *field = (char *)state + member->offset;
        if (member->growing) {
            sync_growing(member->growing, field, archive);
            continue;
        }
        size_t count = member->size / api_type_size(member->type.type);
        api_sync_values(owner, &member->type, field, count, archive);
        if (member->type.type == API_STRING && archive_is_loading(archive)) {
            field[count - 1] = '\0';
        }
    }
}
