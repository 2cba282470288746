/* A try of either form becomes:
 *
 *     block TYPE                     the try's own label
 *       block  BODY  br 1  end       its handler's label
 *       block  br_if 0 (another tag)  take the exception  CATCH  br 1  end      for each catch
 *       br (the next handler out)
 *     end
 */
#include "generate/features/simplify.h"

#include "generate/unit.h"

enum { NO_RESULT = 0x40 };

/* An open block of the original. Blocks of the new code are known by how many are around them. */
typedef struct {
    const instruction_t *opener; /* NULL for the function */
    uint32_t label;
    uint32_t handler;   /* for what is thrown in the part of it that has been reached */
    uint32_t exception; /* the local in which a catch keeps it for rethrow */
} scope_t;

/* Where an instruction of the new code begins, and what it came from. */
typedef struct {
    size_t offset;
    uint32_t site;
    bool is_added;
} origin_t;

typedef struct {
    const program_t *program;
    const program_module_t *linked;
    const code_t *code;
    const instruction_t *step;
    buffer_t out;
    ARRAY_OF(origin_t) origins;
    ARRAY_OF(scope_t) scopes;
    uint32_t open_count;
    buffer_t added_locals;
    name_set_t local_names;
} rewriter_t;

static void begin_instruction(rewriter_t *rewriter, bool is_added)
{
    ARRAY_PUSH(&rewriter->origins, (origin_t){rewriter->out.size, rewriter->step->site, is_added});
}

static void add(rewriter_t *rewriter, unsigned op)
{
    begin_instruction(rewriter, true);
    unsigned base = op >= OP_SIMD ? OP_SIMD : op >= OP_OWN ? OP_OWN : op >= OP_HEAP ? OP_HEAP : 0;
    if (base) {
        buffer_add_byte(&rewriter->out, base == OP_SIMD  ? PREFIX_SIMD
                                        : base == OP_OWN ? PREFIX_OWN
                                                         : PREFIX_HEAP);
    }
    buffer_add_byte(&rewriter->out, (uint8_t)(op - base));
    rewriter->open_count += op == OP_BLOCK;
    rewriter->open_count -= op == OP_END;
}

static void add_with(rewriter_t *rewriter, unsigned op, uint32_t immediate)
{
    add(rewriter, op);
    add_unsigned_leb(&rewriter->out, immediate);
}

static void add_branch(rewriter_t *rewriter, unsigned op, uint32_t block)
{
    add_with(rewriter, op, rewriter->open_count - 1 - block);
}

/* Makes the last instruction the one that stands for the original. */
static void stand_for_original(rewriter_t *rewriter)
{
    rewriter->origins.items[rewriter->origins.count - 1].is_added = false;
}

static void copy_original(rewriter_t *rewriter)
{
    begin_instruction(rewriter, false);
    buffer_add_bytes(&rewriter->out, rewriter->step->encoding);
}

/* The same purpose and number give the same local. */
static uint32_t added_local(rewriter_t *rewriter, char type, char purpose, size_t number)
{
    uint32_t key[] = {(uint32_t)type, (uint32_t)purpose, (uint32_t)number};
    uint32_t local = name_set_add(&rewriter->local_names, (bytes_t){(uint8_t *)key, sizeof key});
    if (local == rewriter->added_locals.size) {
        buffer_add_byte(&rewriter->added_locals, (uint8_t)type);
    }
    return (uint32_t)rewriter->code->locals.size + local;
}

static uint32_t temporary(rewriter_t *rewriter, char type, size_t number)
{
    return added_local(rewriter, type, 't', number);
}

static scope_t *scope_at(const rewriter_t *rewriter, uint32_t depth)
{
    return &rewriter->scopes.items[rewriter->scopes.count - 1 - depth];
}

static void go_to_handler(rewriter_t *rewriter, unsigned op, uint32_t depth)
{
    add_branch(rewriter, op, scope_at(rewriter, depth)->handler);
}

static void open_scope(rewriter_t *rewriter)
{
    scope_t scope = {rewriter->step, rewriter->open_count,
                     .handler = scope_at(rewriter, 0)->handler};
    ARRAY_PUSH(&rewriter->scopes, scope);
}

