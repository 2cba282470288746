#include "wat/obsolete.h"

#include "base/alloc.h"
#include "wat/syntax.h"

typedef struct {
    const uint8_t *place;
    size_t removed;
    const char *added;
} edit_t;

typedef struct {
    const uint8_t *start; /* NULL if there is no such operand */
    const uint8_t *end;
} span_t;

/* A folded `if` that is still open. */
typedef struct {
    size_t depth;
    size_t operand_count; /* the condition is the first */
    span_t operand;       /* the one being read, if it is a bare instruction */
    span_t bare_then;
    span_t bare_else;
} open_if_t;

typedef struct {
    size_t depth;
    ARRAY_OF(open_if_t) ifs;
    ARRAY_OF(edit_t) edits;
} scan_t;

static open_if_t *if_at(const scan_t *scan, size_t depth)
{
    open_if_t *innermost = scan->ifs.count ? &scan->ifs.items[scan->ifs.count - 1] : NULL;
    return innermost && innermost->depth == depth ? innermost : NULL;
}

static void begin_operand(open_if_t *parent, const uint8_t *start, bytes_t keyword)
{
    if (bytes_equal_text(keyword, "then")) {
        /* All that came before was the condition. */
        *parent = (open_if_t){.depth = parent->depth, .operand_count = 2};
    } else if (bytes_equal_text(keyword, "else")) {
        parent->operand_count++;
    } else if (!bytes_equal_text(keyword, "type") && !bytes_equal_text(keyword, "param") &&
               !bytes_equal_text(keyword, "result") && !wat_starts_with(keyword, "@")) {
        parent->operand_count++;
        parent->operand.start = start;
    }
}

static void end_operand(open_if_t *parent, const uint8_t *end)
{
    parent->operand.end = end;
    if (parent->operand.start && parent->operand_count == 2) {
        parent->bare_then = parent->operand;
    } else if (parent->operand.start && parent->operand_count == 3) {
        parent->bare_else = parent->operand;
    }
    parent->operand.start = NULL;
}

static void wrap(scan_t *scan, span_t arm, const char *opening)
{
    if (arm.start) {
        ARRAY_PUSH(&scan->edits, (edit_t){arm.start, 0, opening});
        ARRAY_PUSH(&scan->edits, (edit_t){arm.end, 0, ")"});
    }
}

static void open_list(scan_t *scan, const uint8_t *start, bytes_t rest)
{
    bytes_t keyword = wat_take_lexeme(&rest);
    open_if_t *parent = if_at(scan, scan->depth++);
    if (parent) {
        begin_operand(parent, start, keyword);
    }
    if (bytes_equal_text(keyword, "if")) {
        ARRAY_PUSH(&scan->ifs, (open_if_t){.depth = scan->depth});
    }
}

static void close_list(scan_t *scan, const uint8_t *end)
{
    const open_if_t *closed = if_at(scan, scan->depth--);
    if (closed) {
        wrap(scan, closed->bare_then, "(then ");
        wrap(scan, closed->bare_else, "(else ");
        scan->ifs.count--;
    }
    open_if_t *parent = if_at(scan, scan->depth);
    if (parent) {
        end_operand(parent, end);
    }
}

static void find_edits(scan_t *scan, bytes_t text)
{
    for (bytes_t lexeme; (lexeme = wat_take_lexeme(&text)).size;) {
        if (bytes_equal_text(lexeme, "anyfunc")) {
            ARRAY_PUSH(&scan->edits, (edit_t){lexeme.data, lexeme.size, "funcref"});
        } else if (lexeme.data[0] == '(') {
            open_list(scan, lexeme.data, text);
        } else if (lexeme.data[0] == ')' && scan->depth) {
            close_list(scan, text.data);
        }
    }
}

/* Where one arm ends and the next begins, the closing parenthesis goes first. */
static int compare_edits(const void *left_edit, const void *right_edit)
{
    const edit_t *left = left_edit;
    const edit_t *right = right_edit;
    if (left->place != right->place) {
        return left->place < right->place ? -1 : 1;
    }
    return (right->added[0] == ')') - (left->added[0] == ')');
}

void wat_modernise(bytes_t text, buffer_t *out)
{
    scan_t scan = {0};
    find_edits(&scan, text);
    if (scan.edits.count) {
        qsort(scan.edits.items, scan.edits.count, sizeof(edit_t), compare_edits);
    }
    for (size_t i = 0; i < scan.edits.count; i++) {
        const edit_t *edit = &scan.edits.items[i];
        buffer_add_bytes(out, wat_take(&text, (size_t)(edit->place - text.data)));
        wat_take(&text, edit->removed);
        buffer_add_text(out, edit->added);
    }
    buffer_add_bytes(out, text);
    free(scan.ifs.items);
    free(scan.edits.items);
}
