/* A suite's results, for a person and for a CI server. */
#include "base/os_files.h"
#include "base/text.h"
#include "commands/test/suite.h"
#include "system/markup.h"

void test_case_print(const test_case_t *test)
{
    buffer_t text = {0};
    buffer_format(&text, "%-8s", test->status ? "FAILED" : test->was_updated ? "updated" : "ok");
    text_add_escaped(&text, bytes_of_text(test->path));
    buffer_add_text(&text, ": ");
    text_add_escaped(&text, buffer_bytes(&test->message));
    for (size_t i = 0; i < test->details.count; i++) {
        buffer_format(&text, "\n%8s", "");
        text_add_escaped(&text, bytes_of_text(test->details.items[i]));
    }
    puts(buffer_text(&text));
    fflush(stdout);
    buffer_free(&text);
}

typedef struct {
    size_t passed;
    size_t updated;
    size_t failed;
    size_t not_run;
    size_t output_only;
    status_t status;
} tally_t;

static tally_t count_up(const test_suite_t *suite)
{
    tally_t tally = {0};
    for (size_t i = 0; i < suite->count; i++) {
        const test_case_t *test = &suite->items[i];
        ++*(!test->is_done      ? &tally.not_run
            : test->status      ? &tally.failed
            : test->was_updated ? &tally.updated
                                : &tally.passed);
        tally.output_only += test->compared_output_only;
        status_t status = test->is_done ? test->status : STATUS_SYSTEM;
        tally.status = status > tally.status ? status : tally.status;
    }
    return tally;
}

status_t suite_conclude(const test_suite_t *suite)
{
    tally_t tally = count_up(suite);
    if (tally.output_only) {
        printf("%zu came from another build of the cart, so only output was compared\n",
               tally.output_only);
    }
    printf("%zu replay%s: %zu passed, ", suite->count, suite->count == 1 ? "" : "s", tally.passed);
    if (tally.updated) {
        printf("%zu updated, ", tally.updated);
    }
    if (tally.not_run) {
        printf("%zu not run, ", tally.not_run);
    }
    printf("%zu failed\n", tally.failed);
    return tally.status;
}

static void add_case(buffer_t *xml, const test_case_t *test, const char *name)
{
    buffer_add_text(xml, "    <testcase classname=\"");
    markup_add_text(xml, bytes_of_text(name));
    buffer_add_text(xml, "\" name=\"");
    markup_add_text(xml, bytes_of_text(test->path));
    buffer_format(xml, "\" time=\"%.3f\">", (double)test->duration_ns / NS_PER_SECOND);
    if (!test->is_done) {
        buffer_add_text(xml, "<skipped/>");
    } else if (test->status) {
        buffer_add_text(xml, "<failure message=\"");
        markup_add_text(xml, buffer_bytes(&test->message));
        buffer_add_text(xml, "\">");
        for (size_t i = 0; i < test->details.count; i++) {
            markup_add_text(xml, bytes_of_text(test->details.items[i]));
            buffer_add_byte(xml, '\n');
        }
        buffer_add_text(xml, "</failure>");
    }
    buffer_add_text(xml, "</testcase>\n");
}

static void begin_report(buffer_t *xml, const char *name)
{
    buffer_add_text(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                         "  <testsuite name=\"");
    markup_add_text(xml, bytes_of_text(name));
    buffer_add_text(xml, "\" ");
}

/* Frees the text. */
static bool finish_report(buffer_t *xml, const char *path, problem_t *problem)
{
    buffer_add_text(xml, "  </testsuite>\n</testsuites>\n");
    bool ok = os_write_file(path, buffer_bytes(xml), 0, problem);
    buffer_free(xml);
    return ok;
}

bool junit_write_error(const problem_t *cause, const char *path, problem_t *problem)
{
    buffer_t xml = {0};
    begin_report(&xml, "cartc test");
    buffer_add_text(&xml, "tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n"
                          "    <testcase classname=\"cartc test\" name=\"set-up\">"
                          "<error message=\"");
    markup_add_text(&xml, bytes_of_text(cause->text));
    buffer_add_text(&xml, "\"/></testcase>\n");
    return finish_report(&xml, path, problem);
}

bool suite_write_junit(const test_suite_t *suite, const char *name, const char *path,
                       problem_t *problem)
{
    tally_t tally = count_up(suite);
    buffer_t xml = {0};
    begin_report(&xml, name);
    buffer_format(&xml, "tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
                  suite->count, tally.failed, tally.not_run);
    for (size_t i = 0; i < suite->count; i++) {
        add_case(&xml, &suite->items[i], name);
    }
    return finish_report(&xml, path, problem);
}