static void open_try(rewriter_t *rewriter)
{
    const instruction_t *step = rewriter->step;
    const char *parameters = "";
    open_scope(rewriter);
    add(rewriter, OP_BLOCK);
    stand_for_original(rewriter);
    if (step->index == NO_INDEX) {
        buffer_add_byte(&rewriter->out, step->type ? value_type(step->type)->code : NO_RESULT);
    } else {
        add_signed_leb(&rewriter->out, step->index);
        parameters = rewriter->linked->module->signatures.items[step->index].parameters;
    }
    for (size_t i = strlen(parameters); i-- > 0;) {
        add_with(rewriter, OP_LOCAL_SET, temporary(rewriter, parameters[i], i));
    }
    scope_at(rewriter, 0)->handler = rewriter->open_count;
    add_with(rewriter, OP_BLOCK, NO_RESULT);
    for (size_t i = 0; parameters[i]; i++) {
        add_with(rewriter, OP_LOCAL_GET, temporary(rewriter, parameters[i], i));
    }
}

/* Ends a try's body, or one of its catches. What is thrown from now on passes the try by. */
static void close_part(rewriter_t *rewriter)
{
    add_branch(rewriter, OP_BR, scope_at(rewriter, 0)->label);
    add(rewriter, OP_END);
    scope_at(rewriter, 0)->handler = scope_at(rewriter, 1)->handler;
}

/* Leaves the exception on the stack, after any values of its tag. */
static void open_catch(rewriter_t *rewriter, uint32_t tag)
{
    add_with(rewriter, OP_BLOCK, NO_RESULT);
    if (tag != NO_INDEX) {
        add_with(rewriter, OP_RAISED_IS_OTHER, tag);
        add_with(rewriter, OP_BR_IF, 0);
        add_with(rewriter, OP_RAISED_VALUES, tag);
    }
    add(rewriter, OP_TAKE_RAISED);
}

static void rewrite_catch(rewriter_t *rewriter)
{
    close_part(rewriter);
    open_catch(rewriter, rewriter->step->op == OP_CATCH ? rewriter->step->index : NO_INDEX);
    stand_for_original(rewriter);
    scope_at(rewriter, 0)->exception = added_local(rewriter, 'e', 'x', rewriter->scopes.count);
    add_with(rewriter, OP_LOCAL_SET, scope_at(rewriter, 0)->exception);
}

static void close_try(rewriter_t *rewriter)
{
    const instruction_t *opener = scope_at(rewriter, 0)->opener;
    close_part(rewriter);
    rewriter->scopes.count--;
    const catch_t *clauses = rewriter->code->catches.items;
    for (size_t i = opener->value; opener->op == OP_TRY_TABLE && !clauses[i].ends_list; i++) {
        open_catch(rewriter, clauses[i].tag);
        if (!clauses[i].gives_reference) {
            add(rewriter, OP_DROP);
        }
        add_branch(rewriter, OP_BR, scope_at(rewriter, clauses[i].label)->label);
        add(rewriter, OP_END);
    }
    go_to_handler(rewriter, OP_BR, rewriter->step->op == OP_DELEGATE ? rewriter->step->index : 0);
    add(rewriter, OP_END);
    stand_for_original(rewriter);
}

static void add_zero(rewriter_t *rewriter, char type)
{
    if (is_reference(type)) {
        add_with(rewriter, OP_REF_NULL, value_type(type)->code);
        return;
    }
    static const char letters[] = "iIfF";
    add(rewriter,
        type == 'v' ? OP_V128_CONST : OP_I32_CONST + (unsigned)(strchr(letters, type) - letters));
    size_t size = type == 'i' || type == 'I' ? 1 : type_size(type_of_letter(type));
    memset(buffer_extend(&rewriter->out, size), 0, size);
}

static void close_function(rewriter_t *rewriter, const char *results)
{
    add(rewriter, OP_RETURN);
    add(rewriter, OP_END);
    for (; *results; results++) {
        add_zero(rewriter, *results);
    }
    copy_original(rewriter);
}

