/* Reading a graph file on any number of ranks, into a form that tests can compare. */
#ifndef TESTS_GRAPH_FILES_READING_H
#define TESTS_GRAPH_FILES_READING_H

#include "tests/support/harness.h"

typedef struct reading {
    coppice_status status;
    char message[1024];
    coppice_graph_file_info info;
    int64_t vertices, arcs, own_arcs;
    int warnings; /* on rank 0 */
    /* On rank 0, to free(): such as "a>b:2.5 b>c:1", or "a-b" if arcs go both ways; and the names
     * in their order, such as "a b c". */
    char *arc_list, *name_list;
} reading;

/* `piece_bytes` of 0 is the library's own choice. */
reading read_graph_file(const char *path, coppice_graph_file_options options, size_t piece_bytes);
void free_reading(reading *result);

/* Rank 0 writes the file, gzipped if its name ends in ".gz". Returns `path`. */
const char *save_bytes(const char *path, const void *bytes, size_t length);
const char *save_text(const char *path, const char *text);

/* On rank 0. */
void expect_text(const char *actual, const char *expected);

extern const test_group dialect_tests, random_tests, writing_tests;

#endif
