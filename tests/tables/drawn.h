/* A table whose meaning is known, and the file that someone made of it. */
#ifndef TESTS_TABLES_DRAWN_H
#define TESTS_TABLES_DRAWN_H

#include "tests/support/draw.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 200, MOST_COLUMNS = 10, CELL_BYTES = 32, SPARE = -1 };

typedef enum table_kind { EDGES, VECTORS, MATRIX, CHAIN, BRANCHES, SCENARIOS, METERS } table_kind;
typedef enum heading_style { KNOWN, UNKNOWN, NUMBERED, UNHEADED } heading_style;

typedef struct column {
    int role; /* its place in a record, or SPARE */
    bool holds_numbers;
    char heading[CELL_BYTES], unit[CELL_BYTES];
    char cells[MOST_ROWS][CELL_BYTES]; /* numbers as C writes them */
} column;

typedef struct drawn_table {
    dice random;
    table_kind kind;
    heading_style headings;
    int rows, roles, width;
    int telling_row; /* the cells above it give little away */
    bool has_names;
    column columns[MOST_COLUMNS];

    /* A twin is a clean file of another meaning with the same text, so without options there is no
     * truth to ask for. */
    bool has_twin;
    bool is_ragged;   /* blanks cannot show an empty last cell */
    bool is_ordinary; /* so it has one sensible reading, and must not be refused */

    char *text; /* to free() */
    char choice[MOST_COLUMNS * CELL_BYTES];
    coppice_table_options stated;
} drawn_table;

#define ONE_OF(table, ...)                                                                         \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[draw_below(&(table)->random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

/* Its format is often drawn. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#define SET_CELL(cell, ...) ((void)snprintf(cell, CELL_BYTES, __VA_ARGS__))

static inline bool one_in(drawn_table *table, int odds)
{
    return draw_one_in(&table->random, odds);
}

void draw_table(drawn_table *table, table_kind kind, int seed);
void write_in_some_dialect(drawn_table *table);

/* Both put the records in one form. `info` gets the columns that were passed over. */
void put_true_records(const drawn_table *table, FILE *records);
coppice_status put_read_records(const drawn_table *table, const coppice_table_options *options,
                                FILE *records, coppice_file_info *info);

#endif