static void rewrite_throw(rewriter_t *rewriter)
{
    const instruction_t *step = rewriter->step;
    if (step->op == OP_RETHROW) {
        add_with(rewriter, OP_LOCAL_GET, scope_at(rewriter, step->index)->exception);
    }
    if (step->op == OP_THROW) {
        add_with(rewriter, OP_RAISE, step->index);
    } else {
        add(rewriter, OP_RAISE_REF);
    }
    stand_for_original(rewriter);
    go_to_handler(rewriter, OP_BR, 0);
}

static void rewrite_branch(rewriter_t *rewriter, unsigned op)
{
    add_branch(rewriter, op, scope_at(rewriter, rewriter->step->index)->label);
    stand_for_original(rewriter);
}

static void rewrite_branch_table(rewriter_t *rewriter)
{
    const instruction_t *step = rewriter->step;
    add_with(rewriter, OP_BR_TABLE, (uint32_t)step->value - 1);
    stand_for_original(rewriter);
    for (size_t i = 0; i < step->value; i++) {
        uint32_t label = scope_at(rewriter, rewriter->code->labels.items[step->index + i])->label;
        add_unsigned_leb(&rewriter->out, rewriter->open_count - 1 - label);
    }
}

static void rewrite_branch_on_reference(rewriter_t *rewriter)
{
    const instruction_t *step = rewriter->step;
    uint32_t reference = temporary(rewriter, 'e', 0);
    add_with(rewriter, OP_LOCAL_TEE, reference);
    if (step->op != OP_BR_ON_NULL) {
        add_with(rewriter, OP_LOCAL_GET, reference);
    }
    if (step->op == OP_BR_ON_NULL || step->op == OP_BR_ON_NON_NULL) {
        add(rewriter, OP_REF_IS_NULL);
    } else {
        add(rewriter, step->may_be_null ? OP_REF_TEST_NULL : OP_REF_TEST);
        buffer_add_bytes(&rewriter->out,
                         bytes_after(step->encoding, step->encoding.size - step->value));
    }
    if (step->op == OP_BR_ON_NON_NULL || step->op == OP_BR_ON_CAST_FAIL) {
        add(rewriter, OP_I32_EQZ);
    }
    rewrite_branch(rewriter, OP_BR_IF);
    if (step->op == OP_BR_ON_NULL) {
        add_with(rewriter, OP_LOCAL_GET, reference);
    } else if (step->op == OP_BR_ON_NON_NULL) {
        add(rewriter, OP_DROP);
    }
}

static bool is_call_that_may_throw(const rewriter_t *rewriter, const instruction_t *step)
{
    const program_t *program = rewriter->program;
    if (step->op == OP_CALL) {
        return program->may_throw[rewriter->linked->numbers[ITEM_FUNCTION][step->index]];
    }
    return (step->op == OP_CALL_INDIRECT || step->op == OP_CALL_REF) &&
           program->may_throw[program->functions.count + rewriter->linked->types[step->index]];
}

static void close_block(rewriter_t *rewriter)
{
    unsigned op = scope_at(rewriter, 0)->opener->op;
    if (op == OP_TRY || op == OP_TRY_TABLE) {
        close_try(rewriter);
        return;
    }
    add(rewriter, OP_END);
    stand_for_original(rewriter);
    rewriter->scopes.count--;
}

static void rewrite_instruction(rewriter_t *rewriter)
{
    const instruction_t *step = rewriter->step;
    switch (step->op) {
    case OP_BLOCK ... OP_IF:
        open_scope(rewriter);
        copy_original(rewriter);
        rewriter->open_count++;
        break;
    case OP_TRY:
    case OP_TRY_TABLE:
        open_try(rewriter);
        break;
    case OP_CATCH:
    case OP_CATCH_ALL:
        rewrite_catch(rewriter);
        break;
    case OP_END:
    case OP_DELEGATE:
        close_block(rewriter);
        break;
    case OP_THROW ... OP_THROW_REF:
        rewrite_throw(rewriter);
        break;
    case OP_BR:
    case OP_BR_IF:
        rewrite_branch(rewriter, step->op);
        break;
    case OP_BR_TABLE:
        rewrite_branch_table(rewriter);
        break;
    case OP_BR_ON_NULL ... OP_BR_ON_NON_NULL:
    case OP_BR_ON_CAST ... OP_BR_ON_CAST_FAIL:
        rewrite_branch_on_reference(rewriter);
        break;
    case OP_RETURN_CALL_REF:
        add_with(rewriter, OP_LEAVE_CALL_REF, step->index);
        stand_for_original(rewriter);
        add(rewriter, OP_RETURN);
        break;
    default:
        copy_original(rewriter);
        if (is_call_that_may_throw(rewriter, step)) {
            add(rewriter, OP_IS_RAISED);
            go_to_handler(rewriter, OP_BR_IF, 0);
        }
    }
}

