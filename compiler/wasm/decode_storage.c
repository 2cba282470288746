/* Memories, tables and segments. */
#include "wasm/decoder.h"

static const type_t unused = {0};

static uint8_t read_memory_index(decoder_t *decoder)
{
    uint32_t index;
    decoder_read_item(decoder, ITEM_MEMORY, &index);
    return (uint8_t)index;
}

void decode_access(decoder_t *decoder, const opcode_t *row)
{
    enum { NAMES_MEMORY = 0x40 };
    cursor_t *in = decoder->in;
    uint32_t alignment = cursor_u32(in);
    if (alignment / NAMES_MEMORY == 1) {
        alignment -= NAMES_MEMORY;
        decoder->current.memories[0] = read_memory_index(decoder);
    }
    cursor_require(in, decoder->module->items[ITEM_MEMORY].count, "unknown memory 0");
    cursor_require(in, alignment < 8 && 1u << alignment <= row->access_size,
                   "an alignment is larger than its access");
    decoder->current.value = cursor_u32(in);
}

static type_t read_table_index(decoder_t *decoder, uint32_t *index)
{
    return decoder_read_item(decoder, ITEM_TABLE, index)->type;
}

static void decode_table_transfer(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    bool is_copy = current->op == OP_TABLE_COPY;
    type_t first =
        (is_copy ? read_table_index : decoder_read_element_index)(decoder, &current->index);
    uint32_t table;
    type_t second = read_table_index(decoder, &table);
    decoder_require_type(decoder, is_copy ? second : first, is_copy ? first : second);
    current->value = table;
    decoder_apply_letters(decoder, "iii", "", unused);
}

static void apply_to_table(decoder_t *decoder, const char *takes, const char *gives)
{
    decoder_apply_letters(decoder, takes, gives,
                          read_table_index(decoder, &decoder->current.index));
}

bool decode_storage(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    switch (current->op) {
    case OP_MEMORY_SIZE:
    case OP_MEMORY_GROW:
        current->memories[0] = read_memory_index(decoder);
        decoder_apply_letters(decoder, current->op == OP_MEMORY_GROW ? "i" : "", "i", unused);
        break;
    case OP_MEMORY_INIT:
    case OP_MEMORY_COPY:
    case OP_MEMORY_FILL:
        current->index = current->op == OP_MEMORY_INIT ? decoder_read_data_index(decoder) : 0;
        current->memories[0] = read_memory_index(decoder);
        current->memories[1] = current->op == OP_MEMORY_COPY ? read_memory_index(decoder) : 0;
        decoder_apply_letters(decoder, "iii", "", unused);
        break;
    case OP_DATA_DROP:
        current->index = decoder_read_data_index(decoder);
        break;
    case OP_ELEM_DROP:
        decoder_read_element_index(decoder, &current->index);
        break;
    case OP_TABLE_INIT:
    case OP_TABLE_COPY:
        decode_table_transfer(decoder);
        break;
    case OP_TABLE_GET:
        apply_to_table(decoder, "i", "*");
        break;
    case OP_TABLE_SET:
        apply_to_table(decoder, "i*", "");
        break;
    case OP_TABLE_GROW:
        apply_to_table(decoder, "*i", "i");
        break;
    case OP_TABLE_SIZE:
        apply_to_table(decoder, "", "i");
        break;
    case OP_TABLE_FILL:
        apply_to_table(decoder, "i*i", "");
        break;
    default:
        return false;
    }
    return true;
}
