/* The trace and the task graph show a program's tasks, under their names. */
#include "tests/tasks/groups.h"

#include <jansson.h>
#include <stdio.h>

enum { MOST_TASKS = 16, MOST_NAME = 200 };

static coppice_context *traced_context(void)
{
    close_shared_context();
    coppice_context_options options = {.size = sizeof options, .trace = 1};
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&options, &context));
    return context;
}

static void do_nothing(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    (void)data;
    (void)arguments;
}

/* The names and edges of a DOT file; an edge is the first letters of its ends. */
typedef struct picture {
    char labels[MOST_TASKS][MOST_NAME];
    char edges[4 * MOST_TASKS][3];
    size_t edge_count;
} picture;

static picture read_picture(coppice_context *context)
{
    picture read = {0};
    const char *path = file_holding("");
    EXPECT_OK(coppice_write_dag(context, path));
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    for (char line[MOST_NAME]; fgets(line, sizeof line, file) != NULL;) {
        char *rest = NULL;
        long from = strncmp(line, "  t", 3) == 0 ? strtol(line + 3, &rest, 10) : -1;
        if (from >= 0 && strncmp(rest, " -> t", 5) == 0) {
            read.edges[read.edge_count][0] = read.labels[from][0];
            read.edges[read.edge_count++][1] = read.labels[strtol(rest + 5, NULL, 10)][0];
        } else if (from >= 0) {
            snprintf(read.labels[from], MOST_NAME, "%s", strchr(line, '"') + 1);
        }
    }
    fclose(file);
    qsort(read.edges, read.edge_count, sizeof *read.edges,
          (int (*)(const void *, const void *))strcmp);
    return read;
}

static void graph_has_the_direct_dependencies(void **state)
{
    (void)state;
    coppice_context *context = traced_context();
    coppice_block *x = new_block(context, 0, 1);
    coppice_block *y = new_block(context, coppice_owner_count(context) - 1, 1);
    coppice_block *z = new_block(context, 0, 1);
    static coppice_codelet named[7];
    const coppice_operand program[][2] = {{{x, COPPICE_WRITE}},                          /* a */
                                          {{y, COPPICE_WRITE}, {x, COPPICE_READ}},       /* b */
                                          {{z, COPPICE_WRITE}, {x, COPPICE_READ}},       /* c */
                                          {{z, COPPICE_READ_WRITE}, {y, COPPICE_READ}},  /* d */
                                          {{z, COPPICE_CONCURRENT}, {x, COPPICE_READ}},  /* e */
                                          {{z, COPPICE_CONCURRENT}},                     /* f */
                                          {{x, COPPICE_READ_WRITE}, {z, COPPICE_READ}}}; /* g */
    for (size_t t = 0; t < COUNT_OF(program); t++) {
        named[t] = (coppice_codelet){(const char *[]){"a", "b", "c", "d", "e", "f", "g"}[t],
                                     .cpu = do_nothing};
        EXPECT_OK(coppice_submit(
            context, &(coppice_task){&named[t], .operands = {program[t][0], program[t][1]}}));
    }
    picture drawn = read_picture(context);
    static const char expected[][3] = {"ab", "ac", "bd", "cd", "de", "df", "eg", "fg"};
    assert_int_equal(drawn.edge_count, job_rank() == 0 ? COUNT_OF(expected) : 0);
    assert_memory_equal(drawn.edges, expected, drawn.edge_count * sizeof *expected);
    coppice_block_free(x);
    coppice_block_free(y);
    coppice_block_free(z);
    coppice_context_free(context);
}

static void expect_names_in_trace(coppice_context *context, const char *const *names, size_t count)
{
    const char *path = file_holding("");
    EXPECT_OK(coppice_write_trace(context, path));
    json_t *trace = json_load_file(path, 0, NULL);
    size_t found = 0;
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t e = 0; e < json_array_size(events); e++) {
        const char *name = json_string_value(json_object_get(json_array_get(events, e), "name"));
        for (size_t n = 0; n < count; n++) {
            found += strcmp(name, names[n]) == 0;
        }
    }
    assert_int_equal(found, job_rank() == 0 ? count : 0);
    json_decref(trace);
}

static void names_stay_text(void **state)
{
    (void)state;
    static const coppice_codelet named[] = {
        {"\"]\\N <b>&lt;\n", .cpu = do_nothing},
        {"Wärmefluss über die Ränder des Gebiets", .cpu = do_nothing},
        {"W\xe4rme", .cpu = do_nothing}};
    coppice_context *context = traced_context();
    coppice_block *block = new_block(context, coppice_owner_count(context) - 1, 1);
    for (size_t n = 0; n < COUNT_OF(named); n++) {
        EXPECT_OK(coppice_submit(context,
                                 &(coppice_task){&named[n], .operands = {{block, COPPICE_WRITE}}}));
    }
    expect_names_in_trace(context, (const char *[]){named[0].name, named[1].name, "W?rme"}, 3);
    picture drawn = read_picture(context);
    static const char escaped[] = "\\\"]\\\\N <b>&amp;lt; \\n";
    assert_true(job_rank() > 0 || strncmp(drawn.labels[0], escaped, strlen(escaped)) == 0);

    describe_case("too many to draw");
    for (int t = 0; t < 5000; t++) {
        EXPECT_OK(
            coppice_submit(context, &(coppice_task){named, .operands = {{block, COPPICE_WRITE}}}));
    }
    EXPECT_STATUS(coppice_write_dag(context, file_holding("")), COPPICE_LIMIT_EXCEEDED);
    coppice_block_free(block);
    coppice_context_free(context);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(graph_has_the_direct_dependencies),
    cmocka_unit_test(names_stay_text),
};

const test_group pictures_group = {"pictures", tests, COUNT_OF(tests), NULL};