static bool is_simple(const rewriter_t *rewriter)
{
    const code_t *code = rewriter->code;
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        unsigned op = step->op;
        if ((op >= OP_TRY && op <= OP_THROW_REF) || op == OP_TRY_TABLE ||
            op == OP_RETURN_CALL_REF || op == OP_BR_ON_NULL || op == OP_BR_ON_NON_NULL ||
            op == OP_BR_ON_CAST || op == OP_BR_ON_CAST_FAIL ||
            is_call_that_may_throw(rewriter, step)) {
            return false;
        }
    }
    return true;
}

static void rewrite_body(rewriter_t *rewriter, const char *results)
{
    enum { FUNCTION_LABEL, LAST_HANDLER };
    const code_t *code = rewriter->code;
    const instruction_t *last = &code->instructions.items[code->instructions.count - 1];
    ARRAY_PUSH(&rewriter->scopes, (scope_t){NULL, FUNCTION_LABEL, .handler = LAST_HANDLER});
    rewriter->open_count = 1;
    rewriter->step = code->instructions.items;
    add_with(rewriter, OP_BLOCK, NO_RESULT);
    for (; rewriter->step < last; rewriter->step++) {
        rewrite_instruction(rewriter);
    }
    close_function(rewriter, results);
}

/* The original's locals keep their full types, from which the decoder tells what cannot be null. */
static void add_locals(const rewriter_t *rewriter, bytes_t body, buffer_t *out)
{
    cursor_t in = cursor_over(body);
    add_unsigned_leb(out, cursor_u32(&in) + rewriter->added_locals.size);
    buffer_add(out, in.at, (size_t)(rewriter->code->instructions.items[0].encoding.data - in.at));
    for (size_t i = 0; i < rewriter->added_locals.size; i++) {
        buffer_add_byte(out, 1);
        buffer_add_byte(out, value_type((char)rewriter->added_locals.data[i])->code);
    }
}

/* The decoder has left out what cannot be reached. */
static void restore_origins(const rewriter_t *rewriter, code_t *code)
{
    size_t locals_size = code->simplified.size - rewriter->out.size;
    const origin_t *origin = rewriter->origins.items;
    for (size_t i = 0; i < code->instructions.count; i++) {
        instruction_t *step = &code->instructions.items[i];
        while (locals_size + origin->offset != step->site) {
            origin++;
        }
        step->site = origin->site;
        step->is_added = origin->is_added;
    }
}

void decode_simplified(code_t *code, const program_t *program, uint32_t function)
{
    uint32_t index = program->functions.items[function].index;
    const program_module_t *linked =
        &program->modules.items[program->functions.items[function].module];
    code_decode_valid(code, linked->module, index);
    rewriter_t rewriter = {program, linked, .code = code};
    if (!program->has_heap || is_simple(&rewriter)) {
        return;
    }
    rewrite_body(&rewriter, program_signature(program, function).results);
    buffer_truncate(&code->simplified, 0);
    add_locals(&rewriter, linked->module->items[ITEM_FUNCTION].items[index].code,
               &code->simplified);
    buffer_add_bytes(&code->simplified, buffer_bytes(&rewriter.out));
    code_decode_simplified(code, linked->module, index);
    restore_origins(&rewriter, code);
    buffer_free(&rewriter.out);
    buffer_free(&rewriter.added_locals);
    name_set_free(&rewriter.local_names);
    free(rewriter.origins.items);
    free(rewriter.scopes.items);
}
