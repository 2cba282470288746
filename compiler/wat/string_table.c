#include "wat/string_table.h"

/* 0 if there is none. */
static uint32_t find_child(const wat_string_table_t *table, uint32_t parent, uint8_t byte)
{
    const wat_tail_t *tails = table->tails.items;
    uint32_t child = tails[parent].first_child;
    while (child && table->bytes.data[tails[child].position] != byte) {
        child = tails[child].next_sibling;
    }
    return child;
}

uint32_t wat_string_table_intern(wat_string_table_t *table, bytes_t text)
{
    uint32_t start = (uint32_t)table->bytes.size;
    if (!start) {
        ARRAY_PUSH(&table->tails, (wat_tail_t){.position = (uint32_t)text.size});
    }
    uint32_t tail = 0;
    uint32_t unmatched = (uint32_t)text.size;
    for (; unmatched; unmatched--) {
        uint32_t longer = find_child(table, tail, text.data[unmatched - 1]);
        if (!longer) {
            break;
        }
        tail = longer;
    }
    if (start && !unmatched) {
        return table->tails.items[tail].position;
    }
    buffer_add_bytes(&table->bytes, text);
    buffer_add_byte(&table->bytes, 0);
    for (; unmatched; unmatched--) {
        wat_tail_t longer = {start + unmatched - 1, 0, table->tails.items[tail].first_child};
        table->tails.items[tail].first_child = (uint32_t)table->tails.count;
        tail = (uint32_t)table->tails.count;
        ARRAY_PUSH(&table->tails, longer);
    }
    return start;
}

void wat_string_table_free(wat_string_table_t *table)
{
    buffer_free(&table->bytes);
    free(table->tails.items);
    *table = (wat_string_table_t){0};
}
