/* How a table is read: an edge list, right-hand sides, a matrix in plain rows, a chain, a network's
 * branches or its scenarios. What the options leave open is worked out from the file. One that can
 * be read in two ways is refused, and the message names the option as the command spells it. */
#ifndef COPPICE_TABLE_IO_H
#define COPPICE_TABLE_IO_H

#include <coppice/status.h>

#include <stddef.h>
#include <stdint.h>

typedef enum coppice_header {
    COPPICE_FIND_HEADER = 0,
    COPPICE_WITH_HEADER = 1,
    COPPICE_WITHOUT_HEADER = 2
} coppice_header;

/* They do not apply to a file that states its own layout, such as Matrix Market. */
typedef struct coppice_table_options {
    size_t size;
    const char *columns; /* those to read, as "A,B,C": each a heading, or a number from 1 */
    coppice_header header;
    char separator; /* one of , ; | : and tab; ' ' for any blanks; '\n' for one cell a row */
    char decimal;   /* '.' or ','; the other may then mark thousands */
    int64_t skip;   /* lines to pass over first, for titles that would pass for rows */
} coppice_table_options;

/* How a file was read. */
typedef struct coppice_file_info {
    size_t size;
    char separator;      /* 0 if the file is no table */
    char decimal;        /* 0 if no number of a table showed it */
    int64_t header_line; /* 0 without a header */
    int64_t titles;      /* rows above the table that were passed over */
    /* In words, for the user: what was read, and what was passed over. Either may be empty. */
    char used[256], unused[256];
    int64_t unused_vectors; /* right-hand sides in a matrix file, or vectors, that were not read */
} coppice_file_info;

#endif
