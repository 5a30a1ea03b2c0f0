/* The part of MATLAB's language in which MATPOWER cases are written: assignments of matrices,
 * with arithmetic and indexing. There are a few functions but no loops, and anything else is an
 * error. A case may rescale its matrices after it has listed them, so reading the numbers alone
 * would be wrong.
 *
 * script_statements.c runs it, on the tokens and expressions of script_text.h. */
#ifndef FORMATS_NETWORK_SCRIPT_H
#define FORMATS_NETWORK_SCRIPT_H

#include "formats/network/roster.h"
#include "formats/text/source.h"

/* Text and cell arrays are kept only as the fact that they are no numbers. */
typedef struct value {
    int64_t rows;
    int64_t columns;
    double *cells;  /* by rows; NULL for a single number */
    int64_t *lines; /* on which the rows were written, or NULL */
    double single;
    bool is_text;
} value;

static inline double cell_of(const value *matrix, int64_t index)
{
    return matrix->cells != NULL ? matrix->cells[index] : matrix->single;
}

/* Start it with `input` and zeros. After a failure all is at its end, so that parsing unwinds. */
typedef struct script {
    source *input;
    char *at; /* in the line; NULL at the end */
    coppice_status status;
    roster names; /* such as mpc.bus */
    value *values;
    int64_t capacity;
    char result[64]; /* the name of the function's result */

    arena temporary;    /* of the statement */
    int64_t allowance;  /* cells that may still be computed; it grows with the text */
    int64_t idle_since; /* the offset of the latest row of a matrix */
    int64_t unwatched_cells;
    int depth;
    bool in_brackets;     /* where a blank parts elements */
    int64_t end_of_index; /* what `end` stands for; 0 outside an index */
} script;

coppice_status run_script(script *text);
void release_script(script *text);

/* NULL if there is none. */
static inline const value *find_variable(script *text, const char *name)
{
    int64_t number = roster_find(&text->names, name);
    return number >= 0 ? &text->values[number] : NULL;
}

#endif
